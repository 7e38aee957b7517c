package document

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// topBlocks is how far down a document's own fields stand. A "Status:" line further on is about something else.
const topBlocks = 15

func (pg *page) top() []*markup.Block { return slice.First(pg.Blocks, topBlocks) }

// A vocabulary is a list of words and phrases, folded on first use.
type vocabulary func() []string

func wordSet(commaSeparated string) vocabulary {
	return sync.OnceValue(func() []string { return strings.Split(text.Fold(flowed(commaSeparated)), ", ") })
}

// maxLabel is the size of the longest label, in bytes, with its decoration.
const maxLabel = 60

// has reports whether s is one of the words, with any signs and numbers around it.
func (w vocabulary) has(s string) bool {
	return len(s) <= maxLabel && slices.Contains(w(), strings.TrimFunc(text.Fold(s), isNoLetter))
}

// mayBeIn is a quick test that spares most blocks a closer look.
func (w vocabulary) mayBeIn(s string) bool {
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
func fieldIn(s string, labels vocabulary) (string, int) {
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

func valueAfter(field string, labels vocabulary) string {
	field = strings.TrimLeftFunc(field, isNoLetter)
	end := strings.IndexAny(field, ":|：–—")
	if end > 0 && labels.has(field[:end]) {
		return strings.Trim(field[end:], ":|：–— \t")
	}
	return ""
}

func (pg *page) topHeaders() []*markup.Block {
	return pg.headersBetween(0, pg.lineBelow(span{end: len(pg.top())}))
}

// headersBetween returns those of the tables that start from one line on, and above another.
func (o *outline) headersBetween(from, below int) []*markup.Block {
	first, _ := slices.BinarySearchFunc(o.Headers, from, startsFrom)
	count, _ := slices.BinarySearchFunc(o.Headers[first:], below, startsFrom)
	return o.Headers[first : first+count]
}

// column returns the cells below a label in one of these headers. If the
// header is itself a field, it returns what stands beside the label.
func (pg *page) column(headers []*markup.Block, labels vocabulary) []value.Value {
	for _, header := range slice.First(headers, topBlocks) {
		cells := header.Cells()
		at := slices.IndexFunc(cells, labels.has)
		if at < 0 {
			if field, _ := fieldIn(header.Text(), labels); field != "" {
				return []value.Value{value.Text(field, header.Line)}
			}
			continue
		}
		rows := slice.Keep(pg.Blocks, func(b *markup.Block) bool { return b.Header == header })
		if at%2 == 0 && len(cells)%2 == 0 && isField(cells[at+1], rows) {
			return []value.Value{value.Text(cells[at+1], header.Line)}
		}
		var found []value.Value
		for _, row := range rows {
			if cells := row.Cells(); at < len(cells) {
				found = append(found, value.Text(cells[at], row.Line))
			}
		}
		return found
	}
	return nil
}

// isField reports whether the cell beside a label in a header is its value, as in a table that lists fields down a column.
func isField(beside string, rows []*markup.Block) bool {
	if fieldLabels.has(beside) {
		return false
	}
	return len(rows) == 0 || stageOf(beside) != unknown ||
		slices.ContainsFunc(rows, func(row *markup.Block) bool { return fieldLabels.has(row.Cells()[0]) })
}

// fieldLabels are what stands beside or below a status in a table of a document's fields.
var fieldLabels = wordSet("date, author, authors, owner, deciders, created, updated, last updated, status, title, version, reviewers, supersedes, superseded by")
