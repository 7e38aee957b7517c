package markup

import (
	"html"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

var (
	adocReference = text.LazyRegexp(`\\?\{[\w-]+\}`)
	adocImage     = text.LazyRegexp(`\bimage::?([^\s\[]+)\[`)
	adocCode      = text.LazyRegexp("``[^`]+``|`[^`]+`")
	adocPassMacro = text.LazyRegexp(`pass:[a-z,]*\[(?:\\\]|[^\]])*\]`)
	adocPlusses   = text.LazyRegexp(`\+\+\+[^+]+\+\+\+|\B\+\+[^+]+\+\+\B|\B\+[^+\s](?:[^+]*[^+\s])?\+\B`)
	adocEscape    = text.LazyRegexp("\\\\[*_#`+\\[<]")

	builtInAttributes = map[string]string{
		"empty": "", "blank": "", "zwsp": "", "wj": "", "sp": " ", "nbsp": " ", "plus": "+", "cpp": "C++", "vbar": "|", "amp": "&", "lt": "<", "gt": ">",
		"startsb": "[", "endsb": "]", "caret": "^", "asterisk": "*", "tilde": "~", "backslash": `\`, "backtick": "`", "two-colons": "::",
	}

	adocRewrites = []rewrite{
		newRewrite("<!--", `<!--[^<]*?-->`, ""), // from a template that was written for Markdown
		newRewrite("[[", `\[\[\[?[\w:.-]+(?:,[^\[\]]*)?\]\]\]?`, ""),
		newRewrite("line-through]", `\[\.?line-through\]##?[^#]+##?`, ""),
		newRewrite("]#", `\[[\w. -]+\](#)`, "$1"),
		newRewrite("footnote:", `footnote:[\w-]*\[([^\[\]]*)\]`, " ($1)"),
		newRewrite("[]", `\b(?:link|xref|mailto):([^\s\[]+)\[\]|\b(https?://[^\s\[]+)\[\]|\b(?:image|icon|anchor):[^\s\[]+\[\]`, "$1$2"),
		newRewrite("[", `\b(?:(?:link|xref|mailto|image|kbd|btn|menu|icon|stem):|https?://)[^\s\[]*\["?([^\[\]]*?)"?\^?(?:, ?\w+=[^\[\]]*)?\]`, "$1"),
		newRewrite("<<", `<<(?:[^<>,]+, ?)?([^<>]+)>>`, "$1"),
		newRewrite("**", `\*\*([^*]+)\*\*`, "$1"),
		newRewrite("*", `\B\*([^*\s](?:[^*]*[^*\s])?)\*\B`, "$1"),
		newRewrite("__", `__([^_]+)__`, "$1"),
		newRewrite("_", `\b_([^_\s](?:[^_]*[^_\s])?)_\b`, "$1"),
		newRewrite("#", `##([^#]+)##|\B#([^#\s](?:[^#]*[^#\s])?)#\B`, "$1$2"),
		newRewrite(" +", `(?m) \+$`, ""),
	}
)

// withAttributes puts the document's variables in. One that it does not define stays as it is written.
func (r *asciidocReader) withAttributes(s string) string {
	if !strings.Contains(s, "{") {
		return s
	}
	return adocReference().ReplaceAllStringFunc(s, func(reference string) string {
		name := strings.ToLower(strings.Trim(reference, "{}"))
		if content, ok := r.attributes[name]; ok {
			return r.expand(reference, content)
		}
		if content, ok := builtInAttributes[name]; ok {
			return shield(content)
		}
		return strings.TrimPrefix(reference, `\`)
	})
}

func (r *asciidocReader) plainText(s string) string {
	if len(s) > longestMarkedUp {
		return s
	}
	if strings.Contains(s, `\`) {
		s = adocEscape().ReplaceAllStringFunc(s, func(escaped string) string { return shield(escaped[1:]) })
	}
	if strings.Contains(s, "pass:") {
		s = adocPassMacro().ReplaceAllStringFunc(s, func(macro string) string {
			return shield(strings.ReplaceAll(macro[strings.IndexByte(macro, '[')+1:len(macro)-1], `\]`, "]"))
		})
	}
	if strings.Contains(s, "+") {
		s = adocPlusses().ReplaceAllStringFunc(s, func(passed string) string { return shield(strings.Trim(passed, "+")) })
	}
	s = r.withAttributes(s)
	if strings.Contains(s, "`") {
		s = strings.NewReplacer("\"`", `"`, "`\"", `"`).Replace(s) // curved quotation marks
		s = adocCode().ReplaceAllStringFunc(s, func(code string) string { return shield("`" + strings.Trim(code, "`") + "`") })
	}
	s = applyRewrites(s, adocRewrites)
	if strings.Contains(s, "&") {
		s = escapeOrEntity().ReplaceAllStringFunc(s, html.UnescapeString)
	}
	return strings.TrimSpace(unshield(s))
}

func inlineImages(lines []line) (addresses []string) {
	for _, l := range lines {
		if len(l.text) <= longestMarkedUp && strings.Contains(l.text, "image:") {
			for _, m := range adocImage().FindAllStringSubmatch(withoutCode(l.text), -1) {
				addresses = append(addresses, m[1])
			}
		}
	}
	return addresses
}
