package catalog_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/multidim-go/multidim/contexts"
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/text"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func load(t *testing.T, namesAndContents ...string) *catalog.Catalog {
	t.Helper()
	fsys := fstest.MapFS{}
	for i := 0; i < len(namesAndContents); i += 2 {
		fsys[namesAndContents[i]] = &fstest.MapFile{Data: []byte(namesAndContents[i+1])}
	}
	c, err := catalog.Load(fsys)
	testkit.Must(t, err)
	return c
}

func TestBuiltInContexts(t *testing.T) {
	want := map[string]string{
		"generic":           "Structure, Causality, Time, Scale, Tensions, Blind spots, Lateral links, Emergence",
		"code_review":       "Correctness, Contract, Error handling, State and data, Tests, Security, Performance, Maintainability",
		"technical_writing": "Reader, Thesis, Structure, Evidence, Tone, Counter-arguments, Rhythm, Gaps",
		"decision":          "Real question, Options, Criteria, Trade-offs, Reversibility, Risk, Assumptions, Blind spots",
	}
	all := load(t).Contexts
	testkit.Equal(t, "contexts", len(all), len(want))
	for _, c := range all {
		var names []string
		for _, axis := range c.Axes {
			names = append(names, axis.Name)
			if !strings.HasSuffix(axis.Question, "?") || len(axis.Sublenses) != 3 {
				t.Errorf("%s/%s needs a question and three sub-lenses", c.Name, axis.Name)
			}
		}
		testkit.Equal(t, c.Name, strings.Join(names, ", "), want[c.Name])
		testkit.Equal(t, c.Name+" has keywords", len(c.Keywords) > 0, c.Name != "generic")
		testkit.Equal(t, c.Name+"'s traps", len(c.Lessons), 0)
	}
}

func TestBuiltInContextsHoldNothingPersonal(t *testing.T) {
	personal := regexp.MustCompile(`/home/|/Users/|[A-Z]:\\|\w@\w|https?://|\d+\.\d+\.\d+\.\d+`)
	t.Setenv("MULTIDIM_MCP_EXTRA_FORBIDDEN", testkit.StartEnv("MULTIDIM_MCP_EXTRA_FORBIDDEN"))
	names, _ := fs.Glob(contexts.Files, "*/*")
	testkit.Equal(t, "files", len(names), 4)
	for _, name := range names {
		data, _ := contexts.Files.ReadFile(name)
		testkit.Equal(t, name, personal.FindString(string(data))+text.SecretIn(string(data)), "")
	}
}

func TestEverydaySubjectsReachTheRightContext(t *testing.T) {
	c := load(t)
	for want, subjects := range map[string][]string{
		"decision": {"Should we migrate billing to PostgreSQL?", "Should I take the job in Lyon", "Kafka or SQS?", "Should the commit hook keep a cache?", "Compare the two vendors",
			"Choosing a CI provider", "Deciding whether to hire", "What are the risks of launching in March", "Redis vs Memcached", "Our options for the office lease"},
		"code_review": {"Review this pull request", "Refactoring the payment module", "A bug in the date parser", "Why are these tests flaky",
			"Look over my diff", "PR 4312 adds retries", "Debugging a deadlock", "Triage this bug report"},
		"technical_writing": {"An article on caching", "Improve the README", "Release notes for 2.0", "Documenting the API", "The quarterly report", "Draft a blog post"},
		"generic":           {"Why bees swarm", "Postal rates in Spain", "Sooner or later it rains.", "The contest is optional", "Barcode scanners"},
	} {
		for _, subject := range subjects {
			got, _ := c.Route(subject)
			testkit.Equal(t, subject, got.Name, want)
		}
	}
}

func TestTiesGoToOwnContextsByName(t *testing.T) {
	c := load(t, "contexts/zoo/context.toml", `keywords = ["risk"]`, "contexts/bank/context.toml", `keywords = ["risk", "risks"]`)
	got, keywords := c.Route("One risk, many risks")
	testkit.Equal(t, "context", got.Name, "bank")
	testkit.Equal(t, "distinct keywords", len(keywords), 1)
	testkit.Equal(t, "borrowed axes", c.AxesOf(got, "A pump")[0].Name, "Structure")
	decision, err := c.Context("decision")
	testkit.Must(t, err)
	testkit.Equal(t, "borrowed for a decision", c.AxesOf(got, "Should we move the queue?")[0].Name, decision.Axes[0].Name)
}

func TestTheStoreLiesOverTheBuiltIns(t *testing.T) {
	c := load(t, "contexts/decision/context.toml", "keywords = [\"Go/No-Go\"]\n[[axes]]\nname = \"risk\"\nquestion = \"Who is paged?\"\n[[axes]]\nname = \"Law\"",
		"contexts/code_review/context.toml", "replace = true\nkeywords = [\"gerrit\"]", "contexts/README.md", "ignored", "contexts/.hidden/x.toml", "not TOML")
	decision, _ := c.Context(" DECISION ")
	review, _ := c.Context("code_review")
	testkit.Equal(t, "problems", len(c.Problems), 0)
	testkit.Equal(t, "merged", fmt.Sprintln(len(decision.Axes), decision.Axes[5].Question, len(decision.Axes[5].Sublenses), decision.Keywords[len(decision.Keywords)-1]), "9 Who is paged? 3 go/no-go\n")
	testkit.Equal(t, "replaced", fmt.Sprint(review.Keywords, len(review.Axes)), "[gerrit] 0")
}

func TestTrapsFireWhicheverContextWins(t *testing.T) {
	c := load(t, "contexts/db/traps/b.toml", testkit.Trap("B.", "migration"), "contexts/db/traps/a.toml", testkit.Trap("A.", "article"),
		"contexts/ops/traps/z.toml", testkit.Trap("Z.", "migrate")+`severity = "high"`, "contexts/ops/traps/old.toml", testkit.Trap("Old.", "migrate")+"active = false")
	var got []string
	asked := c.Lessons().OnProse(lesson.Text{Titles: []analysis.Passage{{Text: "An article", Line: 1}, {Text: "on\nmigrating", Line: 7}}})
	for _, f := range asked {
		got = append(got, fmt.Sprint(f.Lesson.ID, f.Places[0].Line))
	}
	testkit.Equal(t, "fired", strings.Join(got, " "), "z8 a1 b8")
}

func TestBrokenFilesAreNamedWithTheirLine(t *testing.T) {
	good := testkit.Trap("A cutover failed.", "cutover")
	for content, want := range map[string]string{
		good + "severity = \"low\",\n":                         ":4: not valid TOML",
		good + "<<<<<<< HEAD\n":                                ":4: a merge conflict marker",
		good + "\nseverty = \"low\"":                           `:5: severty is not known|did you mean "severity"?`,
		good + "Severity = \"low\"":                            `:4: Severity is not known`,
		good + "severity = \"critical\"":                       `:4: severity cannot be "critical"|high, medium, low`,
		good + "active = \"no\"":                               ":4: active is a string, not true or false",
		good + "trap_id = \"First\"":                           `:4: lesson id "First" is already used by contexts/a/traps/first.toml`,
		strings.Replace(good, `["cutover"]`, `"cutover"`, 1):   ":3: triggers is a string, not a list",
		strings.Replace(good, "triggers", "trigger", 1):        `:3: trigger is not known|did you mean "triggers"?`,
		strings.Replace(good, `"cutover"]`, `"cutover",7]`, 1): ":3: triggers[1] is a number",
		good + "active\u00a0= true":                            "no-break space",
		`statement = “Curly”`:                                  "curly quotes",
		good + "#" + strings.Repeat("x", 256<<10):              "larger than 256 KiB",
	} {
		c := load(t, "contexts/a/traps/first.toml", good, "contexts/b/traps/second.toml", content)
		if len(c.Problems) != 1 {
			t.Errorf("%.200s: got %v", content, c.Problems)
			continue
		}
		testkit.Contains(t, c.Problems[0].Error()+" "+c.Problems[0].Fix, append(strings.Split(want, "|"), "contexts/b/traps/second.toml:")...)
	}
	testkit.Contains(t, load(t, "contexts/a/stray.toml", good).Problems[0].Fix, "traps/<id>.toml")
}

func TestStoreFilesAsPeopleSaveThem(t *testing.T) {
	for name, saved := range testkit.AsSaved("statement = \"\"\"\nLe café\na brûlé.\"\"\"\nmandatory_question = \"Où ?\"\ntriggers = [\"café\"]\n") {
		f := load(t, "contexts/a/traps/t.toml", saved).LessonFile("t")
		if f == nil || f.Lesson.Statement != "Le café\na brûlé." {
			t.Errorf("%s: got %+v", name, f)
		}
	}
}

func TestSettings(t *testing.T) {
	for content, want := range map[string]string{
		"fillers = []":                        `:1: fillers is not known|did you mean "filler"?`,
		`contexts = "../elsewhere"`:           "leads outside the store",
		`contexts = ".git/x"`:                 "leads outside the store",
		"[rules]\nTRAP_UNANSWEREED = \"off\"": `:2:|did you mean "TRAP_UNANSWERED"?`,
		"[rules]\nOFF_SUBJECT = \"never\"":    "off, warning, reject",
		"[[documents]]\npaths = []\n[[documents]]\npaths = [\"a\"]\ntemplate = \"mard\"": ":5: documents[1].template",
		"[[documents]]\npaths = [\"a[\"]":                                                "no pattern",
		"[templates.x]\nsections.a.headings = [\"A\"]":                                   "no required section",
	} {
		_, err := catalog.ParseSettings([]byte(content))
		if err == nil {
			t.Fatalf("accepted: %s", content)
		}
		testkit.Contains(t, hint.Text(err), strings.Split(want, "|")...)
	}
	if _, err := catalog.ParseSettings([]byte("format = 2\nunheard_of = 1")); !errors.Is(err, catalog.ErrNewerFormat) {
		t.Errorf("a newer format gave %v", err)
	}
}

func TestLint(t *testing.T) {
	c := load(t,
		"contexts/a/traps/a.toml", testkit.Trap("A cutover without a rollback cost four hours.", "cutover")+"fires_on = [\"Move billing\"]\nquiet_on = [\"Cut over the lawn\", \"Rename\"]",
		"contexts/a/traps/b.toml", testkit.Trap("The cutover without rollback cost four hours!", "switch"),
		"contexts/a/traps/c.toml", testkit.Trap("A billing cutover without a rollback cost four hours.", "should"))
	testkit.Contains(t, fmt.Sprint(c.Errors()), `a.toml:4: no trigger fires on "Move billing"`, `a.toml:5: trigger "cutover" fires on "Cut over the lawn"`, "b.toml:1: this is the same lesson as")
	testkit.Equal(t, "errors", len(c.Errors()), 3)
	testkit.Contains(t, fmt.Sprint(c.Warnings()), "c.toml:1: this is nearly the same lesson", `trigger "should" is in almost every subject`)
}

func TestPagesHoldEveryTrapOnce(t *testing.T) {
	var files []string
	for i := range 600 {
		files = append(files, fmt.Sprintf("contexts/c%d/traps/t%d.toml", i*i%7, i), testkit.Trap(fmt.Sprintf("Lesson %d.", i), "cutover"))
	}
	c, seen := load(t, files...), map[string]int{}
	for q := (catalog.Query{Budget: 8000}); ; {
		page, err := c.List(q)
		testkit.Must(t, err)
		for _, context := range page.Contexts {
			for _, trap := range context.Lessons {
				seen[trap.ID]++
				testkit.Equal(t, trap.ID, seen[trap.ID], 1)
			}
		}
		testkit.Equal(t, "traps left", page.LessonsLeft, 600-len(seen))
		q.Cursor = page.NextCursor
		if q.Cursor == "" {
			break
		}
	}
	page, _ := c.List(catalog.Query{Words: "lessons 17"})
	testkit.Equal(t, "query", fmt.Sprint(len(page.Contexts), len(page.Contexts[0].Lessons)), "1 1")
}
