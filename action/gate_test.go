package action_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

func TestMain(m *testing.M) {
	if os.Getenv("PRINT_ENVIRONMENT") != "" { // the test binary stands in for multidim
		fmt.Println(strings.Join(os.Environ(), "\n"))
		return
	}
	os.Exit(testkit.Main(m))
}

const (
	trapPath = "contexts/ops/traps/rollback.toml"
	oldPath  = "docs/adr/0001-old.md"
	newPath  = "docs/adr/0002-new.md"
	settings = "format = 1\n[[documents]]\npaths = [\"docs/adr/*.md\"]\nlenient_statuses = [\"draft\"]\n"
)

func record(title, consequences string) string {
	return "# " + title + "\n\n## Context\n\nJobs are lost on restart, thhe logs show.\n\n## Decision\n\nKeep jobs in PostgreSQL.\n\n## Consequences\n\n" + consequences + "\n"
}

var (
	sound, hollow = record("Queues", "Writes double."), record("Queues", "TBD")
	ignoresLesson = record("The cutover", "Writes double.")
	rollback      = testkit.Trap("A cutover cost four hours.", "cutover")
)

// origin has a lesson, an old hollow record that the lesson questions, and a hollow draft.
func origin(t *testing.T) testkit.Repo {
	r := testkit.NewRepo(t)
	r.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	r.Commit("multidim.toml", settings, trapPath, rollback, oldPath, record("An old cutover", "None."),
		"docs/adr/0003-draft.md", "Status: draft\n\n"+hollow, "notes/idea.md", hollow)
	return r
}

// pullRequest makes a change on a branch, lets main move on, merges the two as
// GitHub does, and returns the depth-1 checkout of that merge with its event.
func pullRequest(t *testing.T, r testkit.Repo, change func(testkit.Repo)) (checkout testkit.Repo, event string) {
	base := r.Head()
	r.Git("switch", "--quiet", "--create", "feature")
	change(r)
	head := r.Commit()
	r.Git("switch", "--quiet", "main")
	r.Commit("docs/adr/0009-merged-meanwhile.md", hollow)
	r.Git("switch", "--quiet", "--create", "merge")
	r.Git("merge", "--quiet", "--no-ff", "--no-edit", "feature")
	r.Git("switch", "--quiet", "feature")
	return testkit.Clone(t, r.URL(), "--depth=1", "--branch=merge"), fmt.Sprintf(`{"pull_request": {"base": {"sha": %q}, "head": {"sha": %q}}}`, base, head)
}

type outcome struct {
	status                int
	log, summary, outputs string
}

func runAction(t *testing.T, checkout testkit.Repo, name, event string, env ...string) outcome {
	runner := testkit.Folder(t)
	runner.Write("event.json", event, "summary", "", "outputs", "")
	log, status := testkit.Run(t, checkout.Dir, append([]string{"GITHUB_EVENT_NAME=" + name, "GITHUB_EVENT_PATH=" + runner.Path("event.json"),
		"GITHUB_STEP_SUMMARY=" + runner.Path("summary"), "GITHUB_OUTPUT=" + runner.Path("outputs")}, env...), "action")
	return outcome{status, log, runner.Read("summary"), runner.Read("outputs")}
}

func writes(namesAndContents ...string) func(testkit.Repo) {
	return func(r testkit.Repo) { r.Write(namesAndContents...) }
}

func removes(name string, namesAndContents ...string) func(testkit.Repo) {
	return func(r testkit.Repo) {
		r.Git("rm", "--quiet", name)
		r.Write(namesAndContents...)
	}
}

func fixesTypo(r testkit.Repo) {
	r.Write(oldPath, "\n"+strings.Replace(r.Read(oldPath), "thhe", "the", 1))
}

func TestTheGate(t *testing.T) {
	breakTrap := func(r testkit.Repo) { r.Commit(trapPath, "statement = ") }
	for _, c := range []struct {
		name           string
		onMain, change func(testkit.Repo)
		status         int
		says           string
	}{
		{"a new hollow document", nil, writes("docs/adr/café plan.md", hollow), 1, "café plan.md:11: REJECT PLACEHOLDER_TEXT"},
		{"a hollow analysis", writes("multidim.toml", ""), writes("a.analysis.json", `{"frame": {"subject": "x"}, "analysis": {}}`), 1, "SECTION_MISSING"},
		{"deletes the lesson", nil, removes(trapPath, newPath, ignoresLesson), 1, "lesson rollback has no answer"},
		{"retires the lesson", nil, writes(trapPath, rollback+"active = false", newPath, ignoresLesson), 1, "lesson rollback has no answer"},
		{"lowers the lesson", nil, writes(trapPath, rollback+`severity = "low"`, newPath, ignoresLesson), 1, "REJECT TRAP_UNANSWERED"},
		{"buries the lesson", nil, func(r testkit.Repo) {
			answers := "## Lessons\n"
			for i := range 30 {
				r.Write(fmt.Sprintf("contexts/a/traps/a%d.toml", i), strings.Replace(testkit.Trap(fmt.Sprint(i), "cutover"), "When", "Where", 1)+`severity = "high"`)
				answers += fmt.Sprintf("### a%d\nIn Lyon.\n", i)
			}
			r.Write(newPath, ignoresLesson+answers)
		}, 1, "lesson rollback has no answer"},
		{"narrows the paths", nil, writes("multidim.toml", strings.Replace(settings, "*", "0001*", 1), newPath, hollow), 1, newPath},
		{"switches the rule off", nil, writes("multidim.toml", settings+"[rules]\nPLACEHOLDER_TEXT = \"off\"", newPath, hollow), 1, newPath},
		{"moves the contexts", nil, writes("multidim.toml", "contexts = \"x\"\n"+settings, newPath, ignoresLesson), 1, "lesson rollback"},
		{"git-ignores itself", nil, func(r testkit.Repo) {
			r.Write(".gitignore", "docs/\n", newPath, hollow)
			r.Git("add", "--force", newPath)
		}, 1, newPath},
		{"waives a code", nil, writes("multidim.toml", "waivable = [\"PLACEHOLDER_TEXT\"]\n"+settings, newPath, hollow+"<!-- multidim: waive PLACEHOLDER_TEXT: finance agreed -->"), 1, "The waiver does not count"},
		{"removes multidim.toml", nil, removes("multidim.toml", newPath, ignoresLesson), 1, "lesson rollback"},
		{"shadows multidim.toml", nil, writes("docs/multidim.toml", "format = 1", newPath, ignoresLesson), 1, "lesson rollback"},
		{"accepts a hollow draft", nil, writes("docs/adr/0003-draft.md", "Status: accepted\n\n"+hollow), 1, "0003-draft.md:13: REJECT"},
		{"moves a document in", nil, removes("notes/idea.md", newPath, hollow), 1, newPath},
		{"swaps an old faulty document for a new one", nil, removes(oldPath, newPath, "# Caches\n## Context\nPages load slowly.\n## Decision\nAdd Redis.\n## Consequences\nNone."), 1, newPath},
		{"makes an old document worse", nil, writes(oldPath, strings.Replace(record("An old cutover", "None."), "Keep jobs in PostgreSQL.", "", 1)), 1, `"Decision" is empty`},
		{"ignores its own new lesson", nil, writes("contexts/a/traps/q.toml", testkit.Trap("Queues fill.", "queue"), newPath, sound), 1, "lesson q has no answer"},
		{"breaks the store", nil, writes(trapPath, "statement = "), 1, "STORE_INVALID"},
		{"breaks the settings", nil, writes("multidim.toml", "format = "), 1, "multidim.toml:1: REJECT STORE_INVALID"},
		{"mends the lesson that it ignores", breakTrap, writes(trapPath, rollback, newPath, ignoresLesson), 2, "a change of its own"},
		{"brings the first store", removes("multidim.toml"), writes("multidim.toml", settings, newPath, ignoresLesson), 1, "lesson rollback"},

		{"a sound document", nil, writes(newPath, sound), 0, "ACCEPT: 1 changed document checked"},
		{"a typo fix", nil, fixesTypo, 0, "2 earlier findings not counted"},
		{"a typo fix and a new lesson", nil, func(r testkit.Repo) {
			fixesTypo(r)
			r.Write("contexts/a/traps/j.toml", testkit.Trap("Jobs pile up.", "job"))
		}, 0, "lesson j would question 2 existing documents"},
		{"a rename", nil, func(r testkit.Repo) { r.Git("mv", oldPath, newPath) }, 0, "1 changed document checked"},
		{"a rename with a typo fix", nil, func(r testkit.Repo) {
			fixesTypo(r)
			r.Git("mv", oldPath, newPath)
		}, 0, "2 earlier findings"},
		{"a deletion", nil, removes(oldPath), 0, "0 changed documents checked"},
		{"no document", nil, writes("main.go", ""), 0, "0 changed documents checked"},
		{"a hollow draft", nil, writes(newPath, "Status: draft\n\n"+hollow), 0, "WARNING PLACEHOLDER_TEXT"},
		{"mends a broken trap", breakTrap, writes(trapPath, rollback), 0, "lesson rollback: added"},
		{"leaves a broken trap", breakTrap, writes(newPath, sound), 2, "rollback.toml:1"},
		{"mends broken settings", writes("multidim.toml", "format ="), writes("multidim.toml", settings), 0, "ACCEPT"},
		{"paths that match nothing", writes("multidim.toml", "[[documents]]\npaths = [\"typo\"]"), writes(newPath, hollow), 0, "no document matches typo"},

		{"leaves broken settings", writes("multidim.toml", "format ="), writes(newPath, sound), 2, "multidim.toml:1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := origin(t)
			if c.onMain != nil {
				c.onMain(r)
				r.Commit()
			}
			checkout, event := pullRequest(t, r, c.change)
			got := runAction(t, checkout, "pull_request", event)
			testkit.Equal(t, "the Action's status\n"+got.log, got.status, c.status)
			testkit.Contains(t, got.log, c.says)

			// The same verdict from the author's working tree, with the change not yet committed.
			r.Git("reset", "--quiet", "--soft", "HEAD~1")
			log, status := testkit.Run(t, r.Path("docs"), nil, "check", "--base", "main")
			testkit.Equal(t, "the command's status\n"+log, status, c.status)
		})
	}
}

func TestADepthOneCloneFetchesItsBaseOrSaysHow(t *testing.T) {
	r := origin(t)
	merged, event := pullRequest(t, r, func(r testkit.Repo) {
		r.Commit(newPath, hollow)
		r.Write("later.txt", "")
	})
	feature := func() testkit.Repo { return testkit.Clone(t, r.URL(), "--depth=1", "--branch=feature") }
	first := r.Git("rev-parse", "feature~2")
	for name, got := range map[string]outcome{
		"the branch's own head": runAction(t, feature(), "pull_request", event),
		"a named base":          runAction(t, feature(), "schedule", "", "INPUT_BASE=origin/main"),
		"a relative base":       runAction(t, feature(), "schedule", "", "INPUT_BASE=HEAD~2"),
		"a merge group":         runAction(t, feature(), "merge_group", fmt.Sprintf(`{"merge_group": {"base_sha": %q}}`, first)),
		"a push":                runAction(t, feature(), "push", fmt.Sprintf(`{"before": %q}`, first)),
		"a branch's first push": runAction(t, feature(), "push", `{"before": "`+strings.Repeat("0", 40)+`", "ref": "refs/heads/feature", "repository": {"default_branch": "main"}}`),
	} {
		testkit.Contains(t, name+fmt.Sprint(got.status)+got.log, name+"1", "1 changed document checked, 1 rejected")
	}
	testkit.Contains(t, runAction(t, feature(), "schedule", "").log, "3 documents checked, 2 rejected")

	merged.Git("remote", "set-url", "origin", merged.Path("gone"))
	for want, got := range map[string]outcome{"fetch-depth: 0": runAction(t, merged, "pull_request", event), "set the input `base`": runAction(t, merged, "pull_request", "")} {
		testkit.Equal(t, "status", got.status, 2)
		testkit.Contains(t, got.log+got.summary, "::error::", want, "nothing was checked")
	}
}

func TestAQueueIsJudgedFromItsTarget(t *testing.T) {
	origin := testkit.NewStore(t)
	origin.Commit(trapPath, rollback)
	r := testkit.Clone(t, origin.Dir)
	entry := r.Commit(newPath, ignoresLesson)
	r.Commit("notes.txt", "harmless")
	ran := runAction(t, r, "merge_group", fmt.Sprintf(`{"merge_group": {"base_sha": %q, "base_ref": "refs/heads/main"}}`, entry))
	testkit.Equal(t, ran.log, ran.status, 1)
}
