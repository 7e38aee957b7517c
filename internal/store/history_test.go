package store_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

func history(t *testing.T, r testkit.Repo, filter store.Filter) string {
	t.Helper()
	entries, err := open(t, r).History(filter)
	testkit.Must(t, err)
	var lines []string
	for _, e := range entries {
		lines = append(lines, fmt.Sprint(e.Changes))
	}
	return strings.Join(lines, "\n")
}

func TestHistorySpeaksOfLessons(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Commit("team/multidim.toml", "format = 1\n")
	r = r.Sub("team")
	learn(t, r, trap("one"))
	learn(t, r, trap("gone"))
	r.Commit("contexts/db/traps/one.toml", strings.Replace(r.Read("contexts/db/traps/one.toml"), "cutover", "switch", 1), "code.go", "")
	r.Commit("contexts/db/traps/one.toml", "# A comment\n"+r.Read("contexts/db/traps/one.toml"))
	r.Git("rm", "--quiet", "contexts/db/traps/gone.toml")
	r.Commit()
	const edited = "[lesson one: trigger 'cutover' removed; trigger 'switch' added]"
	shallow := testkit.Clone(t, r.Sub("..").URL(), "--depth=1").Sub("team")
	for _, withGit := range []bool{true, false} {
		if !withGit {
			t.Setenv("PATH", "")
		}
		testkit.Equal(t, "newest two", history(t, r, store.Filter{Limit: 2}), "[lesson gone: removed]\n"+edited)
		testkit.Equal(t, "a trap", history(t, r, store.Filter{Lesson: "ONE", Limit: 9}), edited+"\n[lesson one: added]")
		testkit.Equal(t, "a deleted trap", history(t, r, store.Filter{Lesson: "gone", Limit: 9}), "[lesson gone: removed]\n[lesson gone: added]")
		testkit.Equal(t, "a shallow clone", history(t, shallow, store.Filter{Context: "db", Limit: 9}), "[lesson one: added]")
		changes, err := open(t, r).Diff("HEAD~3", "main^")
		testkit.Must(t, err)
		testkit.Equal(t, "a diff", fmt.Sprint(changes), edited)
	}
	_, err := open(t, r).History(store.Filter{Lesson: "onee", Limit: 9})
	refused(t, err, `did you mean "one"?`)
}

func TestARevertKeepsLaterLessons(t *testing.T) {
	r := testkit.NewStore(t)
	first := trap("one")
	first.Keywords = []string{"p"}
	old := learn(t, r, first)
	learn(t, r, trap("two"))
	learn(t, r, keywords("q"))
	for _, commits := range []int{1, 0} {
		written, err := open(t, r).Revert(t.Context(), old.Commit[:8], "")
		testkit.Must(t, err)
		testkit.Equal(t, "commits", min(1, len(written.Commit)), commits)
		testkit.Equal(t, "left", knows(t, open(t, r))+r.Status(), "[q] [two]")
	}
	_, err := open(t, r).Revert(t.Context(), "HEAD", "")
	testkit.Must(t, err)
	testkit.Equal(t, "the revert reverted", knows(t, open(t, r)), "[p q] [one two]")
}

func TestARevertTouchesOnlyTheStore(t *testing.T) {
	r := testkit.NewRepo(t)
	all := r.Commit("multidim.toml", "format = 1\n", "code.go", "", "contexts/db/traps/one.toml", testkit.Trap("One.", "x"))
	written, err := open(t, r).Revert(t.Context(), all, "")
	testkit.Must(t, err)
	testkit.Equal(t, "files", fmt.Sprint(written.Paths), "[contexts/db/traps/one.toml]")
	_, err = open(t, r).Revert(t.Context(), r.Commit("code.go", "x"), "")
	refused(t, err, "did not change the store")
}

func TestATrueConflictIsNamedAndNothingIsWritten(t *testing.T) {
	r := testkit.NewStore(t)
	added := learn(t, r, trap("one"))
	learn(t, r, catalog.Request{Context: "db", Lessons: []lesson.Edit{{Lesson: &lesson.Lesson{ID: "one", Severity: lesson.High}}}})
	head := r.Head()
	_, err := open(t, r).Revert(t.Context(), added.Commit, "")
	refused(t, err, `one side removes lesson "one", and the other changed it`)
	testkit.Equal(t, "state", r.Head()+r.Status(), head)
}
