package document

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/multidim-go/multidim/internal/markup"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// topBlocks is how far down a document's own fields stand. A "Status:" line further on is about something else.
const topBlocks = 15

func (pg *page) top() []*markup.Block { return pg.Blocks[:min(len(pg.Blocks), topBlocks)] }

// A words is a list of words and phrases, folded on first use.
type words func() []string

func wordSet(commaSeparated string) words {
	return sync.OnceValue(func() []string { return strings.Split(text.Fold(flowed(commaSeparated)), ", ") })
}

// maxLabel is the size of the longest label, in bytes, with its decoration.
const maxLabel = 60

// has reports whether s is one of the words, with any signs and numbers around it.
func (w words) has(s string) bool {
	return len(s) <= maxLabel && slices.Contains(w(), strings.TrimFunc(text.Fold(s), isNoLetter))
}

// mayBeIn is a quick test that spares most blocks a closer look.
func (w words) mayBeIn(s string) bool {
	for line := range strings.Lines(s) {
		start := line[:min(len(line), maxLabel)]
		if len(line) > maxLabel && !strings.ContainsAny(start, ":|") && !strings.Contains(start, "：") {
			continue
		}
		start = text.Fold(start)
		if slices.ContainsFunc(w(), func(word string) bool { return strings.Contains(start, word) }) {
			return true
		}
	}
	return false
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

// fieldIn returns the value of a line such as "Status: Draft" or "Status | Draft", and how many lines come before it.
func fieldIn(s string, labels words) (string, int) {
	for i, line := range strings.Split(s, "\n") {
		// Several fields may share a line: "Date: today | Status: Draft".
		parts := []string{line}
		if strings.Count(line, ":") > 1 {
			parts = append(strings.FieldsFunc(line, func(r rune) bool { return r == '|' || r == '·' || r == '•' }), line)
		}
		for _, part := range parts {
			if found := valueAfter(part, labels); found != "" {
				return found, i
			}
		}
	}
	return "", 0
}

func valueAfter(field string, labels words) string {
	field = strings.TrimLeftFunc(field, isNoLetter)
	if end := strings.IndexAny(field, ":|："); end > 0 && labels.has(field[:end]) {
		return strings.Trim(field[end:], ":|： \t")
	}
	return ""
}

// columnOf returns a field that a table at the top of the document has in its header.
func (pg *page) columnOf(labels words) value.Value {
	if cells := pg.column(pg.top(), labels); len(cells) > 0 {
		return cells[0]
	}
	return value.Value{}
}

// column returns the cells below a label in the header of one of these blocks' tables.
// If the table lists fields down its first column, it returns the cell beside the label.
func (pg *page) column(blocks []*markup.Block, labels words) (found []value.Value) {
	for i, b := range blocks {
		if b.Kind != markup.Row || i > 0 && blocks[i-1].Kind == markup.Row && blocks[i-1].EndLine >= b.Line-2 {
			continue
		}
		header, line := pg.headerAbove(b)
		at := slices.IndexFunc(header, labels.has)
		if at < 0 {
			continue
		}
		if at == 0 && len(header) == 2 && !fieldLabels.has(header[1]) && (fieldLabels.has(cellsOf(b.Text())[0]) || stageOf(header[1]) != unknown) {
			return []value.Value{value.Text(header[1], line)}
		}
		for _, row := range blocks[i:] {
			if row.Kind != markup.Row {
				break
			}
			if cells := pg.cellsIn(row, len(header)); at < len(cells) {
				found = append(found, value.Text(cells[at], row.Line))
			}
		}
		return found
	}
	return nil
}

// cellsIn returns the cells of a row of that many columns. A block lacks the empty ones at its start, so they are put back.
func (pg *page) cellsIn(row *markup.Block, columns int) []string {
	cells := cellsOf(row.Text())
	written := strings.ReplaceAll(pg.sourceLine(row.Line), " ", "")
	empty := len(written) - len(strings.TrimLeft(written, "|")) - 1
	return append(make([]string, max(0, min(empty, columns-len(cells)))), cells...)
}

// fieldLabels are what stands beside or below a status in a table of a document's fields.
var fieldLabels = wordSet("date, author, authors, owner, deciders, created, updated, last updated, status, title, version, reviewers")

// headerAbove returns the cells of the header above a table's first row, which is no block of its own, and its line.
func (pg *page) headerAbove(row *markup.Block) ([]string, int) {
	line := row.Line - 2 // a rule or an empty line lies between them, in every syntax
	if header := pg.sourceLine(line); strings.Contains(header, "|") {
		return cellsOf(strings.Trim(header, "|> \t")), line
	}
	var html string
	for line = row.Line; line > max(0, row.Line-maxHeaderLines) && !strings.Contains(html, "<table"); line-- {
		html = pg.sourceLine(line) + html
	}
	var cells []string
	for _, cell := range headerCell().FindAllStringSubmatch(html, -1) {
		cells = append(cells, cell[1])
	}
	return cells, line + 1
}

// maxHeaderLines is how far above its first row an HTML table may begin, with a line for each cell.
const maxHeaderLines = 20

var headerCell = text.LazyRegexp(`<th\b[^>]*>(?:\s*<[^/>]*>)*([^<]*)`)

func cellsOf(row string) []string {
	cells := strings.Split(row, "|")
	for i := range cells {
		cells[i] = strings.Trim(cells[i], "*_` \t")
	}
	return cells
}

// sourceLine returns a line as it is written, or "" if there is none of that number.
func (pg *page) sourceLine(number int) string {
	if pg.lines == nil {
		pg.lines = strings.Split(pg.source, "\n")
	}
	if number < 1 || number > len(pg.lines) {
		return ""
	}
	return pg.lines[number-1]
}
