package scaffold_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/scaffold"
	"github.com/multidim-go/multidim/internal/testkit"
)

func soundAnalysis(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile("../../docs/examples/sound.analysis.toml")
	testkit.Must(t, err)
	return string(data)
}

func retell(dir testkit.Repo, template, title, analysis string) (scaffold.Started, error) {
	dir.Write("thought.toml", analysis)
	draft := scaffold.Draft{Title: title, From: "thought.toml", Today: time.Date(2026, 5, 3, 0, 0, 0, 0, time.UTC)}
	return scaffold.New(check.Options{Dir: dir.Dir, Template: template}, draft)
}

// record returns the text of the record that an analysis makes, and the headings that it leaves.
func record(t *testing.T, dir testkit.Repo, template, analysis string) (written, left string) {
	t.Helper()
	started, err := retell(dir, template, "Try a replica", analysis)
	testkit.Must(t, err)
	judged := run(t, check.Options{Dir: dir.Dir, Paths: []string{started.Path}}).Files[0]
	testkit.Equal(t, brief(judged)+" agrees with what is left", len(judged.Findings) > 0, len(started.ToFill) > 0)
	return dir.Read(started.Path), strings.Join(started.ToFill, ", ")
}

func TestAnAnalysisLosesNoWordInAnyTemplateOrSyntax(t *testing.T) {
	analysis := soundAnalysis(t)
	for _, extension := range []string{".md", ".mdx", ".adoc", ".rst"} {
		for _, template := range []string{"native", "nygard", "madr", "rfc", "kep", "free", "openspec", "openspec-design"} {
			dir := project(t, "multidim.toml", fmt.Sprintf("[[documents]]\npaths = ['adr/*%s']\ntemplate = %q", extension, template))
			written, left := record(t, dir, "", analysis)
			testkit.Equal(t, written, left, "")
			_, sections, _ := strings.Cut(analysis, "[[analysis")
			for line := range strings.Lines(sections) {
				if _, said, _ := strings.Cut(line, `"`); len(said) > 25 {
					testkit.Contains(t, written, strings.TrimRight(said, "\"]\n"))
				}
			}
			testkit.Lacks(t, written, "F1", "A2", "Q1", "Questions to think with")
		}
	}
}

const madrBlank = `---
status: {proposed | accepted | rejected}
---
This file is our template.

# Proposal: [Title]

Date: 2019-01-01
Deciders: [who]

## Context

{Describe the problem.}

## Non-Goals

## Considered Options

### {option 1}

## Decision Outcome

Chosen option: {option}, because {reason}.

### Consequences (optional)

#### Positive Consequences

#### Negative Consequences

## Pros and Cons of the Options

### {option 1}

## How we teach this

What would you tell a newcomer?

## Copyright

This record is in the public domain.
`

func TestAnAnalysisGoesUnderTheTeamsOwnHeadings(t *testing.T) {
	dir := project(t, "multidim.toml", "[[documents]]\npaths = ['adr']\nblank = 'blank.md'\ntemplate = 'madr'\n"+
		"[templates.madr]\nsections.teaching = { headings = ['How we teach this'], required = true }", "blank.md", madrBlank,
		cutoverPath, testkit.Trap("A migration cost four hours.", "migration"))
	answered := soundAnalysis(t) + "[[analysis.trap_answers]]\ntrap_id = 'billing-cutover'\nanswer = 'On 3 May, in 19 minutes.'\n"
	written, left := record(t, dir, "", answered)
	testkit.Golden(t, "testdata/record.golden", written)
	testkit.Equal(t, "left", left, "How we teach this")
}

func TestARecordFollowsTheHabitsOfItsFolder(t *testing.T) {
	earlier := "---\ntitle: 7. Queues\nstatus: accepted\nauthor: Ann\n---\n# 7. Queues\n\n**Date:** 2024-01-06\n\n" +
		"### Kontext\n\nJobs gehen verloren.\n\n### Entscheidung\n\nWir nehmen PostgreSQL.\n\n### Konsequenzen\n\nEin Schreibzugriff mehr.\n"
	const head = "---\ntitle: \"8. Try a replica\"\nstatus: proposed\n---\n\n# 8. Try a replica\n\n**Date:** 2026-05-03\n\n### Kontext\n"
	written, _ := record(t, project(t, "adr/007-queues.md", earlier), "", soundAnalysis(t))
	testkit.Contains(t, written, head, "### Entscheidung\n\nTry A1 first", "### Konsequenzen\n\n- Risk: The cutover")

	dir := project(t, "adr/007-queues.md", earlier)
	testkit.Contains(t, dir.Read(start(t, dir, "", "Try a replica").Path), head)
}

func TestProposalsBesideADecisionAreItsOptions(t *testing.T) {
	dir := project(t, "multidim.toml", "[templates.ours]\nsections.proposals = { headings = ['Proposals'], required = true }\n"+
		"sections.synthesis = { headings = ['Decision'], required = true }")
	written, _ := record(t, dir, "ours", soundAnalysis(t))
	testkit.Contains(t, written, "## Context\n", "## Proposals\n\n- (A1) Stay on MySQL")
}

func TestAnAuthorsTextStaysText(t *testing.T) {
	analysis := strings.Replace(soundAnalysis(t), `"Try A1 first,`, `"## Status\n\nRun `+"`make *`"+` <!-- now:\n- one\n- [two](https://a.example/b_c#d)\n\nTry A1 first,`, 1)
	analysis = strings.Replace(analysis, `criterion_id = "K1"`, "criterion_id = \"K1\"\nweight = 5", 1) + "[analysis]\nconsequences = ['Reports leave the primary alone.']\n[analysis.budget]\nnote = 'It costs 900 a month.'\n"
	written, left := record(t, project(t), "nygard", analysis)
	testkit.Equal(t, "left", left, "")
	testkit.Contains(t, written, "\\#\\# Status\n\nRun `make *` \\<!-- now:\n\n- one\n- [two](https://a.example/b_c#d)\n\nTry A1", "Weight: 5.",
		"## Consequences\n\n- Reports leave the primary alone.\n- Risk:", "## Budget\n\nNote: It costs 900 a month.")
}

func TestALessonThatOnlyTheTitleBringsIsLeftToAnswer(t *testing.T) {
	dir := project(t, cutoverPath, testkit.Trap("A replica lagged by an hour.", "=replica"))
	written, left := record(t, dir, "nygard", soundAnalysis(t))
	testkit.Equal(t, "left", left, "Lessons")
	testkit.Contains(t, written, "## Lessons\n\n### billing-cutover: ")
}

func TestWhatMakesNoRecordWritesNothing(t *testing.T) {
	dir := project(t)
	_, err := retell(dir, "", "", strings.Replace(soundAnalysis(t), "Try A1 first", `TBD" #`, 1))
	rejection, _ := errors.AsType[*scaffold.Rejection](err)
	testkit.Equal(t, "rejected", rejection != nil && rejection.Result.Rejected == 1, true)

	_, err = retell(dir, "", "", strings.Replace(soundAnalysis(t), "380 GB", "380 GB at postgres://app:hunter22@db", 1))
	testkit.Contains(t, fmt.Sprint(err), "no record was made")

	dir.Write("notes.md", nygard)
	for file, want := range map[string]string{"notes.md": "is no analysis", "gone.json": "cannot read gone.json"} {
		_, err = scaffold.New(check.Options{Dir: dir.Dir}, scaffold.Draft{From: file})
		testkit.Contains(t, fmt.Sprint(err), want)
	}
	testkit.Equal(t, "documents", run(t, check.Options{Dir: dir.Dir}).Checked, 0)
}

func TestRecordsThatShareANumberCountOnce(t *testing.T) {
	dir := project(t, "adr/ADR-006-a.md", nygard, "adr/ADR-007a-b.md", nygard, "adr/ADR-007b-c.md", nygard)
	testkit.Equal(t, "next", start(t, dir, "", "Caches").Path, "adr/ADR-008-caches.md")
	testkit.Equal(t, "a series of proposals", start(t, project(t, "adr/eip-20.md", nygard), "", "Caches").Path, "adr/eip-21.md")
}

func TestANativeDocumentLosesNothingOnTheWayToARecord(t *testing.T) {
	sound, err := os.ReadFile("../../docs/examples/sound.md")
	testkit.Must(t, err)
	rich := strings.Replace(string(sound), "41 seconds", "[41 seconds](https://a.example/board)", 1) +
		"\nThe steps:\n\n1. Add the replica.\n2. Move the reports.\n\n```sql\nSELECT 1 -- one\n  ;\n```\n\n| Step | Owner |\n|--|--|\n| Replica | Ana |\n" +
		"\n## Consequences\n\n- Reports leave the primary alone.\n- One more host to patch.\n\n## Rollout\n\nFinance goes first.\n" +
		"\n## Lessons\n\n### billing-cutover\n\nOn 3 May; see [the log](https://a.example/log).\n"
	for _, template := range []string{"nygard", "native"} {
		dir := project(t, "thought.md", rich, cutoverPath, testkit.Trap("A freeze cost four hours.", "zeppelin"))
		started, err := scaffold.New(check.Options{Dir: dir.Dir, Template: template}, scaffold.Draft{From: "thought.md"})
		testkit.Must(t, err)
		testkit.Equal(t, "left", len(started.ToFill), 0)
		testkit.Contains(t, dir.Read(started.Path), "(https://a.example/board)", "- Add the replica.\n- Move the reports.", "```\nSELECT 1 -- one\n  ;\n```",
			"Step | Owner\n\n- Replica | Ana", "## Consequences\n\n- Reports leave the primary alone.\n- One more", "## Rollout\n\nFinance goes first.",
			"### billing-cutover: When was", "(https://a.example/log)")
	}
}

func TestANativeRecordCountsAnewTheIDsThatItCouldNotRead(t *testing.T) {
	analysis := strings.NewReplacer(`"H1"`, `"main"`, `"A1"`, `"alt-1"`, `"D1"`, `"7"`, "A1 first", "alt-1 first", "D1 un", "the exporter un", "H1 survives", "it survives").
		Replace(soundAnalysis(t)) + "[analysis.estimate]\nweeks = 6\ncost = { monthly = 400 }\n"
	written, left := record(t, project(t), "native", analysis)
	testkit.Equal(t, "left", left, "")
	testkit.Contains(t, written, "References: H1, A1, D1", "- A1: Stay on MySQL and add a read replica with covering indexes. (alt-1)", "Weeks: 6.", "Cost: Monthly: 400.")
}

func TestTextThatEveryRecordKeepsStays(t *testing.T) {
	const signOff = "\n## Sign-off\n\nThe handbook, section 4, applies.\n"
	dir := project(t, "multidim.toml", "[[documents]]\npaths = ['adr']\nblank = 'blank.md'", "adr/001-a.md", nygard+signOff,
		"blank.md", "# Title\n\n## Context\n\n## Decision\n\n## Consequences\n\n## Budget\n\nWho pays?\n"+signOff)
	written, _ := record(t, dir, "", soundAnalysis(t))
	testkit.Equal(t, written, strings.HasSuffix(written, signOff), true)
	testkit.Lacks(t, written, "Who pays?")
}

func TestALinkIsEvidenceHoweverItIsWritten(t *testing.T) {
	dir := project(t, cutoverPath, testkit.Trap("Jobs were lost.", "queues")+"evidence = ['link']\n",
		"adr/1.md", nygard+"\n## Lessons\n\n### billing-cutover\n\nOn [the lag board](https://a.example/lag) that Ana owns.\n")
	testkit.Equal(t, "findings", brief(run(t, check.Options{Dir: dir.Dir}).Files[0]), "nygard")
}
