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
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

const said, saidBefore = "In release 4.2.", "Payroll read it in May."

func ledgerOf(answers ...answer.Answer) *answer.Ledger {
	ledger := &answer.Ledger{Given: answer.Filed{}, Shown: func(path string) string { return path },
		Earlier: func() []answer.Answer { return []answer.Answer{{Text: saidBefore}} }}
	for i, a := range answers {
		a.Path = fmt.Sprint("answer", i)
		ledger.Given.Add(asked, a)
	}
	return ledger
}

func TestHowAFiringStands(t *testing.T) {
	fired := lesson.Firing{Lesson: asked, Places: []lesson.Place{{Path: "a", Line: 3}, {Path: "b", Line: 7}}}
	type given = []answer.Answer
	for want, answers := range map[string]given{
		"unanswered a:3 open=2 more=0 has no answer":                                            nil,
		"answered a:3 open=0 more=0 answer0":                                                    {{Text: said}},
		"not_applicable a:3 open=0 more=0 answer0":                                              {{Text: "N/A: payroll has its own copy."}},
		"answered a:3 open=0 more=1 answer1":                                                    {{Text: said, Files: []string{"b"}}, {Text: said, Files: []string{`.\a`}}},
		"unanswered b:7 open=1 more=1 is answered for other files only":                         {{Text: said, Files: []string{"a"}}},
		`unanswered a:3 open=2 more=0 has only "TBD" for an answer, in answer0`:                 {{Text: "TBD"}},
		"unanswered a:3 open=2 more=0 is old, in answer0":                                       {{Text: said, Why: "is old"}},
		"unanswered a:3 open=2 more=0 is answered with a copy of an earlier answer, in answer0": {{Text: strings.ToUpper(saidBefore)}},
	} {
		s := ledgerOf(answers...).Judge(fired)
		testkit.Equal(t, "standing", fmt.Sprintf("%s %s:%d open=%d more=%d %s", s.State, s.RepoPath, s.Line, len(s.Open), len(s.MoreAnswers), s.Why+s.AnsweredIn), want)
	}
	fired.Origin = lesson.Personal
	s := ledgerOf(answer.Answer{Text: said}).Judge(fired)
	testkit.Equal(t, "a personal lesson", fmt.Sprint(s.State, s.Personal, len(s.Open)), "suggestedtrue 0")
}

func TestAPartOfTheWorkHasOnlyItsOwnAnswers(t *testing.T) {
	command := lesson.Firing{Lesson: asked, Places: []lesson.Place{{Text: "psql"}}}
	isLast := func(a answer.Answer) bool { return a.Path == "answer1" }
	for second, want := range map[string]answer.State{"In release 5.0.": answer.Answered, said: answer.Unanswered, "TBD": answer.Unanswered} {
		ledger := ledgerOf(answer.Answer{Text: said}, answer.Answer{Text: second, Files: []string{"a"}})
		testkit.Equal(t, second, ledger.Since(isLast).Judge(command).State, want)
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
	a := answer.Answer{Text: "Two \"lines\"\nof C:\\text.", Question: "When?", Files: []string{"db/a.sql"}, Time: time.Date(2026, 5, 3, 9, 12, 0, 0, time.UTC)}
	a.Path = folder.Of(asked.ID) + "/" + a.FileName()
	dir.Write(a.Path, string(a.Bytes()), ".answers/other/a.toml", "answer = 'x'", ".answers/drop/notes.md", "",
		".answers/drop/no-text.toml", "files = []", ".answers/drop/no-time.toml", "answer = 'x'\ntime = 'soon'")
	files := source.Working(dir.Dir, nil)
	filed, broken := folder.Read(files, folder.List(files, asked))
	testkit.Equal(t, "answers", fmt.Sprint(filed), fmt.Sprint(answer.Filed{"drop": {a}}))
	testkit.Contains(t, fmt.Sprint(len(broken), answer.Broken(broken)), "2 [", "answer is missing", "time is no time")
	testkit.Contains(t, a.Path, "/2026-05-03-")
}

func TestTheCommandThatAnswers(t *testing.T) {
	testkit.Equal(t, "here", answer.Command("drop", "."), `multidim answer drop "..."`)
	testkit.Equal(t, "elsewhere", answer.Command("a $b", "our lessons"), `multidim answer 'a $b' "..." --repo 'our lessons'`)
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
