package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

func tryLearn(t *testing.T, c *catalog.Catalog, arguments string) (catalog.Outcome, error) {
	t.Helper()
	v, err := value.ParseJSON(arguments, false)
	testkit.Must(t, err)
	r := value.NewReader(v, true)
	lesson := catalog.ReadRequest(r)
	if err := r.Close(); err != nil {
		return catalog.Outcome{}, err
	}
	return c.Learn(lesson)
}

func learn(t *testing.T, c *catalog.Catalog, arguments string) (*catalog.Catalog, catalog.Outcome) {
	t.Helper()
	outcome, err := tryLearn(t, c, arguments)
	testkit.Must(t, err)
	return c.With(outcome.Files), outcome
}

func trapJSON(context, statement, more string) string {
	return fmt.Sprintf(`{"context": %q, "traps": [{"statement": %q, "mandatory_question": "When?", "triggers": ["Cutover"]%s}]}`, context, statement, more)
}

func TestLearnWritesOneReadableFile(t *testing.T) {
	_, outcome := learn(t, load(t), trapJSON("billing", "A cutover without a rollback cost four hours.", ""))
	testkit.Equal(t, "files", len(outcome.Files), 1)
	testkit.Contains(t, outcome.Files[0].Path, "contexts/billing/traps/cutover-without-rollback-cost-")
	testkit.Equal(t, "file", string(outcome.Files[0].Data), "statement = \"A cutover without a rollback cost four hours.\"\nmandatory_question = \"When?\"\ntriggers = [\"cutover\"]\n")
}

func TestTrapsMergeByIDThenByIdea(t *testing.T) {
	c, _ := learn(t, load(t), trapJSON("db", "Retry when lag > 3 s.", `, "trap_id": "lag", "severity": "high"`))
	c, outcome := learn(t, c, trapJSON("db", "retry when the lag>3 s", `, "source": "March"`))
	testkit.Equal(t, "the same idea", fmt.Sprint(outcome.LessonsUpdated, outcome.LessonIDs, c.LessonFile("lag").Lesson.Severity), "1 [lag]high")

	c, outcome = learn(t, c, trapJSON("db", "Never retry when lag > 3 s.", ""))
	testkit.Equal(t, "its opposite is added", outcome.LessonsAdded, 1)
	c, outcome = learn(t, c, trapJSON("db", "Retry when replica lag > 3 s.", ""))
	testkit.Contains(t, fmt.Sprint(outcome.Notices), `nearly the same lesson as "lag"`)

	c, _ = learn(t, c, `{"context": "generic", "traps": [{"trap_id": "LAG", "active": false}]}`)
	testkit.Contains(t, string(c.LessonFile("lag").Data), "active = false", `source = "March"`)
}

func TestLearnRefuses(t *testing.T) {
	c := load(t, "contexts/db/traps/one.toml", testkit.Trap("One.", "x"), "contexts/db/traps/two.toml", testkit.Trap("Two.", "x"), "contexts/db/traps/torn.toml", "statement =")
	for arguments, want := range map[string]string{
		trapJSON("db", "Two.", `, "trap_id": "one"`):                             "its id belongs to one lesson and its statement to another",
		trapJSON("web", "Three.", `, "trap_id": "one"`):                          `another lesson, in context "db"`,
		trapJSON("db", "Three.", `, "trap_id": "torn"`):                          "mend that file first",
		trapJSON("db", "Three.", `, "severity": "critical"`):                     `traps[0].severity cannot be "critical"`,
		trapJSON("db", "Three.", `, "quiet_on": ["a cutover"]`):                  `fires on "a cutover"`,
		trapJSON("db", " ", ""):                                                  "traps[0].statement is blank",
		trapJSON("Should we move billing?", "Three.", ""):                        "cannot be the name of a new context",
		`{"context": "db", "traps": [{"trap_id": "onee", "active": false}]}`:     `did you mean "one"?`,
		`{"context": "db", "traps": [{"statement": "A."}, {"statement": "B."}]}`: "every lesson was refused",
		`{"context": "generic", "keywords": ["x"]}`:                              "keywords cannot be added to generic",
		`{"context": "db", "keywords": [7]}`:                                     "keywords[0] is a number",
		`{"context": "db", "axes": [{"question": "Why?"}]}`:                      "axes[0].name is missing",
	} {
		_, err := tryLearn(t, c, arguments)
		if err == nil {
			t.Fatalf("accepted: %s", arguments)
		}
		testkit.Contains(t, hint.Text(err), want)
	}
}

func TestLearnNotices(t *testing.T) {
	_, outcome := learn(t, load(t), `{"context": "decisoin", "keywords": [" Vote ", "vote"], "traps": [{"statement": "A."}, {"statement": "B.", "mandatory_question": "Why?", "triggers": ["the"]}]}`)
	testkit.Contains(t, fmt.Sprint(outcome.Notices, outcome.Refused), `one typo away from "decision"`, `trigger "the" is in almost every subject`, "it lacks mandatory_question and triggers")
	testkit.Equal(t, "keywords", outcome.KeywordsAdded, 1)
}

func TestUnsafeNamesGetSafeFiles(t *testing.T) {
	for _, id := range []string{"../up", "CON", "nul.txt", "a/b", `a\b`, "a:b", "dot.", ".hidden", strings.Repeat("long", 80), "💥"} {
		c, outcome := learn(t, load(t), trapJSON("ops/db", "One.", fmt.Sprintf(`, "trap_id": %s`, testkit.JSON(t, id))))
		for _, f := range outcome.Files {
			if !strings.HasPrefix(f.Path, "contexts/ops-db-") || !catalog.SafePath(f.Path) || strings.Count(f.Path, "/") > 3 {
				t.Errorf("%q is kept at %q", id, f.Path)
			}
		}
		testkit.Equal(t, "names", c.ContextOf(c.LessonFile(id)).Name+" "+c.LessonFile(id).Lesson.ID, "ops/db "+id)
	}
}

func TestANameIsOneFileInAnyUnicodeForm(t *testing.T) {
	_, outcome := learn(t, load(t), `{"context": "cafe\u0301", "traps": [{"trap_id": "the\u0301", "statement": "A.", "mandatory_question": "B?", "triggers": ["c"]}]}`)
	testkit.Equal(t, "path", outcome.Files[0].Path, "contexts/caf\u00e9/traps/th\u00e9.toml")
}

func TestLearnKeepsAFileAsPeopleWroteIt(t *testing.T) {
	const written = "# Ask Ops first.\r\nkeywords = ['pg'] # short\r\ndescription = \"Databases.\"\r\n\r\n[[axes]]\r\nquestion = \"Old?\" # ours\r\nname = \"Locks\"\r\n"
	_, outcome := learn(t, load(t, "contexts/db/context.toml", written), `{"context": "DB", "keywords": ["wal"], "axes": [{"name": "locks", "question": "New?"}]}`)
	testkit.Equal(t, "file", string(outcome.Files[0].Data), strings.NewReplacer("['pg']", `["pg", "wal"]`, "Old?", "New?").Replace(written))
}

func TestLearningTwiceEqualsLearningOnce(t *testing.T) {
	phrase := rapid.StringMatching(`[a-cÉ副]["\\\n#' a-c]{0,6}[a-c]`)
	phrases := rapid.SliceOfN(phrase, 1, 3)
	lesson := rapid.Custom(func(t *rapid.T) catalog.Request {
		l := catalog.Request{Context: rapid.SampledFrom([]string{"decision", "DB", "db", "a/b"}).Draw(t, "context"), Description: phrase.Draw(t, "description"), Keywords: phrases.Draw(t, "keywords")}
		for _, name := range rapid.SliceOfN(rapid.SampledFrom([]string{"Risk", "locks", "Locks"}), 0, 3).Draw(t, "axes") {
			l.Axes = append(l.Axes, catalog.Axis{Name: name, Question: phrase.Draw(t, "question"), Sublenses: phrases.Draw(t, "sublenses")})
		}
		l.Lessons = []lesson.Edit{{Lesson: &lesson.Lesson{ID: rapid.SampledFrom([]string{"", "one", "../two"}).Draw(t, "id"),
			Statement: phrase.Draw(t, "statement"), Question: phrase.Draw(t, "question"), Triggers: phrases.Draw(t, "triggers")}}}
		return l
	})
	rapid.Check(t, func(t *rapid.T) {
		c := catalog.New(catalog.DefaultSettings(), nil)
		for _, l := range rapid.SliceOfN(lesson, 1, 4).Draw(t, "lessons") {
			first, err := c.Learn(l)
			if err != nil {
				continue // an id that another lesson has
			}
			c = c.With(first.Files)
			second, err := c.Learn(l)
			if err != nil || len(c.Problems)+second.LessonsAdded+second.LessonsUpdated+second.KeywordsAdded+second.AxesAdded+second.AxesUpdated > 0 {
				t.Fatalf("the second learn gave %+v, %v, %v", second, err, c.Problems)
			}
			for _, f := range second.Files {
				if string(f.Data) != string(c.File(f.Path).Data) {
					t.Fatalf("%s changed to:\n%s", f.Path, f.Data)
				}
			}
		}
	})
}

func TestMergeByMeaning(t *testing.T) {
	const layer, trap = "contexts/db/context.toml", "contexts/db/traps/t.toml"
	one := testkit.Trap("One.", "x")
	for _, c := range []struct{ name, path, base, ours, theirs, want string }{
		{"keywords", layer, `keywords = ["a", "b"]`, "# ours\nkeywords = [\"a\", \"b\", \"c\"]", `keywords = ["b", "d"]`, "# ours\nkeywords = [\"b\", \"c\", \"d\"]"},
		{"both new", layer, "", "[[axes]]\nname = \"A\"\n", "[[axes]]\nname = \"B\"\n", "[[axes]]\nname = \"A\"\n\n[[axes]]\nname = \"B\"\n"},
		{"fields", trap, one, one + "severity = \"high\"\n", one + "active = false\n", one + "severity = \"high\"\nactive = false\n"},
		{"one field", trap, one, one + `severity = "high"`, one + `severity = "low"`, `conflict: severity is "high" on one side and "low" on the other`},
		{"removed and changed", trap, one, one + `severity = "high"`, "", `conflict: one side removes lesson "t", and the other changed it`},
		{"settings", "multidim.toml", "format = 1\n", "format = 1\nfiller = [\"a\"]\n", "format = 1\nsign = false\n", "format = 1\nsign = false\nfiller = [\"a\"]\n"},
	} {
		orNil := func(s string) []byte { return append([]byte(nil), s...) }
		merged, conflicts := catalog.Merge("contexts", c.path, orNil(c.base), orNil(c.ours), orNil(c.theirs))
		got := string(merged)
		if len(conflicts) > 0 {
			got = "conflict" + strings.TrimPrefix(conflicts[0], c.path)
		}
		testkit.Equal(t, c.name, got, c.want)
	}
}

func TestDiffPutsWeakenedLessonsFirst(t *testing.T) {
	before := load(t, "contexts/a/traps/narrowed.toml", strings.Replace(testkit.Trap("A.", "cutover"), `"cutover"`, `"cutover", "migration"`, 1),
		"contexts/a/traps/commented.toml", testkit.Trap("B.", "x"), "contexts/a/traps/retired.toml", testkit.Trap("C.", "x"), "contexts/a/traps/torn.toml", testkit.Trap("D.", "x"))
	after := load(t, "contexts/a/traps/narrowed.toml", testkit.Trap("A.", "cutover"), "contexts/a/traps/added.toml", testkit.Trap("E.", "x"),
		"contexts/a/traps/commented.toml", "# Note\n"+testkit.Trap("B.", "x"), "contexts/a/traps/retired.toml", testkit.Trap("C.", "x")+"active = false", "contexts/a/traps/torn.toml", "")
	testkit.Equal(t, "changes", fmt.Sprint(catalog.Diff(before.Files(), after.Files())),
		"[lesson narrowed: trigger 'migration' removed lesson retired: retired file contexts/a/traps/torn.toml: broken; line 1: statement is missing lesson added: added]")
}
