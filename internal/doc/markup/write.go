package markup

import (
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

// quotedCode is a run of text in backticks that stands apart from the words beside it, or else several backticks, which open none.
var quotedCode = text.LazyRegexp("``+|\\B`[^`\\s](?:[^`]*[^`\\s])?`\\B")

// codeMark holds the place of inline code while the text around it is escaped. It is a character for private use.
const codeMark = "\uE000"

// escapeAroundCode escapes running text, and writes what stands in backticks between a syntax's own marks for code.
func escapeAroundCode(s string, escape func(string) string, opener, closer string) string {
	var codes []string
	escaped := escape(quotedCode().ReplaceAllStringFunc(strings.ReplaceAll(text.OneLine(s), codeMark, ""), func(found string) string {
		if strings.HasPrefix(found, "``") {
			return found
		}
		codes = append(codes, found)
		return codeMark
	}))
	for _, code := range codes {
		escaped = strings.Replace(escaped, codeMark, opener+strings.Trim(code, "`")+closer, 1)
	}
	return escaped
}
