package store_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/lesson"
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
	testkit.Equal(t, "traps", fmt.Sprint(snapshot.LessonCount(), snapshot.LessonFile("trap_decision_14f85809d8f9b9cf").Lesson.Active, snapshot.Problems), "4 false []")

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
		s.Prepare()
		snapshot, err := s.Snapshot()
		testkit.Must(t, err)
		testkit.Equal(t, "traps", snapshot.LessonCount(), 4)
		testkit.Equal(t, "the backup is pointed out", strings.Contains(fmt.Sprint(s.Notices()), "store.json.bak1"), first)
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

// imported imports contexts, given as JSON, and returns the store and the notices.
func imported(t *testing.T, r testkit.Repo, contexts string) (*store.Snapshot, store.Brought) {
	t.Helper()
	old := testkit.Folder(t)
	old.Write("store.json", `{"version": 1, "contexts": [`+contexts+`]}`)
	brought, err := open(t, r).Import(old.Path("store.json"))
	testkit.Must(t, err)
	snapshot, err := open(t, r).Snapshot()
	testkit.Must(t, err)
	return snapshot, brought
}

func TestImportKeepsEveryAxis(t *testing.T) {
	const contexts = `{"name": "fleet", "axes": [{"name": "Cost", "question": "Fuel?"}, {"name": "cost", "question": "Lease?"},
		{"name": "Cost", "question": "Fuel?"}, {"question": "Tyres?"}]}, {"name": "Fleet", "axes": [{"name": "Cost", "question": "Tolls?"}]}`
	r := testkit.NewStore(t)
	snapshot, brought := imported(t, r, contexts)
	fleet, err := snapshot.Context("fleet")
	testkit.Must(t, err)
	testkit.Equal(t, "axes", fmt.Sprint(fleet.Axes), "[{Cost Fuel? []} {cost 2 Lease? []} {Unnamed Tyres? []} {Cost 3 Tolls? []}]")
	testkit.Contains(t, fmt.Sprint(brought.Notices), `became "cost 2"`)
	_, again := imported(t, r, contexts)
	testkit.Equal(t, "a second import", again.Commit, "")
}

func TestImportNamesTheBuiltInKeywordsThatItsOwnerMayHaveDeleted(t *testing.T) {
	_, brought := imported(t, testkit.NewStore(t), `{"name": "decision", "keywords": ["should we", "dilemma"]}`)
	testkit.Contains(t, fmt.Sprint(brought.Notices), ", risk,", "replace = true in contexts/decision/context.toml")
	testkit.Lacks(t, fmt.Sprint(brought.Notices), "dilemma")
}

func TestImportedTwinsAreAsLiveAndAsGraveAsEither(t *testing.T) {
	twin := func(context, severity string, active bool, triggers string) string {
		return fmt.Sprintf(`{"name": %q, "traps": [{"trap_id": "in-%[1]s", "statement": "Retries hid an outage", "mandatory_question": "Budget of %[1]s?",
			"triggers": [%s], "severity": %q, "active": %t}]}`, context, triggers, severity, active)
	}
	for want, twins := range map[string][]string{
		"true high [x y] Budget of b?":              {twin("a", "low", false, `"x"`), twin("b", "high", true, `"y"`)},
		"true high [x] Budget of a? Budget of b?":   {twin("a", "low", true, `"x"`), twin("b", "high", true, `"x"`)},
		"true high [x y] Budget of a? Budget of b?": {twin("a", "high", true, `"x"`), twin("b", "low", true, `"y"`)},
		"true low [x] Budget of a?":                 {twin("a", "low", true, `"x"`), twin("b", "high", false, `"x"`)},
		"true low [y] Budget of b?":                 {twin("a", "low", true, ""), twin("b", "low", true, `"y"`)},
	} {
		r, contexts := testkit.NewStore(t), strings.Join(twins, ",")
		snapshot, brought := imported(t, r, contexts)
		trap := snapshot.LessonFile("in-a").Lesson
		testkit.Equal(t, "the trap", fmt.Sprintln(trap.Active, trap.Severity, trap.Triggers, trap.Question), want+"\n")
		testkit.Contains(t, fmt.Sprint(brought.Notices), `lesson "in-b": it is the same lesson`)

		learn(t, r, catalog.Request{Context: "a", Lessons: []lesson.Edit{{Lesson: &lesson.Lesson{ID: "in-a", Active: false}, Sets: []string{"active"}}}})
		_, again := imported(t, r, contexts)
		testkit.Equal(t, "an import after the trap was retired", again.Commit, "")
	}
}

func TestAFailedFirstImportIsNamedAndTriedAgain(t *testing.T) {
	home, team := testkit.Folder(t), testkit.NewStore(t)
	t.Setenv("MULTIDIM_MCP_HOME", home.Dir)
	good := string(testkit.Data(t, "store.json"))
	home.Write("multidim/store.json", good[:90])
	run := func(dir string, args ...string) string {
		out, status := testkit.Run(t, dir, nil, args...)
		testkit.Equal(t, out, status, 0)
		return out
	}
	testkit.Contains(t, run(home.Dir, "learn", "--id=fuel", "--statement=Diesel ruined a van.", "--adds=DIESEL"), "store.json are not imported yet")
	testkit.Contains(t, run(team.Dir, "status", "--format=json"), "store.json are not imported yet")
	home.Write("multidim/store.json", good)
	testkit.Contains(t, run(home.Dir, "status"), "4 active", "imported")
	run(home.Dir, "revert", "HEAD")
	testkit.Lacks(t, run(home.Dir, "contexts"), "imported", "rollback last rehearsed")
}

func TestASecondImportLeavesARenamedTrapRetired(t *testing.T) {
	r, old := testkit.NewStore(t), testkit.Folder(t)
	old.Write("store.json", string(testkit.Data(t, "store.json")))
	_, err := open(t, r).Import(old.Path("store.json"))
	testkit.Must(t, err)
	learn(t, r, catalog.Request{Context: "generic", Lessons: []lesson.Edit{{Lesson: &lesson.Lesson{ID: "rollback-db-ops-donnees", Active: false}, Sets: []string{"active"}}}})
	again, err := open(t, r).Import(old.Path("store.json"))
	testkit.Must(t, err)
	testkit.Equal(t, "the commit", again.Commit, "")
}
