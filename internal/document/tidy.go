package document

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// plainSpaces replaces the spaces that keyboards type and Markdown does not know, and drops those without width.
func plainSpaces(s string) string {
	for _, space := range []string{"\u00a0", "\u202f", "\u2007", "\u3000"} {
		s = strings.ReplaceAll(s, space, " ")
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "\u200b", ""), "\ufeff", "")
}

// spaceHeadings makes "##Context" the heading that its author meant.
func spaceHeadings(s string) string {
	var b strings.Builder
	copied, at := 0, 0
	for line := range strings.Lines(s) {
		if strings.HasPrefix(line, "##") {
			title := strings.TrimLeft(line, "#")
			if first, _ := utf8.DecodeRuneInString(title); unicode.IsLetter(first) {
				gap := at + len(line) - len(title)
				b.WriteString(s[copied:gap] + " ")
				copied = gap
			}
		}
		at += len(line)
	}
	return b.String() + s[copied:]
}

// replaceComments replaces each HTML comment. One that is never closed runs to the end.
func replaceComments(s string, with func(comment string) string) string {
	var b strings.Builder
	for {
		start := strings.Index(s, "<!--")
		if start < 0 {
			return b.String() + s
		}
		end := len(s)
		if length := strings.Index(s[start+2:], "-->"); length >= 0 {
			end = start + 2 + length + len("-->")
		}
		b.WriteString(s[:start] + with(s[start:end]))
		s = s[end:]
	}
}
