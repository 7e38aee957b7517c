package answer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

const said = "In release 4.2."

func ledgerOf(answers ...answer.Answer) *answer.Ledger {
	ledger := &answer.Ledger{Given: answer.Filed{}, Shown: func(path string) string { return path }}
	for i, a := range answers {
		a.Path = fmt.Sprint("answer", i)
		if a.Covers == nil {
			a.Covers = answer.Everything
		}
		ledger.Given.Add(asked, a)
	}
	return ledger
}

func TestHowAFiringStands(t *testing.T) {
	fired := lesson.Firing{Lesson: asked, Places: []lesson.Place{{Path: "a", Line: 3}, {Path: "b", Line: 7}}}
	type given = []answer.Answer
	for want, answers := range map[string]given{
		"unanswered a:3 open=2 more=0 has no answer":                            nil,
		"answered a:3 open=0 more=0 answer0":                                    {{Text: said}},
		"not_applicable a:3 open=0 more=0 answer0":                              {{Text: "N/A: payroll has its own copy."}},
		"answered a:3 open=0 more=1 answer1":                                    {{Text: said, Covers: []answer.Entry{{Path: "b"}}}, {Text: said, Covers: []answer.Entry{{Path: `.\a`}}}},
		"unanswered b:7 open=1 more=1 is answered for other code only":          {{Text: said, Covers: []answer.Entry{{Path: "a"}}}},
		`unanswered a:3 open=2 more=0 has only "TBD" for an answer, in answer0`: {{Text: "TBD"}},
		"unanswered a:3 open=2 more=0 is old, in answer0":                       {{Text: said, Why: "is old"}},
	} {
		s := ledgerOf(answers...).Judge(fired)
		testkit.Equal(t, "standing", fmt.Sprintf("%s %s:%d open=%d more=%d %s", s.State, s.RepoPath, s.Line, len(s.Open), len(s.MoreAnswers), s.Why+s.AnsweredIn), want)
	}
	fired.Origin = lesson.Personal
	s := ledgerOf(answer.Answer{Text: said}).Judge(fired)
	testkit.Equal(t, "a personal lesson", fmt.Sprint(s.State, s.Personal, len(s.Open)), "suggestedtrue 0")
}

// matches reads places written as "path:statement".
func matches(written ...string) (places []lesson.Place) {
	for i, place := range written {
		path, statement, _ := strings.Cut(place, ":")
		places = append(places, lesson.Place{Path: path, Line: i + 1, Text: statement, Statement: statement, Digest: pattern.DigestOf(statement)})
	}
	return places
}

func many(path string, n int) (written []string) {
	for i := range n {
		written = append(written, fmt.Sprintf("%s:drop(%d)", path, i))
	}
	return written
}

func stillOpen(entries []answer.Entry, places []lesson.Place) string {
	s := ledgerOf(answer.Answer{Text: said, Covers: entries}).Judge(lesson.Firing{Lesson: asked, Places: places})
	return strings.Join(slice.Map(s.Open, func(p lesson.Place) string { return p.Path + ":" + p.Text + p.Command }), " ")
}

func TestAnAnswerCoversWhatItWasGivenFor(t *testing.T) {
	long := "a:" + strings.Repeat("x", 500)
	for name, c := range map[string]struct {
		answered, now []string
		open          string
	}{
		"the same":                {[]string{"a:f(1)"}, []string{"a:f(1)"}, ""},
		"laid out anew":           {[]string{"a:f('x', y = 1,)"}, []string{`a:  f("x", y=1)`}, ""},
		"a further match":         {[]string{"a:f(1)"}, []string{"a:f(1)", "a:f(2)"}, "a:f(2)"},
		"the same text again":     {[]string{"a:f(1)"}, []string{"a:f(1)", "a:f(1)"}, "a:f(1)"},
		"copied to another file":  {[]string{"a:f(1)"}, []string{"a:f(1)", "b:f(1)"}, "b:f(1)"},
		"moved to another file":   {[]string{"a:f(1)"}, []string{"b:f(1)", "c:f(1)"}, "c:f(1)"},
		"its file fires on other": {[]string{"a:f(1)"}, []string{"a:f(2)", "b:f(1)"}, "a:f(2) b:f(1)"},
		"a long one":              {[]string{long}, []string{long, long + "y"}, long + "y"},
		"many":                    {many("a", 30), many("a", 30), ""},
		"many, moved":             {many("a", 30), many("b", 30), ""},
		"many and one more":       {many("a", 30), many("a", 31), "a:drop(30)"},
		"many others":             {many("a", 30), many("a", 2), "a:drop(0) a:drop(1)"},
		"twenty, less some":       {many("a", 20), many("a", 2), ""},
	} {
		testkit.Equal(t, name, stillOpen(answer.EntriesFor(matches(c.answered...)), matches(c.now...)), c.open)
	}
	testkit.Equal(t, "entries for 21 matches", len(answer.EntriesFor(matches(many("a", 21)...))), 1)
	first, rest := matches(many("a", 60)[:30]...), matches(many("a", 60)[30:]...)
	testkit.Equal(t, "two answers of many", stillOpen(append(answer.EntriesFor(first), answer.EntriesFor(rest)...), append(first, rest...)), "")
}

func TestAFileIsCoveredWhateverItBecomes(t *testing.T) {
	entries := answer.EntriesFor([]lesson.Place{{Path: "a", Digest: 1}})
	testkit.Equal(t, "edited", stillOpen(entries, []lesson.Place{{Path: "a", Digest: 2}, {Path: "b", Digest: 1}}), "b:")
	testkit.Equal(t, "renamed", stillOpen(entries, []lesson.Place{{Path: "b", Digest: 1}, {Path: "c", Digest: 2}}), "c:")
	testkit.Equal(t, "no longer read", stillOpen(entries, []lesson.Place{{Path: "a", Unread: "it is large"}}), "a:")
	testkit.Equal(t, "by a line's entry", stillOpen(answer.EntriesFor(matches("a:f(1)")), []lesson.Place{{Path: "a", Digest: 2}}), "a:")
}

func TestCommandsAndCodeDoNotCoverEachOther(t *testing.T) {
	ran := func(line string) []lesson.Place {
		return lesson.NewSet(&lesson.Lesson{Commands: []string{"psql"}}).OnCommand(pattern.ReadScript(line))[0].Places
	}
	entries := answer.EntriesFor(ran(`psql -c 'DROP TABLE a'`))
	testkit.Equal(t, "the command", stillOpen(entries, ran(`ls && sudo psql -c "DROP TABLE a" | tail`)), "")
	testkit.Equal(t, "another", stillOpen(entries, ran(`psql -c 'DROP TABLE a'; psql -l`)), ":psqlpsql -l")
	testkit.Equal(t, "code", stillOpen(entries, matches("a:DROP TABLE a")), "a:DROP TABLE a")
	testkit.Equal(t, "an answer for everything", stillOpen(answer.Everything, ran("psql")), ":psqlpsql")
	for _, line := range []string{"psql postgres://app:Zq7vT2mK9xW4@db/shop", "psql --password hunter22", "psql <<E\nDROP\nE", "psql " + strings.Repeat("x", 300)} {
		entries := answer.EntriesFor(ran(line))
		testkit.Equal(t, line, strings.HasPrefix(entries[0].Command, "hash:"), true)
		testkit.Equal(t, line, stillOpen(entries, ran(line)), "")
	}
}

func TestAnEarlierAnswerAddsOnlyNewStatements(t *testing.T) {
	earlier := answer.Answer{Covers: answer.EntriesFor(matches("a:f(1)"))}
	now := answer.Answer{Covers: append(answer.EntriesFor(matches("b:f(1)", "b:f(2)")), answer.Entry{Path: "c"})}
	testkit.Equal(t, "what is open", stillOpen(now.Since(earlier).Covers, matches("b:f(1)", "b:f(2)", "c:f(3)")), "b:f(1) c:f(3)")
	testkit.Equal(t, "nothing new", now.Since(now).Why, answer.OnlyEdited)
}

func TestALargeAnswerIsSplitAndASmallOneExtended(t *testing.T) {
	a := answer.Answer{Text: said, Covers: slices.Repeat([]answer.Entry{{Path: strings.Repeat("p", 200), Text: "f(1)"}}, 3000)}
	entries := 0
	for _, part := range a.Split() {
		entries += len(part.Covers)
		testkit.Equal(t, "it fits", len(part.Bytes()) < value.MaxFileSize, true)
	}
	testkit.Equal(t, "entries", entries, 3000)
	for file, want := range map[string]bool{
		"# mine\nanswer = 'x'\n[[covers]]\npath = 'a'": true, "answer = 'x'\n": false, "answer = 'x'\nfiles = ['a']": false,
		"answer = 'x'\ncovers = [{path = 'a'}]": false,
	} {
		extended, ok := answer.Extend([]byte(file), a.Covers[:1])
		testkit.Equal(t, file, ok && strings.HasPrefix(string(extended), file), want)
	}
}

func TestAReviewerIsShownTenPlaces(t *testing.T) {
	fired := lesson.Firing{Lesson: asked}
	for line := range 13 {
		fired.Places = append(fired.Places, lesson.Place{Path: "a", Line: line + 1})
	}
	s := ledgerOf().Judge(fired)
	testkit.Equal(t, "places", fmt.Sprint(len(s.Places), s.PlacesOmitted, len(s.Open)), "10 3 13")
}

func TestALowLessonOnlyWarns(t *testing.T) {
	for severity, want := range map[lesson.Severity]analysis.Verdict{lesson.Low: analysis.Warning, lesson.Medium: analysis.Reject} {
		testkit.Equal(t, string(severity), answer.Finding(&lesson.Lesson{Severity: severity}, 1, answer.NoAnswer, "").Verdict, want)
	}
}

func TestAnAnswerReadsBackAsItWasWritten(t *testing.T) {
	dir, folder := testkit.Folder(t), answer.Folder(".answers")
	a := answer.Answer{Text: "Two \"lines\"\nof C:\\text.", Question: "When?", Files: []string{"db/a.sql"},
		Covers: []answer.Entry{{Path: "db/a.sql", Text: `f("\n")`, Removed: true}, {Path: "db/a.sql", Hash: 7}, {Command: "psql -l"}}, Time: time.Date(2026, 5, 3, 9, 12, 0, 0, time.UTC)}
	a.Path = folder.Of(asked.ID) + "/" + a.FileName()
	dir.Write(a.Path, "ticket = 12\n"+string(a.Bytes())+"by = 'Sam'", ".answers/other/a.toml", "answer = 'x'", ".answers/drop/notes.md", "",
		".answers/drop/no-text.toml", "files = []", ".answers/drop/no-time.toml", "answer = 'x'\ntime = 'soon'")
	files := source.Working(dir.Dir, nil)
	filed, broken := folder.Read(files, folder.List(files, asked))
	testkit.Equal(t, "answers", fmt.Sprint(filed), fmt.Sprint(answer.Filed{"drop": {a}}))
	testkit.Contains(t, fmt.Sprint(len(broken), answer.Broken(broken)), "2 [", "answer is missing", "time is no time")
	testkit.Contains(t, a.Path, "/2026-05-03-")
}

func TestTheCommandThatAnswers(t *testing.T) {
	testkit.Equal(t, "here", answer.Command("drop", answer.RepoFlag(".")), `multidim answer drop "..."`)
	testkit.Equal(t, "elsewhere", answer.Command("a $b", answer.RepoFlag("our lessons")), `multidim answer 'a $b' "..." --repo 'our lessons'`)
}

func TestAPersonalLessonDemandsNoEvidence(t *testing.T) {
	fired := lesson.Firing{Lesson: &lesson.Lesson{Evidence: []string{lesson.Link}}, Places: []lesson.Place{{}}}
	testkit.Equal(t, "the team's", len(answer.NewStanding(fired).Evidence), 1)
	fired.Origin = lesson.Personal
	testkit.Equal(t, "a personal one", len(answer.NewStanding(fired).Evidence), 0)
}

func TestFiveBrokenAnswersAreNamedAndTheRestCounted(t *testing.T) {
	broken := slices.Repeat([]*value.Problem{value.NewProblem("a.toml", "torn", "mend it")}, 7)
	testkit.Equal(t, "five", len(answer.Broken(broken[:5])), 5)
	testkit.Equal(t, "seven", fmt.Sprint(answer.Broken(broken)[5:]), "[2 more answers are broken]")
}
