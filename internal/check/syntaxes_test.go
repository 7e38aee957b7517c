package check_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

const (
	problem   = "The thumbnail worker drops about 40 jobs on every restart because its queue lives in memory."
	choice    = "Keep thumbnail jobs in a PostgreSQL table and claim them with SKIP LOCKED."
	cost      = "Each job costs two more writes, and the on-call engineer must watch table bloat."
	rehearsal = "On 3 May against staging; restoring took 19 minutes."
)

// records are one record in each syntax, by extension. COST stands for its consequences.
var recordIn = map[string]string{
	"md":   "# Queue jobs\n\n## Context\n\n" + problem + "\n\n## Decision\n\n" + choice + "\n\n## Consequences\n\nCOST\n",
	"mdx":  "import Note from './note'\n\n# Queue jobs\n\n## Context\n\n" + problem + "\n\n## Decision\n\n" + choice + "\n\n## Consequences\n\nCOST\n",
	"adoc": "= Queue jobs\n:toc:\n\n== Context\n\n" + problem + "\n\n== Decision\n\n" + choice + "\n\n== Consequences\n\nCOST\n",
	"rst":  "Queue jobs\n##########\n\nContext\n*******\n\n" + problem + "\n\nDecision\n********\n\n" + choice + "\n\nConsequences\n************\n\nCOST\n",
}

// storeWith returns a store with a lesson on cutovers and one record, whose name it also returns.
func storeWith(t *testing.T, extension, content string) (testkit.Repo, string) {
	t.Helper()
	repo, name := testkit.Folder(t), "adr/0001-queue."+extension
	repo.Write("multidim.toml", "format = 1\nwaivable = [\"PLACEHOLDER_TEXT\"]\n[[documents]]\npaths = [\"adr/*\"]\n", name, content,
		"contexts/ops/traps/cutover.toml", "statement = \"A cutover cost four hours.\"\nmandatory_question = \"When was the rollback last rehearsed?\"\ntriggers = [\"cutover\"]\n")
	return repo, name
}

// expect runs check, and wants that exit code and those words.
func expect(t *testing.T, repo testkit.Repo, args string, code int, words ...string) {
	t.Helper()
	out, got := testkit.Run(t, repo.Dir, nil, strings.Fields("check "+args)...)
	testkit.Equal(t, out, got, code)
	testkit.Contains(t, out, words...)
}

func TestNoMarkupHidesAPlaceholderOrContent(t *testing.T) {
	for extension, forms := range map[string][]string{
		"md": {
			"!!! note\n\n    X", "??? warning \"What the team must watch after release\"\n    X", ":::info\nX\n:::", "> [!NOTE]\n> X", "```{note}\nX\n```",
			"<Callout>X</Callout>", "{{< note >}}X{{< /note >}}", "{% hint style=\"info\" %}\nX\n{% endhint %}", "<details><summary>What gets slower for whom</summary>X</details>",
			"{% comment %}\n" + cost + "\n{% endcomment %}\nX", "%% " + cost + " %%\nX",
		},
		"mdx":  {"<Note type=\"info\">\n    X\n</Note>", "{/* " + cost + " */}\n\nX"},
		"adoc": {"X", "NOTE: X", "[NOTE]\n====\nX\n====", "// " + cost + "\nX"},
		"rst":  {"X", ".. note:: X", ".. warning::\n\n   X", ".. " + cost + "\n\nX"},
	} {
		for _, form := range forms {
			for content, code := range map[string]int{"TBD": 1, cost: 0} {
				repo, name := storeWith(t, extension, strings.Replace(recordIn[extension], "COST", strings.Replace(form, "X", content, 1), 1))
				expect(t, repo, name, code)
			}
		}
	}
}

func TestOptionsAreCountedInEveryForm(t *testing.T) {
	for _, forms := range [][3]string{
		{"", "=== \"NAME\"\n    " + cost + "\n", ""}, {"<ul>", "<li>NAME</li>\n", "</ul>"}, {"<table>\n<tr><th>Option</th></tr>", "<tr><td>NAME</td></tr>\n", "</table>"},
		{"<Tabs>\n", "<TabItem label=\"NAME\">\n" + cost + "\n</TabItem>\n", "</Tabs>"}, {"", "<details><summary>NAME</summary>" + cost + "</details>\n", ""},
	} {
		first := strings.Replace(forms[1], "NAME", "PostgreSQL table", 1)
		second := strings.NewReplacer("NAME", "Redis streams", cost, "One more server to patch.").Replace(forms[1])
		for options, code := range map[string]int{first: 1, first + second: 0} {
			repo, name := storeWith(t, "md", "# Queue jobs\n\n## Context and Problem Statement\n\n"+problem+"\n\n## Considered Options\n\n"+
				forms[0]+options+forms[2]+"\n\n## Decision Outcome\n\n"+choice+"\n")
			expect(t, repo, name, code)
		}
	}
}

func TestFoldsServeAsSections(t *testing.T) {
	for _, form := range []string{"<details>\n<summary>NAME</summary>\n\nTEXT\n\n</details>\n\n", "??? info \"NAME\"\n    TEXT\n\n", "## NAME { #id }\n\nTEXT\n\n"} {
		for last, code := range map[string]int{cost: 0, "TBD": 1} {
			content := "# Queue jobs\n\n"
			for _, section := range [][2]string{{"Context", problem}, {"Decision", choice}, {"Consequences", last}} {
				content += strings.NewReplacer("NAME", section[0], "TEXT", section[1]).Replace(form)
			}
			repo, name := storeWith(t, "md", content)
			expect(t, repo, name, code)
		}
	}
}

func TestLessonsAreAskedAndAnsweredInEachSyntax(t *testing.T) {
	const question = "cutover: When was the rollback last rehearsed?"
	for extension, want := range map[string][2]string{
		"md":   {`add "### cutover" under a "## Lessons" heading`, "## Lessons\n\n### " + question + "\n\n<!-- Why this is asked: A cutover cost four hours. -->\n"},
		"mdx":  {`add "### cutover"`, "## Lessons\n\n### " + question + "\n\n{/* Why this is asked: A cutover cost four hours. */}\n"},
		"adoc": {`add "=== cutover" under a "== Lessons" heading`, "== Lessons\n\n=== " + question + "\n\n// Why this is asked: A cutover cost four hours.\n"},
		"rst": {`add "cutover" (underlined with ====) under a "Lessons" (underlined with ****) heading`,
			"Lessons\n*******\n\n" + question + "\n" + strings.Repeat("=", len(question)) + "\n\n..\n   Why this is asked: A cutover cost four hours.\n"},
	} {
		content := strings.NewReplacer("COST", cost, "Queue jobs", "A cutover").Replace(recordIn[extension])
		repo, name := storeWith(t, extension, content)
		expect(t, repo, name, 1, want[0])
		expect(t, repo, "--fix "+name, 1, "TRAP_UNANSWERED")
		testkit.Equal(t, extension, repo.Read(name), content+"\n"+want[1])
		repo.Write(name, repo.Read(name)+"\n"+rehearsal+"\n")
		expect(t, repo, name, 0)
	}
}

func TestQuestionsGoAboveTheNextHeadingsAnchor(t *testing.T) {
	for extension, parts := range map[string][2]string{
		"adoc": {"== Lessons\n\n", "[#links]\n== Links\n"}, "rst": {"Lessons\n*******\n\n", ".. _links:\n\nLinks\n*****\n"},
	} {
		repo, name := storeWith(t, extension, strings.NewReplacer("COST", cost+"\n\n"+parts[0]+parts[1], "Queue jobs", "A cutover").Replace(recordIn[extension]))
		expect(t, repo, "--fix "+name, 1)
		testkit.Contains(t, repo.Read(name), parts[0], "four hours.\n\n"+parts[1])
	}
}

func TestWaiversInEachSyntax(t *testing.T) {
	const waiver = "multidim: waive PLACEHOLDER_TEXT: The load test on 3 May will give the figures."
	for extension, comment := range map[string]string{"mdx": "{/* " + waiver + " */}", "adoc": "// " + waiver, "rst": ".. " + waiver} {
		repo, name := storeWith(t, extension, strings.Replace(recordIn[extension], "COST", "TBD\n\n"+comment, 1))
		expect(t, repo, name, 0, "The load test on 3 May")
	}
}
