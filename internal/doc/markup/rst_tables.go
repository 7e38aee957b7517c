package markup

import (
	"slices"
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

var (
	gridRule   = text.LazyRegexp(`^\+[-=][-=+]*\+$`)
	simpleRule = text.LazyRegexp(`^=+(?: +=+)+$`)
)

// A tableRow gathers the text of a row's cells, which may run over several lines.
type tableRow struct {
	cells       [][]string
	first, last int
	isHeader    bool
}

func (row *tableRow) put(column int, part string, lineNumber int) {
	for len(row.cells) <= column {
		row.cells = append(row.cells, nil)
	}
	if row.first == 0 {
		row.first = lineNumber
	}
	row.cells[column], row.last = append(row.cells[column], part), lineNumber
}

// endRow adds the row that was gathered, and empties it for the next.
func (r *rstReader) endRow(row *tableRow, at place) {
	cells := slice.Map(row.cells, func(parts []string) string { return strings.Join(parts, " ") })
	if row.first > 0 {
		r.addRow(cells, row.first, row.last, at, row.isHeader)
	}
	*row = tableRow{}
}

// table reads a table that is drawn with signs.
func (r *rstReader) table(lines []line, at place) int {
	switch s := lines[0].text; {
	case s[0] == '+' && gridRule().MatchString(s):
		return r.gridTable(lines[:countWhile(lines, func(l line) bool { return leadingMark(l.text, []string{"+", "|"}) != "" })], at)
	case s[0] == '=' && simpleRule().MatchString(s):
		return r.simpleTable(lines, at)
	}
	return 0
}

func (r *rstReader) gridTable(lines []line, at place) int {
	var row tableRow
	headerEnd := slices.IndexFunc(lines[:len(lines)-1], func(l line) bool { return strings.HasPrefix(l.text, "+=") })
	r.tableHeader = nil
	for i, l := range lines {
		if l.text[0] == '+' {
			r.endRow(&row, at)
			continue
		}
		row.isHeader = i < headerEnd
		for column, part := range strings.SplitN(strings.Trim(l.text, "|"), "|", maxColumns) {
			row.put(column, part, l.number)
		}
	}
	r.endRow(&row, at)
	return len(lines)
}

// simpleTable reads columns below runs of "=". It ends at the rule that a blank line follows.
func (r *rstReader) simpleTable(lines []line, at place) int {
	top := lines[0]
	bodyStart, end := 1, 1
	for ; end < len(lines); end++ {
		l := lines[end]
		if isRun(l.text, minAdornment) && len(l.text) != len(top.text) { // it was never closed, and a heading follows
			end = max(1, end-1)
			break
		}
		if strings.HasPrefix(l.text, "=") && simpleRule().MatchString(l.text) {
			if bodyStart > 1 || end+1 == len(lines) || !isFilled(lines[end+1]) {
				end++
				break
			}
			bodyStart = end + 1
		}
	}
	var starts []int // the column at which each cell starts
	for i := 0; i < len(top.text) && len(starts) < maxColumns; i++ {
		if top.text[i] == '=' && (i == 0 || top.text[i-1] == ' ') {
			starts = append(starts, top.indent+i)
		}
	}
	var row tableRow
	r.tableHeader = nil
	for i, l := range lines[:end] {
		if strings.Trim(l.text, "=- ") == "" {
			continue
		}
		if l.indent < starts[1] || i == bodyStart {
			r.endRow(&row, at)
		}
		row.isHeader = i < bodyStart
		position := l.indent
		for word := range strings.SplitSeq(l.text, " ") {
			if word != "" {
				column, _ := slices.BinarySearch(starts, position+1)
				row.put(max(0, column-1), word, l.number)
			}
			position += len([]rune(word)) + 1
		}
	}
	r.endRow(&row, at)
	return end
}

// listTable reads a list of rows, each of which is a list of cells.
func (r *rstReader) listTable(lines []line, headerRows string, at place) {
	skipped, _ := strconv.Atoi(headerRows)
	r.tableHeader = nil
	for len(lines) > 0 {
		own := lines[:1+indented(lines[1:], lines[0].indent)]
		own[0].text = own[0].text[len(rstBullet().FindString(own[0].text)):]
		row := tableRow{isHeader: skipped > 0}
		for _, l := range own {
			marker := rstBullet().FindString(l.text)
			if marker != "" {
				row.put(min(len(row.cells), maxColumns), l.text[len(marker):], l.number)
			} else if isFilled(l) {
				row.put(max(0, len(row.cells)-1), l.text, l.number)
			}
		}
		r.endRow(&row, at)
		lines, skipped = lines[len(own):], skipped-1
	}
}

var csvCell = text.LazyRegexp(`"(?:[^"]|"")*"|[^,"\s][^,]*`)

// csvTable reads lines of cells between commas. An option may give one more, which is the header.
func (r *rstReader) csvTable(lines []line, header line, headerRows string, at place) {
	skipped, _ := strconv.Atoi(headerRows)
	if isFilled(header) {
		lines, skipped = slices.Concat([]line{header}, lines), skipped+1
	}
	r.tableHeader = nil
	for n, l := range lines {
		cells := []string{l.text}
		if found := csvCell().FindAllString(l.text, maxColumns); len(found) < maxColumns {
			cells = found
		}
		for i, cell := range cells {
			cells[i] = strings.Trim(cell, `"`)
		}
		r.addRow(cells, l.number, l.number, at, n < skipped)
	}
}
