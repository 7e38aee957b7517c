package store_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestImportLosesNothingWithoutANotice(t *testing.T) {
	r, old := testkit.NewStore(t), testkit.Folder(t)
	data := testkit.Data(t, "store.json")
	old.Write("store.json", string(data))
	brought, err := open(t, r).Import(old.Path("store.json"))
	testkit.Must(t, err)
	testkit.Equal(t, "commits", r.Git("rev-list", "--count", "HEAD")+r.Status(), "2")
	snapshot, err := open(t, testkit.Clone(t, r.Dir)).Snapshot()
	testkit.Must(t, err)
	kept := testkit.JSON(t, []any{snapshot.Contexts, snapshot.Settings.Filler, brought.Notices})

	var whole any
	testkit.Must(t, json.Unmarshal(data, &whole))
	var walk func(v any)
	walk = func(v any) {
		switch v := v.(type) {
		case map[string]any:
			for _, member := range v {
				walk(member)
			}
		case []any:
			for _, item := range v {
				walk(item)
			}
		case string:
			if v != "explicit_learning" && v != "Fallback." { // a default, and a built-in's description
				testkit.Contains(t, kept, strings.Trim(testkit.JSON(t, v), `"`))
			}
		}
	}
	walk(whole)
	testkit.Contains(t, fmt.Sprint(brought.Notices), `severity "critical" became high`, `it became "rollback-db-ops-donnees"`, "wording stays for the description")
	testkit.Equal(t, "traps", fmt.Sprint(snapshot.TrapCount(), snapshot.TrapFile("trap_decision_14f85809d8f9b9cf").Trap.Active, snapshot.Problems), "4 false []")

	again, err := open(t, r).Import(old.Path("store.json"))
	testkit.Must(t, err)
	testkit.Equal(t, "a second import", again.Commit, "")
}

func TestTheFirstStartImports(t *testing.T) {
	home := testkit.Folder(t)
	data := testkit.AsSaved(string(testkit.Data(t, "store.json")))["UTF-16LE"]
	home.Write("multidim/store.json", data, "multidim/store.json.bak1", "{}")
	t.Setenv("MULTIDIM_MCP_HOME", home.Dir)
	for _, first := range []bool{true, false} {
		s, err := store.Find("", home.Dir)
		testkit.Must(t, err)
		s.RecoverAndImport()
		snapshot, err := s.Snapshot()
		testkit.Must(t, err)
		testkit.Equal(t, "traps", snapshot.TrapCount(), 4)
		testkit.Equal(t, "the backup is pointed out", strings.Contains(fmt.Sprint(s.Greeting()), "store.json.bak1"), first)
	}
	testkit.Equal(t, "the file", home.Read("multidim/store.json"), data)
}

func FuzzImport(f *testing.F) {
	f.Add(testkit.Data(f, "store.json"))
	f.Add([]byte(`{"contexts": [3, {"name": 7, "keywords": "a", "axes": ["b", {}], "traps": [{"statement": "c"}, {"statement": "C!", "triggers": ["d"]}, {"trap_id": "\u0000"}]}]}`))
	f.Add([]byte(`{"contexts": [{"name": "../.git", "traps": [{"trap_id": ".", "statement": "a\r\nb", "triggers": ["="]}]}, {"name": "GENERIC", "keywords": ["a"]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := store.PlanImport(data)
		if err != nil {
			return
		}
		for _, file := range c.Files() {
			if !strings.HasPrefix(file.Path, "contexts/") || strings.Contains(file.Path, "/.") {
				t.Errorf("a file at %q", file.Path)
			}
		}
		if len(c.Problems) > 0 {
			t.Error(c.Problems)
		}
	})
}
