package hook

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/testkit"
)

const theirDrop = "ALTER TABLE orders DROP COLUMN total;\n"

func TestWhatFiredAtTheStartIsNeverAsked(t *testing.T) {
	a := newAgent(t)
	a.Git("switch", "--quiet", "--create", "feature")
	a.Commit("committed.sql", theirDrop)
	a.Write("dirty.sql", theirDrop, "docs/adr/0001-queues.md", hollowRecord)
	a.start("startup")
	a.quiet(a.edit("dirty.sql", "-- moved down\n"+theirDrop))
	a.quiet(a.edit("docs/adr/0001-queues.md", hollowRecord+"\nReads stay the same.\n"))
	a.Git("reset", "--quiet", "--soft", "main")
	a.quiet(a.stop())
	a.Commit()
	a.quiet(a.stop())

	a.says(a.edit("dirty.sql", theirDrop+theirDrop), "dirty.sql:2")
	a.start("compact")
	a.start("resume")
	held := a.stop()
	a.holds(held, "dirty.sql:2")
	testkit.Lacks(t, held, "committed.sql", "more place", "0001")
}

func TestWhatArrivesIsNeverAsked(t *testing.T) {
	for name, arrive := range map[string][][]string{
		"pull":             {{"pull", "--no-rebase", "--no-edit", "origin", "theirs"}},
		"pull of main":     {{"pull", "--no-rebase", "--no-edit", "origin", "main"}},
		"pull with rebase": {{"pull", "--rebase", "origin", "theirs"}},
		"rebase":           {{"fetch"}, {"rebase", "origin/theirs"}},
		"switch":           {{"fetch"}, {"switch", "theirs"}},
		"switch and amend": {{"fetch"}, {"switch", "theirs"}, {"commit", "--amend", "--message", "Reworded"}},
		"reset":            {{"fetch"}, {"reset", "--hard", "origin/theirs"}},
		"cherry-pick":      {{"fetch"}, {"cherry-pick", "origin/theirs"}},
		"unfinished merge": {{"fetch"}, {"merge", "--no-commit", "origin/theirs"}},
	} {
		t.Run(name, func(t *testing.T) {
			origin := newAgent(t)
			a := origin.in(testkit.Clone(t, origin.Dir))
			a.Git("switch", "--quiet", "--create", "feature")
			a.start("startup")
			a.Commit("harmless.txt", "mine\n")
			origin.Commit("merged.sql", theirDrop)
			origin.Git("switch", "--quiet", "--create", "theirs")
			origin.Commit("theirs.sql", theirDrop, "docs/adr/0001-queues.md", hollowRecord)
			for _, command := range arrive {
				a.Git(command...)
			}
			a.quiet(a.stop())
			if name == "unfinished merge" {
				a.Commit()
			}
			if a.Has("theirs.sql") {
				a.quiet(a.edit("theirs.sql", "-- tidied\n"+theirDrop))
			}
			a.Commit("mine.sql", drop)
			held := a.stop()
			a.holds(held, "mine.sql:1")
			testkit.Lacks(t, held, "more place", "0001")
		})
	}
}

func TestACommitThatSettlesARebaseIsNotTheAgentsWork(t *testing.T) {
	a := newAgent(t)
	a.Git("switch", "--quiet", "--create", "theirs")
	a.Commit("theirs.sql", theirDrop, "notes.txt", "theirs\n")
	a.Git("switch", "--quiet", "main")
	a.Commit("notes.txt", "ours\n")
	a.start("startup")
	a.Git("switch", "--quiet", "theirs")
	if _, err := a.Try("rebase", "main"); err == nil {
		t.Fatal("the rebase met no conflict")
	}
	a.Commit("notes.txt", "both\n")
	a.Git("rebase", "--continue")
	a.quiet(a.stop())
	a.Commit("mine.sql", drop)
	a.holds(a.stop(), "mine.sql:1")
}

func TestALessonThatArrivesIsNotAskedOfEarlierWork(t *testing.T) {
	origin := newAgent(t)
	a := origin.in(testkit.Clone(t, origin.Dir))
	a.Write("theirs.yaml", "replicas: 1\n")
	a.start("startup")
	origin.Commit(lessonFile("replicas"), "statement = \"One replica went down.\"\nadds = ['replicas: 1']\n")
	a.Git("pull", "--quiet")
	a.quiet(a.stop())
	a.says(a.edit("mine.yaml", "replicas: 1\n"), "replicas")
}

func TestTheAgentsOwnCommitsAreAsked(t *testing.T) {
	for name, then := range map[string]func(a testAgent){
		"on the default branch": func(testAgent) {},
		"after a rebase": func(a testAgent) {
			a.Git("rebase", "--quiet", "--force-rebase", "HEAD~")
		},
		"after a switch there and back": func(a testAgent) {
			a.Git("switch", "--quiet", "--detach", "HEAD~")
			a.quiet(a.stop())
			a.Git("switch", "--quiet", "main")
		},
		"after a move":  func(a testAgent) { a.Git("mv", "mine.sql", "moved.sql") },
		"after an edit": func(a testAgent) { a.Commit("mine.sql", theirDrop) },
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t)
			a.start("startup")
			a.Commit("mine.sql", drop)
			then(a)
			a.holds(a.stop(), "drop")
		})
	}
}

func TestASwitchWithoutARemote(t *testing.T) {
	a := newAgent(t)
	a.Git("switch", "--quiet", "--create", "theirs")
	a.Commit("theirs.sql", theirDrop)
	a.Git("switch", "--quiet", "main")
	a.start("startup")
	a.Git("switch", "--quiet", "theirs")
	a.quiet(a.stop())
	a.Git("switch", "--quiet", "--orphan", "pages")
	a.Git("checkout", "main", "--", "multidim.toml", "contexts")
	a.Commit()
	a.Write("mine.sql", drop)
	a.holds(a.stop(), "mine.sql")
}

func TestEachWorktreeHasItsOwnNote(t *testing.T) {
	a := newAgent(t)
	second := a.in(testkit.Folder(t))
	a.Git("worktree", "add", "--quiet", "-b", "second", second.Dir)
	a.start("startup")
	second.Write("theirs.sql", theirDrop)
	second.quiet(second.run("ls"))
	second.quiet(second.stop())
	a.Write("theirs.sql", theirDrop)
	a.holds(a.stop(), "theirs.sql")
	second.Commit("mine.sql", drop)
	second.holds(second.stop(), "mine.sql")
	a.Git("worktree", "remove", second.Dir)
	a.quiet(a.stop())
}

func TestWithoutASessionStart(t *testing.T) {
	a := newAgent(t)
	a.Write("theirs.sql", theirDrop)
	a.says(a.edit("mine.sql", drop), "mine.sql")
	held := a.stop()
	a.holds(held, "mine.sql")
	testkit.Lacks(t, held, "more place")

	afterPrompt := a.with("session_id", "two")
	afterPrompt.quiet(afterPrompt.prompt("Hello"))
	afterPrompt.quiet(afterPrompt.stop())
	a.holds(a.with("session_id", "three").stop(), "drop")
}

func TestWithoutANoteOnlyEditedFilesAreAsked(t *testing.T) {
	a := newAgent(t)
	a.Write("theirs.sql", theirDrop)
	a.start("startup")
	s, err := openSession(agent.Event{SessionID: "one"})
	testkit.Must(t, err)
	testkit.Must(t, os.RemoveAll(filepath.Join(s.dir, notesFolder)))
	a.quiet(a.stop())
	a.says(a.edit("mine.sql", drop), "mine.sql")
	a.holds(a.stop(), "mine.sql")
}

func TestALineThatArrivesBesideANotedOneIsNotAsked(t *testing.T) {
	const between = "-- a\n-- b\n-- c\n"
	origin := newAgent(t, "shared.sql", between)
	a := origin.in(testkit.Clone(t, origin.Dir))
	a.Write("shared.sql", drop+between)
	a.start("startup")
	origin.Git("switch", "--quiet", "--create", "theirs")
	origin.Commit("shared.sql", between+theirDrop)
	a.Git("pull", "--quiet", "--rebase", "--autostash", "origin", "theirs")
	testkit.Contains(t, a.Read("shared.sql"), drop, theirDrop)
	a.quiet(a.stop())
}

func TestWorkThatLiesWhereACommandLeadsIsNotAsked(t *testing.T) {
	for name, travel := range map[string]func(a testAgent){
		"a change of folder": func(a testAgent) { a.in(testkit.Folder(t)).start("startup") },
		"a switch that brings the store": func(a testAgent) {
			a.Git("switch", "--quiet", "--orphan", "empty")
			a.start("startup")
			a.Git("switch", "--quiet", "main")
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t)
			a.Write("theirs.sql", theirDrop)
			travel(a)
			a.quiet(a.send("PostToolUse", object{"tool_name": "Bash"}))
			a.quiet(a.stop())
			a.Write("mine.sql", drop)
			a.holds(a.stop(), "mine.sql")
		})
	}
}

func TestAForgottenBisectSilencesNothing(t *testing.T) {
	a := newAgent(t)
	a.Git("bisect", "start")
	a.start("startup")
	a.says(a.edit("mine.sql", drop), "mine.sql")
	a.holds(a.stop(), "mine.sql")
}
