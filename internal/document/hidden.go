package document

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

var (
	// htmlPiece matches a comment, an instruction or a declaration, or else a tag with its slash, name and attributes.
	htmlPiece = text.LazyRegexp(`(?s)<!--(?:-?>|.*?(?:-->|$))|<\?[^<>]*\?>|<!(?:\[CDATA\[|[A-Z])[^<>]*>|<(/?)([A-Za-z][\w-]*)((?:[\s/](?:"[^"<]*"|'[^'<]*'|[^<>"'])*)?)>`)
	attribute = text.LazyRegexp(`([^\s=/]+)(?:\s*=\s*("[^"]*"|'[^']*'|\S*))?`)
	hidingCSS = text.LazyRegexp(`(?:^|[\s;"'])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|(?:opacity|font-size)\s*:\s*0(?:[a-z%]*)(?:[\s;"'!]|$))`)
	codeSpan  = text.LazyRegexp("\\\\.|``[^`].*?``|`[^`]*`")

	closingTag = text.LazyRegexp(`</(?:` + strings.Join(neverShown, "|") + `)`)

	neverShown   = []string{"script", "style", "template", "noscript", "noembed", "noframes", "datalist"}
	voidElements = []string{"img", "br", "hr", "input", "source", "link", "meta"}
)

// maxClosingTags is how many of a paragraph's closing tags are searched for each opening one, which keeps that linear.
const maxClosingTags = 100

// A hider removes the HTML that a browser does not show. It is given the
// blocks in order, because a hidden element may run across several.
type hider struct {
	element string // that is hidden and still open
	depth   int    // how many elements of that name are open, itself included

	endsWithBlock bool // a browser closes it at the end of its paragraph
}

// visible returns raw with only line breaks in place of what is hidden.
// Comments stay. Outside an HTML block, a tag in a code span is only text.
func (h *hider) visible(raw string, isHTML bool) string {
	if h.depth == 0 && !strings.Contains(raw, "<") {
		return raw
	}
	searched := raw
	if !isHTML {
		searched = withoutCode(raw)
	}
	closed := closingTag().FindAllString(strings.ToLower(searched), maxClosingTags)
	var shown strings.Builder
	write := func(s string, hidden bool) {
		if hidden {
			s = strings.Repeat("\n", strings.Count(s, "\n"))
		}
		shown.WriteString(s)
	}
	at := 0
	for m := htmlPiece().FindStringSubmatchIndex(searched); m != nil; m = htmlPiece().FindStringSubmatchIndex(searched[at:]) {
		rest, piece := searched[at:], raw[at+m[0]:at+m[1]]
		write(raw[at:at+m[0]], h.depth > 0)
		at += m[1]
		if m[4] < 0 {
			write(piece, !strings.HasPrefix(piece, "<!--"))
			continue
		}
		name, closes, wasHidden := strings.ToLower(rest[m[4]:m[5]]), m[3] > m[2], h.depth > 0
		switch {
		case wasHidden && name == h.element && closes:
			h.depth--
		case wasHidden && name == h.element:
			h.depth++
		case wasHidden || closes:
		// In a sentence, a lone <script> or <template> is a word that the author forgot to quote.
		case hasHidingAttribute(name, rest[m[6]:m[7]]) || slices.Contains(neverShown, name) && (isHTML || slices.Contains(closed, "</"+name)):
			*h = hider{element: name, depth: 1, endsWithBlock: name == "p" || !isHTML && name != "div"}
		}
		write(piece, wasHidden || h.depth > 0)
		if slices.Contains(voidElements, h.element) {
			*h = hider{}
		}
	}
	write(raw[at:], h.depth > 0)
	if h.endsWithBlock {
		*h = hider{}
	}
	return shown.String()
}

func hasHidingAttribute(name, attributes string) bool {
	if !isHTMLElement(name) {
		return false // a template's gap: <list the hidden costs>
	}
	return slices.ContainsFunc(attribute().FindAllStringSubmatch(strings.ToLower(attributes), -1), func(m []string) bool {
		return m[1] == "hidden" || m[1] == "style" && hidingCSS().MatchString(m[2])
	})
}

// withoutCode returns raw with spaces in place of its code spans and escaped characters.
func withoutCode(raw string) string {
	if !strings.ContainsAny(raw, "`\\") {
		return raw
	}
	return codeSpan().ReplaceAllStringFunc(raw, func(code string) string { return strings.Repeat(" ", len(code)) })
}

var (
	footnoteDefinition = text.LazyRegexp(`^\[\^([^\]\s]+)\]:`)
	footnoteReference  = text.LazyRegexp(`\[\^([^\]\s]+)\]`)
)

// withoutUnusedFootnotes drops each footnote that the text never refers to, since it is not rendered.
func withoutUnusedFootnotes(blocks []*block) []*block {
	used := map[string]bool{"": true}
	for _, b := range blocks {
		if b.footnote != "" || b.kind == exhibit || !strings.Contains(b.raw, "[^") {
			continue
		}
		for _, m := range footnoteReference().FindAllStringSubmatch(replaceComments(withoutCode(b.raw), func(string) string { return "" }), -1) {
			used[strings.ToLower(m[1])] = true
		}
	}
	return slices.DeleteFunc(blocks, func(b *block) bool { return !used[b.footnote] })
}
