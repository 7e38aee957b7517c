package code

import (
	"strings"
)

type kind uint8

const (
	name kind = iota // a word or a number
	quoted
	sign
	opener // one that is never closed is a sign
	closer
	filler // the text of a heredoc, or between tags; patterns pass over it
)

const none = -1

type token struct {
	start, end int32
	partner    int32 // of a bracket, the other one; of a heredoc's marker, its text; or none
	node       int32 // the innermost statement or item that holds it
	kind       kind
	quoteSize  uint8 // of a string, the bytes of its opening quote
	startsLine bool
	touches    bool // nothing stands between it and the token before
}

// A lexer parts a text into tokens, and pairs its brackets. Comments leave no token.
type lexer struct {
	*Language
	text      string
	isPattern bool // it has no comments, heredocs or markup, and may have holes

	tokens     []token
	at         int
	startsLine bool
	indent     int // of the current line
	open       []bracket
	openCount  [256]int // by the character that closes them
	heredocs   []heredoc
	unclosed   int // long strings and comments whose end was searched in vain

	isInName, mayOpen [256]bool // mayOpen: a comment or a string can start with this byte
}

type bracket struct {
	token  int32
	closes byte
	indent int
	within place
}

func lex(text string, l *Language, isPattern bool) []token {
	const bytesPerToken = 5
	x := &lexer{Language: l, text: text, isPattern: isPattern, startsLine: true, tokens: make([]token, 0, len(text)/bytesPerToken+1)}
	x.prepare()
	if x.is(inPage) && !isPattern {
		x.at = max(0, strings.Index(text, "<?"))
	}
	for x.skipSpace(); x.at < len(text); x.skipSpace() {
		if len(x.open) == 0 || x.open[len(x.open)-1].within == inCode || !x.readMarkup() {
			x.readToken()
		}
	}
	return x.tokens
}

func isWordByte(c byte) bool {
	return c >= 0x80 || c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

var wordBytes = func() (is [256]bool) {
	for c := range is {
		is[c] = isWordByte(byte(c))
	}
	return is
}()

func (x *lexer) prepare() {
	x.isInName = wordBytes
	for _, c := range []byte(x.inNames) {
		x.isInName[c] = true
	}
	for _, start := range x.comments {
		x.mayOpen[start[0]] = true
	}
	for _, ends := range x.blockComments {
		x.mayOpen[ends[0][0]] = true
	}
	for _, q := range x.quotes {
		x.mayOpen[q.open[0]] = true
	}
}

func (x *lexer) skipSpace() {
	for x.at < len(x.text) {
		switch c := x.text[x.at]; {
		case c == '\n' && x.heredocs != nil:
			x.readHeredocs()
		case c == '\n':
			x.at, x.startsLine, x.indent = x.at+1, true, 0
		case c <= ' ':
			x.at++
			if x.startsLine {
				x.indent++
			}
		case c == '\\' && (x.next("\\\n") || x.next("\\\r\n")):
			x.at = x.lineEnd() + 1
		default:
			return
		}
	}
}

func (x *lexer) next(s string) bool { return strings.HasPrefix(x.text[x.at:], s) }

// peek returns the byte at a distance from the current one, or a space if there is none.
func (x *lexer) peek(distance int) byte {
	if i := x.at + distance; i >= 0 && i < len(x.text) {
		return x.text[i]
	}
	return ' '
}

func (x *lexer) lineEnd() int {
	if n := strings.IndexByte(x.text[x.at:], '\n'); n >= 0 {
		return x.at + n
	}
	return len(x.text)
}

// add makes a token of the text up to end.
func (x *lexer) add(k kind, end int) *token {
	touches := len(x.tokens) > 0 && int(x.tokens[len(x.tokens)-1].end) == x.at
	x.tokens = append(x.tokens, token{start: int32(x.at), end: int32(end), partner: none, kind: k, startsLine: x.startsLine, touches: touches})
	x.at, x.startsLine = end, false
	return &x.tokens[len(x.tokens)-1]
}

func (x *lexer) readToken() {
	c := x.text[x.at]
	if x.startsLine && x.is(plainLines) && c != ')' && c != ']' {
		for n := len(x.open); n > 0 && x.open[n-1].closes != '}' && x.open[n-1].indent >= x.indent; n-- {
			x.giveUp()
		}
	}
	switch {
	case x.isInName[c], c == '$' && x.isPattern:
		x.readName()
	case x.mayOpen[c] && (x.skipComment() || x.readString()):
	case c == '(' || c == '[' || c == '{':
		x.openBracket(closerOf(c), inCode)
	case c == ')' || c == ']' || c == '}':
		x.closeBracket(c)
	case c == '/' && x.is(regexLiterals) && x.readRegex():
	case c == '<' && !x.isPattern && (x.readHeredocMarker() || x.is(markup) && !x.followsOperand() && x.openElement()):
	case c == '\\' && x.is(unquotedText) && x.peek(1) > ' ':
		x.add(sign, x.at+2)
	default:
		x.add(sign, x.at+signSize(x.text[x.at:]))
	}
}

func closerOf(opening byte) byte {
	if opening == '(' {
		return ')'
	}
	return opening + 2 // as ASCII has "]" after "[", "}" after "{" and ">" after "<"
}

// signSize keeps an operator whole, so that "=" is not found in "==". ">>" is two, since it also closes two lists of types.
func signSize(s string) int {
	if len(s) < 2 || wordBytes[s[1]] || s[1] == ' ' {
		return 1
	}
	if len(s) > 2 && (s[:3] == "..." || s[:3] == "===" || s[:3] == "!==") {
		return 3
	}
	switch s[:2] {
	case "==", "!=", "<=", ">=", "=>", "->", "::", ":=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "++", "--", "**", "??", "<<":
		return 2
	}
	return 1
}

func (x *lexer) readName() {
	end := x.at + 1
	for end < len(x.text) && x.isInName[x.text[end]] {
		end++
	}
	size := end - x.at
	if c := x.peek(size); (c == '?' || c == '!') && x.is(markedNames) && x.peek(size+1) != '=' {
		end++
	}
	x.add(name, end)
}

// openBracket adds it as a sign, which it stays unless it is closed.
func (x *lexer) openBracket(closes byte, within place) {
	x.open = append(x.open, bracket{int32(len(x.tokens)), closes, x.indent, within})
	x.openCount[closes]++
	x.add(sign, x.at+1)
}

func (x *lexer) giveUp() bracket {
	last := x.open[len(x.open)-1]
	x.open = x.open[:len(x.open)-1]
	x.openCount[last.closes]--
	return last
}

// closeBracket gives up the brackets of other kinds that are still open within this one.
func (x *lexer) closeBracket(c byte) {
	if x.openCount[c] == 0 {
		x.add(sign, x.at+1)
		return
	}
	last := x.giveUp()
	for last.closes != c {
		last = x.giveUp()
	}
	x.tokens[last.token].kind, x.tokens[last.token].partner = opener, int32(len(x.tokens))
	x.add(closer, x.at+1).partner = last.token
}

// beforeValues are the keywords that a value may follow.
var beforeValues = fields("return yield await typeof case in of else default and or not if unless when throw")

// followsOperand tells a division from a regular expression, and a comparison from a tag.
func (x *lexer) followsOperand() bool {
	if len(x.tokens) == 0 {
		return false
	}
	last := x.tokens[len(x.tokens)-1]
	return last.kind == closer || last.kind == quoted || last.kind == name && !beforeValues.has(x.text[last.start:last.end])
}
