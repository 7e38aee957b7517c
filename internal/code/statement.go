package code

import (
	"hash/maphash"
	"iter"
	"strings"
)

// A Statement is what a finding quotes, and what is compared between two versions of a file.
type Statement struct {
	Span     // up to the block that it opens
	HasBlock bool
	node     int32
}

// IsALine reports whether it is a line of a comment or of a long string, which stands for itself.
func (s Statement) IsALine() bool { return s.node == none }

// StatementOf returns the statement in which a match starts.
func (f *File) StatementOf(match Span) Statement {
	first, end := f.tokensOf(match)
	for first+1 < end && (f.is(listItems) && f.isDash(first) || f.tokens[first].kind == closer && f.tokens[first+1].node != f.tokens[first].node) {
		first++
	}
	line := f.wholeLines(Span{match.Start, match.Start})
	if first >= end || int(f.tokens[first].start) < line.Start || f.tokens[first].node == 0 {
		return Statement{Span: line, node: none}
	}
	return f.statement(f.unitOf(first))
}

func (f *File) unitOf(i int32) int32 { return f.nodes[f.tokens[i].node].unit }

func (f *File) statement(unit int32) Statement {
	n := f.nodes[unit]
	// Nodes are in the order of their first tokens, and a unit has few items of its own.
	for next := unit + 1; int(next) < len(f.nodes) && f.nodes[next].first < n.end; next++ {
		if f.nodes[next].unit != unit && f.nodes[next].first > n.first {
			return Statement{f.spanOf(n.first, f.nodes[next].first), true, unit}
		}
		if next > unit+4*maxWords {
			break
		}
	}
	return Statement{f.spanOfNode(unit), false, unit}
}

// StatementsIn yields each statement that has a token within a span, once.
func (f *File) StatementsIn(s Span) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		seen := map[int32]bool{0: true}
		for i, end := f.tokensOf(s); i < end; i++ {
			if unit := f.unitOf(i); !seen[unit] {
				seen[unit] = true
				if !yield(f.statement(unit)) {
					return
				}
			}
		}
	}
}

// ownTokens yields the tokens of a unit, without those of the units within it.
func (f *File) ownTokens(unit int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := f.nodes[unit].first; i < f.nodes[unit].end; i++ {
			if inner := f.unitOf(i); inner != unit {
				i = f.nodes[inner].end - 1
				if f.isSign(i+1, ",") && f.nodes[inner].isItem {
					i++
				}
			} else if !yield(i) {
				return
			}
		}
	}
}

// TextOf writes a statement on one line, without comments, and without the blocks within it.
func (f *File) TextOf(s Statement) string {
	if s.node == none {
		return strings.TrimSpace(f.At(s.Span))
	}
	var b strings.Builder
	b.Grow(s.End - s.Start)
	last := int32(none)
	for i := range f.ownTokens(s.node) {
		t := &f.tokens[i]
		if f.isSign(i, ",") && int(i)+1 < len(f.tokens) && f.tokens[i+1].kind == closer {
			continue
		}
		isWrapped := t.startsLine && last != none && (f.tokens[last].kind == opener || t.kind == closer || f.isSign(i, "."))
		if last != none && !t.touches && !isWrapped {
			b.WriteByte(' ')
		}
		b.WriteString(f.textOf(i))
		last = i
	}
	return b.String()
}

// CommentsOf returns the comments within a statement and at the end of its last line, with the white space around them.
func (f *File) CommentsOf(s Statement) string {
	var b strings.Builder
	for i, end := f.tokensOf(s.Span); s.node != none && i+1 < end; i++ {
		b.WriteString(f.Text[f.tokens[i].end:f.tokens[i+1].start])
	}
	_, behind := f.CommentsAround(s.Span)
	return b.String() + f.At(behind)
}

// Setting reports whether a statement gives a name one token as its value. If so, under is equal for those under the same enclosing lines.
func (f *File) Setting(s Statement) (under uint64, isSetting bool) {
	if s.node == none {
		return 0, false
	}
	i, end := f.nodes[s.node].first+1, f.nodes[s.node].end
	for i+2 < end && f.isSign(i, ".") {
		i += 2
	}
	if f.isSign(end-1, ";") || f.isSign(end-1, ",") {
		end--
	}
	if !f.isSign(i, "=") && !f.isSign(i, ":") || i+1 >= end || f.unitOf(i+1) != s.node {
		return 0, false
	}
	for i += 2; i < end; i++ {
		if f.tokens[i].kind == opener || !f.tokens[i].touches || !f.is(unquotedText) && !isDigit(f.textOf(i - 1)[0]) && !isDigit(f.textOf(i)[0]) {
			return 0, false // the pieces of 1.5, or of an unquoted nginx:1.27, count as one
		}
	}
	under = f.under(f.nodes[s.node].parent)
	if section, isOpened := f.sectionAt(s.Start); isOpened {
		under += maphash.String(seed, f.At(f.wholeLines(Span{section.Start, section.Start})))
	}
	return under, true
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

var seed = maphash.MakeSeed()

// under hashes the headings of a node and of those around it. A heading is the names before the first round
// bracket, so that a new parameter does not change it. That of a list item is its name, if it starts with one.
func (f *File) under(n int32) uint64 {
	if n <= 0 {
		return 0
	}
	if known, ok := f.enclosing[n]; ok {
		return known
	}
	sum, heading := f.under(f.nodes[n].parent), f.nodes[n].unit
	if first := f.nodes[n].first; f.is(listItems) && f.isDash(first) && (f.isSign(first+1, "name") || f.isSign(first+1, "id")) {
		heading = f.unitOf(first + 1)
	}
	for i := range f.ownTokens(heading) {
		if i < f.afterDecorators(f.nodes[heading].first) {
			continue
		} else if f.isSign(i, "(") || f.isSign(i, "{") {
			break
		}
		if f.tokens[i].kind <= quoted {
			sum = sum*31 + maphash.String(seed, f.valueOf(i))
		}
	}
	if f.enclosing == nil {
		f.enclosing = map[int32]uint64{}
	}
	f.enclosing[n] = sum
	return sum
}

// Pieces yields the words and the signs of a text, by which two statements are more or less alike.
func Pieces(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start, end := 0, 1; start < len(s); start, end = end, end+1 {
			for wordBytes[s[start]] && end < len(s) && wordBytes[s[end]] {
				end++
			}
			if s[start] > ' ' && !yield(s[start:end]) {
				return
			}
		}
	}
}
