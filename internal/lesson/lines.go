package lesson

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// This file decides which lines of a change set a lesson off. The matching
// lines before and after cancel each other, and what is left counts.

// A tally gathers one lesson's hits, file by file.
type tally struct {
	lesson *Lesson
	origin Origin
	watch  Watch

	adds, removes, touches []*fileHits
	hits                   int
	unread                 []Place
}

func (t *tally) takes(name string) bool { return t.lesson.Takes(name) && t.watch.Takes(t.origin, name) }

var seed = maphash.MakeSeed()

// countLines gives each tally the lines of one edited file that match its lesson.
func countLines(tallies []*tally, e source.Edit, before, after string) {
	file := fileHits{name: e.Name, whole: e.Was != source.File || e.Is != source.File}
	if file.whole {
		file.content = maphash.String(seed, before+after)
	}
	for lines := range unequalLines(before, after) {
		all := pattern.NewLines(strings.Join(slice.Map(lines, func(line Place) string { return line.Text }), "\n"))
		for _, t := range tallies {
			compiled := t.lesson.patterns()
			t.count(&t.adds, compiled.adds, file, lines, all)
			t.count(&t.removes, compiled.removes, file, lines, all)
			t.count(&t.touches, compiled.touches, file, lines, all)
		}
	}
	for _, t := range tallies {
		for _, files := range [][]*fileHits{t.adds, t.removes, t.touches} {
			if last := len(files) - 1; t.hits > maxHits && last >= 0 && files[last].name == e.Name {
				files[last].settle()
			}
		}
	}
}

const (
	// maxHits is how many lines one lesson keeps to look for moves. Past that, memory comes first, and a move may fire.
	maxHits = 200_000

	// maxLineKept is how many bytes of a line are kept to be shown, so that a hit does not keep its whole file in memory.
	maxLineKept = 400
)

// count adds to files the lines that match one key's patterns. all holds the same lines, for a quick look.
func (t *tally) count(files *[]*fileHits, patterns []*pattern.Line, file fileHits, lines []Place, all *pattern.Lines) {
	if !slices.ContainsFunc(patterns, all.MayMatch) || !t.takes(file.name) {
		return
	}
	if len(*files) == 0 || (*files)[len(*files)-1].name != file.name {
		*files = append(*files, new(file))
	}
	f := (*files)[len(*files)-1]
	for _, line := range lines {
		lowered := text.Lower(line.Text)
		if !slices.ContainsFunc(patterns, func(p *pattern.Line) bool { return p.Matches(line.Text, lowered) }) {
			continue
		}
		h := &hit{number: line.Line, text: text.Excerpt(line.Text, maxLineKept), words: maphash.String(seed, text.WithoutSpace(line.Text))}
		if line.Removed {
			f.before = append(f.before, h)
		} else {
			f.after = append(f.after, h)
		}
		t.hits++
	}
}

// places returns the lines that are left and fire, by file. In a file, the lines that are there now come first.
func (t *tally) places() []Place {
	places := t.unread
	note := func(f *fileHits, hits []*hit, removed bool) {
		for _, h := range hits {
			places = append(places, Place{Path: f.name, Line: h.number, Text: h.text, Removed: removed})
		}
	}
	for _, f := range cancel(t.adds) {
		if len(f.after) > len(f.before) {
			note(f, f.after, false)
		}
	}
	for _, f := range cancel(t.removes) {
		if len(f.after) < len(f.before) {
			note(f, f.before, true)
		}
	}
	for _, f := range cancel(t.touches) {
		note(f, f.after, false)
		note(f, f.before[min(len(f.before), len(f.after)):], true) // the others were edited, and show as they are now
	}
	side := map[bool]int{true: 1}
	slices.SortFunc(places, func(a, b Place) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), side[a.Removed]-side[b.Removed], a.Line-b.Line)
	})
	return slices.Compact(places)
}
