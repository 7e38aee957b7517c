package markup

import (
	"html"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/multidim-go/multidim/internal/text"
)

// inlineRun is the most that the inline parser sees at once. Its time grows
// with the square of some inputs, so longer paragraphs go through in pieces.
const inlineRun = 2 << 10

var inlineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1000)),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...))
})

var (
	struck   = text.LazyRegexp(`~~[^~]+~~|<(?:del|s|strike)>[^<]*</(?:del|s|strike)>`)
	checkbox = text.LazyRegexp(`^\[[ xX]\] `)
	image    = text.LazyRegexp(`!\[[^\]]*\](?:\(([^)\s]*))?|<img\s(?:[^<>]*?src=["']?([^"'\s>]*))?`)
	tagName  = text.LazyRegexp(`^</?(\w+)[\s/>]`)

	htmlElements = strings.Fields(`a b i u p s br hr em strong span div sub sup kbd code pre tt ins del mark font center small big img picture source video
		details summary table thead tbody tr td th ul ol li dl dt dd blockquote figure figcaption h1 h2 h3 h4 h5 h6 section article aside header footer nav main abbr tfoot colgroup col caption fieldset legend`)
)

func isHTMLElement(name string) bool { return slices.Contains(htmlElements, strings.ToLower(name)) }

// readImagesAndCheckbox notes a block's images, and takes a checkbox off its start.
func (b *Block) readImagesAndCheckbox() {
	b.Unticked = strings.HasPrefix(b.source, "[ ] ")
	if strings.Contains(b.source, "![") || strings.Contains(b.source, "<img") {
		for _, m := range image().FindAllStringSubmatch(withoutCode(b.source[:min(len(b.source), longestMarkedUp)]), -1) {
			b.Images = append(b.Images, m[1]+m[2])
		}
	}
	if strings.HasPrefix(b.source, "[") {
		b.source = b.source[len(checkbox().FindString(b.source)):]
	}
}

// plainText strips the markup inside a block.
func (r *markdownReader) plainText(raw string) string {
	if !strings.ContainsAny(raw, "*_`[<&\\~") {
		return raw
	}
	if strings.Contains(raw, "~~") || strings.Contains(raw, "</del>") || strings.Contains(raw, "</s") {
		raw = struck().ReplaceAllString(raw, "")
	}
	if len(raw) > longestMarkedUp {
		return strings.TrimSpace(raw)
	}
	var b strings.Builder
	for raw != "" {
		end := len(raw)
		if end > inlineRun {
			end = inlineRun/2 + 1 + max(0, strings.LastIndexAny(raw[inlineRun/2:inlineRun], " \n"))
		}
		source := []byte(raw[:end])
		writePlain(&b, inlineParser().Parse(gmtext.NewReader(source), parser.WithContext(r.context)), source)
		if source[end-1] == ' ' || source[end-1] == '\n' {
			b.WriteByte(source[end-1])
		}
		raw = raw[end:]
	}
	return strings.TrimSpace(b.String())
}

func writePlain(b *strings.Builder, parent ast.Node, source []byte) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			if s := node.Segment.Value(source); node.IsRaw() {
				b.Write(s)
			} else {
				b.WriteString(unescape(s))
			}
			if node.SoftLineBreak() || node.HardLineBreak() {
				b.WriteByte('\n')
			}
		case *ast.CodeSpan:
			b.WriteByte('`') // it marks a name, whatever word it is
			writePlain(b, node, source)
			b.WriteByte('`')
		case *ast.AutoLink:
			b.Write(node.URL(source))
		case *ast.RawHTML:
			// What is no HTML is a template's <gap> or a type's <T>, and stays.
			tag := string(node.Segments.Value(source))
			if m := tagName().FindStringSubmatch(tag); m != nil && isHTMLElement(m[1]) {
				b.WriteString(strings.Repeat("\n", strings.Count(tag, "\n")))
				if strings.HasPrefix(tag, "<br") || strings.HasPrefix(tag, "</t") || strings.HasPrefix(tag, "</li") {
					b.WriteByte(' ')
				}
			} else {
				b.WriteString(tag)
			}
		case *ast.Paragraph:
			if node.PreviousSibling() != nil {
				b.WriteString("\n\n") // a comment or a hidden element left a blank line
			}
			writePlain(b, node, source)
		default:
			writePlain(b, node, source)
		}
	}
}

var escapeOrEntity = text.LazyRegexp(`\\[[:punct:]]|&#?\w{1,32};`)

func unescape(s []byte) string {
	if !strings.ContainsAny(string(s), `\&`) {
		return string(s)
	}
	return escapeOrEntity().ReplaceAllStringFunc(string(s), func(m string) string {
		if m[0] == '\\' {
			return m[1:]
		}
		return html.UnescapeString(m)
	})
}
