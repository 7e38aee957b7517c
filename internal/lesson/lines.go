package lesson

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// This file decides which lines of a change set a lesson off. The matching
// lines before and after cancel each other, and what is left counts.

// A tally gathers one lesson's hits, file by file.
type tally struct {
	set    *Set
	lesson *Lesson
	origin Origin

	adds, removes, touches []*fileHits
	hits                   int
	unread                 []Place
}

// takes goes by either name of a file that is renamed.
func (t *tally) takes(e source.Edit) bool {
	return slices.ContainsFunc(e.Names(), func(name string) bool { return t.set.Takes(t.lesson, t.origin, name) })
}

var seed = maphash.MakeSeed()

// countLines gives each tally the lines of one edited file that match its lesson.
func countLines(tallies []*tally, e source.Edit, contents source.Contents) {
	before, after := text.Code(contents.Before), text.Code(contents.After)
	file := fileHits{edit: e, name: e.Name, whole: e.Was != source.File || e.Is != source.File}
	if file.whole {
		file.content = maphash.String(seed, cmp.Or(before, after))
	}
	ownLines := sync.OnceValue(func() map[string][]int { return numbersOfLines(text.Code(contents.Own)) })
	for lines := range unequalLines(before, after) {
		if contents.Own != nil {
			renumber(lines, ownLines())
		}
		all := pattern.NewLines(slice.Map(lines, func(line Place) string { return line.Text }))
		for _, t := range tallies {
			compiled := t.lesson.patterns()
			t.count(&t.adds, compiled.adds, file, lines, all)
			t.count(&t.removes, compiled.removes, file, lines, all)
			t.count(&t.touches, compiled.touches, file, lines, all)
		}
	}
}

const (
	// maxHits is how many lines one lesson keeps to look for moves. Past that, memory comes first, and a move may fire.
	maxHits = 200_000

	// maxApart is how many lines of one file are still told apart after that.
	maxApart = 20

	// maxLineKept is how many bytes of a line are kept to be shown, so that a hit does not keep its whole file in memory.
	maxLineKept = 400
)

// count adds to files the lines that match one key's patterns. all holds the same lines, for a quick look.
func (t *tally) count(files *[]*fileHits, patterns []*pattern.Line, file fileHits, lines []Place, all *pattern.Lines) {
	if !slices.ContainsFunc(patterns, all.MayMatch) || !t.takes(file.edit) {
		return
	}
	if len(*files) == 0 || (*files)[len(*files)-1].name != file.name {
		*files = append(*files, new(file))
	}
	f := (*files)[len(*files)-1]
	for _, i := range all.Matching(patterns) {
		line := lines[i]
		h := &hit{number: line.Line, digest: pattern.DigestOf(line.Text)}
		if f.sum == nil {
			h.text = text.Excerpt(line.Text, maxLineKept)
		}
		f.add(h, line.Removed)
		t.hits++
		if t.hits > maxHits && len(f.before)+len(f.after) > maxApart {
			f.sumUp()
		}
	}
}

// places returns the lines that are left, and fire.
func (t *tally) places() []Place {
	places := t.unread
	note := func(f *fileHits, hits []*hit, removed bool) {
		for _, h := range hits {
			places = append(places, Place{Path: f.name, Line: h.number, Text: h.text, Removed: removed, Digest: h.digest})
		}
	}
	noteSum := func(f *fileHits, fires func(s *sum) bool) {
		if s := f.sum; s != nil && fires(s) {
			places = append(places, Place{Path: f.name, Line: s.first.number, Text: s.first.text, Removed: s.more < 0, Digest: s.digest})
		}
	}
	for _, f := range cancel(t.adds) {
		noteSum(f, func(s *sum) bool { return s.more > 0 })
		if len(f.after) > len(f.before) {
			note(f, f.after, false)
		}
	}
	for _, f := range cancel(t.removes) {
		noteSum(f, func(s *sum) bool { return s.more < 0 })
		if len(f.after) < len(f.before) {
			note(f, f.before, true)
		}
	}
	for _, f := range cancel(t.touches) {
		noteSum(f, func(s *sum) bool { return s.digest != 0 })
		note(f, f.after, false)
		note(f, f.before[min(len(f.before), len(f.after)):], true) // the others were edited, and show as they are now
	}
	return places
}

func numbersOfLines(content string) map[string][]int {
	numbers := map[string][]int{}
	for i, line := range strings.Split(content, "\n") {
		line = strings.TrimSuffix(line, "\r")
		numbers[line] = append(numbers[line], i+1)
	}
	return numbers
}

// renumber gives the lines of a merged file the numbers that they have in the author's own version.
func renumber(lines []Place, own map[string][]int) {
	for i, line := range lines {
		numbers := own[line.Text]
		if line.Removed || len(numbers) == 0 {
			continue
		}
		at, _ := slices.BinarySearch(numbers, line.Line)
		if at == len(numbers) || at > 0 && line.Line-numbers[at-1] < numbers[at]-line.Line {
			at--
		}
		lines[i].Line = numbers[at]
	}
}
