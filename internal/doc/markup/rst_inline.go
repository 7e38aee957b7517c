package markup

import (
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

var (
	rstLiteral      = text.LazyRegexp("(?s)\\\\.|``.+?``+|``.*")
	rstSubstitution = text.LazyRegexp(`\|[^|\s][^|]*\|_{0,2}`)
	rstName         = text.LazyRegexp("`[^`]+`")

	rstRewrites = []rewrite{
		newRewrite(":pep:", ":pep:`(\\d+)[^`]*`", "PEP $1"),
		newRewrite(":rfc:", ":rfc:`(\\d+)[^`]*`", "RFC $1"),
		newRewrite(":`", ":(?:del|strike):`[^`]+`", ""),
		newRewrite(":`", ":[\\w:.+-]+:`([^`<]*[^`<\\s])\\s+<[^`]*>`", "$1"),
		newRewrite(":`", ":(?:ref|doc|term|abbr|emphasis|strong|sub|sup|guilabel|dfn):`([^`]+)`", "$1"),
		newRewrite(":`", "\\B:[\\w:.+-]+:`[~!]?([^`]+)`", "`$1`"),
		newRewrite("`_", "\\B`(?:([^`<]*[^`<\\s])\\s+<[^`]*>|<([^`]*)>|([^`\\s][^`]*))`__?", "$1$2$3"),
	}
	// These follow once the names in backticks are shielded.
	rstProseRewrites = []rewrite{
		newRewrite("]_", ` ?\[(?:\d+|#[\w.-]*|\*)\]_`, ""),
		newRewrite("_", `(^|[\s(])([\pL\d\[][\pL\d.\]-]*)__?\b`, "$1$2"),
		newRewrite("**", `\*\*([^*\s][^*]*)\*\*`, "$1"),
		newRewrite("*", `\B\*([^*\s](?:[^*]*[^*\s])?)\*\B`, "$1"),
	}
)

func (r *rstReader) plainText(s string) string {
	if len(s) > longestMarkedUp || !strings.ContainsAny(s, "\\`*_|") {
		return s
	}
	if strings.Contains(s, `\`) || strings.Contains(s, "``") {
		s = rstLiteral().ReplaceAllStringFunc(s, func(literal string) string {
			if literal[0] == '\\' {
				return shield(strings.TrimPrefix(literal[1:], " ")) // an escaped space is none
			}
			if !strings.HasSuffix(literal[2:], "``") { // it is never closed
				return literal
			}
			return shield(literal[1 : len(literal)-1])
		})
	}
	if len(r.substitutions) > 0 && strings.Contains(s, "|") {
		s = rstSubstitution().ReplaceAllStringFunc(s, func(reference string) string {
			if content, ok := r.substitutions[strings.Trim(reference, "|_")]; ok {
				return r.expand(reference, content)
			}
			return reference
		})
	}
	s = applyRewrites(s, rstRewrites)
	if strings.Contains(s, "`") {
		s = rstName().ReplaceAllStringFunc(s, shield)
	}
	return strings.TrimSpace(unshield(applyRewrites(s, rstProseRewrites)))
}
