package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	word     tokenKind = iota
	number             // starts with a digit: 41, 1.4, 10ms
	unspaced           // one character of a script without spaces
	symbol             // one character of anything else
)

type token struct {
	raw   string // with its case
	text  string // folded
	kind  tokenKind
	glued bool // no space before it
	line  int  // line breaks before it
}

func tokenize(s string) []token {
	s = plain(s)
	tokens := make([]token, 0, len(s)/5+1)
	line, glued := 0, false
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		end, kind := i+size, symbol
		switch {
		case unicode.IsSpace(r) || unicode.IsControl(r):
			if r == '\n' {
				line++
			}
			i, glued = end, false
			continue
		case isWordRune(r):
			end, kind = wordEnd(s, i), word
			if unicode.IsDigit(r) {
				kind = number
			}
		case isUnspaced(r):
			kind = unspaced
		}
		tokens = append(tokens, token{raw: s[i:end], text: lower(s[i:end]), kind: kind, glued: glued, line: line})
		i, glued = end, true
	}
	return tokens
}

// wordEnd keeps together 1.4, don't, C++ and C#.
func wordEnd(s string, start int) int {
	i := start
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		if !isWordRune(r) {
			next, _ := utf8.DecodeRuneInString(s[i+size:])
			decimal := (r == '.' || r == ',') && isDigit(s[i-1]) && unicode.IsDigit(next)
			if !decimal && (r != '\'' || !isContraction(s[i+size:])) {
				break
			}
		}
		i += size
	}
	for _, suffix := range []string{"++", "#"} {
		if rest, ok := strings.CutPrefix(s[i:], suffix); ok && i-start == 1 && !isDigit(s[start]) {
			if next, _ := utf8.DecodeRuneInString(rest); !unicode.IsLetter(next) || isUnspaced(next) {
				return i + len(suffix)
			}
		}
	}
	return i
}

// isContraction tells the tail of an English contraction from a French word
// after its elided article.
func isContraction(tail string) bool {
	end := strings.IndexFunc(tail, func(r rune) bool { return !isWordRune(r) })
	if end < 0 {
		end = len(tail)
	}
	switch strings.ToLower(tail[:end]) {
	case "t", "s", "d", "m", "ll", "re", "ve":
		return true
	}
	return false
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// maxSentence is the size past which a run of text is read in pieces, to bound the memory that its tokens take.
const maxSentence = 4 << 10

// Sentences splits s at sentence ends and at line breaks.
func Sentences(s string) []string {
	var sentences []string
	start := 0
	cut := func(end int) {
		if sentence := strings.TrimSpace(s[start:end]); sentence != "" {
			sentences = append(sentences, sentence)
		}
		start = end
	}
	for i, r := range s {
		if i-start > maxSentence && (r == ' ' || i-start > 2*maxSentence) {
			cut(i)
		}
		switch r {
		case '\n', '。', '！', '？':
			cut(i + utf8.RuneLen(r))
		case '.', '!', '?':
			if strings.HasPrefix(s[i+1:], " ") && !endsInAbbreviation(s[start:i]) {
				cut(i + 1)
			}
		}
	}
	cut(len(s))
	return sentences
}

func endsInAbbreviation(s string) bool {
	s = s[max(0, len(s)-8):]
	switch strings.ToLower(s[strings.LastIndexAny(s, " (")+1:]) {
	case "e.g", "i.e", "vs", "cf", "approx", "incl", "ca", "fig":
		return true
	}
	return false
}
