package check_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

const (
	context      = "## Context\n\nJobs are lost on restart.\n\n"
	decision     = "## Decision\n\nKeep jobs in PostgreSQL.\n\n"
	consequences = "## Consequences\n\nEach job costs one more write.\n"
	nygard       = "# Queues\n\n" + context + decision + consequences
	cutoverPath  = "contexts/ops/traps/billing-cutover.toml"
)

var cutover = testkit.Trap("A cutover cost four hours.", "cutover")

// project is a store outside any repository, with these files.
func project(t *testing.T, namesAndContents ...string) testkit.Repo {
	t.Helper()
	dir := testkit.Folder(t)
	dir.Write(append([]string{"multidim.toml", "format = 1\n"}, namesAndContents...)...)
	return dir
}

func run(t *testing.T, o check.Options) *check.Result {
	t.Helper()
	result, err := check.Run(o)
	testkit.Must(t, err)
	return result
}

// brief writes a file's template and findings on one line.
func brief(f check.File) string {
	s := f.Template
	for _, finding := range f.Findings {
		s += fmt.Sprintf(" %c:%s@%s:%d", finding.Verdict[0], finding.Code, finding.Section, finding.Line)
	}
	return strings.TrimSpace(s)
}

func judged(t *testing.T, content string, others ...string) check.File {
	t.Helper()
	return run(t, check.Options{Dir: project(t, append(others, "adr/0001-x.md", content)...).Dir, Paths: []string{"adr/0001-x.md"}}).Files[0]
}

func TestHeadingsInAnyDress(t *testing.T) {
	for _, heading := range []string{
		"## CONSEQUENCES", "# consequences", "#### Consequences ####", "## 3. Consequences", "## 2.1 Consequence:", "## III. Consequences", "## **Consequences**",
		"## <u>Consequences</u>", "Consequences\n------------", "Consequences\n===", "## ⚠️ Consequences", "## :warning: Consequences", "## Consequences {#after}",
		`## <a name="c"></a>Consequences`, "## Consequences <!-- optional -->", "## Consequences (Optional)", "## [Consequences](#c)", "##\u00a0Consequences",
		"##Consequences", "<h2>Consequences</h2>", "**Consequences**", "Consequences:", "## Risks and consequences", "## General consequences", "## Trade-offs",
	} {
		testkit.Equal(t, heading, brief(judged(t, "# Queues\n\n"+context+decision+heading+"\n\nEach job costs one more write.\n")), "nygard")
		if got := brief(judged(t, "# Queues\n\n"+context+decision+heading+"\n")); !strings.Contains(got, "@consequences:11") {
			t.Errorf("%q over nothing: %s", heading, got)
		}
	}
}

func TestWhatASectionMayHold(t *testing.T) {
	const missing, placeholder = "nygard R:SECTION_MISSING@consequences:11", "nygard R:PLACEHOLDER_TEXT@consequences:11"
	for body, want := range map[string]string{
		"<!-- What changes?\n\n## Not a heading\nText\n-->": missing,
		"[consequences]: #consequences":                     missing,
		"### Positive\n\n### Negative":                      missing,
		"- \n- \n\n---":                                     missing,
		"None.":                                             placeholder,
		"_N/A_":                                             placeholder,
		"TODO: write this":                                  placeholder,
		"https://example.com/wiki/1":                        placeholder,
		"See above.":                                        placeholder,
		"{What becomes easier\nor harder?}":                 placeholder,
		"Describe the consequences.":                        placeholder,
		"There are various pros and cons. Time will tell.":  "nygard R:GENERIC_DENSITY_HIGH@consequences:11",
		"### Negative\n\nWrites double.":                    "nygard",
		"```sh\n# Context\nvacuum\n```":                     "nygard",
		"| What | Cost |\n|---|---|\n| Writes | Double |":   "nygard",
		"![](chart.png)":                                    "nygard",
		"Writes double. TODO: measure by how much.":         "nygard",
		"None, because the table already exists.":           "nygard",
		"Writes double for each job.\n---\nMore on disks.":  "nygard",
		"每个任务多一次写入":                                         "nygard",
	} {
		testkit.Equal(t, body, brief(judged(t, "# Queues\n\n"+context+decision+"## Consequences\n\n"+body+"\n")), want)
	}
}

func TestTemplates(t *testing.T) {
	const (
		motivation = "## Summary\nA queue.\n## Motivation\nJobs are lost.\n"
		madr       = "# Queues\n## Context and Problem Statement\nWhich queue?\n## Decision Outcome\nChosen option: Make, because it is installed.\n## Considered Options\n"
	)
	for content, want := range map[string]string{
		madr + "* Make\n* Go":                                                      "madr",
		madr + "### Allow\n### Disallow":                                           "madr",
		madr + "### Option 1\nKafka.\n### Option 2\nSQS.":                          "madr",
		madr + "| Option |\n| --- |\n| Kafka |\n| SQS |":                           "madr",
		madr + "* Kafka\n* kafka.":                                                 "madr R:NOT_ENOUGH_ALTERNATIVES@alternatives:6",
		madr + "* Kafka\n* Option 2\n* TBD":                                        "madr R:NOT_ENOUGH_ALTERNATIVES@alternatives:6",
		madr + "### Kafka\n* Good, because it is fast\n* Bad, because it is large": "madr R:NOT_ENOUGH_ALTERNATIVES@alternatives:6",
		motivation + "# Detailed design\nA table.\n# Drawbacks and alternatives\nKafka is heavier.\n# Unresolved questions\nNone": "rfc",
		motivation + "## Proposal\nA table.\n### Risks and Mitigations\nBloat.\n## Alternatives\nKafka.":                          "kep",
		motivation + "### Goals\nKeep jobs.\n## Proposal\nA table.\n## Alternatives\nKafka.":                                      "kep R:SECTION_MISSING@consequences:1",
		"# Queues\n## Decision drivers\nDisk space.\n## Status\nProposed\n\nBy Ann.\n" + context + consequences:                   "nygard R:SECTION_MISSING@synthesis:1",
		"# Queues\n" + context + decision + "## Consequences\n## Consequences for billing\nWrites double.":                        "nygard",
		"# Queues\n" + context + "## Decision\n#" + consequences:                                                                  "nygard R:SECTION_MISSING@synthesis:6",
		madr + "* <https://example.com/a>\n* <https://example.com/b>":                                                             "madr",
		"# Notes\n\n## Lunch\nSoup.": "R:NO_TEMPLATE_FITS@document:1",
		"":                           "R:NO_TEMPLATE_FITS@document:1",
		"\x89PNG\x00\x00\x00":        "R:DOCUMENT_UNREADABLE@document:1",
		"---\ntitle: x\ntags: [a\n---\n" + nygard: "R:DOCUMENT_UNREADABLE@document:2",
		"---\ntitle: x\n\n" + nygard:              "R:DOCUMENT_UNREADABLE@document:1",
		"---\nmultidim: {dept: core}\n---\n":      "R:DOCUMENT_UNREADABLE@document:2",
		"---\n\n" + nygard + "\n---\n":            "nygard",
	} {
		testkit.Equal(t, content, brief(judged(t, content)), want)
	}
	testkit.Contains(t, judged(t, "# Queues\n"+context+decision).Findings[0].Fix, `"Consequences", "Implications"`)
}

func TestADocumentAsPeopleSaveIt(t *testing.T) {
	for _, matter := range []string{"---\ntitle: ADR 7: Café cutover\nstatus: accepted\n---\n", "+++\ntitle = \"ADR 7: Café cutover\"\nstatus = \"accepted\"\n+++\n"} {
		var id string
		for name, saved := range testkit.AsSaved(matter + context + "---\n\n" + decision + "## Consequences\nNone\n") {
			f := judged(t, saved, cutoverPath, cutover)
			testkit.Equal(t, name, brief(f), "nygard R:TRAP_UNANSWERED@trap_answers:2 R:PLACEHOLDER_TEXT@consequences:15")
			if id != "" && f.FrameID != id {
				t.Errorf("%s has another frame", name)
			}
			id = f.FrameID
		}
	}
}

func TestLessonsInAnyTemplate(t *testing.T) {
	asked := "# Queues\n\n" + context + "## Decision\n\nKeep jobs in PostgreSQL,\nwith one cutover.\n\n" + consequences
	f := judged(t, asked, cutoverPath, cutover)
	testkit.Equal(t, "unanswered", brief(f), "nygard R:TRAP_UNANSWERED@trap_answers:10")
	testkit.Contains(t, f.Findings[0].Message, `triggered by "cutover" on line 10`)
	testkit.Equal(t, "outside the decision", brief(judged(t, nygard+"A cutover is likely.\n", cutoverPath, cutover)), "nygard")
	for lessons, answered := range map[string]bool{
		"### billing-cutover\nOn 3 May.":                              true,
		"### `billing-cutover`: reworded by hand\n- On 3 May.":        true,
		"#### when was the rollback last rehearsed\n五月三日演练过":          true,
		"### billing-cutover\n<!-- On 3 May. -->":                     false,
		"### billing-cutover\n### other\nOn 3 May.":                   false,
		"### billing-cutover-2\nOn 3 May.":                            false,
		"### billing-cutover\nDoes not apply, because no data moves.": true,
	} {
		testkit.Equal(t, lessons, judged(t, asked+"\n## Lessons\n"+lessons, cutoverPath, cutover).Verdict == analysis.Accept, answered)
	}
}

func TestFixAddsTheQuestionsAndNothingElse(t *testing.T) {
	const question = "### billing-cutover: When was the rollback last rehearsed?\n\n<!-- Why this is asked: A cutover cost four hours. -->\n"
	head := "# Café cutover  \n\n" + context + decision
	for before, after := range map[string]string{
		head + consequences: head + consequences + "\n## Lessons\n\n" + question,
		head + "## Lessons\n### old\nKept.\n" + consequences: head + "## Lessons\n### old\nKept.\n\n" + question + "\n" + consequences,
		head + consequences + "```\nnever closed\n":          head + consequences + "```\nnever closed\n",
	} {
		for name, saved := range testkit.AsSaved(before) {
			dir := project(t, cutoverPath, cutover, "adr/1.md", saved)
			for range 2 {
				testkit.Equal(t, "still to be answered", run(t, check.Options{Dir: dir.Dir, Fix: true}).Verdict, analysis.Reject)
			}
			if want := testkit.AsSaved(after)[name]; name == "no last newline" {
				testkit.Equal(t, name, strings.TrimSuffix(dir.Read("adr/1.md"), "\n"), want)
			} else {
				testkit.Equal(t, name, dir.Read("adr/1.md"), want)
			}
		}
	}
}

func TestSettingsForDocuments(t *testing.T) {
	const (
		table  = "[[documents]]\npaths = [\"adr/*.md\"]\n"
		hollow = "# Queues\n\n" + context + decision + "## Consequences\n"
		waiver = "<!-- multidim: waive SECTION_MISSING: nothing changes for callers -->\n"
		prompt = "Spell out what gets easier, and what gets harder for the on-call rota.\n"
		french = "[templates.ours]\nsections.facts = { headings = [\"Contexte\"], required = true }\nsections.synthesis = { headings = [\"Décision\"], required = true }\nsections.trap_answers.headings = [\"Leçons\"]\n"
	)
	lenient := table + `lenient_statuses = ["draft"]`
	for _, c := range []struct{ settings, content, want string }{
		{lenient, "---\nstatus: Draft\n---\n" + hollow, "W"},
		{lenient, "**Status:** 🚧 DRAFT\n\n" + hollow, "W"},
		{lenient, hollow + "## Status\nDraft\n", "W"},
		{lenient, "![s](https://example.com/badge/status-draft-blue)\n\n" + hollow, "W"},
		{lenient, "Status: ~~Draft~~ Accepted\n\n" + hollow, "R"},
		{"", "Status: draft\n\n" + hollow, "R"},
		{`waivable = ["SECTION_MISSING"]`, hollow + waiver, "W"},
		{`waivable = ["SECTION_MISSING"]`, waiver + hollow, "R"},
		{`waivable = ["SECTION_MISSING"]`, hollow + "<!-- multidim: waive SECTION_MISSING: tbd -->", "R"},
		{"", hollow + waiver, "R"},
		{table, hollow + prompt, "A"},
		{table + `blank = "blank.md"`, hollow + prompt, "R"},
		{table + `blank = "blank.md"`, hollow + prompt + "Writes double.", "A"},
		{table + `template = "madr"`, "---\nmultidim: {template: nygard}\n---\n" + nygard, "R"},
		{french, "# Un cutover\n## CONTEXTE\nDes tâches se perdent.\n## Decision\nUne table.\n## Leçons\n### billing-cutover\nLe 3 mai.", "A"},
		{french, "# Files\n## Contexte\nDes tâches se perdent.\n## Décision\n", "R"},
		{table, nativeCore, "A"},
		{table + `min_depth = "deep"`, nativeCore, "R"},
	} {
		f := judged(t, c.content, "multidim.toml", c.settings, "blank.md", "## Consequences\n"+prompt, cutoverPath, cutover)
		testkit.Equal(t, c.settings+"\n"+c.content+brief(f), string(f.Verdict[0]), c.want)
	}
}

func TestWhichFilesAreJudged(t *testing.T) {
	repo := testkit.NewStore(t)
	for _, name := range []string{"a/docs/ADR/café plan.md", "docs/design/x/y.md", "decisions/tracked.md", "adr/README.md", "adr/template.md", "adr/testdata/x.md", "docs/guide.md", "adr/chart.png", "adr/deleted.md"} {
		repo.Write(name, nygard)
	}
	repo.Commit("x.analysis.json", "{,}")
	repo.Write(".gitignore", "decisions/\n", "decisions/untracked.md", nygard, "adrs/new.md", nygard)
	testkit.Must(t, os.Remove(repo.Path("adr/deleted.md")))
	paths := func(given ...string) (s string) {
		for _, f := range run(t, check.Options{Dir: repo.Dir, Paths: given}).Files {
			s += f.Path + ";"
		}
		return s
	}
	const all = "a/docs/ADR/café plan.md;adrs/new.md;decisions/tracked.md;docs/design/x/y.md;x.analysis.json;"
	testkit.Equal(t, "by default", paths(), all)
	testkit.Equal(t, "a folder", paths("docs"), "docs/design/x/y.md;")
	testkit.Equal(t, "named", paths("decisions/untracked.md", "docs/*.md"), "decisions/untracked.md;docs/guide.md;")
	if _, err := check.Run(check.Options{Dir: repo.Dir, Paths: []string{"nowhere.md"}}); err == nil {
		t.Error("a path that does not exist was no error")
	}
	t.Setenv("PATH", "")
	testkit.Equal(t, "without git", paths(), all)
}

func TestLimitsAreRefusals(t *testing.T) {
	deepList := ""
	for i := range 40 {
		deepList += strings.Repeat("  ", i) + "- x\n"
	}
	for name, content := range map[string]string{
		"large.md":   nygard + strings.Repeat("x", 4<<20),
		"quotes.md":  nygard + strings.Repeat(">", 1<<20) + " x",
		"lists.md":   nygard + deepList,
		"blocks.md":  nygard + strings.Repeat("- x\n", 200_000),
		"yaml.md":    "---\na: " + strings.Repeat("[", 40) + strings.Repeat("]", 40) + "\n---\n" + nygard,
		"subject.md": "# " + strings.Repeat("long ", 1000) + "\n" + context + decision + consequences,
		"wide.toml":  "a = [" + strings.Repeat("{},", 100_000) + "]",
		"deep.json":  strings.Repeat("[", 33) + strings.Repeat("]", 33),
		"deep.toml":  "a = " + strings.Repeat("{a=", 5000),
	} {
		f := run(t, check.Options{Dir: project(t, name, content).Dir, Paths: []string{name}}).Files[0]
		if len(f.Findings) != 1 || f.Findings[0].Code != analysis.DocumentUnreadable {
			t.Errorf("%s: %s", name, brief(f))
		}
	}
}
