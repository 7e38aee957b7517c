package store_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

var everyKey = lesson.Edit{Lesson: &lesson.Lesson{ID: "a",
	Paths: []string{"*.tf"}, Adds: []string{`force\s*=`}, Removes: []string{"prevent_destroy"}, Touches: []string{"instance_types"},
	Commands: []string{"terraform destroy"}, Advice: "Drain first.", Evidence: []string{"figure"}, Owner: "@acme/platform", CausedBy: strings.Repeat("3f", 20),
}}

func trapIn(t *testing.T, r testkit.Repo, id string) *lesson.Lesson {
	t.Helper()
	snapshot, err := open(t, r).Current()
	testkit.Must(t, err)
	return snapshot.LessonFile(id).Lesson
}

// hasEveryKey wants lesson a to have the keys above, and the severity that was set beside them.
func hasEveryKey(t *testing.T, r testkit.Repo) {
	t.Helper()
	got := trapIn(t, r, "a")
	testkit.Equal(t, "keys", testkit.JSON(t, got), testkit.JSON(t, got.With(everyKey)))
	testkit.Equal(t, "severity", got.Severity, lesson.High)
}

var raised = lesson.Edit{Lesson: &lesson.Lesson{ID: "a", Severity: lesson.High}}

func TestLogAndDiffNameEveryKey(t *testing.T) {
	r := testkit.NewStore(t)
	learn(t, r, trap("a"))
	edit(t, r, everyKey)
	changes, err := open(t, r).Diff("HEAD~1", "HEAD")
	testkit.Must(t, err)
	for _, key := range strings.Fields("paths adds removes touches commands advice evidence owner caused_by") {
		testkit.Contains(t, changes[0].String(), key+" ")
		testkit.Contains(t, history(t, r, store.Filter{Lesson: "a", Limit: 1}), key+" ")
	}
}

func TestAddCarriesEveryKey(t *testing.T) {
	r, first, _ := subscribed(t)
	edit(t, r, raised)
	edit(t, first, everyKey)
	update(t, r, store.AddOptions{})
	hasEveryKey(t, r)

	other := testkit.NewStore(t)
	_, err := open(t, other).Add(store.AddOptions{URL: r.Dir})
	testkit.Must(t, err)
	hasEveryKey(t, other)
}

func TestSyncCarriesEveryKey(t *testing.T) {
	seed := testkit.NewStore(t)
	learn(t, seed, trap("a"))
	remote := testkit.Clone(t, seed.Dir, "--bare")
	a, b := testkit.Clone(t, remote.URL()), testkit.Clone(t, remote.URL())
	edit(t, a, everyKey)
	edit(t, b, raised)
	syncOf(t, a)
	syncOf(t, b)
	syncOf(t, a)
	hasEveryKey(t, a)
	hasEveryKey(t, b)
}

func TestRevertCarriesEveryKey(t *testing.T) {
	r := testkit.NewStore(t)
	revert := func(commit string) store.Written {
		written, err := open(t, r).Revert(t.Context(), commit, "")
		testkit.Must(t, err)
		return written
	}
	learn(t, r, trap("a"))
	edit(t, r, everyKey)
	withKeys := r.Head()
	edit(t, r, raised)
	undone := revert(withKeys)
	testkit.Equal(t, "keys are left", testkit.JSON(t, trapIn(t, r, "a")), testkit.JSON(t, lesson.New("").With(trap("a").Lessons[0]).With(raised)))
	revert(undone.Commit)
	hasEveryKey(t, r)
}

func TestImportKeepsEveryKeyOfALessonThatItEnriches(t *testing.T) {
	r, old := testkit.NewStore(t), testkit.Folder(t)
	learn(t, r, trap("a"))
	edit(t, r, raised)
	edit(t, r, everyKey)
	old.Write("store.json", `{"contexts": [{"name": "db", "traps": [{"statement": "Lesson a.", "mandatory_question": "When?", "triggers": ["failover"]}]}]}`)
	_, err := open(t, r).Import(old.Path("store.json"))
	testkit.Must(t, err)
	testkit.Contains(t, r.Read(trapA), "failover")
	hasEveryKey(t, r)
}
