package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

func mustRun(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	out, status := testkit.Run(t, dir, env, args...)
	testkit.Equal(t, out, status, 0)
	return out
}

func TestAStoppedAddLeavesNoCopyBehind(t *testing.T) {
	source := testkit.NewStore(t)
	source.Commit("contexts/db/traps/a.toml", testkit.Trap("One.", "one"))
	for _, signal := range []string{"INT", "TERM", "KILL"} {
		r, temp := testkit.NewStore(t), testkit.Folder(t)
		cmd := testkit.WithGitStep(t, "fetch --quiet", "kill -"+signal+" $PPID; sleep 1; exit 1", "add", source.Dir)
		cmd.Dir, cmd.Env = r.Dir, append(cmd.Env, "TMPDIR="+temp.Dir)
		if err := cmd.Run(); err == nil || cmd.ProcessState.Exited() {
			t.Fatalf("%s did not end it: %v", signal, err)
		}
		if signal == "KILL" {
			mustRun(t, r.Dir, []string{"TMPDIR=" + temp.Dir}, "add", source.Dir)
		}
		left, err := os.ReadDir(temp.Dir)
		testkit.Equal(t, "left after "+signal, fmt.Sprint(left, err), "[] <nil>")
	}
}

func TestEveryCommandThatWritesRecoversFirst(t *testing.T) {
	for _, next := range [][]string{
		{"init", "--agents=claude"}, {"new", "Move billing"}, {"check", "--fix"}, {"answer", "a", "Rehearsed on 3 May, in 12 minutes."}, {"import", "../none.json"},
	} {
		r := testkit.NewStore(t)
		r.Commit("contexts/db/traps/a.toml", testkit.Trap("One.", "one"))
		killed := testkit.WithGitStep(t, "update-ref", "kill -9 $PPID; exit 1", "init", "--agents=claude")
		killed.Dir = r.Dir
		if killed.Run() == nil || !r.Has(".git/index.lock") {
			t.Fatal("init did not die holding the lock")
		}
		r.WaitUntilIdle()
		testkit.Run(t, r.Dir, nil, next...)
		_, err := r.Try("cat-file", "-e", "HEAD:.claude/settings.json")
		again := next[0] == "init"
		testkit.Equal(t, next[0], fmt.Sprint(r.Has(".git/index.lock"), r.Has(".claude"), err == nil), fmt.Sprint(false, again, again))
	}
}

func TestAFailedInitLeavesNoRepository(t *testing.T) {
	folder := testkit.Folder(t)
	folder.Write("notes.txt", "mine")
	failing := testkit.WithGitStep(t, "update-ref", "exit 1", "init")
	failing.Dir = folder.Dir
	if failing.Run() == nil {
		t.Fatal("init did not fail")
	}
	left, err := os.ReadDir(folder.Dir)
	testkit.Equal(t, "left", fmt.Sprint(left, err), "[- notes.txt] <nil>")
}

func TestAPersonalStoreWhoseMakingWasKilledIsFinished(t *testing.T) {
	home := testkit.Folder(t)
	t.Setenv("MULTIDIM_MCP_HOME", home.Dir)
	learn := []string{"learn", "--personal", "--id=a", "--statement=A purge lost 900 orders.", "--adds=PURGE"}
	if testkit.WithGitStep(t, "update-ref", "kill -9 $PPID; exit 1", learn...).Run() == nil {
		t.Fatal("learn did not die")
	}
	home.Sub("repo").WaitUntilIdle()
	mustRun(t, home.Dir, nil, learn...)
	testkit.Equal(t, "files", home.Sub("repo").Git("ls-files"), "contexts/generic/traps/a.toml\nmultidim.toml")
}

// The file system monitor only fixes the moment: git asks it after reading the index, and before locking that.
func TestALearnInTheMiddleOfGitCommitIsKept(t *testing.T) {
	testkit.NeedsUnix(t)
	r := testkit.NewStore(t)
	r.Commit("work", "1")
	r.Write("work", "2")
	r.Git("add", "work")
	monitor := r.Script(".git/monitor", fmt.Sprintf(`mkdir .git/once && env -u GIT_CONFIG_PARAMETERS '%s' learn --id=z --statement='A purge lost orders.' --adds=PURGE >&2; exit 1`, testkit.Binary(t)))
	_, _ = r.Try("-c", "core.fsmonitor="+monitor, "commit", "--message", "Mine") // it fails, since the branch has moved
	testkit.Contains(t, mustRun(t, r.Dir, nil, "status"), "z.toml", "back in the index")
	r.Git("commit", "--quiet", "--message", "Mine")
	testkit.Equal(t, "HEAD", r.Git("ls-tree", "-r", "--name-only", "HEAD"), "contexts/generic/traps/z.toml\nmultidim.toml\nwork")
}

func TestFixingADocumentAndALinkToItIsNoRace(t *testing.T) {
	r := testkit.NewStore(t)
	r.Link("docs/adr/0002-latest.md", "0001-cutover.md")
	r.Commit("contexts/db/traps/a.toml", testkit.Trap("One.", "cutover"),
		"docs/adr/0001-cutover.md", "# Cutover\n## Context\nJobs are lost on restart.\n## Decision\nKeep jobs in PostgreSQL.\n## Consequences\nEach job costs one more write.\n")
	out, status := testkit.Run(t, r.Dir, nil, "check", "--fix")
	testkit.Equal(t, out, fmt.Sprint(status, strings.Count(r.Read("docs/adr/0001-cutover.md"), "last rehearsed")), "1 1")
}
