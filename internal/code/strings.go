package code

import "strings"

// This file reads what is no code: comments, strings, heredocs and regular expressions. One that is
// never closed ends with its line, so that the code below it is still read.

// maxUnclosed is how often the rest of a file is searched in vain. Without a limit that would take quadratic time.
const maxUnclosed = 8

// searchEnd returns how far the end of a long string or comment is looked for.
func (x *lexer) searchEnd() int {
	if x.unclosed < maxUnclosed {
		return len(x.text)
	}
	return x.lineEnd()
}

func (x *lexer) skipComment() bool {
	if x.isPattern {
		return false
	}
	for _, ends := range x.blockComments {
		if x.next(ends[0]) {
			inside := x.at + len(ends[0])
			if n := strings.Index(x.text[inside:x.searchEnd()], ends[1]); n >= 0 {
				x.startsLine = x.startsLine || strings.Contains(x.text[inside:inside+n], "\n")
				x.at = inside + n + len(ends[1])
			} else if x.is(inPage) && ends[0] == "?>" {
				x.at = len(x.text)
			} else {
				x.at, x.unclosed = x.lineEnd(), x.unclosed+1
			}
			return true
		}
	}
	isInWord := x.is(unquotedText) && x.peek(-1) > ' '
	for _, start := range x.comments {
		if x.next(start) && !isInWord && (x.decorator != "#[" || !x.next(x.decorator)) {
			x.at = x.lineEnd()
			return true
		}
	}
	return false
}

func (x *lexer) readString() bool {
	q := x.quoteAt(x.at)
	if q == nil || q.open == "'" && x.isApostrophe(q) {
		return false
	}
	if q.close == `)"` { // C++ may put a word before the bracket, and again after the closing one
		word, _, _ := strings.Cut(x.text[x.at+1:min(len(x.text), x.at+20)], "(")
		q = &quote{open: q.open, close: ")" + word + `"`, raw: true, long: true}
	}
	end := x.stringEnd(q)
	if end == none && x.is(plainLines) && !x.isPattern {
		return false // in prose, a quote that is not closed is only a character
	} else if end == none {
		end = x.lineEnd()
		if q.long {
			x.unclosed++
		}
	}
	x.add(quoted, end).quoteSize = uint8(len(q.open))
	return true
}

func (x *lexer) quoteAt(i int) *quote {
	for n := range x.quotes {
		if q := &x.quotes[n]; strings.HasPrefix(x.text[i:], q.open) && (q.prefix == 0 || i > 0 && x.text[i-1] == q.prefix) {
			return q
		}
	}
	return nil
}

func (x *lexer) isApostrophe(q *quote) bool {
	if x.is(lifetimes) {
		return x.peek(1) < 0x80 && x.isInName[x.peek(1)] && x.peek(2) != '\''
	}
	return x.is(unquotedText) && !q.long && wordBytes[x.peek(-1)]
}

// stringEnd returns where the string that starts here ends, or none. Code that it embeds may hold strings in turn.
func (x *lexer) stringEnd(first *quote) int {
	type level struct {
		*quote
		brackets int // that are open in embedded code
	}
	limit := len(x.text)
	if first.long {
		limit = x.searchEnd()
	}
	now, outer := level{quote: first}, []level(nil)
	for i := x.at + len(first.open); i < limit; i++ {
		switch c := x.text[i]; {
		case wordBytes[c] || c == ' ':
		case c == '\n' && !first.long:
			return none
		case c == '\\' && !now.raw:
			i++
		case now.brackets > 0:
			opening := now.embeds[len(now.embeds)-1]
			if q := x.quoteAt(i); q != nil && strings.Contains(x.text[i+1:min(limit, i+maxEmbedded)], q.close) {
				now, outer, i = level{quote: q}, append(outer, now), i+len(q.open)-1
			} else if c == opening {
				now.brackets++
			} else if c == closerOf(opening) {
				now.brackets--
			}
		case strings.HasPrefix(x.text[i:], now.close):
			if len(outer) == 0 {
				return i + len(now.close)
			}
			now, outer, i = outer[len(outer)-1], outer[:len(outer)-1], i+len(now.close)-1
		case now.embeds != "" && !x.isPattern && strings.HasPrefix(x.text[i:], now.embeds):
			now.brackets, i = 1, i+len(now.embeds)-1
		}
	}
	return none
}

// maxEmbedded is the length of the longest regular expression, and of a string within a string.
const maxEmbedded = 2000

func (x *lexer) readRegex() bool {
	if x.followsOperand() || x.peek(-1) == '<' || x.peek(1) == '>' && x.is(markup) {
		return false
	}
	inClass := false
	for i := x.at + 1; i < min(len(x.text), x.at+maxEmbedded) && x.text[i] != '\n'; i++ {
		switch c := x.text[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			x.add(quoted, i+1).quoteSize = 1
			return true
		}
	}
	return false
}

// A heredoc is a marker whose text starts on the next line.
type heredoc struct {
	marker int
	word   string
}

func (x *lexer) readHeredocMarker() bool {
	const longestMarker = 100
	if x.heredoc == nil || !x.next("<<") || x.peek(-1) == '<' {
		return false
	}
	found := x.heredoc().FindStringSubmatch(x.text[x.at:min(len(x.text), x.at+longestMarker)])
	if found == nil {
		return false
	}
	x.heredocs = append(x.heredocs, heredoc{len(x.tokens), found[1]})
	x.add(quoted, x.at+len(found[0]))
	return true
}

// readHeredocs starts at the end of a line, and stops at the end of the last heredoc's closing word.
func (x *lexer) readHeredocs() {
	for _, h := range x.heredocs {
		if end := x.heredocEnd(h.word); end == none {
			x.unclosed++
		} else {
			x.tokens[h.marker].partner, x.startsLine = int32(len(x.tokens)), false
			x.add(filler, end)
		}
	}
	x.heredocs = nil
}

func (x *lexer) heredocEnd(word string) int {
	at := x.at
	for line := range strings.Lines(x.text[at:x.searchEnd()]) {
		rest, found := strings.CutPrefix(strings.TrimLeft(line, " \t"), word)
		if found && strings.Trim(rest, " \r\n;,)") == "" {
			return at + len(line) - len(rest)
		}
		at += len(line)
	}
	return none
}
