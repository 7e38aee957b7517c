package code

import "strings"

// This file reads JSX. An element is one bracket, from its first "<" to its last ">".

// A place says what the text within a bracket is, at the point that the lexer has reached.
type place uint8

const (
	inCode place = iota
	inTag
	inText
	inEndTag
)

func (x *lexer) openElement() bool {
	if c := x.peek(1); c != '>' && (!x.isInName[c] || c >= '0' && c <= '9') {
		return false
	}
	x.openBracket('>', inTag)
	return true
}

// readMarkup reads one token of the innermost element. It reports false for one that is read as in code, and
// gives the element up where it turns out to be none, as in "<T,>(x: T) => x".
func (x *lexer) readMarkup() bool {
	element, c := &x.open[len(x.open)-1], x.text[x.at]
	switch {
	case c == '{':
		return false
	case element.within == inText:
		return x.readText(element)
	case c == '>' && (element.within == inEndTag || x.peek(-1) == '/'):
		x.closeBracket('>')
	case c == '>':
		element.within = inText
		x.add(sign, x.at+1)
	case x.next("//") || x.next("/*") || x.isInName[c]:
		return false
	case c == '"' || c == '\'':
		size := strings.IndexByte(x.text[x.at+1:min(len(x.text), x.at+maxEmbedded)], c)
		if size < 0 {
			return false
		}
		x.add(quoted, x.at+size+2).quoteSize = 1
	case strings.IndexByte("=/.-:", c) >= 0:
		x.add(sign, x.at+1)
	default:
		x.giveUp()
		return false
	}
	return true
}

func (x *lexer) readText(element *bracket) bool {
	if x.next("</") {
		element.within = inEndTag
		x.add(sign, x.at+1)
		return true
	}
	size := strings.IndexAny(x.text[x.at:], "<{}>")
	switch {
	case size == 0 && x.next("<") && x.openElement():
	case size > 0 && strings.IndexByte("<{", x.text[x.at+size]) >= 0:
		x.add(filler, x.at+len(strings.TrimRight(x.text[x.at:x.at+size], " \t\r\n")))
	default:
		x.giveUp()
		return false
	}
	return true
}
