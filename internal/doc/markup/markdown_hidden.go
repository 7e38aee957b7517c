package markup

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

var (
	// htmlPiece matches the start of a comment, an instruction or a declaration, or else a tag with its slash, name and attributes.
	htmlPiece = text.LazyRegexp(`<!--|<\?[^<>]*\?>|<!(?:\[CDATA\[|[A-Z])[^<>]*>|<(/?)([A-Za-z][\w-]*)((?:[\s/](?:"[^"<]*"|'[^'<]*'|[^<>"'])*)?)>`)
	attribute = text.LazyRegexp(`([^\s=/]+)(?:\s*=\s*("[^"]*"|'[^']*'|\S*))?`)
	hidingCSS = text.LazyRegexp(`(?:^|[\s;"'])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|(?:opacity|font-size)\s*:\s*0(?:[a-z%]*)(?:[\s;"'!]|$))`)
	codeSpan  = text.LazyRegexp("\\\\.|``[^`].*?``|`[^`]*`")

	neverShown   = []string{"script", "style", "template", "noscript", "noembed", "noframes", "datalist"}
	voidElements = []string{"img", "br", "hr", "source"}
)

// A hider keeps track of the HTML that a browser does not show. A hidden element may run across several blocks.
type hider struct {
	element       string // the hidden element that was opened last
	open          int    // how many elements of that name are open, itself included
	endsWithBlock bool   // a browser closes it at the end of its paragraph
}

func (h *hider) hiding() bool { return h.open > 0 }

// visible returns source with only line breaks in place of comments and of what is hidden.
// Outside an HTML block, a tag in a code span is only text.
func (r *markdownReader) visible(source string, line int, isHTML bool) string {
	if !r.hiding() && !strings.Contains(source, "<") {
		return source
	}
	searched := source
	if !isHTML {
		searched = withoutCode(source)
	}
	// In a sentence, a lone <script> or <template> is a word that the author forgot to quote.
	lower := strings.ToLower(searched)
	hiddenNames := slices.DeleteFunc(slices.Clone(neverShown), func(name string) bool {
		return !isHTML && !strings.Contains(lower, "</"+name)
	})
	var shown strings.Builder
	consume := func(length int, hidden bool) {
		piece, breaks := source[:length], strings.Count(source[:length], "\n")
		if hidden {
			piece = strings.Repeat("\n", breaks)
		}
		shown.WriteString(piece)
		source, searched, line = source[length:], searched[length:], line+breaks
	}
	for m := htmlPiece().FindStringSubmatch(searched); m != nil; m = htmlPiece().FindStringSubmatch(searched) {
		consume(strings.Index(searched, m[0]), r.hiding())
		closes, name := m[1] != "", strings.ToLower(m[2])
		length, hidden := len(m[0]), r.hiding()
		switch {
		case m[0] == "<!--":
			comment, _, closed := strings.Cut(source, "-->")
			if !closed { // it runs to the end of an HTML block, and is text in a sentence
				consume(len(source), hidden || isHTML)
				continue
			}
			r.doc.Comments = append(r.doc.Comments, Comment{strings.TrimPrefix(comment, "<!--"), line})
			length, hidden = len(comment)+len("-->"), true
		case name == "":
			hidden = true
		case hidden && name == r.element && closes:
			r.open--
		case hidden && name == r.element:
			r.open++
		case !hidden && !closes && (slices.Contains(hiddenNames, name) || hasHidingAttribute(name, m[3])):
			hidden = true
			if !slices.Contains(voidElements, name) {
				r.element, r.open, r.endsWithBlock = name, 1, name == "p" || !isHTML && name != "div"
			}
		}
		consume(length, hidden)
	}
	consume(len(source), r.hiding())
	if r.endsWithBlock {
		r.open = 0
	}
	return shown.String()
}

func hasHidingAttribute(name, attributes string) bool {
	if attributes == "" || !isHTMLElement(name) {
		return false // a template's gap is no tag: <list the hidden costs>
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

// withoutUnusedFootnotes returns the blocks less each footnote that the text never
// refers to, which is not rendered. A footnote goes on in the indented blocks below it.
func (r *markdownReader) withoutUnusedFootnotes() []*Block {
	if !strings.Contains(r.source, "[^") {
		return r.doc.Blocks
	}
	label, labelOf, used := "", map[*Block]string{}, map[string]bool{"": true}
	for _, b := range r.doc.Blocks {
		if m := footnoteDefinition().FindStringSubmatch(b.source); m != nil && b.Kind != Code {
			label = strings.ToLower(m[1])
		} else if !strings.HasPrefix(r.from(b.Line), "    ") && !strings.HasPrefix(r.from(b.Line), "\t") {
			label = ""
		}
		if label != "" {
			labelOf[b] = label
		} else if b.Kind != Code && strings.Contains(b.source, "[^") {
			for _, m := range footnoteReference().FindAllStringSubmatch(withoutCode(b.source), -1) {
				used[strings.ToLower(m[1])] = true
			}
		}
	}
	return slices.DeleteFunc(r.doc.Blocks, func(b *Block) bool { return !used[labelOf[b]] })
}
