package lesson_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

func TestEveryFieldHasItsRow(t *testing.T) {
	l := &lesson.Lesson{}
	for field, v := range reflect.ValueOf(l).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		hasRow := slices.ContainsFunc(lesson.Keys, func(k lesson.Key) bool {
			return k.Name == name && k.Doc != "" && reflect.ValueOf(k.Field(l)).Pointer() == v.Addr().Pointer()
		})
		testkit.Equal(t, "the field "+field.Name+" has a row in Keys, under its JSON name", hasRow, field.IsExported())
	}
}

func TestWhatAFileLeavesOut(t *testing.T) {
	l := parse(t, "a", "paths = [' db ']\nadds = [' x ']")
	testkit.Equal(t, "defaults", fmt.Sprint(l.ID, l.Severity, l.Active, l.Question), fmt.Sprint("a", lesson.Medium, true, lesson.DefaultQuestion))
	testkit.Equal(t, "only a pattern keeps its spaces", l.FiresOnWhat(), "paths db; adds  x ")
}

func TestAFaultyLessonIsRefused(t *testing.T) {
	for keys, want := range map[string]string{
		"":                                     "mandatory_question is missing",
		"mandatory_question = 'When?'":         "triggers is missing",
		"triggers = ['a']":                     "mandatory_question is missing",
		"triggers = []":                        "would never fire",
		"adds = ['(']":                         "adds[0]",
		"removes = ['.*']":                     "matches every line",
		"paths = ['../a']":                     "leads out",
		"commands = ['a | b']":                 "not one program",
		"paths = ['a']\nevidence = ['rumour']": "evidence[0] cannot be",
		"paths = ['a']\nseverity = 'grave'":    "severity cannot be",
		"paths = [" + strings.Repeat("'a',", 51) + "]": "more than 50",
	} {
		_, fault := read("a", keys)
		testkit.Contains(t, fmt.Sprint(fault), want)
	}
	parse(t, "a", "paths = ["+strings.Repeat("'a',", 50)+"]")
}

func TestAnEditKeepsWhatItLeavesOut(t *testing.T) {
	old := parse(t, "a", "paths = ['db']\nadds = ['x']\nadvice = 'Wait.'\nactive = false")
	edited := func(keys string) string {
		parsed, err := value.ParseTOML(keys)
		testkit.Must(t, err)
		l := old.With(lesson.ReadEdit(value.NewReader(parsed, false)))
		return fmt.Sprint(l.Paths, l.Adds, l.Advice, l.Active)
	}
	testkit.Equal(t, "nothing", edited(""), "[db] [x]Wait.false")
	testkit.Equal(t, "all", edited("paths = ['ui']\nadds = []\nadvice = 'Go.'\nactive = true"), "[ui] []Go.true")
}

func TestWhichEditsWeaken(t *testing.T) {
	const asks = "\nmandatory_question = 'When?'"
	for _, c := range []struct {
		old, now string
		weakens  bool
	}{
		{"triggers = ['a', 'b']" + asks, "triggers = ['a']" + asks, true},
		{"triggers = ['a']" + asks, "triggers = ['A', 'b']" + asks, false},
		{"commands = ['a', 'b']", "commands = ['a']", true},
		{"commands = ['a']", "commands = ['a']\npaths = ['x']\nadds = ['y']", false},
		{"paths = ['a', 'b']", "paths = ['a']", true},
		{"paths = ['a']", "paths = ['a', 'b']", false},
		{"paths = ['a']", "paths = ['a', '!b']", true},
		{"paths = ['a', '!b']", "paths = ['a']", false},
		{"paths = ['a']", "paths = ['a']\nadds = ['x']", true},
		{"paths = ['a']\nadds = ['x']", "paths = ['a']", false},
		{"paths = ['a']\nadds = ['x']", "adds = ['x']", false},
		{"paths = ['a']", "commands = ['a']", true},
		{"adds = ['x']", "paths = ['a']\nadds = ['x']", true},
		{"adds = ['x']", "touches = ['x']", false},
		{"removes = ['x']", "touches = ['x']", false},
		{"removes = ['x']", "adds = ['x']", true},
		{"adds = ['x']", "removes = ['x']", true},
		{"touches = ['x']", "adds = ['x']\nremoves = ['x']", true},
		{"adds = ['x']", "adds = ['x']\nevidence = ['link']", false},
		{"adds = ['x']\nevidence = ['link']", "adds = ['x']", true},
		{"adds = ['x']\nevidence = ['link']", "adds = ['x']\nevidence = ['link', 'file']", true},
		{"adds = ['x']\nevidence = ['link', 'file']", "adds = ['x']\nevidence = ['link']", false},
		{"adds = ['x']", "adds = ['x']\nseverity = 'low'", true},
		{"adds = ['x']", "adds = ['x']\nseverity = 'high'", false},
		{"adds = ['x']", "adds = ['x']\nactive = false", true},
	} {
		old, now := parse(t, "a", c.old), parse(t, "a", c.now)
		weakens := slices.ContainsFunc(lesson.Keys, func(k lesson.Key) bool { return k.Weakens != nil && k.Weakens(old, now) })
		testkit.Equal(t, fmt.Sprintf("from %q to %q", c.old, c.now), weakens, c.weakens)
	}
}

func TestExamplesAreTriedInEveryWay(t *testing.T) {
	for keys, want := range map[string]string{
		"adds = ['^DROP']\nfires_on = [\"a\\nDROP b\"]\nquiet_on = ['a DROP']":       "",
		"removes = ['DROP']\nfires_on = ['drop']\nquiet_on = ['DROP']":               "fires_on quiet_on",
		"commands = ['git push']\nfires_on = ['sudo git push']\nquiet_on = ['git']":  "",
		"paths = ['db']\nfires_on = ['db/a.sql']\nquiet_on = ['ui/a.js']":            "",
		"paths = ['db']\ntouches = ['DROP']\nfires_on = ['db/a.sql']":                "fires_on",
		"triggers = ['queue']\nmandatory_question = 'When?'\nquiet_on = ['Queues.']": "quiet_on",
	} {
		var failed []string
		for _, example := range parse(t, "a", keys).FailedExamples() {
			failed = append(failed, example.Key)
		}
		testkit.Equal(t, keys, strings.Join(failed, " "), want)
	}
}

func TestWhereNoiseBegins(t *testing.T) {
	got := fmt.Sprint(lesson.NoisyOnCommits(4, 10), lesson.NoisyOnCommits(5, 99), lesson.NoisyOnCommits(5, 100),
		lesson.NoisyOnDocuments(4, 10), lesson.NoisyOnDocuments(5, 166), lesson.NoisyOnDocuments(6, 200))
	testkit.Equal(t, "noisy", got, "false true false false true false")
}

func TestWhatAReaderIsTold(t *testing.T) {
	l := parse(t, "a", "paths = ['db']\nsource = 'INC-7'\nadvice = 'Wait'\nevidence = ['figure', 'link']")
	testkit.Equal(t, "incident", l.Incident(), "It broke. (INC-7)")
	testkit.Equal(t, "guidance", l.Guidance(), "Advice: Wait. The answer must hold a figure or a link.")
	testkit.Equal(t, "no source", parse(t, "a", "paths = ['db']\nsource = 'explicit_learning'").Incident(), "It broke.")
}
