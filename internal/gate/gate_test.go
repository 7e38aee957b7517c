package gate_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

const (
	first, second = "docs/adr/1.md", "docs/adr/2.md"
	lessonPath    = "contexts/ops/traps/cutover.toml"
	twoTables     = "[[documents]]\npaths = [\"docs/drafts/*.md\"]\nlenient_statuses = [\"proposed\"]\n[[documents]]\npaths = [\"docs/adr/*.md\"]\n"
)

var cutover = testkit.Trap("A cutover cost four hours.", "cutover")

func record(title, decision, consequences string) string {
	return "# " + title + "\n\n## Context\n\nMySQL 5.7 ends in May.\n\n## Decision\n\n" + decision + "\n\n## Consequences\n\n" + consequences + "\n"
}

var (
	sound         = record("Billing", "Move to PostgreSQL 16.", "Invoices stop for 2 hours.")
	hollow        = record("Proxies", "Use nginx 1.27.", "TBD")
	ignoresLesson = record("DNS cutover", "Use Route 53.", "Lookups take 5 ms longer.")
)

func judge(t testing.TB, r testkit.Repo, base, rev string) *gate.Result {
	t.Helper()
	result, err := gate.Run(gate.Options{Options: check.Options{Dir: r.Dir, Rev: rev}, Base: base})
	testkit.Must(t, err)
	return result
}

// judgeBothWays judges the uncommitted change, commits it, and judges the commit. The two must agree in every detail.
func judgeBothWays(t testing.TB, r testkit.Repo) *gate.Result {
	t.Helper()
	base := r.Head()
	working := judge(t, r, base, "")
	committed := judge(t, r, base, r.Commit())
	testkit.Equal(t, "the working tree and the commit", render.JSON(working, true), render.JSON(committed, true))
	return committed
}

type step = func(testkit.Repo)

func writes(namesAndContents ...string) step {
	return func(r testkit.Repo) { r.Write(namesAndContents...) }
}
func links(namesAndTargets ...string) step {
	return func(r testkit.Repo) { r.Link(namesAndTargets...) }
}

func moves(from, to string) step {
	return func(r testkit.Repo) {
		r.Write(to+".folder", "")
		r.Git("mv", from, to)
		_ = os.Remove(r.Path(to + ".folder"))
	}
}

func steps(all ...step) step {
	return func(r testkit.Repo) {
		for _, s := range all {
			s(r)
		}
	}
}

// nested makes a folder a repository of its own, and commits these files there.
func nested(folder string, namesAndContents ...string) step {
	return func(r testkit.Repo) {
		r.Sub(folder).Write(namesAndContents...)
		r.Sub(folder).Git("init", "--quiet")
		r.Sub(folder).Commit()
	}
}

type gateCase struct {
	name         string
	base, change step
	want         analysis.Verdict
	says         string
}

func runCases(t *testing.T, cases []gateCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := testkit.NewRepo(t)
			r.Write("multidim.toml", "format = 1\n")
			c.base(r)
			r.Commit()
			c.change(r)
			result := judgeBothWays(t, r)
			said := render.Text(result, false)
			testkit.Equal(t, said, result.Verdict, c.want)
			testkit.Contains(t, said, c.says)
		})
	}
}

func TestAnOldFindingExcusesOnlyItself(t *testing.T) {
	const short = "# Billing\n\n## Context\n\nMySQL 5.7 ends in May.\n\n## Decision\n\nMove to PostgreSQL 16.\n"
	facts := func(items string) string {
		return `{"frame": {"subject": "Queues", "depth": "core"}, "analysis": {"facts": [` + items + `]}}`
	}
	tbd := func(id string) string { return `{"fact_id": "` + id + `", "statement": "TBD"}` }
	const good = `{"fact_id": "F9", "statement": "Queues lose 3 jobs a day."}`
	const blank = "# Title\n\n## Context\n\nRedis shards overflow nightly.\n\n## Decision\n\n## Consequences\n"
	runCases(t, []gateCase{
		{"front matter names another template", writes(first, sound), writes(first, "---\nmultidim: {template: kep}\n---\n# Billing\n\n## Context\n\nMySQL 5.7 ends in May.\n"), analysis.Reject, "SECTION_MISSING"},
		{"a lost section changes the template", writes(first, short+"\n## Considered Options\n\n* PostgreSQL 16 on RDS\n* MySQL 8 on our hosts\n"), writes(first, short), analysis.Reject, "SECTION_MISSING"},
		{"a draft is promoted", writes("multidim.toml", twoTables, "docs/drafts/1.md", "Status: proposed\n\n"+hollow),
			steps(moves("docs/drafts/1.md", first), writes(first, "Status: accepted\n\n"+hollow)), analysis.Reject, "PLACEHOLDER_TEXT"},
		{"a decision over notes", writes(first, "Notes on lunch."), writes(first, "We move billing. TBD"), analysis.Reject, "NO_TEMPLATE_FITS"},
		{"a decision over a hollow record", writes(first, hollow), writes(first, record("Billing", "Move to PostgreSQL 16.", "TBD")), analysis.Reject, "PLACEHOLDER_TEXT"},
		{"a decision over one that ignored the lesson", writes(lessonPath, cutover, first, ignoresLesson),
			writes(first, record("DNS cutover", "Move billing and invoices to PostgreSQL 16 overnight.", "Lookups take 5 ms longer.")), analysis.Reject, "lesson cutover"},
		{"another item has the fault", writes("a.analysis.json", facts(good+","+tbd("F1"))), writes("a.analysis.json", facts(good+","+tbd("F2"))), analysis.Reject, "F2"},
		{"the same fault once more", writes("a.analysis.json", facts(good+","+good)), writes("a.analysis.json", facts(good+","+good+","+good)), analysis.Reject, "DUPLICATE_ID"},
		{"it was unreadable before", writes(first, "---\ntitle: [\n"+sound), writes(first, "---\ntitle: [\n"+sound+"More.\n"), analysis.Reject, "DOCUMENT_UNREADABLE"},
		{"the blank template is emptied", writes("multidim.toml", "[[documents]]\npaths = [\"docs/adr\"]\nblank = \"blank.md\"", "blank.md", blank),
			writes("blank.md", "", first, strings.Replace(sound, "MySQL 5.7 ends in May.", "Redis shards overflow nightly.", 1)), analysis.Reject, "the template's text"},
		{"another spelling of Markdown", writes(first, sound), writes("docs/adr/2.markdown", hollow, "docs/adr/3.mdx", hollow), analysis.Reject, "2 rejected"},
		{"no template fits, and that rule is off", writes("multidim.toml", "[rules]\nNO_TEMPLATE_FITS = \"off\"", lessonPath, cutover), writes(first, "# The cutover\n\nWe move on Sunday.\n"), analysis.Reject, "lesson cutover"},

		{"the decision is filled in at last", writes(first, record("Proxies", "TBD", "TBD")), writes(first, hollow), analysis.Accept, "1 earlier finding"},
		{"a word is added to the decision", writes(lessonPath, cutover, first, ignoresLesson), writes(first, strings.Replace(ignoresLesson, "Use", "Use Amazon", 1)), analysis.Accept, "1 earlier finding"},
	})
}

func TestARecordKeepsItsPastWhenItMoves(t *testing.T) {
	many := func(folder, month string) step {
		return func(r testkit.Repo) {
			_ = os.RemoveAll(r.Path("docs"))
			for i := range 600 {
				r.Write(fmt.Sprintf("%s/%s-%d.md", folder, month, i), record(fmt.Sprint("Shard ", i), fmt.Sprintf("Move it to host h%d in %s.", i, month), "TBD"))
			}
		}
	}
	runCases(t, []gateCase{
		{"renumbered beside a new record", writes(first, hollow), writes(second, hollow, first, sound), analysis.Accept, "1 earlier finding"},
		{"two records swap numbers", writes(first, hollow, second, sound), writes(second, hollow, first, sound), analysis.Accept, "1 earlier finding"},
		{"renamed, with notes", writes(first, hollow), steps(moves(first, second), writes(second, hollow+"\n## Notes\n\n"+strings.Repeat("Shard 4 moved on day 12.\n", 30))), analysis.Accept, "1 earlier finding"},
		{"hundreds are moved and touched", many("docs/adr", "may"), many("docs/decisions", "june"), analysis.Accept, "600 earlier findings"},
		{"a context with an old fault is renamed", writes(lessonPath, cutover, "contexts/ops/traps/copy.toml", cutover), moves("contexts/ops", "contexts/sre"), analysis.Accept, ""},

		{"a copy has no past", writes(first, hollow), writes(second, hollow), analysis.Reject, second},
		{"moved over a sound record", writes(first, hollow, second, sound), func(r testkit.Repo) { r.Git("mv", "--force", first, second) }, analysis.Reject, second},
	})
}

func TestLinksAndSubmodules(t *testing.T) {
	linkedFolder := steps(writes("notes/1.md", sound), links("docs/adr", "../notes"))
	runCases(t, []gateCase{
		{"the contexts folder is a link", steps(writes("shared/ops/traps/cutover.toml", cutover), links("contexts", "shared")), writes(first, ignoresLesson), analysis.Reject, "lesson cutover"},
		{"a context is a submodule", nested("contexts/ops", "traps/cutover.toml", cutover), writes(first, ignoresLesson), analysis.Reject, "lesson cutover"},
		{"a submodule brings a lesson", writes(), steps(nested("contexts/ops", "traps/cutover.toml", cutover), writes(first, ignoresLesson)), analysis.Reject, "lesson cutover"},
		{"a link's target is hollowed", steps(writes("notes/a.txt", sound), links(first, "../../notes/a.txt")), writes("notes/a.txt", hollow), analysis.Reject, first},
		{"a link's target is deleted", steps(writes("notes/a.md", sound), links(first, "../../notes/a.md")), moves("notes/a.md", "notes/b.md"), analysis.Reject, "link"},
		{"a link's target is ignored", writes(".gitignore", "notes"), steps(writes("notes/a.md", sound), links(first, "../../notes/a.md")), analysis.Reject, "link"},
		{"a linked folder gains a record", linkedFolder, writes("notes/2.md", hollow), analysis.Reject, second},
		{"a linked folder points elsewhere", steps(linkedFolder, writes("other/1.md", hollow)), links("docs/adr", "../other"), analysis.Reject, first},
		{"a linked folder leads out", writes(), links("docs/adr", "../../elsewhere"), analysis.Accept, "the documents in docs/adr are not judged"},
		{"the records are a repository", writes(), nested("docs/adr", "1.md", hollow), analysis.Accept, "the documents in docs/adr are not judged"},
	})
}

func TestLessonsThatCannotBeReadNeverPass(t *testing.T) {
	r := testkit.NewStore(t)
	nested("contexts/ops", "traps/cutover.toml", cutover)(r)
	r.Commit()
	clone := testkit.Clone(t, r.Dir)
	clone.Write(first, sound)
	testkit.Contains(t, exits(t, clone, 2, "check", "--changed"), "contexts/ops:1", "git submodule update")
	for _, result := range []*gate.Result{judge(t, clone, "", ""), judge(t, clone, "", "HEAD")} {
		testkit.Contains(t, render.Text(result, false), "contexts/ops:1: REJECT STORE_INVALID", "submodule")
	}
}

func TestThePreCommitHook(t *testing.T) {
	r := testkit.NewStore(t)
	start := r.Head()
	r.Git("switch", "--quiet", "--create", "theirs")
	theirs := r.Commit(first, hollow)
	run := func(env ...string) string {
		out, _ := testkit.Run(t, r.Dir, env, "check", "--pre-commit")
		return out
	}
	testkit.Contains(t, run("GIT_INDEX_FILE=.git/index"), "ACCEPT: 0 changed")
	testkit.Contains(t, run(), "REJECT: 1 document checked")
	testkit.Contains(t, run("PRE_COMMIT_FROM_REF="+start, "PRE_COMMIT_TO_REF="+theirs), "REJECT: 1 changed document")

	r.Git("switch", "--quiet", "main")
	r.Commit(second, sound)
	r.Git("merge", "--quiet", "--no-commit", "theirs")
	testkit.Contains(t, run("GIT_INDEX_FILE=.git/index"), "ACCEPT: 0 changed")
	r.Write(first, hollow+"\n## Notes\n\nMerged in May.\n")
	testkit.Contains(t, run("GIT_INDEX_FILE=.git/index"), "ACCEPT: 1 changed")
	r.Write(second, strings.Replace(sound, "Invoices stop for 2 hours.", "TBD", 1))
	testkit.Contains(t, run("GIT_INDEX_FILE=.git/index"), second+":11: REJECT")
}
