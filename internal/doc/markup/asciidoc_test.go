package markup_test

import (
	"fmt"
	"testing"

	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/testkit"
)

var asciidocShapes = map[string]string{
	"= A\nAnn Lee <a@example.com>\nv1, 2026\n:s: done\n\nIs {s} {t}.\n\n[[b]]\n== B ==\nc\n=== D": "1 h1 A; 6 Is done {t}.; 9 h2 B; 10 c; 11 h3 D",
	"Title\n=====\n\nPart\n----\n\nSee this one\n----\n== a\n----":                                "1 h1 Title; 4 h2 Part; 7 See this one; 9 code == a",
	"* a\nwraps\n** b\n+\nc\n\n* [x] d\n. e\n\nf":                                                 "1 *- a wraps; 3 *-- b; 5 c; 7 *- d; 8 *-- e; 10 f",
	"Kafka:: fast\nRedis::\n  small\n\nUse `a:: b` and c::d.":                                     "1 * Kafka: fast; 2 * Redis: small; 5 Use `a:: b` and c::d.",
	"NOTE: TBD\n\n[WARNING]\n.Open point\n====\n****\nTBD\n****\n====":                            "1 TBD; 4 caption Open point; 7 TBD",
	"[source,go]\n----\n// a\n----\n\n[source]\nb\n\n  make\n\n```go\nc\n```":                     "3 code // a; 7 code b; 9 code make; 12 code c",
	"  We move the queue on Sunday night.":                                                        "1 We move the queue on Sunday night.",
	"// a\n////\n== b\n////\n[comment]\nc\n\n[comment]\n--\nd\n--\ne\n// f\ng":                    "12 e g",
	"|===\n|A |B\n\n|a\na|b\nmore\n2+|c\n|===":                                                    "4 row a | b more; 7 row c",
	"[cols=\"2*\",options=\"header\"]\n|===\n|A\n|B\n|a \\| b|c\n|===\n,===\nd,e\n,===":           "5 row a | b | c; 8 row d | e",
	"== A\nimage::a.png[]\n\ninclude::b.adoc[]\n\ntoc::[]\nifdef::c[]\nd\nendif::[]\n\n'''":       "1 h2 A; 2 image; 4 code include::b.adoc[]; 8 d",
	"*a* __b__ `+*c*+` https://d.example[e] xref:f.adoc[g] <<h,i>> [.line-through]#j# k_l_m +\nn": "1 a b `*c*` e g i k_l_m n",
	"== A <!-- optional -->\n\n[Say what it is.]\n\n[.lead]\nb":                                   "1 h2 A; 3 [Say what it is.]; 6 b",
}

func TestAsciiDoc(t *testing.T) { checkShapes(t, markup.AsciiDoc, asciidocShapes) }

func TestAsciiDocMetadata(t *testing.T) {
	for source, want := range map[string]string{
		"// Licence\n= A\n:Status: on \\\n  hold\n\n== B\n:status: later": "3 on hold", "= A\n:page-status: draft": "2 draft", "---\nstatus: draft\n---\n= A": "2 draft",
	} {
		status := parseAs(t, markup.AsciiDoc, source).Metadata.Get("status")
		testkit.Equal(t, source, fmt.Sprint(status.Line, " ", status.Text), want)
	}
}

func TestAsciiDocCommentsAndLabels(t *testing.T) {
	doc := parseAs(t, markup.AsciiDoc, "// a\n// multidim: b\n// c\n\n[#id]\n*Decision:* use _Kafka_")
	testkit.Equal(t, "comments", fmt.Sprint(doc.Comments), "[{ a 1} { multidim: b\n c 2}]")
	b := doc.Blocks[0]
	testkit.Equal(t, "label", fmt.Sprint(b.TopLine(), b.Label, b.AfterLabel()), "5Decision:use Kafka")
}

func TestAsciiDocRetitleKeepsTheHeaderWhole(t *testing.T) {
	adoc, source := markup.AsciiDoc, "= Old\nAnn\n:status: draft\n\n== A\n"
	testkit.Equal(t, "replaced", adoc.Retitle(source, parseAs(t, adoc, source).Blocks[0], "New"), "= New\nAnn\n:status: draft\n\n== A\n")
	testkit.Equal(t, "added", adoc.Retitle("== A\n", nil, "New"), "= New\n\n== A\n")
}
