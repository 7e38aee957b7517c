package gate_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/testkit"
)

// onBranch returns a repository with the lesson drop on main, and a branch checked out.
func onBranch(t *testing.T, namesAndContents ...string) testkit.Repo {
	r := testkit.NewStore(t)
	r.Commit(append([]string{dropPath, dropAdds}, namesAndContents...)...)
	r.Git("switch", "--quiet", "--create", "work")
	return r
}

func answerFiles(r testkit.Repo) []string {
	names, _ := filepath.Glob(r.Path(".answers/drop/*.toml"))
	return names
}

func TestAFurtherMatchAsksAgain(t *testing.T) {
	r := onBranch(t)
	r.Write("a.sql", drop)
	exits(t, r, 0, "answer", "drop", said)
	r.Write("a.sql", drop+"DROP TABLE users;\n")
	out := exits(t, r, 1, "check", "--changed")
	testkit.Contains(t, out, "a.sql:2:", "(set off by this line: adding DROP TABLE)")

	exits(t, r, 0, "answer", "drop", said)
	testkit.Equal(t, "files after the same words", len(answerFiles(r)), 1)
	r.Write("b.sql", "DROP TABLE c;")
	testkit.Contains(t, exits(t, r, 0, "answer", "drop", "Payroll stopped reading c in May."), "now in b.sql.")
	testkit.Contains(t, exits(t, r, 0, "answer", "drop", "Payroll stopped reading it in June."), "Kept .answers/drop/", "nothing was written")
	testkit.Equal(t, "files after other words", len(answerFiles(r)), 2)
	exits(t, r, 0, "check", "--changed", "--fail-on", "warning")
}

func TestAnAnswerNeedsSomethingToCover(t *testing.T) {
	r := onBranch(t, dropPath, dropAdds+"commands = ['psql']\ntriggers = ['billing']\nmandatory_question = 'Who reads it?'")
	testkit.Contains(t, exits(t, r, 1, "answer", "drop", said), "make the change first", "--command", "Lessons section")
	testkit.Contains(t, exits(t, r, 1, "answer", "drop", said, "--command", "ls"), "does not set lesson drop off")
	testkit.Equal(t, "written", r.Status(), "")
	exits(t, r, 0, "answer", "drop", said, "--command", "psql -c 'DROP TABLE a'")
	r.Write("a.sql", drop)
	testkit.Contains(t, exits(t, r, 1, "check", "--changed"), "lesson drop has no answer", "answer: "+said)
}

func TestAnAnswerOfManyFilesTakesSeveral(t *testing.T) {
	r := onBranch(t)
	for i := range 1200 {
		r.Write(fmt.Sprintf("db/%s%d.sql", strings.Repeat("x", 200), i), drop)
	}
	exits(t, r, 0, "answer", "drop", said)
	testkit.Equal(t, "several files", len(answerFiles(r)) > 1, true)
	exits(t, r, 0, "check", "--changed")
	r.Write("later.sql", drop)
	exits(t, r, 1, "check", "--changed")
}

func TestASecretInAMatchIsStoredAsAHash(t *testing.T) {
	r := onBranch(t)
	r.Write("a.sql", "DROP TABLE a; -- postgres://app:correcthorse@db/app")
	exits(t, r, 0, "answer", "drop", said)
	written, err := os.ReadFile(answerFiles(r)[0])
	testkit.Must(t, err)
	testkit.Lacks(t, string(written), "correcthorse", "text =")
	exits(t, r, 0, "check", "--changed")
}

func TestAnAnswerWhoseCodeWasMendedIsNoModel(t *testing.T) {
	r := onBranch(t)
	r.Write("a.sql", drop)
	exits(t, r, 0, "answer", "drop", said)
	r.Commit("a.sql", "SELECT 1;")
	testkit.Contains(t, exits(t, r, 0, "check", "--changed"), "WARNING ANSWER_UNUSED")
	r.Write("b.sql", drop)
	testkit.Lacks(t, exits(t, r, 1, "check", "--base", "HEAD"), "last answer")
	r.Commit("a.sql", drop)
	r.Write("c.sql", drop)
	testkit.Contains(t, exits(t, r, 1, "check", "--base", "HEAD"), "last answer")
}

func TestAnAnswerCanBeGivenInAPartialOrASparseClone(t *testing.T) {
	origin := onBranch(t, "db/a.sql", "")
	origin.Git("config", "uploadpack.allowFilter", "true")
	origin.Git("switch", "--quiet", "main")
	origin.Commit(dropPath, dropAdds+"advice = 'Ask first.'")
	r := testkit.Folder(t)
	r.Git("clone", "--quiet", "--filter=blob:none", "--branch", "work", "file://"+origin.Dir, ".")
	r.Write("db/a.sql", drop)
	testkit.Contains(t, exits(t, r, 0, "lessons"), "drop") // which may not fetch
	r.Git("sparse-checkout", "set", "db")
	testkit.Contains(t, exits(t, r, 0, "answer", "drop", said), "git add --sparse .answers/drop/")
}

func TestTheSummaryGivesTheCommandWhereALinkWouldBeTooLong(t *testing.T) {
	r := onBranch(t)
	for i := range 100 {
		r.Write(fmt.Sprint(i, ".sql"), drop)
	}
	summary := render.Summary(judgeBothWays(t, r), nil, "", render.Branch{Server: "https://github.com", Repository: "a/b", Name: "work"})
	testkit.Contains(t, summary, "To answer it, run <code>multidim answer drop")
	testkit.Lacks(t, summary, "Answer it here")
}

// A team works on stacked branches, and squashes them into main.
type team struct {
	*rand.Rand
	testkit.Repo
	t        *testing.T
	serial   int
	answered map[string]bool // the statements that some answer was given for
	log      []string
}

func (m *team) do(what string) { m.log = append(m.log, what) }

func (m *team) line(format string) string {
	m.serial++
	return fmt.Sprintf(format, m.serial)
}

func (m *team) newFile() {
	var content strings.Builder
	for range 12 {
		content.WriteString(m.line("SELECT %d;\n"))
	}
	m.Write(m.line("db/%d.sql"), content.String())
}

func (m *team) work() {
	files := strings.Fields(m.Git("ls-files", "db"))
	file := files[m.IntN(len(files))]
	lines := strings.SplitAfter(m.Read(file), "\n")
	kind := []string{"drop", "drop", "answer", "answer", "comment", "mend", "rename", "add"}[m.IntN(8)]
	m.do(kind + " " + file)
	switch at := m.IntN(len(lines)); kind {
	case "drop":
		m.Write(file, strings.Join(slices.Insert(lines, at, m.line("DROP TABLE t%d;\n")), ""))
	case "comment":
		m.Write(file, strings.Join(slices.Insert(lines, at, m.line("-- note %d\n")), ""))
	case "mend":
		m.Write(file, strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "DROP") }), ""))
	case "rename":
		m.Git("mv", file, m.line("db/%d.sql"))
	case "add":
		m.newFile()
	case "answer":
		for _, statement := range m.statements(judge(m.t, m.Repo, "main", ""), true) {
			m.answered[statement] = true
		}
		_, _ = gate.Answer(gate.Options{Options: check.Options{Dir: m.Dir}}, gate.Reply{ID: "drop", Text: m.line("No release since 4.%d reads it.")})
	}
	m.Commit()
}

// statements returns those that are open, or else all that fired.
func (m *team) statements(result *gate.Result, open bool) (all []string) {
	for _, q := range result.Code {
		places := q.Firing.Places
		if open {
			places = q.Open
		}
		for _, p := range places {
			all = append(all, p.Text)
		}
	}
	return slices.Sorted(slices.Values(all))
}

// merges reports whether the branch merges cleanly. If so, it checks that the branch and its merge commit get one verdict.
func (m *team) merges(branch string) bool {
	m.Git("switch", "--quiet", "--detach", "main")
	merge := exec.Command("git", "merge", "--no-ff", "--no-edit", branch)
	merge.Dir = m.Dir
	if merge.Run() != nil {
		m.Git("reset", "--quiet", "--hard")
		return false
	}
	merged := judge(m.t, m.Repo, "main", "HEAD")
	m.Git("switch", "--quiet", branch)
	for _, rev := range []string{"", "HEAD"} {
		own := judge(m.t, m.Repo, "main", rev)
		history := strings.Join(m.log, "\n")
		testkit.Equal(m.t, "the verdict after\n"+history, own.Verdict == analysis.Reject, merged.Verdict == analysis.Reject)
		testkit.Equal(m.t, "what is open after\n"+history, fmt.Sprint(m.statements(own, true)), fmt.Sprint(m.statements(merged, true)))
		for _, statement := range m.statements(own, false) {
			if !m.answered[statement] && !slices.Contains(m.statements(own, true), statement) {
				m.t.Errorf("%q is covered, and nobody answered it, after\n%s", statement, history)
			}
		}
	}
	return true
}

func TestAChangeGetsTheVerdictOfItsMergeCommit(t *testing.T) {
	for seed := range uint64(testkit.Seeds(10)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := &team{Rand: rand.New(rand.NewPCG(seed, 1)), Repo: testkit.NewStore(t), t: t, answered: map[string]bool{}}
			m.newFile()
			m.newFile()
			m.Commit(dropPath, dropAdds)
			branches := []string{"main"}
			for range 3 {
				from, branch := branches[m.IntN(len(branches))], m.line("b%d")
				m.do("branch " + branch + " from " + from)
				m.Git("switch", "--quiet", "--create", branch, from)
				for range 2 + m.IntN(3) {
					m.work()
				}
				branches = append(branches, branch)
			}
			for _, branch := range branches[1:] {
				m.do("merge " + branch)
				if m.merges(branch) {
					m.Git("switch", "--quiet", "main")
					m.Git("merge", "--quiet", "--squash", branch)
					m.Commit()
				}
			}
		})
	}
}
