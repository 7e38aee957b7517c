package markup

import (
	"fmt"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

// inline matches what an author may mean as more than words: code in backticks that stands apart from the words beside it,
// a link or bold words as Markdown has them, or a plain web address. It also takes a run of backticks, so that those open no code.
var inline = text.LazyRegexp("``+|\\B`([^`\\s](?:[^`]*[^`\\s])?)`\\B|" +
	`\B!?\[([^\[\]<>` + "`" + `]+)\]\((` + address + `|[\w./#-]+)\)\B|(\b` + address + `)|\B\*\*([\pL\d](?:[^*` + "`" + `]*[^*\s` + "`" + `])?)\*\*\B`)

const address = `https?://[\w./:?=&%#@+~,;-]*[\pL\d/]`

// inlineMark holds the place of such text while the rest is escaped. It is a character for private use.
const inlineMark = "\uE000"

// A prose is how a syntax writes running text. Its formats take the code, and a link's words and address.
type prose struct {
	escape     func(string) string
	code, link string
}

func (p prose) write(s string) string {
	var kept []string
	s = strings.ReplaceAll(text.OneLine(s), inlineMark, "")
	var rest strings.Builder
	done := 0
	for _, at := range inline().FindAllStringSubmatchIndex(s, -1) {
		group := func(n int) string { return s[max(0, at[2*n]):max(0, at[2*n+1])] }
		switch code, words, target, bare, bold := group(1), group(2), group(3), group(4), group(5); {
		case code != "":
			kept = append(kept, fmt.Sprintf(p.code, code))
		case target != "":
			kept = append(kept, fmt.Sprintf(p.link, p.escape(words), target))
		case bare != "":
			kept = append(kept, bare)
		case bold != "":
			kept = append(kept, "**"+p.escape(bold)+"**") // as every syntax writes it
		default:
			continue
		}
		rest.WriteString(s[done:at[0]] + inlineMark)
		done = at[1]
	}
	escaped := p.escape(rest.String() + s[done:])
	for _, written := range kept {
		escaped = strings.Replace(escaped, inlineMark, written, 1)
	}
	return escaped
}

// delimiterFor lengthens the line around a block of code until the code does not hold it.
func delimiterFor(code, shortest string) string {
	for strings.Contains(code, shortest) {
		shortest += shortest[:1]
	}
	return shortest
}
