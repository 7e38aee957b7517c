package markup

import "strings"

// Unparsed is a block's text without comments, but perhaps still with its inline markup.
// It is far cheaper than Text, and good enough to count words or to rule out a label.
func (b *Block) Unparsed() string { return b.source }

// WithoutCode returns the Text or the Unparsed of a block less its inline code.
func WithoutCode(s string) string {
	if !strings.Contains(s, "`") {
		return s
	}
	var prose strings.Builder
	prose.Grow(len(s))
	for {
		before, mark, rest := cutBackticks(s)
		code, closer, after := cutBackticks(rest)
		if closer == "" {
			return prose.String() + s
		}
		prose.WriteString(before)
		if strings.HasPrefix(after, "_") && len(mark) == 1 { // a link in reStructuredText
			prose.WriteString(code)
		} else {
			prose.WriteString("``" + strings.Repeat("\n", strings.Count(code, "\n"))) // later lines keep their numbers
		}
		s = after
	}
}

// cutBackticks parts s at its first run of backticks.
func cutBackticks(s string) (before, run, after string) {
	at := strings.IndexByte(s, '`')
	if at < 0 {
		return s, "", ""
	}
	after = strings.TrimLeft(s[at:], "`")
	return s[:at], s[at : len(s)-len(after)], after
}
