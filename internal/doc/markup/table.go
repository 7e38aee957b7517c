package markup

import "strings"

// Cells returns the text of each cell of a row, the empty ones too.
func (b *Block) Cells() []string {
	cells := make([]string, b.emptyBefore)
	for cell := range strings.SplitSeq(b.Text(), "|") {
		cells = append(cells, strings.Trim(cell, "` \t"))
	}
	return append(cells, make([]string, b.emptyAfter)...)
}

// maxColumns is more than a page has room for. Further cells are read as part of the last.
const maxColumns = 50

// trimCells returns cells with bars between them, less the empty ones at either end, which it counts.
func (b *Block) trimCells(row string) string {
	filled := strings.Trim(row, "| \t")
	before, after, _ := strings.Cut(row, filled)
	b.emptyBefore = uint8(min(maxColumns, strings.Count(before, "|")))
	b.emptyAfter = uint8(min(maxColumns, strings.Count(after, "|")))
	return filled
}

// addHeader makes a row the header of those that follow.
func (r *builder) addHeader(b Block, row string) {
	b.source, b.toPlain, b.EndLine = b.trimCells(row), r.plain, max(b.Line, b.EndLine)
	r.tableHeader = nil
	if b.source != "" {
		r.tableHeader, r.doc.Headers = &b, append(r.doc.Headers, &b)
	}
}
