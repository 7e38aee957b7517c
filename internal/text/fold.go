// Package text reads words: it decodes files, folds spelling, matches keys,
// tells one idea from another and content from filler. It knows nothing of
// frames, stores or findings, and does no I/O.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold removes the differences that a reader would not call differences:
// case, accents, Unicode form, typographic quotes and invisible characters.
func Fold(s string) string { return lower(plain(s)) }

func lower(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	// The round trip through upper case joins the two sigmas and the dotless i.
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, s)
}

// respelled holds what Unicode does not decompose, or decomposes with a loss.
var respelled = map[rune]string{
	'ß': "ss", 'ẞ': "SS", 'æ': "ae", 'Æ': "AE", 'œ': "oe", 'Œ': "OE",
	'ø': "o", 'Ø': "O", 'ł': "l", 'Ł': "L", 'đ': "d", 'Đ': "D",
	'‘': "'", '’': "'", 'ʼ': "'", '“': `"`, '”': `"`,
	'−': "-", '‐': "-", '≤': "<=", '≥': ">=",
}

// plain is Fold with the case kept, which units need.
func plain(s string) string {
	if isASCII(s) {
		return s
	}
	var marked strings.Builder
	for _, r := range s {
		if strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹", r) {
			marked.WriteByte('^') // or 10² would read as 102
		}
		marked.WriteRune(r)
	}
	var b strings.Builder
	for _, r := range norm.NFKD.String(marked.String()) {
		switch {
		case r < utf8.RuneSelf:
			b.WriteRune(r)
		case isAccent(r), isInvisible(r):
		case respelled[r] != "":
			b.WriteString(respelled[r])
		default:
			b.WriteRune(r)
		}
	}
	return strings.ReplaceAll(norm.NFC.String(b.String()), "≠", "!=")
}

// isAccent spares the stroke that negates a relation, and the marks of scripts
// where they are vowels.
func isAccent(r rune) bool { return r >= 0x300 && r <= 0x36f && r != 0x338 }

func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) || r == 0x2800
}

// Blank reports whether s shows nothing.
func Blank(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsSpace(r) && !isInvisible(r) })
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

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
