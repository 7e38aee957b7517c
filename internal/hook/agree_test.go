package hook

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

// riskyLessons are few enough for one message.
var riskyLessons = map[string]string{
	"added":   "paths = ['*.sql']\nadds = ['DROP']",
	"removed": "removes = ['GUARD']",
	"watched": "paths = ['db/keys.sql']",
}

func riskyLesson(id string) string {
	return "statement = \"It broke: " + id + ".\"\n" + riskyLessons[id] + "\n"
}

// randomWork edits code, and now and then the store too.
type randomWork struct {
	*rand.Rand
	testAgent
}

func (w randomWork) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w randomWork) editCode() {
	name := w.pick("db/a.sql", "db/b.sql", "db/keys.sql", "ui/a.sql", "db/vendor/a.sql", "db/a.txt")
	if w.IntN(4) == 0 {
		_ = os.Remove(w.Path(name))
		return
	}
	w.Write(name, w.pick("", "DROP a;\n", "DROP b;\n")+w.pick("", "GUARD\n")+w.pick("", "SELECT 1;\n"))
}

func (w randomWork) editStore() {
	id := w.pick("added", "removed", "watched")
	switch w.IntN(5) {
	case 0:
		w.Write(lessonFile(id), riskyLesson(id)+"active = false\n")
	case 1:
		_ = os.Remove(w.Path(lessonFile(id)))
	case 2:
		w.Write("multidim.toml", w.pick("scope = ['db']", "ignore = ['*.sql']"))
	default:
		w.Write(lessonFile(id), riskyLesson(id))
	}
}

func TestEveryDriverGivesAChangeOneVerdict(t *testing.T) {
	unanswered := func(lessons []answer.Standing) string {
		open := slice.Keep(lessons, answer.Standing.IsUnanswered)
		return strings.Join(slices.Sorted(slices.Values(slice.Map(open, func(s answer.Standing) string { return s.ID }))), " ")
	}
	verdicts := map[string]bool{}
	for seed := range uint64(25) {
		w := randomWork{rand.New(rand.NewPCG(seed, 0)), testAgent{testkit.NewStore(t), t, ownHome(t), object{"session_id": "one"}}}
		for range 5 {
			w.editStore()
			w.editCode()
		}
		base := w.Commit()
		w.Git("switch", "--quiet", "--create", "work")
		w.start("startup")
		for range 3 {
			w.editStore()
			w.editCode()
			w.editCode()
		}
		if id := w.pick("added", "removed", "none"); w.Has(lessonFile(id)) {
			w.Write(".answers/"+id+"/a.toml", fmt.Sprintf("answer = %q\nfiles = [%q]\n", realAnswer, w.pick("db/a.sql", "db/b.sql")))
		}
		s := &store.Store{Root: w.Dir}
		working, err := gate.Run(gate.Options{Options: check.Options{Dir: w.Dir}, Changed: true})
		testkit.Must(t, err)
		want := unanswered(working.Lessons)
		verdicts[want] = true

		applying, err := history.Lessons(s, nil, history.Work{Dir: w.Dir})
		testkit.Must(t, err)
		testkit.Equal(t, fmt.Sprint(seed, ": lessons"), unanswered(slice.Map(applying.Lessons, func(a history.Applicable) answer.Standing { return a.Standing })), want)

		stop := w.stop()
		held := slice.Keep([]string{"added", "removed", "watched"}, func(id string) bool { return strings.Contains(stop, "- "+id+" (") })
		testkit.Equal(t, fmt.Sprint(seed, ": the stop"), strings.Join(held, " "), want)

		tip := w.Commit()
		committed, err := gate.Run(gate.Options{Options: check.Options{Dir: w.Dir, Rev: tip}, Base: base})
		testkit.Must(t, err)
		testkit.Equal(t, fmt.Sprint(seed, ": the pull request"), unanswered(committed.Lessons), want)

		g, err := gate.Open(gate.Options{Options: check.Options{Dir: w.Dir}, Base: base})
		testkit.Must(t, err)
		replay := history.NewReplay(s, w.Dir, nil)
		replay.Settings, replay.Commits = g.Catalog.Settings, 1
		replayed, err := replay.Run(g.Lessons.From(lesson.Base, lesson.Added)...)
		testkit.Must(t, err)
		testkit.Equal(t, fmt.Sprint(seed, ": how many the replay asks"), len(replayed.Fired), len(committed.Lessons))
		g.Close()
	}
	if len(verdicts) < 4 {
		t.Errorf("the changes are too much alike: %v", verdicts)
	}
}
