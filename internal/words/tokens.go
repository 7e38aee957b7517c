// Package words finds what a lesson looks for: words in prose, in any English
// form, and whether two texts say the same. It does no I/O.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/text"
)

// TokenKind says what sort of characters a token is made of.
type TokenKind uint8

const (
	Word     TokenKind = iota
	Number             // starts with a digit: 41, 1.4, 10ms
	Unspaced           // one character of a script without spaces
	Symbol             // one character of anything else
)

// A Token is one word, number or sign of a text.
type Token struct {
	Raw   string // with its case
	Text  string // folded
	Kind  TokenKind
	Glued bool // no space before it
	line  int  // line breaks before it
}

// Tokenize splits s into tokens.
func Tokenize(s string) []Token {
	s = text.Plain(s)
	tokens := make([]Token, 0, len(s)/5+1)
	line, glued := 0, false
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		end, kind := i+size, Symbol
		switch {
		case unicode.IsSpace(r) || unicode.IsControl(r):
			if r == '\n' {
				line++
			}
			i, glued = end, false
			continue
		case isWordRune(r):
			end, kind = wordEnd(s, i), Word
			if unicode.IsDigit(r) {
				kind = Number
			}
		case isUnspaced(r):
			kind = Unspaced
		}
		tokens = append(tokens, Token{Raw: s[i:end], Text: text.Lower(s[i:end]), Kind: kind, Glued: glued, line: line})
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

// isUnspaced reports whether r belongs to a script in which spaces do not mark
// words. Korean counts, because its particles attach to the noun.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan))
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9'
	}
	return (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)) && !isUnspaced(r)
}
