package markup

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

// adocMarks match a word that could be read as markup.
var adocMarks = text.LazyRegexp("[*`#^~+\\[\\]{<&\\\\]|__|\\b_|_\\b|::|;;|^=+$")

// escapeAsciiDoc passes such words through, since a backslash escapes only what would really be markup.
func escapeAsciiDoc(s string) string {
	words := strings.Split(text.OneLine(s), " ")
	for i, word := range words {
		if !adocMarks().MatchString(word) {
			continue
		}
		pieces := strings.Split(word, `\`) // within the macro, a backslash could escape its bracket
		for j, piece := range pieces {
			if piece != "" {
				pieces[j] = "pass:c[" + strings.ReplaceAll(piece, "]", `\]`) + "]"
			}
		}
		words[i] = strings.Join(pieces, "{backslash}")
	}
	return strings.Join(words, " ")
}

func (a asciidoc) Like(Document) Syntax { return a }

func (asciidoc) Heading(level int, title string) string {
	return strings.Repeat("=", level) + " " + escapeAsciiDoc(title) + "\n\n"
}

func (asciidoc) NameHeading(level int, title string) string {
	return `"` + strings.Repeat("=", level) + " " + title + `"`
}

func (asciidoc) Comment(lines ...string) (written string) {
	for _, line := range lines {
		written += strings.TrimSpace("// "+text.OneLine(line)) + "\n"
	}
	return written + "\n"
}

// adocOpener matches the start of a line that would be a list, a title, an attribute or an admonition.
var adocOpener = text.LazyRegexp(`^(?:[-.:/=|>'_]|\w+[.)] |(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION): )`)

func (asciidoc) Paragraph(content string) string {
	return adocOpener().ReplaceAllString(prose{escapeAsciiDoc, "`+%s+`", "link:%[2]s[%[1]s]"}.write(content), "{empty}$0") + "\n\n"
}

func (a asciidoc) Item(depth int, content string) string {
	return strings.Repeat("*", depth) + " " + strings.TrimSuffix(a.Paragraph(content), "\n")
}

// adocDirective is a line that is obeyed even in a block of code.
var adocDirective = text.LazyRegexp(`(?m)^(?:include|ifn?def|ifeval|endif)::`)

func (asciidoc) Code(lines string) string {
	fence := delimiterFor(lines, "----")
	return fence + "\n" + adocDirective().ReplaceAllString(lines, `\$0`) + "\n" + fence + "\n\n"
}

func (asciidoc) Metadata(key, yaml string) string { return ":" + key + ": " + yaml + "\n" }

func (a asciidoc) Retitle(source string, old *Block, title string) string {
	lines, matter := retitled(source, title)
	heading := strings.TrimSuffix(a.Heading(1, title), "\n\n")
	if old == nil || old.Level > 1 {
		return strings.Join(slices.Insert(lines, matter.endLine, heading, ""), "\n")
	}
	return strings.Join(slices.Replace(lines, old.Line-1, old.EndLine, heading), "\n")
}
