package store_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/testkit"
)

// purged returns a remote from which the trap "leak" was taken by a forced push, and a clone from before that.
func purged(t *testing.T, prepare func(clone, remote testkit.Repo)) (clone, remote testkit.Repo, leak string) {
	remote = shared(t)
	owner := testkit.Clone(t, remote.URL())
	leak = learn(t, owner, trap("leak")).Commit
	learn(t, owner, trap("kept"))
	syncOf(t, owner)
	clone = testkit.Clone(t, remote.URL())
	prepare(clone, remote)
	owner.Git("rebase", "--quiet", "--onto", leak+"~1", leak)
	owner.Git("push", "--quiet", "--force")
	return clone, remote, leak
}

func TestSyncNeverSendsWhatWasPurged(t *testing.T) {
	for name, c := range map[string]struct {
		before func(clone, remote testkit.Repo)
		after  func(clone testkit.Repo)
	}{
		"plain":         {},
		"after a fetch": {after: func(clone testkit.Repo) { clone.Git("fetch", "--quiet") }},
		"with no tracking branch": {before: func(clone, remote testkit.Repo) {
			clone.Git("remote", "remove", "origin")
			clone.Git("config", "branch.main.remote", remote.URL())
			syncOf(t, clone)
		}},
		"after a pull that merged": {after: func(clone testkit.Repo) { clone.Git("pull", "--quiet", "--no-rebase", "--no-edit") }},
	} {
		t.Run(name, func(t *testing.T) {
			clone, remote, leak := purged(t, func(clone, remote testkit.Repo) {
				if c.before != nil {
					c.before(clone, remote)
				}
			})
			t.Setenv("GIT_AUTHOR_NAME", "Author")
			learn(t, clone, trap("own"))
			learn(t, clone, keywords("own"))
			t.Setenv("GIT_AUTHOR_NAME", "Syncer")
			if c.after != nil {
				c.after(clone)
			}
			synced := syncOf(t, clone)
			testkit.Contains(t, fmt.Sprint(synced.Notices, synced.Received), "a forced push took", "lesson leak: removed")
			testkit.Lacks(t, remote.Git("log", "--format=%H", "--name-only"), leak, "leak.toml")
			testkit.Contains(t, remote.Git("log", "-2", "--format=%an: %s"), "Author: Learn in db", "Author: Learn: Lesson own")
			testkit.Equal(t, "both sides", knows(t, open(t, remote))+knows(t, open(t, clone))+clone.Status(), strings.Repeat("[base own] [kept own]", 2))
			testkit.Equal(t, "a second sync", fmt.Sprint(syncOf(t, clone).Notices, clone.Head()), "[]"+remote.Head())
		})
	}
}

func TestAnEditToAPurgedLessonIsNeitherSentNorLost(t *testing.T) {
	clone, remote, _ := purged(t, func(_, _ testkit.Repo) {})
	learn(t, clone, catalog.Request{Context: "db", Lessons: []lesson.Edit{{Lesson: &lesson.Lesson{ID: "leak", Severity: lesson.High}}}})
	before := clone.Head() + remote.Head()
	for range 2 { // the first has moved origin/main
		_, err := open(t, clone).Sync(nil)
		refused(t, err, "one side removes lesson", "git pull --rebase")
	}
	testkit.Equal(t, "both sides", clone.Head()+remote.Head(), before)
}

func TestAnotherStoreAtANewAddressIsNoPurge(t *testing.T) {
	first := shared(t)
	r := testkit.Clone(t, first.URL())
	other := testkit.NewRepo(t)
	other.Commit("multidim.toml", "format = 1 # another\n")
	second := testkit.Clone(t, other.Dir, "--bare")
	r.Git("remote", "set-url", "origin", second.URL())
	_, err := open(t, r).Sync(nil)
	refused(t, err, "has a new address")
	testkit.Equal(t, "here", knows(t, open(t, r)), "[base] []")

	r.Git("remote", "remove", "origin")
	r.Git("remote", "add", "origin", second.URL())
	syncOf(t, r)
	testkit.Equal(t, "there", knows(t, open(t, second)), "[base] []")
}

func TestNoPurgedCommitGoesUpOnANewBranch(t *testing.T) {
	clone, remote, leak := purged(t, func(_, _ testkit.Repo) {})
	clone.Git("switch", "--quiet", "--create", "more")
	_, err := open(t, clone).Sync(nil)
	refused(t, err, "a forced push took out")
	testkit.Lacks(t, remote.Git("log", "--all", "--format=%H"), leak)
	clone.Git("rebase", "--quiet", "--fork-point", "origin/main")
	testkit.Equal(t, "pushed", syncOf(t, clone).Pushed, true)
}

func TestAPurgeBetweenTheFetchAndThePushStands(t *testing.T) {
	remote := shared(t)
	clone := testkit.Clone(t, remote.URL())
	leak := learn(t, clone, trap("leak")).Commit
	syncOf(t, clone)
	learn(t, clone, trap("own"))
	purge := fmt.Sprintf("git -C '%s' update-ref refs/heads/main %s~1", remote.Dir, leak)
	sync := testkit.WithGitStep(t, "push --porcelain", purge, "sync")
	sync.Dir = clone.Dir
	testkit.Must(t, sync.Run())
	testkit.Equal(t, "on the remote", knows(t, open(t, remote)), "[base] [own]")
}

func TestAPurgeCostsNoEditThatAMergeMade(t *testing.T) {
	clone, _, _ := purged(t, func(_, _ testkit.Repo) {})
	clone.Git("switch", "--quiet", "--create", "side")
	learn(t, clone, trap("side"))
	clone.Git("switch", "--quiet", "main")
	clone.Git("merge", "--quiet", "--no-ff", "--no-commit", "side")
	head := clone.Commit("contexts/db/traps/side.toml", testkit.Trap("Edited in the merge.", "x"))
	_, err := open(t, clone).Sync(nil)
	refused(t, err, "edits of its own to contexts/db/traps/side.toml")
	testkit.Equal(t, "the branch", clone.Head(), head)
}
