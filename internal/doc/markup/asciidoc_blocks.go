package markup

import (
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

// minDelimiter is how many signs open a delimited block.
const minDelimiter = 4

// delimiterOf returns the line that closes the block which l opens, or "" if it opens none.
func delimiterOf(l line) string {
	switch s := l.text; {
	case l.indent > 0 || s == "":
	case s == "--", isRun(s, minDelimiter) && strings.Contains("-.=*_+/", s[:1]):
		return s
	case strings.HasPrefix(s, "```") && !strings.Contains(s[3:], "`"):
		return "```"
	case strings.Contains("|,:!", s[:1]) && strings.HasPrefix(s[1:], "===") && isRun(s[1:], 1):
		return s
	}
	return ""
}

// delimited reads a block between two delimiters. One that is never closed runs to the end.
func (r *asciidocReader) delimited(lines []line, delimiter string, at place) int {
	inner := lines[1 : 1+countWhile(lines[1:], func(l line) bool { return l.text != delimiter || l.indent > 0 })]
	taken := min(len(lines), len(inner)+2)
	switch style := r.style(); {
	case delimiter[0] == '/' || style == "comment":
		r.addComment(joinLines(inner), lines[0].number)
	case strings.Contains("|,:!", delimiter[:1]):
		r.table(inner, delimiter[:1], at)
	case isVerbatimStyle(style) || delimiter != "--" && strings.Contains("-.+`", delimiter[:1]):
		r.add(Block{Kind: Code, Depth: at.depth, EndLine: lines[taken-1].number}, inner)
	default:
		r.options = ""
		r.body(inner, at.inside(lines[0].number))
	}
	return taken
}

var (
	adocColumns  = text.LazyRegexp(`\bcols=(?:"([^"]*)"|'([^']*)'|([^,]*))`)
	adocHeader   = text.LazyRegexp(`(?:%|\bopt(?:ion)?s=["']?(?:\w+, ?)*)(no)?header`)
	adocCellSpec = text.LazyRegexp(`(?:^|\s)(?:(\d{0,3})(?:\.\d+)?([+*]))?[<^>]?(?:\.[<^>])?[adehlms]?$`)
)

// maxCellSpec is the length of the longest layout that can stand before a cell's bar, such as " 10.10+^.^a".
const maxCellSpec = 12

// An adocCell is a cell of a table, which may run over several lines.
type adocCell struct {
	parts       []string
	first, last int // its lines
	columns     int
}

var adocFormat = text.LazyRegexp(`\bformat=["']?(csv|tsv|dsv)`)

func (r *asciidocReader) table(lines []line, separator string, at place) {
	hasHeader := len(lines) > 2 && isFilled(lines[0]) && !isFilled(lines[1])
	if m := adocHeader().FindStringSubmatch(r.options); m != nil {
		hasHeader = m[1] == ""
	}
	if m := adocFormat().FindStringSubmatch(r.options); m != nil {
		separator = map[string]string{"csv": ",", "tsv": "\t", "dsv": ":"}[m[1]]
	}
	r.tableHeader = nil
	cells := r.cells(lines, separator)
	width := declaredColumns(r.options)
	if width == 0 {
		for _, cell := range cells {
			if cell.first == cells[0].first {
				width += cell.columns
			}
		}
	}
	for isHeader := hasHeader; len(cells) > 0; isHeader = false {
		var row []string
		for filled := 0; filled < width && len(row) < len(cells); {
			filled += cells[len(row)].columns
			row = append(row, strings.Join(cells[len(row)].parts, " "))
		}
		r.addRow(row, cells[0].first, cells[len(row)-1].last, at, isHeader)
		cells = cells[len(row):]
	}
}

// declaredColumns counts what the cols option lists: "1,2", "3*" or "3". It returns 0 without one.
func declaredColumns(options string) (count int) {
	m := adocColumns().FindStringSubmatch(options)
	if m == nil {
		return 0
	}
	list := m[1] + m[2] + m[3]
	if n, err := strconv.ParseUint(list, 10, 8); err == nil {
		return int(n)
	}
	for spec := range strings.SplitSeq(strings.ReplaceAll(list, ";", ","), ",") {
		times, _, repeats := strings.Cut(strings.TrimSpace(spec), "*")
		if n, err := strconv.ParseUint(times, 10, 8); repeats && err == nil {
			count += int(n)
		} else {
			count++
		}
	}
	return count
}

func (r *asciidocReader) cells(lines []line, separator string) (cells []adocCell) {
	for _, l := range lines {
		refuseConflict(l.text, l.number)
		if isLineComment(l) {
			r.addComment(l.text[2:], l.number)
			continue
		}
		if l.text == "" || isCondition(l.text) {
			continue
		}
		rest := strings.ReplaceAll(l.text, `\`+separator, shield(separator))
		if strings.Contains(",:\t", separator) {
			rest = separator + rest // here each line is a row, and nothing opens its first cell
		}
		if len(cells) == 0 && !strings.Contains(rest, separator) {
			rest = separator + rest // the table has a separator of its own, so it is read as one cell
		}
		for more := true; more; {
			var part string
			part, rest, more = strings.Cut(rest, separator)
			columns := 1
			if more && separator == "|" {
				part, columns = cutCellSpec(part, len(cells) > 0 && cells[len(cells)-1].first == l.number)
			}
			if last := len(cells) - 1; last >= 0 && part != "" {
				cells[last].parts, cells[last].last = append(cells[last].parts, part), l.number
			}
			if more {
				r.count(l.number)
				cells = append(cells, adocCell{first: l.number, last: l.number, columns: columns})
			}
		}
	}
	return cells
}

// cutCellSpec takes the next cell's layout off the text before its bar, and returns how many
// columns that cell spans. Directly after another bar, as in "|a|b", a letter is text.
func cutCellSpec(before string, followsBar bool) (rest string, columns int) {
	m := adocCellSpec().FindStringSubmatch(before[max(0, len(before)-maxCellSpec):])
	if m == nil || followsBar && strings.TrimSpace(m[0]) == strings.TrimSpace(before) {
		return before, 1
	}
	columns, _ = strconv.Atoi(m[1])
	return strings.TrimSuffix(before, m[0]), max(1, columns)
}
