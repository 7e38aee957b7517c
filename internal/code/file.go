package code

import (
	"sort"
	"strings"
)

// A File is a text in a language. It is read on first use, and is not safe for concurrent use.
type File struct {
	*Language
	Text string

	tokens     []token
	nodes      []node
	lineStarts []int
	sectionsAt []int
	enclosing  map[int32]uint64
}

// A Span is a run of a file's bytes.
type Span struct{ Start, End int }

// NewFile prepares a text, which must be under 2 GiB.
func NewFile(text string, l *Language) *File { return &File{Language: l, Text: text} }

func (f *File) readTokens() {
	if f.tokens == nil && !f.is(unread) {
		f.tokens = lex(f.Text, f.Language, false)
	}
}

func (f *File) readNodes() {
	if f.nodes == nil {
		f.readTokens()
		f.outline()
	}
}

// textOf returns a token as it is written, or "" if there is no such token.
func (f *File) textOf(i int32) string {
	if i < 0 || int(i) >= len(f.tokens) {
		return ""
	}
	return f.Text[f.tokens[i].start:f.tokens[i].end]
}

func (f *File) isSign(i int32, s string) bool { return f.textOf(i) == s }

func (f *File) isDash(i int32) bool { return f.isSign(i, "-") && !f.touches(i+1) }

func (f *File) touches(i int32) bool { return int(i) < len(f.tokens) && f.tokens[i].touches }

func (f *File) startsLine(i int32) bool { return int(i) >= len(f.tokens) || f.tokens[i].startsLine }

// after returns the token after this one, or after the bracket that it opens.
func (f *File) after(i int32) int32 {
	if f.tokens[i].kind == opener {
		return f.tokens[i].partner + 1
	}
	return i + 1
}

// tokenFrom returns the first token that ends after an offset.
func (f *File) tokenFrom(offset int) int32 {
	return int32(sort.Search(len(f.tokens), func(i int) bool { return int(f.tokens[i].end) > offset }))
}

// tokensOf returns the tokens that a span overlaps. There are none for a span within a comment.
func (f *File) tokensOf(s Span) (first, end int32) {
	f.readNodes()
	first, end = f.tokenFrom(s.Start), f.tokenFrom(s.End)
	if int(end) < len(f.tokens) && int(f.tokens[end].start) < s.End {
		end++
	}
	return first, end
}

func (f *File) spanOf(first, end int32) Span {
	return Span{int(f.tokens[first].start), int(f.tokens[end-1].end)}
}

// LineStarts returns the offset of each line.
func LineStarts(text string) []int {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	for at := 0; ; {
		n := strings.IndexByte(text[at:], '\n')
		at += n + 1
		if n < 0 || at == len(text) {
			return starts
		}
		starts = append(starts, at)
	}
}

func (f *File) lines() []int {
	if f.lineStarts == nil {
		f.lineStarts = LineStarts(f.Text)
	}
	return f.lineStarts
}

// LineCount returns how many lines the file has. An empty one has one.
func (f *File) LineCount() int { return len(f.lines()) }

// LineOf returns the number of the line that holds an offset. The first is 1.
func (f *File) LineOf(offset int) int { return sort.SearchInts(f.lines(), offset+1) }

// LinesOf returns the numbers of a span's first and last line.
func (f *File) LinesOf(s Span) (first, last int) {
	return f.LineOf(s.Start), f.LineOf(max(s.Start, s.End-1))
}

// Lines returns the span of some lines, without the last one's line end.
func (f *File) Lines(first, last int) Span {
	s := Span{f.lines()[first-1], len(f.Text)}
	if last < len(f.lines()) {
		s.End = f.lines()[last]
	}
	s.End = s.Start + len(strings.TrimSuffix(strings.TrimSuffix(f.At(s), "\n"), "\r"))
	return s
}

// At returns the text of a span.
func (f *File) At(s Span) string { return f.Text[s.Start:s.End] }

func (f *File) wholeLines(s Span) Span { return f.Lines(f.LinesOf(s)) }

// sectionAt returns the section that holds an offset, which may be the whole file, and whether a line opens it.
func (f *File) sectionAt(offset int) (s Span, isOpened bool) {
	if f.sectionsAt == nil && f.sections != nil {
		f.sectionsAt = []int{}
		for _, found := range f.sections().FindAllStringIndex(f.Text, -1) {
			f.sectionsAt = append(f.sectionsAt, found[0])
		}
	}
	s, next := Span{0, len(f.Text)}, sort.SearchInts(f.sectionsAt, offset+1)
	if next > 0 {
		s.Start = f.sectionsAt[next-1]
	}
	if next < len(f.sectionsAt) {
		s.End = f.sectionsAt[next]
	}
	return s, next > 0
}
