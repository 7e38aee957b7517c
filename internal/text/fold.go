// Package text decodes files, folds spelling and makes text safe to show, which includes
// knowing a secret. It knows nothing of frames, stores or findings, and reads no file.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold removes the differences that a reader would not call differences:
// case, accents, Unicode form, typographic quotes and invisible characters.
func Fold(s string) string { return Lower(Plain(s)) }

// Lower is strings.ToLower, but gives letters with two lower-case forms only one.
func Lower(s string) string {
	if IsASCII(s) {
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

// Plain is Fold with the case kept, which units need.
func Plain(s string) string {
	if IsASCII(s) {
		return s
	}
	var b strings.Builder
	for _, r := range decompose(s) {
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

// maxExpansion is the most characters that one may decompose into. The few signs that
// abbreviate a whole word or phrase stay as they are, so that folding cannot multiply a text.
const maxExpansion = 3

// decompose splits letters from their accents, and spells out ligatures and the like.
func decompose(s string) string {
	var b strings.Builder
	for i, r := range s {
		if strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹", r) {
			b.WriteByte('^') // or 10² would read as 102
		}
		if parts := norm.NFKD.PropertiesString(s[i:]).Decomposition(); parts != nil && utf8.RuneCount(parts) <= maxExpansion {
			b.Write(parts)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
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

// IsASCII reports whether s has only ASCII characters.
func IsASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
