package markup

import (
	"math"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"

	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

var (
	// Markdown is CommonMark with GitHub's tables and footnotes, with front matter,
	// and with the boxes and comments of the usual site generators.
	Markdown Syntax = markdown{}

	// MDX is Markdown with imports, and without indented code. It may not hold an HTML comment.
	MDX Syntax = markdown{mdx: true}
)

type markdown struct{ mdx bool }

// maxUnderlinedHeading is the length past which a line above "---" is a paragraph above a rule.
const maxUnderlinedHeading = 80

// A markdownReader turns goldmark's tree into a run of blocks.
type markdownReader struct {
	builder
	hider
	htmlState
	mdx        bool
	captions   []line // of the boxes that lie below the last block
	source     string
	lineStarts []int
	context    parser.Context // holds the link definitions
}

func (m markdown) Parse(source string) (Document, error) {
	r := &markdownReader{mdx: m.mdx, lineStarts: []int{0}, context: parser.NewContext()}
	r.plain, r.boldMarks = r.plainText, []string{"**", "__"}
	return r.parse(source, r.read)
}

func (r *markdownReader) read(body string) {
	u := &unwrapper{source: body, mdx: r.mdx, absent: map[string]bool{}}
	r.source = spaceHeadings(u.unwrap())
	r.doc.Comments, r.captions = u.doc.Comments, u.captions
	for line := range strings.Lines(r.source) {
		r.lineStarts = append(r.lineStarts, r.lineStarts[len(r.lineStarts)-1]+len(line))
	}
	r.context.Set(readerKey, r)
	r.walk(blockParser().Parse(gmtext.NewReader([]byte(r.source)), parser.WithContext(r.context)), 0)
	r.addCaptions(math.MaxInt)
	r.doc.Blocks = r.withoutUnusedFootnotes()
}

// plainSpaces replaces the spaces that keyboards type and Markdown does not know, and drops those without width.
func plainSpaces(s string) string {
	for _, space := range []string{"\u00a0", "\u202f", "\u2007", "\u3000"} {
		s = strings.ReplaceAll(s, space, " ")
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "\u200b", ""), "\ufeff", "")
}

// spaceHeadings makes "##Context" the heading that its author meant.
func spaceHeadings(s string) string {
	parts := strings.Split("\n"+s, "\n##")
	for i := 1; i < len(parts); i++ {
		title := strings.TrimLeft(parts[i], "#")
		if first, _ := utf8.DecodeRuneInString(title); unicode.IsLetter(first) {
			parts[i] = strings.TrimSuffix(parts[i], title) + " " + title
		}
	}
	return strings.Join(parts, "\n##")[1:]
}

var readerKey = parser.NewContextKey()

var blockParser = sync.OnceValue(func() parser.Parser {
	parsers := parser.DefaultBlockParsers()
	for i, p := range parsers {
		parsers[i].Value = limitedParser{p.Value.(parser.BlockParser)}
	}
	return parser.NewParser(parser.WithBlockParsers(parsers...))
})

// A limitedParser stops goldmark at a block that is nested too deeply or is one
// too many, since its time and memory grow too fast past those. A panic is the
// only way to stop it, and Parse recovers.
type limitedParser struct{ parser.BlockParser }

func (p limitedParser) Open(parent ast.Node, reader gmtext.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.Position()
	node, state := p.BlockParser.Open(parent, reader, context)
	if node == nil {
		return nil, state
	}
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		if n.Kind() == ast.KindBlockquote || n.Kind() == ast.KindListItem {
			depth++
		}
	}
	if depth > value.MaxNesting {
		panic(value.TooDeep(line + 1))
	}
	context.Get(readerKey).(*markdownReader).count(line + 1)
	return node, state
}

// from returns the source from the start of a line on.
func (r *markdownReader) from(line int) string { return r.source[r.lineStarts[line-1]:] }

func (r *markdownReader) walk(parent ast.Node, depth int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() == ast.KindListItem {
			r.opensItem = true
			r.walk(node, depth+1)
			r.opensItem = false
		} else if node.Lines().Len() == 0 {
			r.walk(node, depth)
		} else {
			r.leaf(node, depth)
		}
	}
}

func (r *markdownReader) leaf(node ast.Node, depth int) {
	segments := node.Lines().Sliced(0, node.Lines().Len())
	if html, ok := node.(*ast.HTMLBlock); ok && html.HasClosure() {
		segments = append(segments, html.ClosureLine)
	}
	lines := slice.Map(segments, func(s gmtext.Segment) string { return strings.TrimSpace(r.source[s.Start:s.Stop]) })
	source, line := strings.Join(lines, "\n"), sort.SearchInts(r.lineStarts, segments[0].Start+1)
	switch node := node.(type) {
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		b, below := Block{Kind: Code, Line: line, Depth: depth}, strings.TrimLeft(r.source[segments[len(segments)-1].Stop:], " \t>")
		if node.Kind() == ast.KindFencedCodeBlock && (strings.HasPrefix(below, "```") || strings.HasPrefix(below, "~~~")) {
			b.EndLine = line + len(lines) // the closing fence
		}
		if node.Kind() == ast.KindCodeBlock && (r.mdx || isIndentedProse(source)) {
			r.html(r.visible(source, line, false), line, depth)
		} else if !r.hiding() {
			r.addSource(b, source)
		}
	case *ast.Heading:
		r.heading(node.Level, r.visible(source, line, false), line, depth)
	case *ast.HTMLBlock:
		r.html(r.visible(source, line, true), line, depth)
	default:
		source = r.visible(source, line, false)
		if strings.Contains(source, "<li>") && !strings.ContainsAny(source, "|`") {
			r.html(source, line, depth) // a list that starts within a sentence
		} else {
			r.paragraph(source, line, depth)
		}
	}
}

// addSource adds a block, unless it shows nothing. A heading that is only a comment still opens a section.
func (r *markdownReader) addSource(b Block, source string) {
	b.source = strings.TrimSpace(source)
	if b.source == "" && (b.Kind != Heading || r.hiding()) {
		return
	}
	b.Line += strings.Count(source[:strings.Index(source, b.source)], "\n")
	b.EndLine = max(b.EndLine, b.Line+strings.Count(b.source, "\n"))
	r.addCaptions(b.Line)
	r.push(&b)
	if b.Kind != Code {
		b.readImagesAndCheckbox()
	}
}

// addCaptions adds those of the boxes that open no later than a line.
func (r *markdownReader) addCaptions(line int) {
	for len(r.captions) > 0 && r.captions[0].number <= line {
		title, at := r.captions[0].text, r.captions[0].number
		b := Block{Kind: Heading, Level: CaptionLevel, Line: at, EndLine: at, source: title, toPlain: r.plain}
		r.doc.Blocks = append(r.doc.Blocks, &b)
		r.captions = r.captions[1:]
	}
}

// headingAttributes matches the id or the classes that end a heading.
var headingAttributes = text.LazyRegexp(`(?:^|[^\\])(\\\{#[\w-]+\\?\}|\{ *(?:[#.][\pL\d_]|\w+=|-)[^{}]*\}) *$`)

func withoutAttributes(title string) string {
	if !strings.HasSuffix(title, "}") {
		return title
	}
	if m := headingAttributes().FindStringSubmatchIndex(title); m != nil {
		return title[:m[2]]
	}
	return title
}

// heading reads a heading. Text directly above a "---" rule is one to goldmark,
// and a paragraph to its author, unless it is one short line that is no sentence.
func (r *markdownReader) heading(level int, source string, line, depth int) {
	lastBreak := strings.LastIndexByte(source, '\n') + 1
	above, title := source[:lastBreak], source[lastBreak:]
	b := Block{Kind: Heading, Level: level, Line: line + strings.Count(above, "\n"), Depth: depth}
	if underlined := !strings.HasPrefix(strings.TrimLeft(r.from(line), " \t>-*+0123456789.)"), "#"); underlined {
		if level == 2 && (len(title) > maxUnderlinedHeading || strings.HasSuffix(title, ".")) {
			r.paragraph(source, line, depth)
			return
		}
		b.EndLine = b.Line + 1
	}
	r.paragraph(above, line, depth)
	r.addSource(b, withoutAttributes(title))
}

var (
	// linkDefinition only gives a link's target, and shows nothing. It may take several lines.
	linkDefinition = text.LazyRegexp(`^\[((?:[^\]\\^]|\\.)(?:[^\]\\]|\\.)*)\]:\s*(?:<[^<>\n]*>|\S+)(?:\s+(?:["'(].*["')]|"[^"]*"|'[^']*'|\([^()]*\)))? *(?:\n|$)`)
	tableRule      = text.LazyRegexp(`^\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|\s*(:?-+:?\s*)?$`)
)

// paragraph reads what goldmark takes for one: link definitions, and then text, footnotes or a table.
func (r *markdownReader) paragraph(source string, line, depth int) {
	rest := strings.TrimLeft(source, " \n")
	for strings.HasPrefix(rest, "[") {
		m := linkDefinition().FindStringSubmatch(rest)
		if m == nil {
			break
		}
		r.context.AddReference(parser.NewReference([]byte(m[1]), nil, nil))
		rest = rest[len(m[0]):]
	}
	line += strings.Count(strings.TrimSuffix(source, rest), "\n")
	if !strings.Contains(rest, "|") && !strings.Contains(rest, "[^") {
		r.addText(rest, line, depth)
		return
	}
	lines, start, inTable := strings.Split(rest, "\n"), 0, false
	addText := func(end int) {
		r.addText(strings.Join(lines[start:end], "\n"), line+start, depth)
		start = end
	}
	for i, s := range lines {
		switch {
		case len(r.doc.Blocks) > 2*maxBlocks: // goldmark's count leaves out rows and footnotes
			return
		case strings.HasPrefix(s, "[^") && footnoteDefinition().MatchString(s):
			addText(i)
			inTable = false
		case inTable:
			r.addCells(Block{Line: line + i, Depth: depth}, withoutBorders(s))
			start = i + 1
		case i > start && strings.Contains(s, "|") && tableRule().MatchString(s):
			addText(i - 1)
			r.addHeader(Block{Kind: Row, Line: line + i - 1, Depth: depth}, withoutBorders(lines[i-1]))
			start, inTable = i+1, true
		}
	}
	addText(len(lines))
}

// innerBreak is a line break that is written as a tag, with more text on the same line of the source.
var innerBreak = text.LazyRegexp(`(?i)(?:<br ?/?> *)+[^\s<]|(?:<br ?/?> *)+<(?:b|strong|a)\b`)

// addText adds a paragraph. A <br> within a line starts another block, so that line numbers stay true.
func (r *markdownReader) addText(source string, line, depth int) {
	term, definition, _ := strings.Cut(source, "\n")
	if strings.HasPrefix(definition, ": ") {
		source, r.opensItem = strings.TrimSuffix(term, ":")+":\n"+strings.ReplaceAll(definition[len(": "):], "\n: ", "\n"), true
	}
	source = strings.TrimPrefix(source, ": ") // a definition that a blank line parts from its term
	if strings.Contains(source, "<br") && !strings.Contains(source, "`") {
		for at := innerBreak().FindStringIndex(source); at != nil; at = innerBreak().FindStringIndex(source) {
			above := source[:at[0]+strings.LastIndexByte(source[at[0]:at[1]-1], '>')+1]
			r.count(line)
			r.addSource(Block{Line: line, Depth: depth}, source[:at[0]])
			source, line = source[len(above):], line+strings.Count(above, "\n")
		}
	}
	r.addSource(Block{Line: line, Depth: depth}, source)
}

func withoutBorders(row string) string { return strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|") }

// addCells adds a row whose cells have bars between them.
func (r *markdownReader) addCells(b Block, row string) {
	b.Kind, b.Header, row = Row, r.tableHeader, b.trimCells(row)
	r.addSource(b, row)
}
