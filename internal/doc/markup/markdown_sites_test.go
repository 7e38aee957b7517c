package markup_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/testkit"
)

var siteShapes = map[string]string{
	"!!! note\n\n    a\n\n        b\n\n    ??? tip \"C\"\n        d\ne":                      "3 a; 5 code b; 7 caption C; 8 d e",
	"- a\n\n    !!! warning \"Only a title\"\n\n- b":                                         "1 *- a; 3 Only a title; 5 *- b",
	"=== \"A\"\n    b\n=== \"C\"\n\n    ```\n    !!! d\n    ```":                             "1 caption A; 2 b; 3 caption C; 6 code !!! d",
	":::note[A]\nb\n:::\n\n::: {.callout title=\"C\"}\nd\n:::\n\n:::tip TBD\n:::":            "1 caption A; 2 b; 5 caption C; 6 d; 9 TBD",
	"```{admonition} A\n:class: b\n\nc\n```\n\n```ad-note\nd\n```\n\n```{r}\ne\n```":         "1 caption A; 4 c; 8 d; 12 code e",
	"/// note | A\n    type: b\n\nc\n///\n\n::callout{icon=\"d\"}\ne\n::\n\n!> f":            "1 caption A; 4 c; 8 e; 11 f",
	"> [!NOTE]\n> a\n\n> [!tip]- B\n> c\n\n> [!todo] d\n\n> **Warning**\n> e":                "2 a; 4 caption B; 5 c; 7 d; 10 e",
	"{: .note }\na\n\n{% hint style=\"info\" %}\nb\n{% endhint %}":                           "2 a; 5 b",
	"{{< tabs >}}\n  {{% tab \"A\" %}}\n    b\n  {{% /tab %}}\n{{< /tabs >}}":                "2 caption A; 3 b",
	"{% include note.html content=\"a\" %}\n\n{{< figure src=\"b\" >}}\n\n{{< toc >}}":       "1 a; 3 image",
	"<Tabs\n  values={[{a: '>'}]}>\n  <TabItem label=\"A\">\n\n    b\n  </TabItem>\n</Tabs>": "3 caption A; 5 b",
	"<Callout>a</Callout>\n\n<Diagram />\n\n<Todo />\n\n<Your name>, List<T>, `<Callout>`":   "1 a; 3 image; 7 <Your name>, List<T>, `<Callout>`",
	"text\n\n    <Bean>\n    </Bean>\n\n    We move the queue on Sunday night.\n\nb":         "1 text; 3 code <Bean> </Bean> We move the queue on Sunday night.; 8 b",
	"% a\n<note>b</note> <https://c.example/>\n\n<SCRIPT>d</SCRIPT>\n\n<DIV hidden>e</DIV>":  "2 b https://c.example/",
	"text\n\n    We move the queue on Sunday night.":                                         "1 text; 3 We move the queue on Sunday night.",
	"import A from './a'\nimport {\n  B,\n} from 'b'\n\nimport taxes rise":                   "6 import taxes rise",
	"`%% a %%` 100%% b 5%%\n\n```\n%% c %%\n```\n\n%% d":                                     "1 `%% a %%` 100%% b 5%%; 4 code %% c %%; 7 %% d",
	"## A { #a .b }\n## C {: #c}\n## D \\{#d}\n## E {/* #e */}\n## F {name}":                 "1 h2 A; 2 h2 C; 3 h2 D; 4 h2 E; 5 h2 F {name}",
}

var htmlShapes = map[string]string{
	"<ul>\n<li>a\n<ol><li><p>b</p></li></ol>\n<li>\n\nc\n\n</li></ul>\n\nd":                         "2 *- a; 3 *-- b; 6 * c; 10 d",
	"Either <ul><li>a</li><li>b</li></ul>":                                                          "1 Either; 1 *- a; 1 *- b",
	"<table>\n<tr><th>A<th>B</tr>\n<tr>\n<th>a</th><td><p>b</p></td></tr>\n</table>":                "3 row a | b",
	"<table><tr><td><h2>A</h2>b</td></tr></table>":                                                  "1 h2 A; 1 b",
	"<details>\n<summary><b>A</b></summary>\nb\n</details>\n<details><summary><h2>C</h2></summary>": "2 caption A; 3 b; 5 h2 C",
	"<table>\n<tr><td>a\n<tr><td>b\n</table>":                                                       "2 row a; 3 row b",
	"<dl><dt>a</dt><dd>b</dd></dl>":                                                                 "1 * a; 1 b",
	"<div class=\"admonition\"><p class=\"admonition-title\">A</p><p>b</p></div>":                   "1 caption A; 1 b",
}

func TestBoxesOfSiteGenerators(t *testing.T) { checkShapes(t, markup.Markdown, siteShapes) }

func TestStructureOfHTML(t *testing.T) { checkShapes(t, markup.Markdown, htmlShapes) }

func TestMDXHasImportsAndNoIndentedCode(t *testing.T) {
	checkShapes(t, markup.MDX, map[string]string{"export const a = {\n  b: 1,\n}\n\n<div>\n\n    c\n\n</div>": "7 c"})
	testkit.Equal(t, "written", markup.MDX.Heading(2, "{a} <b")+markup.MDX.Comment("c */"), "## \\{a} \\<b\n\n{/* c * / */}\n\n")
}

func TestCommentsOfSiteGenerators(t *testing.T) {
	for _, form := range []string{
		"{% comment %}X{% endcomment %}", "{%- comment -%}X{%- endcomment -%}", "{% #X%}", "%%X%%", "{/*X*/}", "{{/*X*/}}", "{# X#}",
		"{{< comment >}}X{{< /comment >}}", "{{% comment %}}X{{% /comment %}}", "{::comment}X{:/comment}", "{{!--X--}}", "{>>X<<}", "{{</*X*/>}}", "<%#X%>",
	} {
		doc := parse(t, "a\n\n"+strings.Replace(form, "X", "b\n\n# c\n```\n", 1)+" d")
		testkit.Equal(t, form, shape(doc), "1 a; 7 d")
		testkit.Equal(t, form, fmt.Sprint(doc.Comments), "[{b\n\n# c\n```\n 3}]")
	}
}

func TestFrontMatterBelowALicence(t *testing.T) {
	for _, licence := range []string{"<!--\nMIT\n-->", "<!-- a -->\n<!-- b -->\n", "{/* MIT */}\n\n", "# SPDX-License-Identifier: MIT\n#\n# Others", "[//]: # (MIT)\n\n"} {
		doc := parse(t, licence+"\n---\nstatus: draft\n---\n# A")
		testkit.Equal(t, licence, doc.Metadata.Get("status").Text+"; "+shape(doc), "draft; 7 h1 A")
	}
	for _, source := range []string{"<!-- a -->\n\nb <!-- c -->\n\n---\nstatus: d\n---", "<!-- a -->\n\n---\nNote: b"} {
		doc := parse(t, source)
		testkit.Equal(t, source, len(doc.Metadata.Fields), 0)
	}
}
