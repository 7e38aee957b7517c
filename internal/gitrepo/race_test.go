package gitrepo_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/testkit"
)

// onceAt runs do the first time that a commit reaches a step.
func onceAt(t *testing.T, step string, do func()) {
	done := false
	gitrepo.AtEachStep(func(name string) {
		if name == step && !done {
			done = true
			do()
		}
	})
	t.Cleanup(func() { gitrepo.AtEachStep(func(string) {}) })
}

func TestABranchThatMovedMeanwhileKeepsItsCommit(t *testing.T) {
	for _, branch := range []string{"main", "side", "new"} {
		withAndWithoutGit(t, func(t *testing.T) {
			r := project(t)
			r.Git("branch", "side")
			theirs := r.Git("commit-tree", "-p", "HEAD", "-m", "Theirs", "HEAD^{tree}")
			onceAt(t, "checked", func() { r.Git("update-ref", "refs/heads/"+branch, theirs) })
			_, err := commit(r.Dir, gitrepo.CommitOptions{Branch: branch}, "a", "1")
			testkit.Must(t, err)
			testkit.Equal(t, branch, r.Git("log", "-2", "--format=%s", branch)+r.Status(), "Learn\nTheirs")
		})
	}
}

func TestABranchThatAnotherWorktreeIsRewritingIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		branch  string
		command []string
	}{
		"rebase":        {"side", []string{"rebase", "main"}},
		"rebase, apply": {"side", []string{"rebase", "--apply", "main"}},
		"rebase, stack": {"stacked", []string{"rebase", "--update-refs", "main"}},
		"bisect":        {"side", []string{"bisect", "start", "HEAD", "HEAD~2"}},
	} {
		t.Run(name, func(t *testing.T) {
			withAndWithoutGit(t, func(t *testing.T) {
				r, linked := project(t), testkit.Folder(t)
				r.Git("worktree", "add", "--quiet", "-b", "side", linked.Dir, "HEAD~1")
				linked.Git("branch", "stacked", linked.Commit("contexts/old.toml", "a = 9\n"))
				linked.Commit("more", "1")
				_, _ = linked.Try(c.command...) // a rebase stops at the conflict
				want := fmt.Sprintf("a %s of branch %s is in progress", c.command[0], c.branch)
				refusedCleanly(t, r, c.branch, want, "a", "1")
				refusedCleanly(t, linked, c.branch, want, "a", "1")
			})
		})
	}
}

func TestACommitGivesWayToARebaseThatStartsMeanwhile(t *testing.T) {
	for _, step := range []string{"objects", "checked", "ref"} {
		withAndWithoutGit(t, func(t *testing.T) {
			r := project(t)
			atWork(r)
			head := r.Head()
			// A rebase writes these before it needs the index, whose lock the commit holds.
			onceAt(t, step, func() {
				r.Write(".git/rebase-merge/head-name", "refs/heads/main\n", ".git/rebase-merge/orig-head", head+"\n")
			})
			refusedCleanly(t, r, "", "rebase", "contexts/a/new.toml", "b = 1\n", "contexts/old.toml", "a = 2\n")
		})
	}
}

func TestACancelledCommitChangesNothing(t *testing.T) {
	r := project(t)
	atWork(r)
	before := r.Head() + r.Status()
	ctx, cancel := context.WithCancel(t.Context())
	onceAt(t, "locked", cancel)
	repo, err := gitrepo.Open(r.Dir)
	testkit.Must(t, err)
	_, err = repo.Commit(ctx, gitrepo.CommitOptions{}, func(gitrepo.Base) (gitrepo.Edit, error) {
		return gitrepo.Edit{Message: "Learn", Files: []gitrepo.File{{Path: "a", Data: []byte("1")}}}, nil
	})
	testkit.Equal(t, "outcome", fmt.Sprint(err, r.Head()+r.Status(), r.Has(".git/index.lock")), fmt.Sprint(context.Canceled, before, false))
}
