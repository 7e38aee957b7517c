package store_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

var everyKey = catalog.CodeKeys{
	Paths: []string{"*.tf"}, Adds: []string{`force\s*=`}, Removes: []string{"prevent_destroy"}, Touches: []string{"instance_types"},
	Commands: []string{"terraform destroy"}, Advice: "Drain first.", Evidence: []string{"figure"}, Owner: "@acme/platform", CausedBy: strings.Repeat("3f", 20),
}

func trapIn(t *testing.T, r testkit.Repo, id string) *catalog.Trap {
	t.Helper()
	snapshot, err := open(t, r).Current()
	testkit.Must(t, err)
	return snapshot.TrapFile(id).Trap
}

// hasEveryKey wants trap a to have the keys above, and the severity that was set beside them.
func hasEveryKey(t *testing.T, r testkit.Repo) {
	t.Helper()
	got := trapIn(t, r, "a")
	testkit.Equal(t, "keys", testkit.JSON(t, got.CodeKeys), testkit.JSON(t, everyKey))
	testkit.Equal(t, "severity", got.Severity, catalog.High)
}

var raised = catalog.TrapChange{ID: "a", Severity: catalog.High}

func TestLogAndDiffNameEveryKey(t *testing.T) {
	r := testkit.NewStore(t)
	learn(t, r, trap("a"))
	edit(t, r, catalog.TrapChange{ID: "a", CodeKeys: everyKey})
	changes, err := open(t, r).Diff("HEAD~1", "HEAD")
	testkit.Must(t, err)
	for field := range reflect.TypeFor[catalog.CodeKeys]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		testkit.Contains(t, changes[0].String(), key+" ")
		testkit.Contains(t, history(t, r, store.Filter{Trap: "a", Limit: 1}), key+" ")
	}
}

func TestAddCarriesEveryKey(t *testing.T) {
	r, first, _ := subscribed(t)
	edit(t, r, raised)
	edit(t, first, catalog.TrapChange{ID: "a", CodeKeys: everyKey})
	testkit.Equal(t, "an update", update(t, r, store.UpdateOptions{}).Upgrade, catalog.UpgradeNotice)
	hasEveryKey(t, r)

	other := testkit.NewStore(t)
	brought, err := open(t, other).Add(r.Dir, "", nil, nil)
	testkit.Must(t, err)
	testkit.Equal(t, "a first add", brought.Upgrade, catalog.UpgradeNotice)
	hasEveryKey(t, other)

	edit(t, first, catalog.TrapChange{ID: "a", CodeKeys: catalog.CodeKeys{Owner: "@acme/data"}})
	testkit.Equal(t, "a later update", update(t, r, store.UpdateOptions{}).Upgrade, "")
}

func TestSyncCarriesEveryKey(t *testing.T) {
	seed := testkit.NewStore(t)
	learn(t, seed, trap("a"))
	remote := testkit.Clone(t, seed.Dir, "--bare")
	a, b := testkit.Clone(t, remote.URL()), testkit.Clone(t, remote.URL())
	edit(t, a, catalog.TrapChange{ID: "a", CodeKeys: everyKey})
	edit(t, b, raised)
	syncOf(t, a)
	testkit.Equal(t, "who receives them", syncOf(t, b).Upgrade, catalog.UpgradeNotice)
	testkit.Equal(t, "who had them", syncOf(t, a).Upgrade, "")
	hasEveryKey(t, a)
	hasEveryKey(t, b)
}

func TestRevertCarriesEveryKey(t *testing.T) {
	r := testkit.NewStore(t)
	revert := func(commit string) store.Written {
		written, err := open(t, r).Revert(t.Context(), commit)
		testkit.Must(t, err)
		return written
	}
	learn(t, r, trap("a"))
	edit(t, r, catalog.TrapChange{ID: "a", CodeKeys: everyKey})
	withKeys := r.Head()
	edit(t, r, raised)
	undone := revert(withKeys)
	testkit.Equal(t, "keys are left", trapIn(t, r, "a").UsesNewKeys(), false)
	testkit.Equal(t, "taking them out", undone.Upgrade, "")
	testkit.Equal(t, "bringing them back", revert(undone.Commit).Upgrade, catalog.UpgradeNotice)
	hasEveryKey(t, r)

	r = testkit.NewStore(t)
	r.Commit("multidim.toml", "format = 1\nscope = [\"infra\"]\n")
	r.Commit("multidim.toml", "format = 1\n")
	testkit.Equal(t, "bringing a setting back", revert("HEAD").Upgrade, catalog.UpgradeNotice)
}

func TestImportKeepsEveryKeyOfALessonThatItEnriches(t *testing.T) {
	r, old := testkit.NewStore(t), testkit.Folder(t)
	learn(t, r, trap("a"))
	edit(t, r, catalog.TrapChange{ID: "a", Severity: catalog.High, CodeKeys: everyKey})
	old.Write("store.json", `{"contexts": [{"name": "db", "traps": [{"statement": "Lesson a.", "mandatory_question": "When?", "triggers": ["failover"]}]}]}`)
	_, err := open(t, r).Import(old.Path("store.json"))
	testkit.Must(t, err)
	testkit.Contains(t, r.Read(trapA), "failover")
	hasEveryKey(t, r)
}
