package markup

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// A line is one line of a syntax that is read line by line.
type line struct {
	text   string // without the space around it
	indent int    // in columns
	number int
}

// tabStop is the distance between tab stops in reStructuredText. AsciiDoc only asks whether a line is indented.
const tabStop = 8

func splitLines(source string) []line {
	lines := make([]line, 0, strings.Count(source, "\n")+1)
	for raw := range strings.Lines(source) {
		lines = append(lines, line{strings.TrimSpace(raw), indentOf(raw, tabStop), len(lines) + 1})
	}
	return lines
}

// indentOf returns the column at which a line's text starts.
func indentOf(raw string, tabWidth int) (column int) {
	for i := range len(raw) {
		switch raw[i] {
		case ' ':
			column++
		case '\t':
			column += tabWidth - column%tabWidth
		default:
			return column
		}
	}
	return column
}

// trimBlank returns lines less the blank ones at either end.
func trimBlank(lines []line) []line {
	for len(lines) > 0 && lines[0].text == "" {
		lines = lines[1:]
	}
	for len(lines) > 0 && lines[len(lines)-1].text == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// countWhile returns how many lines, from the first on, pass a test.
func countWhile(lines []line, test func(line) bool) int {
	for i, l := range lines {
		if !test(l) {
			return i
		}
	}
	return len(lines)
}

func isFilled(l line) bool { return l.text != "" }

func joinLines(lines []line) string {
	return strings.Join(slice.Map(lines, func(l line) string { return l.text }), "\n")
}

// isRun reports whether s is one sign, at least that many times.
func isRun(s string, least int) bool {
	return len(s) >= max(1, least) && strings.IndexByte(signs, s[0]) >= 0 && strings.Trim(s, s[:1]) == ""
}

// A place is where a block lies.
type place struct {
	depth   int // in how many lists
	nesting int // in how many things of any kind
}

// inside returns the place within something that opens on a line.
func (p place) inside(lineNumber int) place {
	if p.nesting >= value.MaxNesting {
		panic(value.TooDeep(lineNumber))
	}
	return place{p.depth, p.nesting + 1}
}

// inList returns the place within a list item that opens on a line.
func (p place) inList(lineNumber int) place {
	return place{p.depth + 1, p.inside(lineNumber).nesting}
}

// A builder collects what the reader of any syntax finds.
type builder struct {
	doc         Document
	plain       func(string) string // strips the syntax's inline markup
	boldMarks   []string
	opensItem   bool   // the next block is the first of a list item
	unticked    bool   // and starts with an empty checkbox
	topLine     int    // of the anchors and attributes that wait for the next block
	tableHeader *Block // of the table that is being read, or nil
	counted     int    // towards maxBlocks
	expanded    int    // how many bytes the document's own variables have added
	err         error  // a fault in the metadata, which does not stop the reading
}

// parse reads the front matter, and gives the rest of the source to a syntax's reader.
func (r *builder) parse(source string, read func(body string)) (doc Document, err error) {
	defer catchFault(&err)
	matter, err := splitFrontMatter(source)
	r.doc.Metadata, r.err = matter.fields, err
	read(plainSpaces(matter.body))
	return r.doc, r.err
}

// push adds a block, and gives it what was waiting for the next one.
func (r *builder) push(b *Block) {
	b.OpensItem, b.Unticked, b.topLine = r.opensItem, r.unticked, cmp.Or(b.topLine, r.topLine)
	r.opensItem, r.unticked, r.topLine = false, false, 0
	if b.Kind != Code {
		b.toPlain = r.plain
		b.readLabel(r.boldMarks)
		b.readEmphasis()
	}
	r.doc.Blocks = append(r.doc.Blocks, b)
}

// add adds a block that takes up these lines, unless they are blank.
func (r *builder) add(b Block, lines []line) {
	lines = trimBlank(lines)
	if len(lines) == 0 {
		return
	}
	r.count(lines[0].number)
	b.source, b.Line, b.EndLine = joinLines(lines), lines[0].number, max(b.EndLine, lines[len(lines)-1].number)
	r.push(&b)
}

// addCaption adds the title of a box or a tab.
func (r *builder) addCaption(title line, at place) {
	b := Block{Depth: at.depth}
	if isCaption(title.text) {
		b.Kind, b.Level = Heading, CaptionLevel
	}
	r.add(b, []line{title})
}

// addImage adds an image that stands alone.
func (r *builder) addImage(address string, lineNumber int, at place) {
	r.count(lineNumber)
	r.push(&Block{Line: lineNumber, EndLine: lineNumber, Depth: at.depth, Images: []string{address}})
}

// addRow adds a row of a table or its header, unless its cells are empty.
func (r *builder) addRow(cells []string, first, last int, at place, isHeader bool) {
	for i, cell := range cells {
		cells[i] = strings.Join(strings.Fields(cell), " ")
	}
	b, row := Block{Kind: Row, Depth: at.depth, Line: first, EndLine: last}, strings.Join(cells, " | ")
	if isHeader {
		r.count(first)
		r.addHeader(b, row)
		return
	}
	b.Header, row = r.tableHeader, b.trimCells(row)
	r.add(b, []line{{text: row, number: first}})
}

// markTop notes a line that belongs to the next block.
func (r *builder) markTop(lineNumber int) { r.topLine = cmp.Or(r.topLine, lineNumber) }

func (r *builder) addComment(comment string, lineNumber int) {
	r.count(lineNumber)
	r.doc.Comments = append(r.doc.Comments, Comment{comment, lineNumber})
}

// addMetadata records a field.
func (r *builder) addMetadata(key, content string, lineNumber int) {
	r.count(lineNumber)
	key = strings.ToLower(key)
	v := value.Text(content, lineNumber)
	if key == settingsKey {
		v = r.settings(content, lineNumber)
	} else {
		v.Text = r.plain(content)
	}
	r.doc.Metadata.Kind = value.Object
	r.doc.Metadata.Fields = append(r.doc.Metadata.Fields, value.Field{Name: key, Value: v})
}

// settings reads multidim's own field, which is YAML, as it is in front matter.
func (r *builder) settings(content string, lineNumber int) value.Value {
	if slices.Contains(r.doc.Metadata.Names(), settingsKey) {
		panic(&value.SyntaxError{Line: lineNumber, Reason: settingsKey + " is set twice"})
	}
	// Lines before the field keep its line number true.
	fields, err := parseFrontMatter(strings.Repeat("\n", lineNumber-1)+settingsKey+": "+content, "---")
	if err != nil && r.err == nil {
		r.err = &value.SyntaxError{Line: lineNumber, Reason: "the settings are not written like {depth: deep, context: NAME}"}
	}
	return fields.Get(settingsKey)
}

// maxExpansion is how much text a document's own variables may add, so that a small file cannot unfold into a huge one.
const maxExpansion = 1 << 20

// expand returns a variable's content, or the reference as it is written once too much has been added.
func (r *builder) expand(reference, content string) string {
	if r.expanded+len(content) > maxExpansion {
		return reference
	}
	r.expanded += len(content)
	return content
}

// maxCaption is the length past which the title of a box is its text.
const maxCaption = 80

// isCaption reports whether the title of a box only names it. A sentence says something itself.
func isCaption(title string) bool { return len(title) <= maxCaption && !strings.HasSuffix(title, ".") }

// minSentenceWords tells an indented sentence from a command or a program's short output.
const minSentenceWords = 5

// isIndentedProse reports whether text that is code only by its indentation is sentences.
func isIndentedProse(s string) bool {
	startsUpper := strings.IndexFunc(s, unicode.IsUpper) == 0
	return startsUpper && strings.HasSuffix(s, ".") && !strings.ContainsAny(s, "{}=$<>|\\") &&
		!strings.Contains(s, "  ") && strings.Count(s, " ") >= minSentenceWords-1
}

var conflictMarker = text.LazyRegexp(`^(?:<{7}|>{7}) \S`)

// refuseConflict stops at a line that git left in a merge. No reading of such a file is the one that its authors meant.
func refuseConflict(raw string, lineNumber int) {
	if (strings.HasPrefix(raw, "<<<") || strings.HasPrefix(raw, ">>>")) && conflictMarker().MatchString(raw) {
		panic(&value.SyntaxError{Line: lineNumber, Reason: "a merge conflict is not resolved"})
	}
}

// maxBlocks bounds the memory that a file of tiny paragraphs can claim.
const maxBlocks = 100_000

func (r *builder) count(lineNumber int) {
	r.counted++
	if r.counted > maxBlocks {
		panic(&value.SyntaxError{Line: lineNumber, Reason: "more than 100,000 paragraphs, items and headings"})
	}
}

// catchFault is deferred by parse. A reader panics with a *value.SyntaxError
// to stop from deep within a document, or from within goldmark.
func catchFault(err *error) {
	switch stop := recover().(type) {
	case nil:
	case *value.SyntaxError:
		*err = stop
	default:
		panic(stop)
	}
}
