package gitrepo_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/testkit"
)

const lessonFile = "contexts/a/new.toml"

// droppedByGit commits two files, and writes the old index back as a racing `git commit` does.
func droppedByGit(t *testing.T) testkit.Repo {
	r := project(t)
	atWork(r)
	stale := r.Read(".git/index")
	mustCommit(t, r, lessonFile, "b = 1\n", "contexts/old.toml", "a = 2\n")
	r.Write(".git/index", stale)
	return r
}

func TestWhatGitDroppedIsPutBack(t *testing.T) {
	for name, next := range map[string]func(testkit.Repo){
		"at once":            func(r testkit.Repo) { testkit.Equal(t, "restored", len(recoverIn(t, r)), 2) },
		"by the next commit": func(r testkit.Repo) { mustCommit(t, r, "contexts/next.toml", "n = 1\n") },
		"after it left HEAD": func(r testkit.Repo) { r.Git("commit", "--quiet", "--message", "Mine"); recoverIn(t, r) },
	} {
		withAndWithoutGit(t, func(t *testing.T) {
			r := droppedByGit(t)
			next(r)
			r.Git("commit", "--quiet", "--message", "Mine")
			testkit.Equal(t, name, r.Git("show", "HEAD:"+lessonFile, "HEAD:contexts/old.toml", "HEAD:src/staged.txt"), "b = 1\na = 2\n2")
		})
	}
}

func TestWhatTheUserTookOutStaysOut(t *testing.T) {
	untrack := func(r testkit.Repo) { r.Git("rm", "--quiet", "--cached", lessonFile) }
	for name, takeOut := range map[string]func(testkit.Repo){
		"deleted":          func(r testkit.Repo) { r.Git("rm", "--quiet", lessonFile) },
		"reset":            func(r testkit.Repo) { r.Git("reset", "--quiet", "HEAD~1") },
		"edited":           func(r testkit.Repo) { untrack(r); r.Write(lessonFile, "mine") },
		"ignored":          func(r testkit.Repo) { untrack(r); r.Write(".gitignore", "contexts/a\n") },
		"hours later":      func(r testkit.Repo) { age(t, r); untrack(r); r.Git("commit", "--quiet", "--message", "Untrack") },
		"after a commit":   func(r testkit.Repo) { r.Commit("work", "1"); untrack(r) },
		"once it was safe": func(r testkit.Repo) { age(t, r); recoverIn(t, r); untrack(r) },
	} {
		r := project(t)
		mustCommit(t, r, lessonFile, "b = 1\n")
		takeOut(r)
		before := r.Status()
		testkit.Equal(t, name, fmt.Sprint(recoverIn(t, r), r.Status()), "[]"+before)
	}
}

func TestOneFileTakenOutOfACommitStaysOut(t *testing.T) {
	r := project(t)
	mustCommit(t, r, lessonFile, "b = 1\n", ".mcp.json", "{}")
	r.Git("rm", "--quiet", "--cached", ".mcp.json")
	testkit.Equal(t, "restored", len(recoverIn(t, r)), 0)
}

// age makes it two hours since the last commit of ours.
func age(t *testing.T, r testkit.Repo) {
	testkit.Must(t, os.Chtimes(r.Path(".git/multidim/recent/"+r.Head()), time.Time{}, time.Now().Add(-2*time.Hour)))
}

func TestTheLockOutlastsTheCommit(t *testing.T) {
	r := project(t)
	var beforeInstall time.Time
	onceAt(t, "index", func() { beforeInstall = time.Now() })
	repo, err := gitrepo.Open(r.Dir)
	testkit.Must(t, err)
	for i := range 5000 {
		r.Write(fmt.Sprint("many/", i), "")
	}
	r.Commit()
	mustCommit(t, r, lessonFile, "b = 1\n")
	// Only a lower bound, which a slow machine cannot break.
	testkit.Equal(t, "held for a reader of 5,000 files", time.Since(beforeInstall) >= repo.ReadingTime() && repo.ReadingTime() > 50*time.Millisecond, true)
}
