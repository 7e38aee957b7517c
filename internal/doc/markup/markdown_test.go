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

func parse(t *testing.T, source string) markup.Document {
	t.Helper()
	doc, err := markup.Markdown.Parse(source)
	testkit.Must(t, err)
	return doc
}

// brief writes each block as its kind, its lines and its text.
func brief(doc markup.Document) string {
	kinds := map[markup.Kind]string{markup.Paragraph: "text", markup.Heading: "heading", markup.Row: "row", markup.Code: "code"}
	var blocks []string
	for _, b := range doc.Blocks {
		blocks = append(blocks, fmt.Sprintf("%s %d-%d %s", kinds[b.Kind], b.Line, b.EndLine, b.Text()))
	}
	return strings.Join(blocks, "; ")
}

func TestBlocksAndTheirLines(t *testing.T) {
	for source, want := range map[string]string{
		"# A *b*\n\nOne [link](/x)\nand `code`.":     "heading 1-1 A b; text 3-4 One link\nand `code`.",
		"---\ntitle: x\n---\n##Context":              "heading 4-4 Context",
		"Above\nTitle\n---\n\nA sentence.\n---":      "text 1-1 Above; heading 2-3 Title; text 5-5 A sentence.",
		"Intro\n| A | B |\n|---|---|\n| 1 | 2 |":     "text 1-1 Intro; row 4-4 1 | 2",
		"```\n# *a*\nb\n```\n\n    c":                "code 2-4 # *a*\nb; code 6-6 c",
		"<p>a</p>\n<h2>B\nC</h2>\n<p>d</p>":          "text 1-1 a; heading 2-3 B C; text 4-4 d",
		"[a]: /x\n  'title'\nSee [this][a].":         "text 3-3 See this.",
		"- [x] ~~old~~ new &amp; \\*\n> <gap>, <b>x": "text 1-1 new & *; text 2-2 <gap>, x",
		"<div hidden>\n\n# A\n\n</div>\n\nb":         "text 7-7 b",
		"# <!-- title -->\n\na <!-- b":               "heading 1-1 ; text 3-3 a <!-- b",
		"a<!--\nb\n c -->d":                          "text 1-3 a\n\nd",
	} {
		testkit.Equal(t, source, brief(parse(t, source)), want)
	}
}

func TestListsAndImages(t *testing.T) {
	var got []string
	for _, b := range parse(t, "- a ![x](1.png)\n\n  b `![x](2.png)`\n  - c <img alt=x src=\"3.png\">\n\nd").Blocks {
		got = append(got, fmt.Sprint(b.Depth, b.OpensItem, b.Images))
	}
	testkit.Equal(t, "blocks", strings.Join(got, "; "), "1 true [1.png]; 1 false []; 2 true [3.png]; 0 false []")
}

func TestLabels(t *testing.T) {
	for source, want := range map[string]string{
		"**Decision**": "Decision|", "__Decision:__ use *Kafka*": "Decision:|use Kafka", "Decision: use Kafka": "Decision|use Kafka",
		"**Kafka** is fast": "", "https://example.com": "", "# Decision": "",
	} {
		got := ""
		if b := parse(t, source).Blocks[0]; b.Label != "" {
			got = b.Label + "|" + b.AfterLabel()
		}
		testkit.Equal(t, source, got, want)
	}
	testkit.Equal(t, "bold lead", parse(t, "- **X1** holds").Blocks[0].BoldLead, "X1")
}

func TestCommentsAreKeptApart(t *testing.T) {
	doc := parse(t, "# A <!--one-->\n\n`<!--code-->`\n\n<div>\n<!--two\nlines-->\n</div>\n\n```\n<!--code-->\n```")
	testkit.Equal(t, "comments", fmt.Sprint(doc.Comments), "[{one 1} {two\nlines 6}]")
}

func TestFrontMatter(t *testing.T) {
	for _, source := range []string{"---\nTitle: ADR 7: Queues\n---\ntext", "+++\ntitle = \"ADR 7: Queues\"\n+++\ntext"} {
		title := parse(t, source).Metadata.Get("title")
		testkit.Equal(t, source, fmt.Sprint(title.Line, " ", title.Text), "2 ADR 7: Queues")
	}
	doc, err := markup.Markdown.Parse("---\ntags: [a\n---\ntext")
	if err == nil || brief(doc) != "text 4-4 text" {
		t.Errorf("broken front matter gives %q and %v", brief(doc), err)
	}
}

func TestLimitsNameTheirLine(t *testing.T) {
	for source, line := range map[string]int{"a\n\n" + strings.Repeat(">", 40) + " b": 3, strings.Repeat("# a\n", 100_001): 100_001} {
		_, err := markup.Markdown.Parse(source)
		if syntax, ok := errors.AsType[*value.SyntaxError](err); !ok || syntax.Line != line {
			t.Errorf("want a fault on line %d, got %v", line, err)
		}
	}
}

func TestWhatIsWrittenIsReadBackAsText(t *testing.T) {
	md := markup.Markdown
	for _, words := range []string{"plain", "*a* _b_ [c](d:) ~~e~~ #", "<div hidden> &amp; \\", "ends --> a comment <!-- x"} {
		doc := parse(t, md.Metadata("key", "{a: b}")+md.Heading(3, words)+md.Comment(words)+md.Comment(words, words)+md.Item(1, words)+md.Item(2, words))
		testkit.Equal(t, "blocks", brief(doc), fmt.Sprintf("heading 5-5 %s; text 14-14 %[1]s; text 15-15 %[1]s", words))
		testkit.Equal(t, "the rest", fmt.Sprint(doc.Blocks[0].Level, doc.Blocks[2].Depth, len(doc.Comments), doc.Metadata.Get("key").Get("a").Text), "3 2 2b")
	}
}

func TestRetitle(t *testing.T) {
	md, source := markup.Markdown, "---\ntitle: old\n---\n# Old\n\ntext\n"
	testkit.Equal(t, "replaced", md.Retitle(source, parse(t, source).Blocks[0], "New"), "---\ntitle: \"New\"\n---\n# New\n\ntext\n")
	testkit.Equal(t, "added", md.Retitle("text\n", nil, "New"), "# New\n\ntext\n")
}

func FuzzBlocksLieInOrderWithinTheFile(f *testing.F) {
	f.Add("---\na: b\n---\n# A\nB\n---\n- **c**: <span hidden>d</span> `e`\n\n[^f]: g\n\n|h|\n|-|\n|i|\n<h2>j</h2><!-- k -->\n```\nl\n```")
	f.Fuzz(func(t *testing.T, source string) {
		doc, _ := markup.Markdown.Parse(source)
		previous := 1
		for _, b := range doc.Blocks {
			if b.Line < previous || b.EndLine < b.Line || b.EndLine > 1+strings.Count(source, "\n") {
				t.Fatalf("%q takes lines %d-%d, after line %d", b.Text(), b.Line, b.EndLine, previous)
			}
			b.Text()
			previous = b.Line
		}
	})
}
