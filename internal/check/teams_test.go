package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/testkit"
)

// filled is a document with real content under each heading. Heading n, from 0, is on line 3+4n.
func filled(headings ...string) string {
	written := "# Queues\n"
	for i, heading := range headings {
		written += fmt.Sprintf("\n## %s\n\nThe worker drops %d thumbnail jobs on restart.\n", heading, 40+i)
	}
	return written
}

func TestHeadingsInOtherLanguages(t *testing.T) {
	for _, headings := range []string{
		"Kontext;Entscheidung;Konsequenzen", "Contexte et problématique;Décision;Conséquences", "Contexto;Decisión;Consecuencias",
		"1. Contexto;2. Decisão;3. Consequências", "Контекст;Решение;Последствия", "背景と課題;決定;結果", "一、背景;二、决策;三、后果", "맥락;결정;결과",
		"背景 (Context);決定 (Decision);結果 (Consequences)", "Context（背景）;Decision（决策）;Consequences（影响）", "Tło [Context];Beslut (Decision);Följder (Consequences)",
		"Bối cảnh | Context;การตัดสินใจ Decision;Consequences【影响】", "Kontekst – Context;Decyzja – Decision;Konsekwencje – Consequences", "１．Context;２．Decision;３．Consequences",
		"Kontext - Context;Entscheidung / Decision;Folgen",
	} {
		content := filled(strings.Split(headings, ";")...)
		testkit.Equal(t, headings, brief(judged(t, content)), "nygard")
		hollow := strings.Replace(content, "The worker drops 41 thumbnail jobs on restart.", "TBD", 1)
		testkit.Equal(t, headings, brief(judged(t, hollow)), "nygard R:PLACEHOLDER_TEXT@synthesis:7")
	}
}

func TestSecondNamesAndTranslationsTakeNothingAway(t *testing.T) {
	options := "# Queues\n\n" + context + "## Considered Options\n\n### Redis\n\nOne more server.\n\n### PostgreSQL (chosen option)\n\nTwo more writes.\n\n" + decision
	testkit.Equal(t, "an aside on an option", brief(judged(t, options)), "madr")
	const ours = `format = 1
[templates.ours.sections]
facts = { headings = ["Kontext"], required = true }
synthesis = { headings = ["Entscheidung"], required = true }
cost = { headings = ["Kosten"], required = true }`
	testkit.Equal(t, "a team's own", brief(judged(t, filled("Kontext", "Entscheidung", "Folgen"), "multidim.toml", ours)), "ours R:SECTION_MISSING@cost:1")
}

func TestTemplatesOfTools(t *testing.T) {
	for headings, want := range map[string]string{
		"Why;What Changes;Impact": "openspec",
		"User Scenarios & Testing *(mandatory)*;Requirements *(mandatory)*;Success Criteria": "spec-kit",
		"Summary;Technical Context;Constitution Check":                                       "spec-kit-plan",
		"Overview;Architecture;Error Handling":                                               "kiro",
		"概要;アーキテクチャ":                                                                         "kiro",
		"Introduction;Requirements":                                                          "kiro-requirements",
		"Context;Goals;Decision":                                                             "nygard R:SECTION_MISSING@consequences:1",
	} {
		testkit.Equal(t, headings, brief(judged(t, filled(strings.Split(headings, ";")...))), want)
	}
	testkit.Equal(t, "no title", brief(judged(t, "## Why\n\nJobs are lost.\n\n## What Changes\n\nTBD\n")), "openspec R:PLACEHOLDER_TEXT@synthesis:5")
}

func TestLabelsAsHeadings(t *testing.T) {
	for _, form := range []string{"- **%s:** %s\n", "1. %s: %s\n", "* **%s**\n  - %s\n", "- **%s** – %s\n", "**%s.** %s\n\n", "| %s | %s |\n"} {
		record := func(last string) string {
			return "# Queues\n\n| | |\n|-|-|\n" + fmt.Sprintf(form+form+form, "Context", "Jobs are lost on restart.", "Decision", "Keep jobs in PostgreSQL.", "Consequences", last)
		}
		testkit.Equal(t, form, brief(judged(t, record("Each job costs one more write."))), "nygard")
		testkit.Contains(t, brief(judged(t, record("TBD"))), "R:PLACEHOLDER_TEXT@consequences")
	}
	testkit.Equal(t, "beside headings", brief(judged(t, "# Queues\n\n"+context+decision+"- Consequences: see the ticket for details\n")), "nygard R:SECTION_MISSING@consequences:1")
}

func TestLabelsOverNothing(t *testing.T) {
	for written, rejected := range map[string]bool{
		"**Positive:**\n\n-\n\n**Negative:**\n\n-":     true,
		"**Positive**\n\n- TBD\n\n**Negative**\n\n- …": true,
		"- Good:\n- Bad:":               true,
		"Upsides: TBD\nDownsides: TODO": true,
		"好处：\n\n坏处：":                    true,
		"**Positive:**\n\n- No job is lost on restart.\n\n**Negative:**\n\n-": false,
		"Latency: none":                        false,
		"Migration:\n\n```\nmake migrate\n```": false,
	} {
		got := brief(judged(t, "# Queues\n\n"+context+decision+"## Consequences\n\n"+written+"\n"))
		testkit.Equal(t, written, strings.Contains(got, "R:"), rejected)
	}
}

func TestOptionsOnLinesOfOneParagraph(t *testing.T) {
	for written, want := range map[string]string{
		"**PostgreSQL table**: two more writes per job, and bloat to watch.  \n**Redis streams**: one more server to patch.": "madr",
		"PostgreSQL table – two more writes per job, and bloat to watch\nRedis streams – one more server":                    "madr",
		"PostgreSQL table\nRedis streams": "madr",
		"We only looked at a PostgreSQL table, since the team already runs\nPostgreSQL for billing.": "madr R:NOT_ENOUGH_ALTERNATIVES@alternatives:7",
		"PostgreSQL table: a queue in the database that billing already uses\nPros: no new server":   "madr R:NOT_ENOUGH_ALTERNATIVES@alternatives:7",
	} {
		testkit.Equal(t, written, brief(judged(t, "# Queues\n\n"+context+"## Considered Options\n\n"+written+"\n\n"+decision)), want)
	}
}

func TestAbbreviationIsNoPlaceholder(t *testing.T) {
	for written, rejected := range map[string]bool{
		"TBD (trunk-based development) removes the 4 release branches.": false,
		"TBD removes the 4 release branches.":                           false,
		"TBA (token-based auth) replaces the session cookie.":           false,
		"TBD (to be decided) by the platform team.":                     true,
		"TBD (waiting for the Kafka benchmark)":                         true,
		"TBD after the Kafka benchmark.":                                true,
		"TBD, depends on the Kafka benchmark.":                          true,
	} {
		got := brief(judged(t, "# Queues\n\n"+context+decision+"## Consequences\n\n"+written+"\n"))
		testkit.Equal(t, written, strings.Contains(got, "R:"), rejected)
	}
}

func TestExpectedSections(t *testing.T) {
	const settings = `format = 1
[[documents]]
paths = ["**/*.md"]
template = "nygard"
blank = "blank.md"
[templates.nygard]
sections.goals = { headings = ["Goals", "Non-Goals"], expected = true }`
	for written, want := range map[string]string{
		"":                                     "",
		"## Goals\n\nNone.":                    "",
		"## Goals\n\nN/A":                      "", // though the blank says so too
		"## Goals\n\nSee https://example.com/": "",
		"## Goals\n\n### Soon\n\nNo lost job.": "",
		"## Goals":                             " W:SECTION_MISSING@goals:15",
		"## Goals\n\nTBD":                      " W:PLACEHOLDER_TEXT@goals:15",
		"## Goals\n\nNo lost job.\n\n### Later\n\nTBD": " W:PLACEHOLDER_TEXT@later:19",
		"## Trade-offs\n\nTBD":                         " W:PLACEHOLDER_TEXT@consequences:15",
		"## Rollout\n\nTBD":                            "",
		"## Goals\n\nTODO":                             " W:PLACEHOLDER_TEXT@goals:15",
		"## Goals\n\nName the metrics.":                " W:PLACEHOLDER_TEXT@goals:15",
		"## Goals\n\nNo lost job.\n\n## Non-Goals\n\n{what is out of scope}": " W:PLACEHOLDER_TEXT@goals:19",
	} {
		got := judged(t, nygard+"\n"+written+"\n", "multidim.toml", settings, "blank.md", "## Goals\n\nName the metrics.\n\nN/A\n")
		testkit.Equal(t, written, brief(got), "nygard"+want)
	}
	inRejected := "# Queues\n\n" + context + decision + "## Consequences\n\n### Goals\n\nTBD\n"
	testkit.Equal(t, "one fault, one finding", brief(judged(t, inRejected, "multidim.toml", settings, "blank.md", "")), "nygard R:PLACEHOLDER_TEXT@consequences:11")
}

func TestFreeTemplate(t *testing.T) {
	const settings = "format = 1\n[[documents]]\npaths = [\"**/*.md\"]\ntemplate = \"free\"\n"
	for content, want := range map[string]string{
		"# Queues\n\nJobs move to PostgreSQL.\n":                                        "free",
		filled("Plan", "Steps") + "\n## Roll back\n\nTBD\n":                             "free W:PLACEHOLDER_TEXT@roll_back:11",
		"# Queues\n\nAuthor: Kim\n\n## Status\n\nAccepted by Robin\n\n## Plan\n\nTBD\n": "free R:PLACEHOLDER_TEXT@document:1",
		"# Queues\n": "free R:SECTION_MISSING@document:1",
		"Written for the platform guild.\n\n# Queues\n## A\nTBD\n## B\nTBD\n## C\nTODO\n": "free R:PLACEHOLDER_TEXT@document:3",
		"# Queues\n\n## Plan\n\nRun the cutover on Friday.\n":                             "free R:TRAP_UNANSWERED@trap_answers:5",
	} {
		testkit.Equal(t, content, brief(judged(t, content, "multidim.toml", settings, cutoverPath, cutover)), want)
	}
}

func TestTableChangesOnlyWhatItGives(t *testing.T) {
	content := strings.Replace(nygard, "on restart", "in a cutover", 1)
	for table, want := range map[string]string{
		`subject_from = ["facts"]`:                "nygard R:TRAP_UNANSWERED@trap_answers:5",
		`sections.consequences.expected = true`:   "nygard",
		`sections.status = { required = true }`:   "nygard R:SECTION_MISSING@status:1",
		`sections.facts = { min_items = 2 }`:      "nygard R:NOT_ENOUGH_ALTERNATIVES@facts:3",
		`sections.cost = { headings = ["Cost"] }`: "nygard",
	} {
		testkit.Equal(t, table, brief(judged(t, content, "multidim.toml", "format = 1\n[templates.nygard]\n"+table, cutoverPath, cutover)), want)
	}
	for table, want := range map[string]string{
		`subject_from = ["fact"]`:                               "names no section",
		`sections.cost.expected = true`:                         "headings",
		`sections.facts = { required = true, expected = true }`: "beside required",
	} {
		_, err := catalog.ParseSettings([]byte("[templates.nygard]\n" + table))
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}

func TestWhatTheDefaultsTake(t *testing.T) {
	defaults := records.Selection{records.Defaults}
	for _, name := range strings.Fields(`0001-a.md 0002-b.MDX 3-c.rst d.adoc 0002-fonts/README.md adr-7-fonts/index.md 2024-05-01-fonts/_index.md
		0007-template.md email-template.md 0000-use-a-template-engine.md vendor/0001-choose.md agent.md templates/0001-jinja.md template.analysis.json`) {
		testkit.Equal(t, name, defaults.Takes("docs/adr/"+name), true)
	}
	for _, name := range strings.Fields(`README.md README.de.md _index.md index.rst 0000-index.md SUMMARY.md 2024/README.md 01-frontend/README.md _template.md
		TEMPLATE.adoc adr-000-template.md 0000-adr-template-de.md xxxx-policy-template.md NNNN-title.md templates/short.md 0000-template/README.md vorlage.md
		AGENTS.md CLAUDE.md CLAUDE.local.md GEMINI.md adr.instructions.md 0002-fonts/tasks.md 0002-fonts/flow.svg testdata/0001-a.md`) {
		testkit.Equal(t, name, defaults.Takes("docs/adr/"+name), false)
	}
	for _, folder := range []string{"vendor/acme", "web/node_modules/acme", "third_party/acme", ".venv/lib/acme"} {
		testkit.Equal(t, folder, defaults.Takes(folder+"/docs/adr/0001-a.md"), false)
	}
	own := records.Selection{{Paths: []string{"docs/adr"}}}
	testkit.Equal(t, "a team's own table takes all that it names", own.Takes("docs/adr/AGENTS.md"), true)
}
