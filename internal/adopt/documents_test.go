package adopt_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/scaffold"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

const (
	nygard   = "Context;Decision;Consequences"
	proposal = "Introduction;Motivation;Proposed solution;Source compatibility"
)

// written is a document with content under each of the headings, which semicolons separate.
func written(headings string) string {
	content := "# Queues\n"
	for i, heading := range strings.Split(headings, ";") {
		content += fmt.Sprintf("\n## %s\n\nThe worker drops %d thumbnail jobs on restart.\n", heading, 40+i)
	}
	return content
}

func blank(headings string) string {
	return "# Title\n\n## " + strings.ReplaceAll(headings, ";", "\n\nDescribe it for a colleague.\n\n## ") + "\n"
}

// series returns the names and contents of documents with the numbers from first to last.
func series(pattern string, first, last int, content string) (files []string) {
	for n := first; n <= last; n++ {
		files = append(files, fmt.Sprintf(pattern, n), content)
	}
	return files
}

func repository(t *testing.T, files ...[]string) testkit.Repo {
	t.Helper()
	repo := testkit.NewRepo(t)
	for _, some := range files {
		repo.Write(some...)
	}
	return repo
}

func initIn(t *testing.T, repo testkit.Repo) adopt.Result {
	t.Helper()
	result, err := adopt.Init(adopt.Options{Dir: repo.Dir, Documents: true})
	testkit.Must(t, err)
	return result
}

func settingsOf(t *testing.T, repo testkit.Repo) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(repo.Dir, catalog.SettingsFile))
	testkit.Must(t, err)
	return string(data)
}

// kinds writes each kind on a line: its paths, its template, what it requires, its blank, and its counts.
func kinds(r adopt.Result) string {
	var lines []string
	for _, k := range r.Kinds {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf("%s %s (%s) %s %d/%d",
			strings.Join(k.Paths, " "), k.Template, strings.Join(k.Required, ";"), k.Blank, k.Failing, k.Found)), " "))
	}
	return strings.Join(lines, "\n")
}

// verdicts writes a file, and returns the verdict and the section of each of its findings.
func verdicts(t *testing.T, repo testkit.Repo, name, content string) string {
	t.Helper()
	repo.Write(name, content)
	result, err := check.Run(check.Options{Dir: repo.Dir})
	testkit.Must(t, err)
	for _, f := range result.Files {
		if f.Path == name {
			var all []string
			for _, finding := range f.Findings {
				all = append(all, fmt.Sprint(finding.Verdict, " ", finding.Section))
			}
			return strings.Join(all, ", ")
		}
	}
	return "not judged"
}

func TestFindsDocumentsWhereTeamsKeepThem(t *testing.T) {
	record, asNygard := written(nygard), " nygard ("+nygard+") "
	for name, c := range map[string]struct {
		files [][]string
		want  string
	}{
		"a folder of any name": {[][]string{series("notes/%04d-q.md", 1, 3, record), {"notes/README.md", "# Index\n", "notes/AGENTS.md", "# Notes\n"}}, "notes/*.md" + asNygard + "0/3"},
		"the top folder":       {[][]string{series("%04d-q.md", 1, 3, record), {"SECURITY.md", "# Report it\n", "setup.md", "# Setup\n"}}, "[0-9]*.md" + asNygard + "0/3"},
		"a folder for each":    {[][]string{series("log/2025-01-%02d-q/README.md", 1, 3, record), {"log/2025-01-01-q/data.md", "# Data\n"}}, "log/*/README.md" + asNygard + "0/3"},
		"folders by topic":     {[][]string{series("web/adr-%03d.md", 1, 2, record), series("db/adr-%03d.md", 3, 4, record)}, "**/adr-[0-9]*.md" + asNygard + "0/4"},
		"folders by status":    {[][]string{series("accepted/%04d-q.md", 1, 2, record), series("draft/%04d-q.md", 3, 4, record)}, "accepted/**/*.md draft/**/*.md" + asNygard + "0/4"},
		".adr-dir":             {[][]string{{".adr-dir", "why\n", "why/queues.md", written("Läge;Beslut")}}, "why/**/*.md free () 0/1"},
		"only a blank":         {[][]string{{"docs/adr/template.md", blank(nygard)}}, "docs/adr/**/*.md" + asNygard + "docs/adr/template.md 0/0"},
		"another language":     {[][]string{series("doku/%04d-q.md", 1, 3, written("Kontext;Entscheidung;Folgen"))}, "doku/*.md nygard (Kontext;Entscheidung;Folgen) 0/3"},
		"reStructuredText": {[][]string{series("doc/decisions/%04d-q.rst", 1, 2, "Queues\n======\n\nContext\n-------\n\nJobs are lost.\n\nDecision\n--------\n\nUse PostgreSQL.\n")},
			"doc/decisions/**/*.rst our-decisions (Context;Decision) 0/2"},
		"OpenSpec": {[][]string{{"openspec/changes/q/proposal.md", written("Why;What Changes"), "openspec/changes/q/tasks.md", "- [ ] Do\n", "openspec/specs/q/spec.md", written("Purpose;Requirements")}},
			"openspec/changes/**/proposal.md openspec (Why;What Changes) 0/1"},
		"spec-kit": {[][]string{{"specs/001-q/plan.md", written("Summary;Technical Context"), "specs/001-q/research.md", record}}, "specs/[0-9]*/plan.md spec-kit-plan (Summary;Technical Context) 0/1"},
		"Kiro":     {[][]string{{"web/.kiro/specs/q/design.md", written("Overview;Architecture")}}, "web/.kiro/specs/**/design.md kiro (Overview;Architecture) 0/1"},
		"among many stubs": {[][]string{series("XIPS/xip-%d.md", 1, 21, "Moved to https://example.com/\n"), series("XIPS/xip-%d.md", 22, 26, written("Abstract;Rationale"))},
			"XIPS/*.md our-xips (Abstract;Rationale) 21/26"},
		"what is not theirs": {[][]string{series("vendor/x/adr/%04d-q.md", 1, 3, record), series("guide/%02d-step.md", 1, 5, written("Overview;Background;Conclusion"))}, ""},
	} {
		testkit.Equal(t, name, kinds(initIn(t, repository(t, c.files...))), c.want)
	}
}

func TestTakesEveryFolderOfAFeatureIfTheirSpecsAreAlike(t *testing.T) {
	repo := repository(t, series("docs/features/billing/spec-%d.md", 1, 2, written("Goal;Decisions")),
		series("docs/features/topic-%d/first-spec.md", 1, 2, written("Goal;Decisions")), series("docs/features/look-%d/own-spec.md", 1, 5, written("Goal;Layout")))
	initIn(t, repo)
	testkit.Contains(t, verdicts(t, repo, "docs/features/look-1/next-spec.md", "# Export\n\n## Goal\n\nTBD\n"), "REJECT")
}

func TestDerivesTheTeamsTemplate(t *testing.T) {
	repo := repository(t, series("proposals/%04d-q.md", 1, 30, written("Pitch")), series("proposals/%04d-q.md", 31, 70, written(proposal+";Rollout;Copyright")),
		series("proposals/%04d-q.md", 71, 90, written(strings.TrimSuffix(proposal, ";Source compatibility")+";Rollout")),
		[]string{"meta/0000-template.md", blank(proposal), ".github/ISSUE_TEMPLATE/idea.md", blank(proposal)})
	testkit.Equal(t, "old habits and headings that the blank lacks are not required", kinds(initIn(t, repo)),
		"proposals/**/*.md our-proposals (Introduction;Motivation;Proposed solution) meta/0000-template.md 30/90")
	testkit.Contains(t, settingsOf(t, repo), `sections.source_compatibility = { headings = ["Source compatibility"], expected = true }`, `subject_from = ["introduction"]`)
	testkit.Lacks(t, settingsOf(t, repo), "Copyright", "Pitch")
	const next = "proposals/0091-next.md"
	whole := written(proposal)
	for content, want := range map[string]string{
		whole: "",
		strings.Replace(whole, "The worker drops 41 thumbnail jobs on restart.", "Describe it for a colleague.", 1): "REJECT facts",
		strings.Replace(whole, "The worker drops 43 thumbnail jobs on restart.", "TBD", 1):                          "WARNING source_compatibility",
		written("Introduction;Problem;Proposed solution"):                                                           "",
		written("Introduction;Proposed solution"):                                                                   "REJECT facts",
	} {
		testkit.Equal(t, content, verdicts(t, repo, next, content), want)
	}
}

func TestRequirementsTogetherLetNineInTenPass(t *testing.T) {
	repo := repository(t, series("rfcs/%04d-q.md", 1, 8, written("Summary;Motivation;Rollout")),
		[]string{"rfcs/0009-q.md", written("Summary;Motivation"), "rfcs/0010-q.md", written("Summary;Rollout")})
	testkit.Equal(t, "kinds", kinds(initIn(t, repo)), "rfcs/**/*.md our-rfcs (Summary;Motivation) 1/10")
}

func TestBuiltInTemplateGetsExpectedSections(t *testing.T) {
	options := written("Context;Decision Outcome") + "\n## Considered Options\n\n- Redis streams\n- PostgreSQL table\n"
	repo := repository(t, series("docs/adr/%04d-q.md", 1, 3, options))
	testkit.Contains(t, kinds(initIn(t, repo)), " madr ")
	testkit.Equal(t, "optional", verdicts(t, repo, "docs/adr/0004-q.md", options+"\n## Decision Drivers\n\nTBD\n\n## Consequences\n"), "WARNING decision_criteria, WARNING consequences")
	testkit.Equal(t, "the defaults still hold", verdicts(t, repo, "web/adr/0001-q.md", written(nygard)), "")
}

func TestNewFollowsWhatWasLearned(t *testing.T) {
	repo := repository(t, series("doku/%04d-q.md", 1, 5, written("Kontext;Entscheidung;Kosten")))
	initIn(t, repo)
	started, err := scaffold.New(check.Options{Dir: repo.Dir}, scaffold.Draft{Title: "Caches"})
	testkit.Must(t, err)
	content, err := os.ReadFile(filepath.Join(repo.Dir, started.Path))
	testkit.Must(t, err)
	testkit.Equal(t, "path", started.Path, "doku/0006-caches.md")
	testkit.Contains(t, string(content), "## Kontext", "## Entscheidung", "## Kosten")
}

func TestSaysWhatItCannotMakeSenseOf(t *testing.T) {
	repo := repository(t, series("adr/%04d-q.md", 1, 8, written(nygard)), []string{
		"adr/0009-q.md", "---\na: [\n---\n" + written(nygard), "adr/howto.md", written("Steps"), "old/rfcs/0001.docx", "PK", "web/.adr-dir", "../../away\n"})
	testkit.Contains(t, strings.Join(initIn(t, repo).Notices, "\n"), "cannot be read, such as adr/0009-q.md", "adr/howto.md", "old/rfcs may hold records", "web/.adr-dir names no folder")
	testkit.Equal(t, "what was left out", verdicts(t, repo, "adr/howto.md", "# Steps\n"), "not judged")
}

func TestDocumentsOnlyAddsToWhatPeopleWrote(t *testing.T) {
	const theirs = `# Ours.
format = 1

[[documents]] # by hand
paths = ["notes/*.md"]
exclude = ["notes/0003-q.md"]

[[documents]]
paths = ["adr/*.md"]
template = "auto"

[rules]
GENERIC_DENSITY_HIGH = "off"`
	for name, saved := range testkit.AsSaved(theirs) {
		repo := repository(t, series("notes/%04d-q.md", 1, 3, written(nygard)), series("adr/%04d-q.md", 1, 3, written(nygard)), series("rfcs/%04d-q.md", 1, 5, written(proposal)),
			[]string{catalog.SettingsFile, saved})
		repo.Git("add", "-A")
		repo.Git("commit", "-qm", "Start")
		result := initIn(t, repo)
		testkit.Equal(t, name, kinds(result), "notes/*.md nygard ("+nygard+") 0/2\nrfcs/**/*.md our-rfcs ("+proposal+") 0/5")
		rest := settingsOf(t, repo)
		for _, b := range []byte(saved) {
			at := strings.IndexByte(rest, b)
			if at < 0 {
				t.Fatalf("%s: a byte of the file was lost", name)
			}
			rest = rest[at+1:]
		}
		testkit.Equal(t, "a second run commits nothing", initIn(t, repo).Commit, "")
	}
}

func TestDocumentsGoesAheadOfTheDefaultPaths(t *testing.T) {
	repo := repository(t, series("notes/%04d-q.md", 1, 3, written(nygard)))
	initIn(t, repo)
	repo.Write(series("docs/design/%04d-q.md", 1, 5, written(proposal))...)
	testkit.Equal(t, "kinds", kinds(initIn(t, repo)), "docs/design/**/*.md our-design ("+proposal+") 0/5")
}

func TestDocumentsLeavesAloneWhatItCannotAddTo(t *testing.T) {
	const inline = "format = 1\ndocuments = [{ paths = [\"notes/*.md\"] }]\n"
	repo := repository(t, series("notes/%04d-q.md", 1, 3, written(nygard)), []string{catalog.SettingsFile, inline})
	_, err := adopt.Init(adopt.Options{Dir: repo.Dir, Documents: true})
	testkit.Contains(t, fmt.Sprint(err), "left alone")
	testkit.Equal(t, "the file", settingsOf(t, repo), inline)
}

func TestLessonsFireOnEveryHeadingThatMayBeTheDecision(t *testing.T) {
	repo := repository(t, series("rfcs/%04d-a.md", 1, 6, written("Bakgrund;Beslut;Kostnad")))
	initIn(t, repo)
	testkit.Contains(t, settingsOf(t, repo), `subject_from = ["bakgrund", "beslut", "kostnad"]`)
}
