package markup

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

var (
	markdownMarks = text.LazyRegexp("[\\\\`*\\[\\]<~#{]|\\B%\\B|&\\w*#?\\w+;|\\b_|_\\b")
	commentEnds   = strings.NewReplacer("-->", "- ->", "--!>", "- -!>", "<!--", "<!- -", "*/", "* /")

	// These would open a list, a quotation, a box or an import at the start of a line.
	markdownOpener = text.LazyRegexp(`^(\d+)([.)](?: |$))|^([-+>=|:!?%@/^])`)
	mdxStatement   = text.LazyRegexp(`^(import|export) `)
)

func escapeMarkdown(s string) string { return markdownMarks().ReplaceAllString(text.OneLine(s), `\$0`) }

func (m markdown) runningText(s string) string {
	s = markdownOpener().ReplaceAllString(prose{escapeMarkdown, "`%s`", "[%s](%s)"}.write(s), `$1\$2$3`)
	return mdxStatement().ReplaceAllString(s, "$1&#32;")
}

func (markdown) Heading(level int, title string) string {
	return strings.Repeat("#", level) + " " + escapeMarkdown(title) + "\n\n"
}

func (markdown) NameHeading(level int, title string) string {
	return `"` + strings.Repeat("#", level) + " " + title + `"`
}

func (m markdown) Like(Document) Syntax { return m }

func (m markdown) Comment(lines ...string) string {
	gap, written, closer := " ", "<!--", "-->"
	if m.mdx {
		written, closer = "{/*", "*/}"
	}
	if len(lines) > 1 {
		gap = "\n"
	}
	for _, line := range lines {
		written += gap + commentEnds.Replace(text.OneLine(line))
	}
	return written + gap + closer + "\n\n"
}

func (m markdown) Paragraph(content string) string { return m.runningText(content) + "\n\n" }

func (m markdown) Item(depth int, content string) string {
	return strings.Repeat("  ", depth-1) + "- " + m.runningText(content) + "\n"
}

func (markdown) Code(lines string) string {
	fence := delimiterFor(lines, "```")
	return fence + "\n" + lines + "\n" + fence + "\n\n"
}

func (markdown) Metadata(key, yaml string) string { return "---\n" + key + ": " + yaml + "\n---\n\n" }

func (m markdown) Retitle(source string, old *Block, title string) string {
	lines, matter := retitled(source, title)
	opening := strings.TrimSuffix(m.Heading(1, title), "\n\n")
	if old != nil && strings.HasPrefix(lines[old.Line-1], "#") {
		lines[old.Line-1] = opening
	} else {
		lines = slices.Insert(lines, max(matter.endLine, len(matter.body)-len(strings.TrimLeft(matter.body, "\n"))), opening, "")
	}
	return strings.Join(lines, "\n")
}
