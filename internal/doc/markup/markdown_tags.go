package markup

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/multidim-go/multidim/internal/text"
)

// A tag is a component, a shortcode or a list of kramdown attributes.
type tag struct {
	name, attributes string
	length           int // 0 for what is no tag
	closes, isEmpty  bool
	isComponent      bool
}

var (
	componentStart = text.LazyRegexp(`^<([A-Za-z][\w.:-]*)[\s/>]`)
	shortcodeStart = text.LazyRegexp(`^\{(?:\{[<%]|%-?) *([A-Za-z][\w./-]*)`)
)

// tagAt reads the tag that s starts with. A name in angle brackets that is never closed is a template's gap or a type.
func (u *unwrapper) tagAt(s string) tag {
	if s[0] == '%' || len(s) < len("<A>") || u.triedTags > maxTriedTags {
		return tag{}
	}
	u.triedTags++
	if name, length := closingTagAt(s); length > 0 && (s[0] == '{' || isComponent(name)) {
		return tag{name: name, length: length, closes: true}
	}
	if s[0] == '<' {
		m := componentStart().FindStringSubmatch(s[:min(len(s), maxClosingTag)])
		if m == nil || !isComponent(m[1]) {
			return tag{}
		}
		length := componentLength(s)
		isEmpty := length > 0 && s[length-2] == '/' && unicode.IsUpper(rune(s[1])) // in lower case, it may be an address
		if length == 0 || !isEmpty && !u.isClosed(m[1]) {
			return tag{}
		}
		return tag{name: m[1], attributes: s[1+len(m[1]) : length-1], length: length, isEmpty: isEmpty, isComponent: true}
	}
	if s[1] == ':' {
		if attributes, _, closed := strings.Cut(s, "}"); closed && !strings.Contains(attributes, "\n") {
			return tag{length: len(attributes) + 1, isEmpty: true}
		}
	}
	m := shortcodeStart().FindStringSubmatch(s[:min(len(s), maxClosingTag)])
	if m == nil {
		return tag{}
	}
	closer := "%}"
	if s[1] == '{' {
		closer = strings.Replace(s[2:3], "<", ">", 1) + "}}"
	}
	attributes, _, closed := strings.Cut(s[len(m[0]):], closer)
	if !closed {
		return tag{}
	}
	return tag{name: m[1], attributes: attributes, length: len(m[0]) + len(attributes) + len(closer), isEmpty: strings.HasSuffix(attributes, "/")}
}

// embeddings are the elements of HTML that show something other than text.
var embeddings = []string{"svg", "iframe", "object", "audio", "canvas", "math"}

// isComponent reports whether a tag's name is a site's own. Those of HTML are read later.
func isComponent(name string) bool {
	name = strings.ToLower(name)
	return !isHTMLElement(name) && !slices.Contains(neverShown, name) && !slices.Contains(embeddings, name)
}

// componentLength returns the length of the JSX tag that s starts with, or 0 if it does not end.
func componentLength(s string) int {
	braces, quote := 0, byte(0)
	for i := 1; i < len(s); i++ {
		switch c := s[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '{':
			braces++
		case c == '}':
			braces--
		case braces > 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '<':
			return 0
		case c == '>':
			return i + 1
		}
	}
	return 0
}

var (
	textAttribute = text.LazyRegexp(`\b(?:content|text|body|message)=\{?(?:"([^"]*)"|'([^']*)')`)
	firstQuoted   = text.LazyRegexp(`"([^"]*)"|'([^']*)'`)
	isTab         = text.LazyRegexp(`(?i)tab(?:-?item)?$`)
	embedsContent = text.LazyRegexp(`(?i)include|figure|im(?:a?ge?)\b|picture|file|embed|video|youtube|gist|diagram|code`)
	showsNoWords  = text.LazyRegexp(`(?i)^toc|contents|todo|tbd|wip|placeholder|comingsoon|badge|spacer|divider|callout|admonition|note|alert|aside|warning|info|tip`)
)

// title returns the title of the box that a tag opens.
func (t tag) title() string {
	if m := titleOption().FindStringSubmatch(t.attributes); m != nil && !strings.EqualFold(t.name, "tabs") {
		return cmp.Or(m[1:]...)
	}
	if !isTab().MatchString(t.name) {
		return ""
	}
	if m := firstQuoted().FindStringSubmatch(t.attributes); m != nil {
		return cmp.Or(m[1:]...)
	}
	return strings.Trim(t.attributes, "- ")
}

// standIn returns Markdown for a tag that wraps nothing: the text that it is given, or an image for what it brings in.
func (t tag) standIn(isAlone bool) string {
	if m := textAttribute().FindStringSubmatch(t.attributes); m != nil {
		return strings.Join(strings.Fields(cmp.Or(m[1:]...)), " ")
	}
	if isAlone && !showsNoWords().MatchString(t.name) && (t.isComponent || embedsContent().MatchString(t.name)) {
		return "![]()"
	}
	return ""
}
