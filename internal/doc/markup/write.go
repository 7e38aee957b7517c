package markup

import (
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

// verbatim matches what no syntax needs escaped: a plain web address, or code in backticks that stands apart from the words beside it.
// It also takes a run of backticks, so that those open no code.
var verbatim = text.LazyRegexp("``+|\\B`[^`\\s](?:[^`]*[^`\\s])?`\\B|" + `\bhttps?://[\w./:?=&%#@-]*[\pL\d/]`)

// verbatimMark holds the place of such text while the rest is escaped. It is a character for private use.
const verbatimMark = "\uE000"

// escapeRunningText escapes s, and writes what stands in backticks between a syntax's own marks for code.
func escapeRunningText(s string, escape func(string) string, opener, closer string) string {
	var kept []string
	s = strings.ReplaceAll(text.OneLine(s), verbatimMark, "")
	escaped := escape(verbatim().ReplaceAllStringFunc(s, func(found string) string {
		if strings.HasPrefix(found, "``") {
			return found
		}
		if code, isCode := strings.CutPrefix(found, "`"); isCode {
			found = opener + strings.TrimSuffix(code, "`") + closer
		}
		kept = append(kept, found)
		return verbatimMark
	}))
	for _, found := range kept {
		escaped = strings.Replace(escaped, verbatimMark, found, 1)
	}
	return escaped
}
