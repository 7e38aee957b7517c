package gate

import (
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// This file decides which lines of a change set a lesson off. No diff algorithm
// is involved: the matching lines before and after cancel each other, and what is left counts.

type line struct {
	number int
	text   string
}

// editedLines are the lines that only one side of an edit has.
type editedLines struct {
	edit          source.Edit
	before, after []line
	all           *pattern.Lines // all of them, for a quick look at whether a pattern can match
	content       uint64         // a hash of both sides together; equal for the two halves of a plain move
}

var seed = maphash.MakeSeed()

func newEditedLines(e source.Edit, before, after string) *editedLines {
	l := &editedLines{edit: e}
	if isWhole(e) {
		l.content = maphash.String(seed, before+after)
	}
	old, now := unequalLines(linesOf(before), linesOf(after))
	l.before, l.after = onlyIn(old, now), onlyIn(now, old)
	var all strings.Builder
	for _, each := range slices.Concat(l.before, l.after) {
		all.WriteString(each.text)
		all.WriteByte('\n')
	}
	l.all = pattern.NewLines(all.String())
	return l
}

func linesOf(content string) []string {
	if content == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(content, "\n"), "\n")
}

// resyncWithin is how many lines unequalLines looks ahead for the end of an insertion or a deletion. Most are that short.
const resyncWithin = 16

// unequalLines walks both sides in step, and drops the pairs of equal lines that it meets. That
// changes no result. It spares most lines the counting, and pins a repeated line to its true place.
func unequalLines(before, after []string) (old, now []line) {
	comesSoon := func(s string, lines []string) bool { return slices.Contains(lines[:min(len(lines), resyncWithin)], s) }
	for i, j := 0, 0; i < len(before) || j < len(after); {
		switch {
		case i < len(before) && j < len(after) && before[i] == after[j]:
			i, j = i+1, j+1
		case i == len(before) || j < len(after) && !comesSoon(after[j], before[i:]) && (comesSoon(before[i], after[j:]) || len(after)-j >= len(before)-i):
			now, j = append(now, line{j + 1, after[j]}), j+1
		default:
			old, i = append(old, line{i + 1, before[i]}), i+1
		}
	}
	return old, now
}

// onlyIn returns the lines of ours that theirs does not have as often.
func onlyIn(ours, theirs []line) []line {
	counts := make(map[string]int, len(theirs))
	for _, l := range theirs {
		counts[l.text]++
	}
	return slice.Keep(ours, func(l line) bool {
		if counts[l.text] == 0 {
			return true
		}
		counts[l.text]--
		return false
	})
}

// isWhole reports whether the edit adds or deletes its file, which is how a move looks.
func isWhole(e source.Edit) bool { return e.Was != source.File || e.Is != source.File }

// A hit is a line that a pattern matches.
type hit struct {
	line
	words     uint64 // a hash of the line without its white space
	cancelled bool
}

// fileHits are one file's hits for one key of one lesson.
type fileHits struct {
	name          string
	whole         bool
	content       uint64
	before, after []*hit
	settled       bool // its lines cancel with no other file's
}

// settle cancels the lines within the file, and keeps only as many of the rest as tell which side has more.
func (f *fileHits) settle() {
	cancel([]*fileHits{f})
	before, after := len(f.before), len(f.after)
	f.before = slices.Clone(f.before[:min(before, min(after, 1)+max(before-after, 0), 2)])
	f.after = slices.Clone(f.after[:min(after, min(before, 1)+max(after-before, 0), 2)])
	f.settled = true
}

// A tally gathers one lesson's hits, file by file.
type tally struct {
	adds, removes, touches []*fileHits
	hits                   int
}

// maxHits is how many lines one lesson keeps to look for moves. Past that, memory comes first, and a move may fire.
const maxHits = 200_000

func (t *tally) count(m *catalog.Matcher, lines *editedLines) {
	gather := func(files *[]*fileHits, patterns []*pattern.LinePattern) {
		if !slices.ContainsFunc(patterns, func(p *pattern.LinePattern) bool { return p.MayMatch(lines.all) }) || !m.Paths.Takes(lines.edit.Name) {
			return
		}
		f := &fileHits{name: lines.edit.Name, whole: isWhole(lines.edit), content: lines.content,
			before: hitsAmong(lines.before, patterns), after: hitsAmong(lines.after, patterns)}
		t.hits += len(f.before) + len(f.after)
		if t.hits > maxHits {
			f.settle()
		}
		if len(f.before)+len(f.after) > 0 {
			*files = append(*files, f)
		}
	}
	gather(&t.adds, m.Adds)
	gather(&t.removes, m.Removes)
	gather(&t.touches, m.Touches)
}

// maxLineKept is how many bytes of a line are kept to be shown, so that a hit does not keep its whole file in memory.
const maxLineKept = 400

func hitsAmong(lines []line, patterns []*pattern.LinePattern) []*hit {
	var hits []*hit
	for _, l := range lines {
		lowered := text.Lower(l.text)
		if slices.ContainsFunc(patterns, func(p *pattern.LinePattern) bool { return p.Matches(l.text, lowered) }) {
			kept := text.Excerpt(l.text, maxLineKept)
			hits = append(hits, &hit{line: line{l.number, kept}, words: maphash.String(seed, strings.Join(strings.Fields(l.text), ""))})
		}
	}
	return hits
}

// places returns the lines that are left and fire, by file. In a file, the lines that are there now come first.
func (t *tally) places() []check.Place {
	var places []check.Place
	note := func(f *fileHits, hits []*hit, removed bool) {
		for _, h := range hits {
			places = append(places, check.Place{Path: f.name, Line: h.number, Text: h.text, Removed: removed})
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
	slices.SortFunc(places, comparePlaces)
	return slices.Compact(places)
}

func comparePlaces(a, b check.Place) int {
	switch {
	case a.Path != b.Path:
		return strings.Compare(a.Path, b.Path)
	case a.Removed == b.Removed:
		return a.Line - b.Line
	case a.Removed:
		return 1
	}
	return -1
}

// cancel drops the lines that are the same before and after: within a file, and
// across files if one of the two is added or deleted. The likeliest moves go
// first, so that what is left is the line that is really new.
func cancel(all []*fileHits) []*fileHits {
	if len(all) == 0 {
		return nil
	}
	files := slice.Keep(all, func(f *fileHits) bool { return !f.settled })
	whole := slice.Keep(files, func(f *fileHits) bool { return f.whole })
	anywhere := func(*fileHits) uint64 { return 0 }
	cancelBetween(files, files, func(f *fileHits) uint64 { return maphash.String(seed, f.name) })
	cancelBetween(whole, whole, func(f *fileHits) uint64 { return f.content })
	cancelBetween(whole, whole, func(f *fileHits) uint64 { return maphash.String(seed, path.Base(f.name)) })
	cancelBetween(whole, whole, anywhere)
	cancelBetween(whole, files, anywhere)
	cancelBetween(files, whole, anywhere)
	for _, f := range files {
		isCancelled := func(h *hit) bool { return h.cancelled }
		f.before, f.after = slices.DeleteFunc(f.before, isCancelled), slices.DeleteFunc(f.after, isCancelled)
	}
	return all
}

// cancelBetween pairs lines that left one of the files in from with the same lines in one of to, if both files are of one group.
func cancelBetween(from, to []*fileHits, groupOf func(*fileHits) uint64) {
	gone := map[[2]uint64][]*hit{}
	for _, f := range from {
		group := groupOf(f)
		for _, h := range f.before {
			key := [2]uint64{group, h.words}
			if !h.cancelled {
				gone[key] = append(gone[key], h)
			}
		}
	}
	for i := 0; i < len(to) && len(gone) > 0; i++ {
		group := groupOf(to[i])
		for _, h := range to[i].after {
			key := [2]uint64{group, h.words}
			if !h.cancelled && len(gone[key]) > 0 {
				h.cancelled, gone[key][0].cancelled, gone[key] = true, true, gone[key][1:]
			}
		}
	}
}
