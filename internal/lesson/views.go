package lesson

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/alike"
	"github.com/multidim-go/multidim/internal/code"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// A view is an edited file as patterns see it. Most files have one; a notebook has two, and a very large file one for each hunk.
type view struct {
	before, after *side
	onlyRegexps   bool // it is the raw text of a notebook
	isPiece       bool // it holds only changed lines, so nothing is known of what stands around them

	nearby *pattern.Text
	fresh  *view
}

// A side is the text before or after the change.
type side struct {
	*pattern.Text
	other  *side
	number func(line int) int // in the file that its author sees
	cells  *code.Notebook     // of a notebook's raw text, the code that another view reads

	hunks     []alike.Hunk // from this side to the other
	isAligned bool
}

// maxWhole is the size of the largest file that is read as code. Its tokens take some twenty times as much memory.
const maxWhole = 4 << 20

func newView(before, after string, l *code.Language) *view {
	same := func(line int) int { return line }
	v := &view{before: &side{Text: pattern.NewText(before, l), number: same}, after: &side{Text: pattern.NewText(after, l), number: same}}
	v.before.other, v.after.other = v.after, v.before
	return v
}

// asNew returns the view of the file as if the change had added it.
func (v *view) asNew() *view {
	if v.fresh == nil {
		v.fresh = newView("", v.after.Text.Text, v.after.Language)
		v.fresh.onlyRegexps, v.fresh.isPiece, v.fresh.after.number, v.fresh.after.cells = v.onlyRegexps, v.isPiece, v.after.number, v.after.cells
	}
	return v.fresh
}

func viewsOf(name string, contents source.Contents) iter.Seq[*view] {
	return func(yield func(*view) bool) {
		before, after := text.Code(contents.Before), text.Code(contents.After)
		var old, now *code.Notebook
		if strings.EqualFold(path.Ext(name), ".ipynb") {
			old, now = code.ReadNotebook(before), code.ReadNotebook(after)
		}
		hasCells := old != nil && now != nil && max(len(old.Code), len(now.Code)) <= maxWhole
		if hasCells {
			cells := newView(old.Code, now.Code, cmp.Or(now.Language, old.Language, code.Other))
			cells.before.number, cells.after.number = old.RawLine, now.RawLine
			if !yield(cells) {
				return
			}
		}
		for v := range plainViews(name, before, after, contents.Own) {
			if hasCells {
				v.onlyRegexps, v.before.cells, v.after.cells = true, old, now
			}
			if !yield(v) {
				return
			}
		}
	}
}

func plainViews(name, before, after string, own []byte) iter.Seq[*view] {
	return func(yield func(*view) bool) {
		if max(len(before), len(after)) <= maxWhole {
			v := newView(before, after, code.LanguageOf(name, cmp.Or(after, before)))
			if own != nil {
				v.after.number = numbersIn(after, text.Code(own))
			}
			yield(v)
			return
		}
		for h := range alike.Hunks(before, after) {
			v := newView(before[h.Old.Start:h.Old.End], after[h.New.Start:h.New.End], code.Lines)
			v.isPiece = true
			v.before.number = func(line int) int { return h.Old.First + line - 1 }
			v.after.number = func(line int) int { return h.New.First + line - 1 }
			if !yield(v) {
				return
			}
		}
	}
}

// numbersIn gives the lines of a merged file the numbers that they have in the author's own version.
func numbersIn(merged, own string) func(int) int {
	hunks := slices.Collect(alike.Hunks(merged, own))
	return func(line int) int {
		first, _ := alike.Across(hunks, line, line)
		return first
	}
}

func (s *side) aligned() []alike.Hunk {
	if !s.isAligned {
		s.hunks, s.isAligned = slices.Collect(alike.Hunks(s.Text.Text, s.other.Text.Text)), true
		s.other.hunks, s.other.isAligned = alike.Reversed(s.hunks), true
	}
	return s.hunks
}

// isChanged reports whether the change alters a line.
func (s *side) isChanged(line int) bool {
	_, found := slices.BinarySearchFunc(s.aligned(), line, func(h alike.Hunk, line int) int {
		return cmp.Compare(min(max(line, h.Old.First), h.Old.First+h.Old.Count-1), line)
	})
	return found
}

// across returns the text of the other side that stands in the place of some lines, if any does.
func (s *side) across(first, last int) (span code.Span, ok bool) {
	first, last = alike.Across(s.aligned(), first, last)
	last = min(last, s.other.LineCount())
	if first > last || s.other.Text.Text == "" {
		return span, false
	}
	return s.other.Lines(first, last), true
}

// near returns the changed lines, and those that stand under them and so may have come under another heading.
func (v *view) near() *pattern.Text {
	before, after := v.before.Text.Text, v.after.Text.Text
	switch {
	case v.nearby != nil:
		return v.nearby
	case before == "":
		return v.after.Text
	case after == "":
		return v.before.Text
	}
	var b strings.Builder
	taken := 0
	for _, h := range v.before.aligned() {
		changed := before[h.Old.Start:h.Old.End] + "\n" + after[h.New.Start:h.New.End]
		indent := blankLine
		for line := range strings.Lines(changed) {
			indent = min(indent, indentOf(line))
		}
		from := max(taken, h.New.End)
		taken = from
		for line := range strings.Lines(after[from:]) {
			if indentOf(line) <= indent {
				break
			}
			taken += len(line)
		}
		b.WriteString(changed + "\n" + after[from:taken] + "\n")
	}
	v.nearby = pattern.NewText(b.String(), code.Lines)
	return v.nearby
}

const blankLine = 1 << 30

func indentOf(line string) int {
	switch rest := strings.TrimLeft(line, " \t\r\n"); {
	case rest == "":
		return blankLine
	case line[0] == '[':
		return -1 // a section, whose settings are not indented
	default:
		return len(line) - len(rest)
	}
}

// mayDiffer is a quick look. If it reports false, the change brings no match and takes none away.
func (v *view) mayDiffer(patterns []*pattern.Pattern, isFiltered bool) bool {
	return slices.ContainsFunc(patterns, func(p *pattern.Pattern) bool {
		switch {
		case p.IsRegexp() && !isFiltered && !v.isPiece:
			matches, _ := p.FindIn(v.near()) // only code can be too hard
			return len(matches) > 0
		case v.isPiece && !p.IsRegexp():
			return p.MayReachInto(v.after.Text) || p.MayReachInto(v.before.Text)
		}
		return p.MayBeIn(v.after.Text) || p.MayBeIn(v.before.Text)
	})
}
