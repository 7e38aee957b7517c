package history_test

import (
	"fmt"
	"testing"

	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestTheLastAnswerIsNeverTheChangesOwn(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit(append(lessonFile("drop", "paths = ['*.sql']"), ".answers/drop/2026-01-05.toml", `answer = "Payroll stopped reading it in May."`)...)
	r.Git("switch", "--quiet", "--create", "work")
	r.Commit("a.sql", "", ".answers/drop/2026-02-05.toml", "answer = \"Release 4.2 was the last reader.\"\nfiles = ['b.sql']")
	for _, paths := range [][]string{nil, {"c.sql"}} {
		applying, err := history.Lessons(&store.Store{Root: r.Dir}, nil, history.Work{Dir: r.Dir, Paths: paths})
		testkit.Must(t, err)
		testkit.Equal(t, fmt.Sprint("with paths ", paths), applying.Lessons[0].LastAnswer.Text, "Payroll stopped reading it in May.")
	}
}

func TestALessonIsWavedOffOnlyByMostOfItsAnswers(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit(append(lessonFile("drop", "paths = ['*.sql']"), "a.sql", "")...)
	const real, setAside = "Payroll stopped reading it in May.", "Does not apply, because this is a scratch table."
	for i, step := range []struct{ said, flags string }{{setAside, "[]"}, {real, "[]"}, {real, "[]"}, {setAside, "[]"}, {setAside, "[waved_off]"}} {
		r.Write(fmt.Sprintf(".answers/drop/%d.toml", i), fmt.Sprintf("answer = %q", step.said))
		report, err := history.NewReport(&store.Store{Root: r.Dir}, history.ReportOptions{Dir: r.Dir, Commits: 1})
		testkit.Must(t, err)
		testkit.Equal(t, fmt.Sprint("after ", i+1, " answers"), fmt.Sprint(report.Lessons[0].Flags), step.flags)
	}
}
