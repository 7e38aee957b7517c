package code

import "strings"

// This file says what stands around a match, for the filters of a lesson.

// partOf returns the innermost node that holds all of the tokens.
func (f *File) partOf(first, end int32) int32 {
	if f.isSign(end-1, ",") && end-1 > first {
		end-- // a regular expression may take in the comma after its item
	}
	n := f.tokens[first].node
	for f.nodes[n].end < end {
		n = f.nodes[n].parent
	}
	return n
}

func (f *File) spanOfNode(n int32) Span { return f.spanOf(f.nodes[n].first, f.nodes[n].end) }

// Part returns the innermost statement or item that holds all of a match. Within a comment, that is its line.
func (f *File) Part(match Span) Span {
	first, end := f.tokensOf(match)
	if first >= end {
		return f.wholeLines(match)
	}
	if n := f.partOf(first, end); n != 0 {
		return f.spanOfNode(n)
	}
	return f.spanOf(f.nodes[f.tokens[first].node].first, f.nodes[f.tokens[end-1].node].end) // it spans statements at the top
}

// Block returns the nearest braces around a match, or the statement whose block it stands in, or else its section of the file.
func (f *File) Block(match Span) Span {
	if first, _ := f.tokensOf(match); int(first) < len(f.tokens) {
		if f.is(listItems) && f.isDash(first) {
			return f.spanOfNode(f.tokens[first].node)
		}
		switch n := f.nodes[f.nodes[f.tokens[first].node].block]; {
		case n.isItem:
			return f.spanOf(n.bracket, f.after(n.bracket))
		case n.parent > 0:
			return f.spanOfNode(n.parent)
		}
	}
	section, _ := f.sectionAt(match.Start)
	return section
}

// Region returns what a match opens: its brackets, the rest of its part, and the block of that. It
// leaves out the calls that are chained on to the match, and further branches such as "else".
func (f *File) Region(match Span) Span {
	if section, isOpened := f.sectionAt(match.Start); isOpened && f.LineOf(section.Start) == f.LineOf(match.Start) {
		return Span{match.Start, section.End}
	}
	first, end := f.tokensOf(match)
	if first >= end {
		return Span{match.Start, f.wholeLines(match).End}
	}
	if chained := f.chainAfter(first, end); chained != none {
		return Span{match.Start, int(f.tokens[chained].start)}
	}
	n := f.nodes[f.tokens[first].node]
	for n.parent > 0 && (n.end < end || n.isItem && f.isHeader(n.bracket)) {
		n = f.nodes[n.parent]
	}
	last := max(n.end, f.nodes[f.tokens[end-1].node].end)
	if n.branch >= end {
		last = n.branch
	}
	if int(last) < len(f.tokens) && f.startsLine(last) {
		return Span{match.Start, f.wholeLines(f.spanOf(last-1, last)).End} // with a comment on its last line
	}
	return Span{match.Start, int(f.tokens[last-1].end)}
}

// isHeader reports whether a bracket holds a condition or parameters, which a block follows.
func (f *File) isHeader(bracket int32) bool {
	return f.isSign(bracket, "(") && (f.isSign(f.after(bracket), "{") || f.isSign(f.after(bracket), ":") && f.is(literalBraces))
}

// chainAfter returns the dot of a call that is chained on to the brackets of a match, or none.
func (f *File) chainAfter(first, end int32) int32 {
	i := first
	for int(i) < len(f.tokens) && (i < end || f.tokens[i].kind == opener && (f.tokens[i].touches || f.isSign(i, "{"))) {
		i = f.after(i)
	}
	if f.tokens[i-1].kind == closer && f.dotAt(i) != none {
		return i
	}
	return none
}

// dotAt returns the token that joins two names, if that stands at i, perhaps behind a sign as in "?.". Otherwise it returns none.
func (f *File) dotAt(i int32) int32 {
	if word := f.textOf(i); (word == "?" || word == "!" || word == "&") && f.touches(i+1) {
		i++
	}
	if isDot(f.textOf(i)) {
		return i
	}
	return none
}

func isDot(word string) bool { return word == "." || word == "->" || word == "::" }

// CommentsAround returns the comments on the lines just above a span, and the one at the end of its last line.
func (f *File) CommentsAround(s Span) (above, behind Span) {
	lines := f.wholeLines(s)
	first, end := f.tokensOf(lines)
	above, behind = Span{lines.Start, lines.Start}, Span{lines.End, lines.End}
	if first < end {
		behind.Start = min(int(f.tokens[end-1].end), lines.End)
	}
	for line := f.LineOf(lines.Start) - 1; line > 0; line-- {
		before := f.Lines(line, line)
		if f.is(unread) || first > 0 && int(f.tokens[first-1].end) > before.Start || strings.TrimSpace(f.At(before)) == "" || lines.Start-before.Start > maxEmbedded {
			break
		}
		above.Start = before.Start
	}
	return above, behind
}
