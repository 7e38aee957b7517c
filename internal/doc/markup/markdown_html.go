package markup

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

var (
	// structureTag matches a tag that parts HTML into blocks, with its slash and its name.
	structureTag = text.LazyRegexp(`(?i)<(/?)(h[1-6]|summary|legend|caption|details|ul|ol|li|dt|dd|table|tr|p|div)(?:[ \t\n][^<>]*)?>`)
	cellStart    = text.LazyRegexp(`(?i)<t[dh](?:\s[^<>]*)?>`)
	titleClass   = text.LazyRegexp(`(?i)class=["'][^"']*(?:admonition|alert|callout)-(?:title|head)`)
)

// htmlState is what stays open from one block of raw HTML to the next, since a blank line ends only the block.
type htmlState struct {
	lists   int      // how many <ul> and <ol> are open
	foldTop int      // the line of a <details> whose summary is yet to come
	folds   []*Block // the caption of each open <details>, or nil
}

// html reads raw HTML: its headings, captions, list items, table rows and text.
func (r *markdownReader) html(source string, line, depth int) {
	take := func(length int) string {
		taken := source[:length]
		source, line = source[length:], line+strings.Count(taken, "\n")
		return taken
	}
	unclosed := map[string]bool{}
	for {
		m := structureTag().FindStringSubmatch(source)
		if m == nil {
			break
		}
		textLine := line
		r.htmlText(take(strings.Index(source, m[0])), textLine, depth)
		b := Block{Line: line, Depth: depth + r.lists}
		take(len(m[0]))
		name, closes := strings.ToLower(m[2]), m[1] != ""
		r.htmlTag(name, closes, b.Line)
		if closes || unclosed[name] || !wrapsOneBlock(name, m[0]) {
			continue
		}
		length := lengthUntilClosed(source, name)
		unclosed[name] = length < 0
		if length < 0 {
			continue
		}
		r.count(line)
		if name == "tr" && holdsBlocks(source[:length]) {
			r.opensItem = false
			continue
		}
		inner := strings.Join(strings.Fields(take(length)), " ")
		b.EndLine = line
		r.htmlBlock(b, name, inner)
	}
	r.htmlText(source, line, depth)
}

// htmlText adds what stands between two tags, unless it is only other tags.
func (r *markdownReader) htmlText(source string, line, depth int) {
	trimmed := strings.TrimSpace(source)
	if trimmed == "" {
		return
	}
	r.count(line)
	if trimmed[0] != '<' || strings.Contains(trimmed, "<img") || r.plain(trimmed) != "" {
		r.paragraph(source, line, depth+r.lists)
	}
}

func (r *markdownReader) htmlTag(name string, closes bool, line int) {
	switch {
	case (name == "ul" || name == "ol") && closes:
		r.lists = max(0, r.lists-1)
	case name == "ul" || name == "ol":
		r.lists++
	case name == "li" || name == "dt" || name == "tr": // a row that is read as several blocks is still one item
		r.opensItem = !closes
	case name == "table":
		r.tableHeader = nil
	case name == "details" && !closes:
		r.foldTop, r.folds = line, append(r.folds, nil)
	case name == "details" && len(r.folds) > 0:
		last := len(r.folds) - 1
		if r.folds[last] != nil {
			r.folds[last].FoldEnd = line
		}
		r.folds = r.folds[:last]
	}
}

func wrapsOneBlock(name, tag string) bool {
	switch name {
	case "summary", "legend", "caption", "tr":
		return true
	case "p", "div":
		return titleClass().MatchString(tag)
	}
	return name[0] == 'h'
}

// lengthUntilClosed returns how much of source stands before the end of an element, or -1.
// Any heading's end closes a heading, and the next row or the table's end closes a row.
func lengthUntilClosed(source, name string) int {
	ends := []string{"</" + name + ">"}
	if name[0] == 'h' {
		ends = []string{"</h1>", "</h2>", "</h3>", "</h4>", "</h5>", "</h6>"}
	} else if name == "tr" {
		ends = append(ends, "<tr>", "<tr ", "<tr\n", "<tr\t", "</table>")
	}
	for at := range len(source) {
		if source[at] == '<' && slices.ContainsFunc(ends, func(end string) bool { return strings.EqualFold(end, source[at:min(len(source), at+len(end))]) }) {
			return at
		}
	}
	return -1
}

// holdsBlocks reports whether a table's row only lays out headings or other tables.
func holdsBlocks(row string) bool {
	lower := strings.ToLower(row)
	return strings.Contains(lower, "<table") || strings.Contains(lower, "</h")
}

// htmlBlock adds a row, a heading or a caption.
func (r *markdownReader) htmlBlock(b Block, name, inner string) {
	switch {
	case name == "tr":
		r.opensItem = false
		row := strings.Join(cellStart().Split(strings.NewReplacer("</td>", "", "</th>", "").Replace(inner), -1)[1:], " | ")
		if strings.Contains(strings.ToLower(inner), "<td") {
			r.addCells(b, row)
		} else {
			b.Kind = Row
			r.addHeader(b, row)
		}
		return
	case name[0] == 'h':
		b.Kind, b.Level = Heading, int(name[1]-'0')
	case strings.Contains(strings.ToLower(inner), "</h"): // the summary holds a real heading
		r.html(inner, b.Line, b.Depth-r.lists)
		return
	case isCaption(r.plain(inner)):
		b.Kind, b.Level = Heading, CaptionLevel
		inner = strings.TrimLeft(inner, "# ")
	}
	if name == "summary" {
		b.topLine, r.foldTop = r.foldTop, 0
	}
	before := len(r.doc.Blocks)
	r.addSource(b, inner)
	if name == "summary" && b.Kind == Heading && len(r.folds) > 0 && len(r.doc.Blocks) > before {
		r.folds[len(r.folds)-1] = r.doc.Blocks[len(r.doc.Blocks)-1]
	}
}
