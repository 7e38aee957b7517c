package document

import (
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// maxBlocks bounds the memory that a file of tiny paragraphs can claim.
const maxBlocks = 100_000

type blockKind uint8

const (
	paragraph blockKind = iota
	heading
	row     // of a table, below its header
	exhibit // a code block
	comment
)

// A block is a leaf of the document. Sections are runs of them.
type block struct {
	kind  blockKind
	raw   string
	line  int
	level int  // of a heading
	depth int  // in lists
	opens bool // it is the first block of a list item

	footnote string // the label of the footnote that it is part of

	inline *inlines
	plain  *string
}

// text is what a reader sees of the block, with its line breaks. Most blocks
// are never asked, so their inline markup is not parsed until then.
func (b *block) text() string {
	if b.plain == nil {
		b.plain = new(b.inline.plain(b.raw))
	}
	return *b.plain
}

func (b *block) hasImage() bool {
	shows := func(s string) bool { return strings.Contains(s, "![") || strings.Contains(s, "<img ") }
	return shows(b.raw) && shows(replaceComments(withoutCode(b.raw), func(string) string { return "" }))
}

// maxStandIn is the size past which a code block is taken for code without being read.
const maxStandIn = 500

// isCode reports whether b is a code block that holds more than a stand-in such
// as TBD. The test is narrow, since "make" or "{a: b}" is hollow only as prose.
func (b *block) isCode() bool {
	if b.kind != exhibit || len(b.raw) > maxStandIn {
		return b.kind == exhibit
	}
	bare := strings.Trim(b.raw, "<>[]{}.…?- \n")
	found := substance.NewClassifier("", nil).Classify(bare)
	return bare != "" && found.StandIn != substance.Deferral && (found.StandIn != substance.BareWord || !found.Blank)
}

// asCode is an exhibit as one code span, which the rules take for something specific.
func (b *block) asCode() string { return "`" + flowed(strings.ReplaceAll(b.raw, "`", "'")) + "`" }

var (
	htmlHeading = text.LazyRegexp(`(?is)<h([1-6])\b[^>]*>(.*?)</h[1-6]>`)
	tableRule   = text.LazyRegexp(`^\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|\s*(:?-+:?\s*)?$`)
)

// limits stops the parser at the first container that is nested too deeply or
// is one block too many: past those, its time and memory grow too fast.
type limits struct {
	blocks int
	at     int // where the limit was passed
	deep   bool
}

var limitsKey = parser.NewContextKey()

type limited struct{ parser.BlockParser }

func (p limited) Open(parent ast.Node, reader gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	l := pc.Get(limitsKey).(*limits)
	_, position := reader.Position()
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node == nil {
		return node, state
	}
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		if n.Kind() == ast.KindBlockquote || n.Kind() == ast.KindListItem {
			depth++
		}
	}
	if l.blocks++; depth > value.MaxNesting || l.blocks > maxBlocks {
		l.at, l.deep = position.Start, depth > value.MaxNesting
		panic(l) // the parser has no other way to be stopped; parseBlocks recovers
	}
	return node, state
}

var blockParser = sync.OnceValue(func() parser.Parser {
	var parsers []util.PrioritizedValue
	for _, p := range parser.DefaultBlockParsers() {
		parsers = append(parsers, util.Prioritized(limited{p.Value.(parser.BlockParser)}, p.Priority))
	}
	return parser.NewParser(parser.WithBlockParsers(parsers...))
})

// A flattener turns goldmark's tree into a run of blocks.
type flattener struct {
	source   string
	newlines []int
	inline   *inlines
	blocks   []*block
	opens    bool
	hider    hider
	footnote string // the label of the footnote that the last block was part of
}

func parseBlocks(body string) (blocks []*block, err error) {
	body = spaceHeadings(plainSpaces(body))
	f := flattener{source: body, inline: &inlines{labels: map[string]bool{}}}
	end := 0
	for line := range strings.Lines(body) {
		if end += len(line); strings.HasSuffix(line, "\n") {
			f.newlines = append(f.newlines, end-1)
		}
	}
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case *limits:
			if err = value.TooDeep(f.lineAt(stop.at)); !stop.deep {
				err = &value.SyntaxError{Line: f.lineAt(stop.at), Reason: "more than 100,000 paragraphs, items and headings"}
			}
		default:
			panic(stop)
		}
	}()
	pc := parser.NewContext()
	pc.Set(limitsKey, &limits{})
	f.walk(blockParser().Parse(gmtext.NewReader([]byte(body)), parser.WithContext(pc)), 0)
	return withoutUnusedFootnotes(f.blocks), nil
}

func (f *flattener) lineAt(offset int) int { return 1 + sort.SearchInts(f.newlines, offset) }

// lineFrom returns the source from the start of a line on.
func (f *flattener) lineFrom(line int) string {
	if line <= 1 {
		return f.source
	}
	return f.source[f.newlines[line-2]+1:]
}

func (f *flattener) add(b block) {
	if b.inline = f.inline; b.kind != comment {
		b.opens, f.opens = f.opens, false
	}
	// A footnote goes on in the indented blocks below it, which the parser takes for code.
	if m := footnoteDefinition().FindStringSubmatch(b.raw); m != nil && b.kind != exhibit {
		f.footnote = strings.ToLower(m[1])
	} else if !strings.HasPrefix(f.lineFrom(b.line), "    ") && !strings.HasPrefix(f.lineFrom(b.line), "\t") {
		f.footnote = ""
	}
	b.footnote = f.footnote
	f.blocks = append(f.blocks, &b)
}

func (f *flattener) walk(parent ast.Node, depth int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		segments := node.Lines().Sliced(0, node.Lines().Len())
		if html, ok := node.(*ast.HTMLBlock); ok && html.HasClosure() {
			segments = append(segments, html.ClosureLine)
		}
		b := block{depth: depth}
		lines := make([]string, len(segments))
		for i, s := range segments {
			if lines[i] = strings.TrimSpace(f.source[s.Start:s.Stop]); i == 0 {
				b.line = f.lineAt(s.Start)
			}
		}
		switch node := node.(type) {
		case *ast.ListItem:
			f.opens = true
			f.walk(node, depth+1)
			f.opens = false
		case *ast.Heading:
			f.heading(b, node.Level, f.visibleLines(lines))
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			b.kind, b.raw = exhibit, strings.Join(lines, "\n")
			if f.hider.depth == 0 && strings.TrimSpace(b.raw) != "" {
				f.add(b)
			}
		case *ast.HTMLBlock:
			f.html(b, f.hider.visible(strings.Join(lines, "\n"), true))
		case *ast.Paragraph, *ast.TextBlock:
			f.paragraph(b, f.visibleLines(lines))
		default:
			f.walk(node, depth)
		}
	}
}

func (f *flattener) visibleLines(lines []string) []string {
	return strings.Split(f.hider.visible(strings.Join(lines, "\n"), false), "\n")
}

func (f *flattener) heading(b block, level int, lines []string) {
	if strings.Join(lines, "") == "" {
		return
	}
	// Text directly above a "---" rule is an underlined heading to the parser,
	// and a paragraph to its author, unless it is one short line that is no sentence.
	last := lines[len(lines)-1]
	underlined := !strings.HasPrefix(strings.TrimLeft(f.lineFrom(b.line), " \t>-*+0123456789.)"), "#")
	if underlined && level == 2 && (len(last) > 80 || strings.HasSuffix(last, ".")) {
		f.paragraph(b, lines)
		return
	}
	f.paragraph(b, lines[:len(lines)-1])
	b.kind, b.level, b.raw, b.line = heading, level, last, b.line+len(lines)-1
	f.add(b)
}

// linkDefinition only gives a link's target, and shows nothing. It may take several lines.
var linkDefinition = text.LazyRegexp(`^\[((?:[^\]\\^]|\\.)(?:[^\]\\]|\\.)*)\]:\s*(?:<[^<>\n]*>|\S+)(?:\s+(?:["'(].*["')]|"[^"]*"|'[^']*'|\([^()]*\)))?(?:\n|$)`)

func (f *flattener) paragraph(b block, lines []string) {
	for raw := strings.Join(lines, "\n"); strings.HasPrefix(raw, "[") || strings.HasPrefix(raw, "\n"); {
		skipped := "\n"
		if m := linkDefinition().FindStringSubmatch(raw); m != nil {
			f.inline.labels[util.ToLinkReference([]byte(m[1]))] = true
			skipped = m[0]
		} else if raw[0] == '[' {
			break
		}
		count := 1 + strings.Count(strings.TrimSuffix(skipped, "\n"), "\n")
		raw, lines, b.line = raw[len(skipped):], lines[count:], b.line+count
	}
	// A footnote ends the paragraph above it.
	for start, i := 0, 1; i <= len(lines); i++ {
		if i == len(lines) || footnoteDefinition().MatchString(lines[i]) && len(f.blocks) < 2*maxBlocks {
			f.textOrTable(block{line: b.line + start, depth: b.depth}, lines[start:i])
			start = i
		}
	}
}

func (f *flattener) textOrTable(b block, lines []string) {
	for i := 1; i < len(lines); i++ {
		if !strings.Contains(lines[i], "|") || !tableRule().MatchString(lines[i]) {
			continue
		}
		f.paragraph(b, lines[:i-1])
		for j := i + 1; j < len(lines) && len(f.blocks) < 2*maxBlocks; j++ {
			f.add(block{kind: row, raw: strings.Trim(lines[j], "| "), line: b.line + j, depth: b.depth})
		}
		return
	}
	b.raw = strings.TrimSpace(strings.Join(lines, "\n"))
	if b.raw != "" {
		f.add(b)
	}
}

// html keeps the headings and the text of raw HTML, and its comments apart.
func (f *flattener) html(b block, raw string) {
	raw = replaceComments(raw, func(c string) string {
		if strings.Contains(c, "multidim:") {
			f.add(block{kind: comment, raw: c, line: b.line})
		}
		return strings.Repeat("\n", strings.Count(c, "\n"))
	})
	prose := func(s string) {
		shown := strings.TrimLeft(s, " \n")
		f.paragraph(block{line: b.line + strings.Count(s[:len(s)-len(shown)], "\n"), depth: b.depth},
			strings.FieldsFunc(shown, func(r rune) bool { return r == '\n' }))
		b.line += strings.Count(s, "\n")
	}
	at := 0
	var headings [][]int
	if strings.Contains(raw, "</h") || strings.Contains(raw, "</H") {
		headings = htmlHeading().FindAllStringSubmatchIndex(raw, maxBlocks)
	}
	for _, m := range headings {
		prose(raw[at:m[0]])
		f.add(block{kind: heading, level: int(raw[m[2]] - '0'), raw: strings.Join(strings.Fields(raw[m[4]:m[5]]), " "), line: b.line})
		b.line += strings.Count(raw[m[0]:m[1]], "\n")
		at = m[1]
	}
	prose(raw[at:])
}
