package hook

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

func (a testAgent) counts(id string) history.Local {
	r, err := history.NewReport(&store.Store{Root: a.Dir}, history.ReportOptions{Dir: a.Dir, Lesson: id, Commits: 10})
	testkit.Must(a.t, err)
	return r.Lessons[0].Local
}

func TestHooksCountWhatBecomesOfALesson(t *testing.T) {
	a := newAgent(t, lessonFile("push"), commandLesson("git push", "high"))
	for _, session := range []string{"mends", "answers", "leaves"} {
		a := a.with("session_id", session)
		a.start("startup")
		a.says(a.edit(session+".sql", strings.Replace(drop, "email", session, 1)), "drop")
		switch session {
		case "mends":
			a.quiet(a.edit("mends.sql", "SELECT 1;\n"))
		case "answers":
			a.answer("drop", realAnswer)
		}
		a.stop()
		a.stop()
	}
	testkit.Equal(t, "on code", a.counts("drop"), history.Local{Asked: 3, Mended: 1, Answered: 1})
	a.holds(a.run("git push"))
	a.answer("push", realAnswer, "git push")
	a.quiet(a.run("git push"))
	testkit.Equal(t, "on a command", a.counts("push"), history.Local{Asked: 1, Answered: 1})
	testkit.Equal(t, "never said", a.counts("nodes"), history.Local{})
}

func TestCountsThatCannotBeKeptBreakNothing(t *testing.T) {
	a := newAgent(t)
	cache, err := os.UserCacheDir()
	testkit.Must(t, err)
	testkit.Must(t, os.MkdirAll(filepath.Join(cache, "multidim"), 0o700))
	testkit.Must(t, os.WriteFile(filepath.Join(cache, "multidim", "counts"), nil, 0o600))
	a.says(a.edit("a.sql", drop), "drop")
	testkit.Equal(t, "counts", a.counts("drop"), history.Local{})
}
