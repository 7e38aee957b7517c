package markup_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

var all = map[string]markup.Syntax{"md": markup.Markdown, "mdx": markup.MDX, "adoc": markup.AsciiDoc, "rst": markup.ReStructuredText}

func parseAs(t *testing.T, syntax markup.Syntax, source string) markup.Document {
	t.Helper()
	doc, err := syntax.Parse(source)
	if err != nil {
		t.Fatalf("%v in\n%s", err, source)
	}
	return doc
}

// shape writes each block as its line, a sign for its kind, and its text. An item has a dash for each list that it lies in.
func shape(doc markup.Document) string {
	var blocks []string
	for _, b := range doc.Blocks {
		sign := map[markup.Kind]string{markup.Heading: fmt.Sprint("h", b.Level), markup.Row: "row", markup.Code: "code"}[b.Kind]
		if b.Level == markup.CaptionLevel {
			sign = "caption"
		}
		if b.OpensItem {
			sign += "*" + strings.Repeat("-", b.Depth)
		}
		if len(b.Images) > 0 {
			sign += "image"
		}
		blocks = append(blocks, strings.Join(strings.Fields(fmt.Sprint(b.Line, " ", sign, " ", b.Text())), " "))
	}
	return strings.Join(blocks, "; ")
}

func checkShapes(t *testing.T, syntax markup.Syntax, shapes map[string]string) {
	t.Helper()
	for source, want := range shapes {
		testkit.Equal(t, source, shape(parseAs(t, syntax, source)), want)
	}
}

func TestSyntaxOf(t *testing.T) {
	for name, want := range map[string]string{"a/b.MD": "md", "b.markdown": "md", "b.mdx": "mdx", "b.adoc": "adoc", "b.asciidoc": "adoc", "b.Rst": "rst", "b.txt": "", "md": ""} {
		testkit.Equal(t, name, fmt.Sprintf("%#v", markup.SyntaxOf(name)), fmt.Sprintf("%#v", all[want]))
	}
	testkit.Equal(t, "extensions", strings.Join(markup.Extensions(), " "), ".md .markdown .mdx .qmd .adoc .asciidoc .rst")
}

func TestEverySyntaxReadsWhatItWritesAsText(t *testing.T) {
	for name, syntax := range all {
		for _, words := range []string{
			"plain", "*a* _b_ **c*d** `d` ``e`` +f+ #g# |h| i_", "a {b} {{c}} {% comment %} {#d}", "%% a %% <B>c</B>", `ends in \`, `a[b\] &amp; <<c>>`,
			"a:: b::", ".. note:: a", "*/} --> ////", "====", ":a: b", "日本語の見出し", "a {.b}", "https://a.example/b[c] ^d",
			"- a", "1. a", "b) c", "> a", "!!! note", ":::note", "NOTE: a", "import a", "% a", "#1 is 40%", "| a | b |", ".Title", "// a", "call `a*b_` or `<c>`.",
		} {
			written := syntax.Metadata("multidim", `{context: "a b"}`) + syntax.Heading(1, words) + syntax.Comment(words) + syntax.Heading(2, words) +
				syntax.Comment(words, "", words) + syntax.Paragraph(words) + syntax.Item(1, words) + syntax.Item(2, words)
			doc := parseAs(t, syntax, written)
			var got []string
			for _, b := range doc.Blocks {
				got = append(got, fmt.Sprint(b.Level, b.Depth, " ", b.Text()))
			}
			testkit.Equal(t, name+": "+written, strings.Join(got, "\n"), fmt.Sprintf("1 0 %s\n2 0 %[1]s\n0 0 %[1]s\n0 1 %[1]s\n0 2 %[1]s", words))
			testkit.Equal(t, name+": "+written, fmt.Sprint(len(doc.Comments), doc.Metadata.Get("multidim").Get("context").Text), "2a b")
		}
	}
}

func TestFaultsNameTheirLineInEverySyntax(t *testing.T) {
	const conflict = "a\n\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> theirs\n"
	var steps, examples, boxes string
	for i := range 40 {
		steps += strings.Repeat(" ", i) + "a\n\n"
		examples += strings.Repeat("=", 4+i) + "\n"
		boxes += strings.Repeat("    ", i) + "!!! note\n"
	}
	for _, c := range []struct {
		syntax, source string
		line           int
	}{
		{"md", conflict, 3}, {"mdx", conflict, 3}, {"adoc", conflict, 3}, {"rst", conflict, 3}, {"adoc", "a\n>>>>>>> theirs", 2},
		{"md", boxes, 33}, {"adoc", examples, 33}, {"rst", steps, 67}, {"rst", "\n" + strings.Repeat("- ", 40) + "a", 2},
		{"adoc", strings.Repeat("* a\n", 100_001), 100_001}, {"rst", strings.Repeat("- a\n", 100_001), 100_001},
		{"adoc", "= A\n:multidim: {depth: [}", 2}, {"rst", ":a: b\n:multidim: {}\n:multidim: {}", 3},
	} {
		_, err := all[c.syntax].Parse(c.source)
		if syntax, ok := errors.AsType[*value.SyntaxError](err); !ok || syntax.Line != c.line {
			t.Errorf("%s %.30q: want a fault on line %d, got %v", c.syntax, c.source, c.line, err)
		}
	}
	for name, source := range map[string]string{"md": "```\n<<<<<<< HEAD\n```", "adoc": "----\n<<<<<<< HEAD\n----", "rst": "::\n  <<<<<<< HEAD"} {
		testkit.Equal(t, "an example of a conflict in "+name, shape(parseAs(t, all[name], source)), "2 code <<<<<<< HEAD")
	}
}

func TestVariablesCannotUnfoldWithoutEnd(t *testing.T) {
	for name, source := range map[string]string{
		"adoc": ":a: 12345678\n" + strings.Repeat(":a: {a}{a}{a}{a}\n", 30) + "\n{a}",
		"rst":  ".. |a| replace:: " + strings.Repeat("b", 50_000) + "\n\n" + strings.Repeat("|a| ", 1000),
	} {
		if size := len(parseAs(t, all[name], source).Blocks[0].Text()); size > 2<<20 {
			t.Errorf("%s unfolds to %d bytes", name, size)
		}
	}
}

func FuzzEverySyntaxKeepsBlocksInOrderWithinTheFile(f *testing.F) {
	for _, shapes := range []map[string]string{asciidocShapes, rstShapes, siteShapes, htmlShapes} {
		for source := range shapes {
			f.Add(source)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		for name, syntax := range all {
			doc, err := syntax.Parse(source)
			previous := 1
			for _, b := range doc.Blocks {
				if b.Line < previous || b.TopLine() > b.Line || b.EndLine < b.Line || b.EndLine > 1+strings.Count(source, "\n") {
					t.Fatalf("%s: %q takes lines %d-%d, after line %d", name, b.Text(), b.Line, b.EndLine, previous)
				}
				b.Cells()
				previous = b.Line
			}
			if err == nil && len(doc.Blocks) > 0 && doc.Blocks[0].Kind == markup.Heading {
				syntax.Retitle(source, doc.Blocks[0], "New")
				syntax.Like(doc).Heading(markup.MaxLevel, "Deep")
			}
		}
	})
}

func TestEverySyntaxWritesALinkAsItsOwn(t *testing.T) {
	for name, syntax := range all {
		written := syntax.Paragraph("**See** ![ADR 37](0037-bus.md), not [this](javascript:alert).")
		testkit.Equal(t, name+": "+written, parseAs(t, syntax, written).Blocks[0].Text(), "See ADR 37, not [this](javascript:alert).")
		testkit.Contains(t, written, "0037-bus.md")

		const code = "make\n```\n----\n## a"
		blocks := parseAs(t, syntax, syntax.Code(code)+syntax.Paragraph("[The board](https://a.example:8443/~b) shows **41 s**.")).Blocks
		testkit.Equal(t, name, fmt.Sprint(len(blocks), blocks[0].Kind == markup.Code, blocks[1].Text(), blocks[1].Addresses()),
			fmt.Sprint(2, true, "The board shows 41 s.", []string{"https://a.example:8443/~b"}))
	}
}
