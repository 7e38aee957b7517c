package markup

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

var rstMarks = text.LazyRegexp("[\\\\`*|]|_\\b|^[[:punct:]•‣⁃]|::$")

func escapeRST(s string) string { return rstMarks().ReplaceAllString(text.OneLine(s), `\$0`) }

// usualAdornments serve, in this order, for the levels that a document does not have yet.
var usualAdornments = []adornment{{'=', true}, {'=', false}, {'-', false}, {'~', false}, {'^', false}, {'"', false}, {'+', false}}

func (rst) Like(doc Document) Syntax { return rst{doc.adornments} }

func (w rst) adornment(level int) adornment {
	all := slices.Clone(w.adornments)
	for _, usual := range usualAdornments {
		if !slices.Contains(all, usual) && (!usual.overline || len(all) == 0) {
			all = append(all, usual)
		}
	}
	if all[level-1].sign == 0 { // only the title stands in a header
		return usualAdornments[0]
	}
	return all[level-1]
}

// firstWideRune starts the scripts whose letters take two columns. An underline may be too long, but never too short.
const firstWideRune = 0x1100

func (look adornment) around(title string) string {
	title, width := escapeRST(title), 0
	for _, r := range title {
		width++
		if r >= firstWideRune {
			width++
		}
	}
	rule := strings.Repeat(string(look.sign), max(minDelimiter, width))
	if look.overline {
		return rule + "\n" + title + "\n" + rule
	}
	return title + "\n" + rule
}

func (w rst) Heading(level int, title string) string {
	return w.adornment(level).around(title) + "\n\n"
}

func (w rst) NameHeading(level int, title string) string {
	look, how := w.adornment(level), "underlined"
	if look.overline {
		how = "over- and underlined"
	}
	return `"` + title + `" (` + how + " with " + strings.Repeat(string(look.sign), minDelimiter) + ")"
}

// Comment leaves the two dots alone on their line, where no text can make a directive of them.
func (rst) Comment(lines ...string) string {
	written := slice.Map(lines, func(line string) string { return strings.TrimRight("   "+text.OneLine(line), " ") })
	return strings.TrimSpace("..\n"+strings.TrimLeft(strings.Join(written, "\n"), "\n")) + "\n\n"
}

// rstEnumerator matches the start of a line that would be a numbered list.
var rstEnumerator = text.LazyRegexp(`^(\d+|[A-Za-z]|[IVXLCivxlc]+)([.)] )`)

func (rst) Paragraph(content string) string {
	return rstEnumerator().ReplaceAllString(prose{escapeRST, "``%s``", "`%s <%s>`__"}.write(content), `$1\$2`) + "\n\n"
}

// Item ends with a blank line, which a nested list needs above and below it.
func (w rst) Item(depth int, content string) string {
	return strings.Repeat("  ", depth-1) + "- " + w.Paragraph(content)
}

func (rst) Code(lines string) string {
	return "::\n\n   " + strings.ReplaceAll(lines, "\n", "\n   ") + "\n\n"
}

func (rst) Metadata(key, yaml string) string { return ":" + key + ": " + yaml + "\n\n" }

func (w rst) Retitle(source string, old *Block, title string) string {
	lines, matter := retitled(source, title)
	doc, _ := w.Parse(source)
	if old == nil || old.Level > 1 || len(doc.adornments) == 0 {
		look := usualAdornments[0]
		for i := 1; slices.Contains(doc.adornments, look) && i < len(usualAdornments); i++ {
			look.sign = usualAdornments[i].sign // one of its own puts the title above every section
		}
		return strings.Join(slices.Insert(lines, matter.endLine, look.around(title), ""), "\n")
	}
	look, start := doc.adornments[0], old.Line-1
	if look.sign == 0 {
		return strings.Join(slices.Replace(lines, start, old.EndLine, "Title: "+escapeRST(title)), "\n")
	}
	if look.overline {
		start--
	}
	return strings.Join(slices.Replace(lines, start, old.EndLine, look.around(title)), "\n")
}
