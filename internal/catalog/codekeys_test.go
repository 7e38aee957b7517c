package catalog_test

import (
	"fmt"
	"testing"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/testkit"
)

const codeTrapPath, lost = "contexts/db/traps/drop.toml", "statement = \"A table was lost.\"\n"

func codeTrap(keys string) *catalog.File {
	return catalog.ParseFile("contexts", codeTrapPath, []byte(lost+keys))
}

func TestAFaultyKeyIsNamedWithItsLine(t *testing.T) {
	for keys, want := range map[string]string{
		"paths = [\n'*.tf',\n'a[']":          `:4: paths[1] is "a[", which has a bracket`,
		`touches = ["\bDROP"]`:               "control character",
		`commands = ["a | b"]`:               "is not one program",
		"paths = ['a']\nevidence = ['text']": "use one of: figure, file, link",
		"paths = ['a']\ntriggers = ['a']":    "mandatory_question is missing",
		"paths = []\ntriggers = []":          "would never fire",
		"paths = ['a']\nexpires = 2027":      "a newer multidim may know it",
	} {
		if problem := codeTrap(keys).Problem; problem == nil {
			t.Errorf("%s was accepted", keys)
		} else {
			testkit.Contains(t, problem.Error()+" "+problem.Fix, want)
		}
	}
	testkit.Equal(t, "a space in a pattern", codeTrap("adds = ['rm ']").Lesson.Adds[0], "rm ")
}

func TestNarrowingIsAWeakening(t *testing.T) {
	for _, c := range []struct {
		was, is  string
		weakened bool
	}{
		{"paths = ['a', 'b']", "paths = ['a']", true},
		{"paths = ['a']", "paths = ['a', '!b']", true},
		{"paths = ['a']", "paths = ['a']\nadds = ['x1']", true},
		{"adds = ['x1']", "paths = ['a']\nadds = ['x1']", true},
		{"touches = ['x1']", "adds = ['x1']", true},
		{"commands = ['rm', 'dd']", "commands = ['rm']", true},
		{"paths = ['a']\ncommands = ['rm']", "commands = ['rm']", true},
		{"paths = ['a']\nevidence = ['file']", "paths = ['a']", true},
		{"paths = ['a']\nevidence = ['file']", "paths = ['a']\nevidence = ['file', 'link']", true},

		{"paths = ['a', '!b']", "paths = ['a', 'c']", false},
		{"paths = ['a']\nadds = ['x1']", "paths = ['a']", false},
		{"paths = ['a']\nadds = ['x1']", "adds = ['x1']", false},
		{"adds = ['x1']", "touches = ['x1']", false},
		{"commands = ['rm']", "commands = ['rm']\npaths = ['a']\nadds = ['x1']", false},
		{"paths = ['a']", "paths = ['a']\nevidence = ['file']\nadvice = 'Wait.'", false},
	} {
		changes := catalog.Diff([]*catalog.File{codeTrap(c.was)}, []*catalog.File{codeTrap(c.is)})
		testkit.Equal(t, fmt.Sprint(changes), changes[0].Weakened, c.weakened)
	}
}

func TestCodeKeysMergeByMeaning(t *testing.T) {
	merge := func(ours, theirs string) string {
		merged, conflicts := catalog.Merge("contexts", codeTrapPath, []byte(lost+"paths = [\"a\"]\n"), []byte(lost+ours), []byte(lost+theirs))
		return fmt.Sprint(string(merged), conflicts)
	}
	testkit.Equal(t, "merged", merge("paths = [\"a\", \"b\"]\n", "paths = [\"a\", \"c\"]\nadds = ['x\\d']\nowner = \"dba\"\n"),
		lost+"paths = [\"a\", \"b\", \"c\"]\nadds = ['x\\d']\nowner = \"dba\"\n[]")
	testkit.Contains(t, merge("paths = ['a']\nowner = 'x'", "paths = ['a']\nowner = 'y'"), `owner is "x" on one side`)
}

func TestAnExampleIsTriedAsALineAndAsACommand(t *testing.T) {
	errors := func(keys string) string {
		return fmt.Sprint(catalog.New(catalog.DefaultSettings(), []*catalog.File{codeTrap("adds = ['^DROP']\ncommands = ['psql -f']\n" + keys)}).Errors())
	}
	testkit.Equal(t, "sound", errors("fires_on = ['DROP a', 'sudo psql -f x']\nquiet_on = ['-- DROP a', 'echo psql -f']"), "[]")
	testkit.Contains(t, errors("fires_on = ['drop a']\nquiet_on = ['DROP a', 'psql -f x']"), `no trigger or pattern fires on "drop a"`, `pattern "^DROP" fires`, `command "psql -f" fires`)
}

func TestAMergeNeverMakesALessonMeanWhatNeitherSideDid(t *testing.T) {
	for _, c := range []struct{ base, ours, theirs, want string }{
		{"adds = ['x']\npaths = ['a']", "adds = ['x']", "adds = ['x']\npaths = ['a', 'b']", "one side removes all paths"},
		{"adds = ['x']\npaths = ['a', 'b']", "adds = ['x']\npaths = ['a']", "adds = ['x']\npaths = ['b']", "remove all paths"},
		{"paths = ['a']\nadds = ['x', 'y']", "paths = ['a']\nadds = ['x']", "paths = ['a']\nadds = ['y']", "remove all line patterns"},
		{"paths = ['a']\nevidence = ['file', 'link']", "paths = ['a']\nevidence = ['file']", "paths = ['a']\nevidence = ['link']", "remove all kinds of evidence"},
	} {
		_, conflicts := catalog.Merge("contexts", codeTrapPath, []byte(lost+c.base), []byte(lost+c.ours), []byte(lost+c.theirs))
		testkit.Contains(t, fmt.Sprint(conflicts), c.want)
	}
}
