package lesson_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestTheTeamsLessonsComeFirstAndTheGravestOfEach(t *testing.T) {
	on := func(id, severity string) *lesson.Lesson {
		return parse(t, id, "commands = ['rm']\nseverity = '"+severity+"'")
	}
	set := lesson.NewSet(on("d", "low"), on("c", "medium")).
		With(lesson.Added, lesson.NewSet(on("b", "medium"), on("z", "high"))).With(lesson.Personal, lesson.NewSet(on("a", "high")))
	fired := set.OnCommand(pattern.ReadScript("ls; rm a"))
	testkit.Equal(t, "order", idsOf(fired), "z b c d a")
	testkit.Equal(t, "who needs an answer", fmt.Sprint(fired[0].NeedsAnswer(), fired[4].NeedsAnswer()), "true false")
	testkit.Equal(t, "another command", idsOf(set.OnCommand(pattern.ReadScript("ls"))), "")
	testkit.Equal(t, "empty", fmt.Sprint(lesson.NewSet().IsEmpty(), lesson.NewSet().With(lesson.Personal, set).IsEmpty()), "true false")
}

func TestTheScopeNarrowsOnlyTheTeamsLessons(t *testing.T) {
	set := lesson.NewSet(parse(t, "team", "paths = ['*.sql']"), parse(t, "command", "commands = ['rm']")).
		With(lesson.Personal, lesson.NewSet(parse(t, "own", "paths = ['*.sql']"))).
		Watching(lesson.Watch{Scope: pattern.NewPaths([]string{"/db"}), IsStoreFile: pattern.NewPaths([]string{"vendor"}).Takes})
	for name, want := range map[string]string{"db/a.sql": "team own", "ui/a.sql": "own", "db/vendor/a.sql": "", "db/a.txt": ""} {
		testkit.Equal(t, name, idsOf(set.OnPaths(source.Working(t.TempDir(), nil), []string{name})), want)
	}
}

func TestProseAsksOrSuggests(t *testing.T) {
	const keys = "triggers = ['cutover', 'switchover']\nmandatory_question = 'When?'\n"
	set := lesson.NewSet(parse(t, "medium", keys), parse(t, "high", keys+"severity = 'high'"))
	filler := func(n int) string { return strings.Repeat("word ", n) }
	for _, c := range []struct{ name, title, decision, rest, want string }{
		{"in the title", "The cutover", "Go.", filler(1000), "high medium"},
		{"in a short decision", "Plan", "One cutover.", filler(147), "high medium"},
		{"in passing", "Plan", "One cutover.", filler(148), "high (medium)"},
		{"dwelt on", "Plan", "One cutover.", strings.Repeat("cutover ", 9) + filler(1000), "high medium"},
		{"nearly dwelt on", "Plan", "One cutover.", strings.Repeat("cutover ", 8) + filler(1000), "high (medium)"},
		{"dwelt on in two forms", "Plan", "One cutover.", strings.Repeat("switchover ", 6) + filler(1000), "high medium"},
		{"often elsewhere", "Plan", "Go.", strings.Repeat("cutover ", 4) + filler(1000), "(high) (medium)"},
		{"seldom elsewhere", "Plan", "Go.", strings.Repeat("cutover ", 3) + filler(1000), ""},
	} {
		decision := []analysis.Passage{{Text: c.decision, Line: 5}}
		fired := set.OnProse(lesson.Text{Titles: []analysis.Passage{{Text: c.title, Line: 1}}, Decision: decision,
			Body: func() []analysis.Passage { return append(decision, analysis.Passage{Text: c.rest, Line: 9}) }})
		testkit.Equal(t, c.name, idsOf(fired), c.want)
	}
	fired := set.OnProse(lesson.Text{Decision: []analysis.Passage{{Text: "First\na cutover, a cutover\nand a switchover.", Line: 5}}})
	testkit.Equal(t, "places", fmt.Sprint(fired[0].Places[0].Line, fired[0].Places[1].Line, len(fired[0].Places)), "6 7 2")
}

// placesIn returns where a lesson fires on the change between two sets of files. A removed line has a minus.
func placesIn(t *testing.T, keys string, before, after []string) string {
	t.Helper()
	fired, err := lesson.NewSet(parse(t, "a", keys)).OnChange(changeOf(t, before, after))
	testkit.Must(t, err)
	var places []string
	for _, f := range fired {
		for _, p := range f.Places {
			places = append(places, fmt.Sprintf("%s%s:%d", map[bool]string{true: "-"}[p.Removed], p.Path, p.Line))
		}
	}
	return strings.Join(places, " ")
}

func TestWhichLinesAreNew(t *testing.T) {
	const drop = "DROP a;\n"
	files := func(namesAndContents ...string) []string { return namesAndContents }
	for _, c := range []struct {
		name, keys    string
		before, after []string
		want          string
	}{
		{"paths alone", "paths = ['db']", files("db/a", "x", "db/b", "x"), files("db/b", "y", "ui/c", "z"), "-db/a:1 db/b:1"},
		{"added", "adds = ['DROP']", files("a", "x\n"), files("a", "x\n"+drop), "a:2"},
		{"added in a file that is not taken", "paths = ['b']\nadds = ['DROP']", nil, files("a", drop, "b", "x"), ""},
		{"removed", "removes = ['DROP']", files("a", "x\n"+drop), files("a", "x\n"), "-a:2"},
		{"edited", "touches = ['DROP']", files("a", drop), files("a", "DROP b;\n"), "a:1"},
		{"edited, and not added or removed", "adds = ['DROP']\nremoves = ['DROP']", files("a", drop), files("a", "DROP b;\n"), ""},
		{"one edited and one removed", "touches = ['DROP']", files("a", drop+"DROP c;\n"), files("a", "DROP b;\n"), "a:1 -a:2"},
		{"found by two keys", "adds = ['DROP']\ntouches = ['DROP']", nil, files("a", drop), "a:1"},
		{"indented", "touches = ['DROP']", files("a", drop), files("a", "x\n  DROP  a ;\n"), ""},
		{"moved between old files", "adds = ['DROP']", files("a", drop+"x", "b", "y"), files("a", "x", "b", drop+"y"), ""},
		{"moved into a new file", "touches = ['DROP']", files("a", drop+"x"), files("a", "x", "b", drop), ""},
		{"moved out of a deleted file", "touches = ['DROP']", files("a", drop, "b", "y"), files("b", drop+"y"), ""},
		{"a renamed file is known by its content", "adds = ['DROP']", files("m", drop+"x"), files("a", drop+"y", "z", drop+"x"), "a:1"},
		{"a moved and edited file by its name", "adds = ['DROP']", files("old/z", drop+"x"), files("new/a", drop+"y", "new/z", drop+"z"), "new/a:1"},
	} {
		testkit.Equal(t, c.name, placesIn(t, c.keys, c.before, c.after), c.want)
	}
}

func TestAFileThatCannotBeReadFiresAndSaysWhy(t *testing.T) {
	dir := testkit.Folder(t)
	dir.Write("dump.sql", "", "dump.txt", "")
	for _, name := range []string{"dump.sql", "dump.txt"} {
		dir.Write(name, strings.Repeat("x\n", 5000))
		testkit.Must(t, os.Truncate(dir.Path(name), 100<<20+1))
	}
	set := lesson.NewSet(parse(t, "sql", "paths = ['*.sql']\nadds = ['DROP']"), parse(t, "go", "paths = ['*.go']\nadds = ['DROP']"))
	fired, err := set.OnChange(source.CompareFiles(nil, source.Working(dir.Dir, nil), []string{"dump.sql", "dump.txt"}))
	testkit.Must(t, err)
	testkit.Equal(t, "fired", idsOf(fired), "sql")
	testkit.Equal(t, "why", lesson.Describe(fired[0].Places, func(p lesson.Place) string { return p.Path }),
		"changing dump.sql, which could not be read: it is larger than 100 MiB")
}

func TestHowAPlaceIsWorded(t *testing.T) {
	for want, places := range map[string][]lesson.Place{
		"it":                            {{Text: "x"}},
		"removing it":                   {{Text: "x", Removed: true}},
		"deleting it":                   {{Removed: true}},
		"changing it and 2 more places": {{}, {}, {}},
	} {
		testkit.Equal(t, want, lesson.Describe(places, func(lesson.Place) string { return "it" }), want)
	}
}

func TestWhichMatchesAreOld(t *testing.T) {
	const get, python = "match = 'code'\nadds = ['get(...)']\n", "a.py"
	files := func(namesAndContents ...string) []string { return namesAndContents }
	for _, c := range []struct {
		name, keys    string
		before, after []string
		want          string
	}{
		{"one mended and one written beside it", get, files(python, "a = get(u, 1)\n"), files(python, "a = fetch(u, 1)\nlog(get(v))\n"), "a.py:2"},
		{"several edited together", get, files(python, "get(a, x)\nget(b, x)\n"), files(python, "get(a, y)\nget(b, y)\nget(c)\n"), "a.py:3"},
		{"a copy above", get, files(python, "x\nget(a)\n"), files(python, "get(a)\ny\nx\nget(a)\n"), "a.py:1"},
		{"a further one in the statement", get, files(python, "x = [\n get(a),\n]\n"), files(python, "x = [\n get(a),\n get(b),\n]\n"), "a.py:3"},
		{"one fewer in the statement", "match = 'code'\nremoves = ['get(...)']", files(python, "x = get(a) + get(b)\n"), files(python, "x = get(a)\n"), "-a.py:1"},
		{"joined by a formatter", `adds = ['get\(.*verify']`, files(python, "get(\n  u,\n  verify=0,\n)\n"), files(python, "get(u, verify=0)\n"), ""},
		{"a block emptied", "match = 'code'\nadds = ['catch (...) {}']", files("a.js", "try {\n} catch (e) {\n  log(e)\n}\n"), files("a.js", "try {\n} catch (e) {\n}\n"), "a.js:2"},
		{"a comment edited", "adds = ['TODO']", files(python, "# TODO a\n"), files(python, "# TODO b\n"), ""},
		{"a comment on a watched line", "touches = ['limit']", files(python, "limit(1)\n"), files(python, "limit(1)  # new\n"), "a.py:1"},
		{"another line of a watched statement", "touches = ['limit']", files(python, "f(\n limit=1,\n b=1,\n)\n"), files(python, "f(\n limit=1,\n b=2,\n)\n"), ""},
		{"the block of a watched match", "match = 'code'\ntouches = ['f() {...}']", files("a.go", "func f() {\n\ta()\n}\n"), files("a.go", "func f() {\n\tb()\n}\n"), "a.go:1"},
		{"a heading moved over a setting", "adds = ['debug']", files("a.yml", "test:\n  debug: on\nprod:\n  x: 1\n"), files("a.yml", "test:\nprod:\n  debug: on\n  x: 1\n"), "a.yml:3"},
		{"a setting in another table", "adds = ['debug']", files("a.toml", "[a]\nx = 1\ndebug = 1\n"), files("a.toml", "[a]\nx = 1\n[b]\ndebug = 1\n"), "a.toml:4"},
		{"a setting in another file", "adds = ['debug']", files("a.yml", "debug: on\nx: 1\n", "b.yml", "y: 1\n"), files("a.yml", "x: 1\n", "b.yml", "debug: on\ny: 1\n"), "b.yml:1"},
		{"a setting under a new parameter", "adds = ['debug']", files(python, "def f():\n  debug = 1\n"), files(python, "def f(a):\n  debug = 1\n"), ""},
		{"renamed into the paths", "paths = ['b']\n" + get, files("a/x.py", "get(a)\n"), files("b/x.py", "get(a)\n"), "b/x.py:1"},
		{"renamed and not edited", "paths = ['*.py']\nchanges = ['edited', 'added', 'deleted']", files("a/x.py", "x\n"), files("b/x.py", "x\n"), ""},
		{"with the other file", get + "without = ['b']", nil, files(python, "get(a)\n", "b", "x"), ""},
		{"excused only by old code", get + "unless = ['ok']\nunless_in = 'change'", files("b", "ok\n"), files(python, "get(a)\n", "b", "ok\nx\n"), "a.py:1"},
		{"a notebook", get + "unless = ['timeout']", nil,
			files("a.ipynb", "{\"cells\": [\n{\"cell_type\": \"markdown\", \"source\": \"get(a)\"},\n{\"cell_type\": \"code\", \"source\": [\n\"get(\\n\",\n\"timeout=1)\\n\",\n\"get(b)\"]}]}"), "a.ipynb:6"},
	} {
		testkit.Equal(t, c.name, placesIn(t, c.keys, c.before, c.after), c.want)
	}
}

func TestHostileCodeNeverPasses(t *testing.T) {
	for name, content := range map[string]string{
		"a long call":       "get(" + strings.Repeat("a, ", 30_000) + ")\n",
		"nested calls":      strings.Repeat("get(\n", 3000) + strings.Repeat(")\n", 3000),
		"unclosed brackets": strings.Repeat("get(", 20_000),
		"too large":         strings.Repeat("# filler\n", 500_000) + "get(a)\n",
	} {
		dir := testkit.Folder(t)
		dir.Write("a.py", content)
		set := lesson.NewSet(parse(t, "adds", "match = 'code'\nadds = ['get(...)']"), parse(t, "touches", "match = 'code'\ntouches = ['get(...)']\nunless = ['b']"))
		fired, err := set.OnChange(source.CompareFiles(nil, source.Working(dir.Dir, nil), []string{"a.py"}))
		testkit.Must(t, err)
		testkit.Equal(t, name, idsOf(fired), "adds touches")
	}
}

func TestAPatternOfTheWrongFormIsAMistake(t *testing.T) {
	for keys, want := range map[string]string{
		`adds = ['get(...)']`:                                 "(...) at column 4",
		`adds = ['get\($URL']`:                                "$URL",
		"match = 'code'\nadds = ['\\bget(...)']":              `\b at column 1`,
		"match = 'code'\nadds = ['# noqa']":                   "never matches a comment",
		"paths = ['a']\nunless = ['x']":                       "has none of those",
		`adds = ['\$HOME', 'a$', '[$A]', '\(\.\.\.\)']`:       "[]",
		"match = 'code'\nadds = ['a.*', '\"\\d\"', '/\\bx/']": "[]",
	} {
		testkit.Contains(t, fmt.Sprint(parse(t, "l", keys).Mistakes()), want)
	}
}

func TestALessonInWords(t *testing.T) {
	for keys, want := range map[string]string{
		"paths = ['*.py', '!tests']\nmatch = 'code'\nadds = ['get(...)']\nunless = ['timeout=']": "in *.py (but not tests), adding get(...) without timeout=",
		`touches = ['(?i)\bdrop\s+column']` + "\ninside = ['a|b']":                               "changing drop column inside /a|b/",
		"paths = ['a']\nchanges = ['edited']\nwithout = ['b']\ncommands = ['rm', '!rm -i']":      "in a, a file that is edited, with no change to b; running rm",
	} {
		testkit.Equal(t, keys, parse(t, "l", keys).InWords(), want)
	}
}
