package scaffold

import (
	"fmt"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/text"
)

var (
	// gap is where a blank template leaves room for what a tool knows. adr-tools writes DATE,
	// MADR {YYYY-MM-DD when…}, spec-kit [DATE], and others {{date}}, ${DATE}, %DATE%, <%= date %> or <date>.
	gap = text.LazyRegexp(`(?i:\{\{ *\.?(?:date|status|number)(?::[^{}\n]*)? *\}\}|\$?\{(?:date|status|number)\}|` +
		`<%=? *(?:tp\.)?(?:date|status|number)\b[^%\n]*%>|%(?:date|status|number)%)|__(?:DATE|STATUS|NUMBER)__|` +
		`[\[<](?:DATE|STATUS|NUMBER|date)[\]>]|[{\[<]YYYY-MM-DD[^{}\[\]<>\n]*[}\]>]|\$?\b(?:DATE|STATUS|NUMBER|YYYY-MM-DD)\b`)

	// underline and tableRule are the lines below a heading and below a table's header.
	underline = text.LazyRegexp(`^[ \t]*\n(?:={3,}|-{3,}|~{3,}|\^{3,})[ \t]*\n`)
	tableRule = text.LazyRegexp(`^[^\n]*\n[ |:]*-{2,}[ :]*\|`)

	// numberedTitle is a title line that says how the number stands before the title: "# ADR-NUMBER: TITLE".
	numberedTitle = text.LazyRegexp(`(?m)^[#= ]*([\pL -]{0,8}?)(?:\{\{ *)?(?i:number)(?: *\}\})?([.:] | [-–] | )(?:\{\{ *)?(?i:title)\b`)
)

// fillGaps writes today's date, the first status and the record's number into a blank template.
func fillGaps(blank string, number int, today time.Time) string {
	var filled strings.Builder
	done := 0
	for _, at := range gap().FindAllStringIndex(blank, -1) {
		if isLabel(blank[:at[0]], blank[at[0]:at[1]], blank[at[1]:]) {
			continue
		}
		found := strings.ToLower(blank[at[0]:at[1]])
		value := today.Format(time.DateOnly)
		switch {
		case strings.Contains(found, "yyyy"):
		case strings.Contains(found, "status"):
			value = "Proposed"
		case strings.Contains(found, "number") && number == 0:
			continue
		case strings.Contains(found, "number"):
			value = fmt.Sprint(number)
		}
		filled.WriteString(blank[done:at[0]] + value)
		done = at[1]
	}
	return filled.String() + blank[done:]
}

// isLabel reports whether a word such as STATUS names a section, a field, a column or a link, and is no gap.
func isLabel(before, word, after string) bool {
	before = before[strings.LastIndexByte(before, '\n')+1:]
	rest, _, _ := strings.Cut(after, "\n")
	isHeading := before != "" && strings.Trim(before, "#= ") == "" || before == "" && underline().MatchString(after)
	isField := strings.HasPrefix(strings.TrimLeft(rest, "*_"), ":") || strings.Trim(before, "|* ") == "" && strings.Contains(rest, word)
	isColumn := tableRule().MatchString(after) && !strings.Contains(strings.ToUpper(before), word)
	return isHeading || isField || isColumn || strings.HasPrefix(rest, "(")
}
