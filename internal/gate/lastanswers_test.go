package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/testkit"
)

func answerFile(said, time string) string {
	return fmt.Sprintf("answer = %q\ntime = %q\n", said, time)
}

// lastAnswersIn lists the last answer of each lesson that has one.
func lastAnswersIn(r *gate.Result) string {
	var all []string
	for _, l := range r.Lessons {
		if l.LastAnswer != nil {
			all = append(all, l.LastAnswer.String())
		}
	}
	return strings.Join(all, "; ")
}

func TestALessonOnCodeIsAskedWithItsLastAnswer(t *testing.T) {
	const last = `"The table has been empty since March." (.answers/drop/a.toml, 2026-03-02)`
	r := testkit.NewStore(t)
	r.Commit(dropPath, dropLesson,
		".answers/drop/z.toml", answerFile("A dump of 2 GB lies in the archive.", "2026-01-05"),
		".answers/drop/2026-02-01-by-hand.toml", `answer = "Finance signed it off on 30 January."`,
		".answers/drop/hollow.toml", answerFile("TBD", "2026-09-01"),
		".answers/drop/broken.toml", "answer = ",
		".answers/other/a.toml", answerFile("Three nodes at a time.", "2026-10-01"))
	r.Git("branch", "work")
	r.Commit(".answers/drop/a.toml", answerFile("The table has been empty since March.", "2026-03-02T10:00:00Z"))
	r.Git("switch", "--quiet", "work")
	testkit.Lacks(t, render.Text(judge(t, r, "main", ""), false), "broken")

	// Only the base has the latest answer. The change's own is for another file, and is later still.
	r.Write("a.sql", drop, ".answers/drop/own.toml", answerFile("Only a view of 3 rows goes.", "2026-12-01")+`files = ["b.sql"]`)
	result := judge(t, r, "main", "")
	testkit.Equal(t, "the last answer", lastAnswersIn(result), last)
	testkit.Contains(t, render.Text(result, false), "  last answer, from elsewhere: "+last, "this answer is broken", ".answers/drop/broken.toml:1", "REJECT: ")
	testkit.Contains(t, render.GitHub(result), "%0ALast answer, from elsewhere: "+last)
	testkit.Contains(t, render.Summary(result, nil, "", render.Branch{}), "**Last answer, from elsewhere:** The table has been empty since March. (in <code>.answers/drop/a.toml, 2026-03-02")
	testkit.Equal(t, "in the finding and the lesson", strings.Count(render.JSON(result, false),
		`"last_answer":{"answer":"The table has been empty since March.","answered_in":".answers/drop/a.toml","date":"2026-03-02"}`), 2)

	r.Write(".answers/drop/own.toml", answerFile("Only a view of 3 rows goes.", "2026-12-01"))
	answered := render.Text(judge(t, r, "main", ""), false)
	testkit.Contains(t, answered, "ACCEPT: ")
	testkit.Lacks(t, answered, "last answer", "broken")
}

func TestADocumentIsAskedWithItsLessonsLastAnswer(t *testing.T) {
	answering := func(top, said string) string {
		return strings.Replace(ignoresLesson, "\n\n", "\n\n"+top+"\n\n", 1) + "\n## Lessons\n\n### cutover\n\n" + said + "\n"
	}
	const may, june = "On 3 May, in 19 minutes.", "On 8 June, in 12 minutes."
	for _, c := range []struct {
		name  string
		files []string
		want  string
	}{
		{"nothing was said", []string{"docs/adr/9.md", answering("", "TBD")}, ""},
		{"the highest number", []string{"docs/adr/9.md", answering("", may), "docs/adr/10.md", answering("", june), "docs/adr/11.md", answering("", "TBD")}, june + `" (docs/adr/10.md)`},
		{"the latest date", []string{"docs/adr/b.md", answering("Date: 2026-05-04", may), "docs/adr/a.md", answering("* **Date:** 2026-06-09", june)}, june + `" (docs/adr/a.md, 2026-06-09)`},
		{"a closed record", []string{"docs/adr/9.md", answering("Status: rejected", may)}, may + `" (docs/adr/9.md)`},
		{"a later file", []string{"docs/adr/9.md", answering("Date: 2026-05-04", may), ".answers/cutover/a.toml", answerFile(june, "2026-06-09")}, june + `" (.answers/cutover/a.toml, 2026-06-09)`},
		{"an earlier file", []string{"docs/adr/9.md", answering("Date: 2026-06-09", june), ".answers/cutover/a.toml", answerFile(may, "2026-05-04")}, june + `" (docs/adr/9.md, 2026-06-09)`},
		{"saved as UTF-16", []string{"docs/adr/9.md", utf16(answering("", may))}, may + `" (docs/adr/9.md)`},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := testkit.NewStore(t)
			r.Commit(append(c.files, lessonPath, cutover)...)
			r.Write("docs/adr/20.md", ignoresLesson)
			named, err := gate.Run(gate.Options{Options: check.Options{Dir: r.Dir, Paths: []string{"docs/adr/20.md"}}})
			testkit.Must(t, err)
			for how, result := range map[string]*gate.Result{"all": judge(t, r, "", ""), "named": named, "change": judgeBothWays(t, r)} {
				result.Lessons = slice.Keep(result.Lessons, func(l answer.Standing) bool { return l.Path == "docs/adr/20.md" && l.State == answer.Unanswered })
				testkit.Equal(t, how+": unanswered", len(result.Lessons), 1)
				testkit.Equal(t, how, strings.TrimPrefix(lastAnswersIn(result), `"`), c.want)
			}
		})
	}
}

func TestAnotherDocumentOfTheSameChangeGivesNoLastAnswer(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit(lessonPath, cutover)
	r.Write(first, ignoresLesson+"\n## Lessons\n\n### cutover\n\nOn 3 May, in 19 minutes.\n", second, ignoresLesson)
	result := judgeBothWays(t, r)
	testkit.Equal(t, "lessons", len(result.Lessons), 2)
	testkit.Equal(t, "last answers", lastAnswersIn(result), "")
}
