package gate_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

func lessonAt(id string) string { return "contexts/ops/traps/" + id + ".toml" }

func TestWhichLessonsAreInForce(t *testing.T) {
	on := func(id string) string { return testkit.Trap("It broke: "+id, id) }
	r, personal := testkit.NewStore(t), testkit.NewStore(t)
	r.Commit(lessonAt("kept"), on("kept"), lessonAt("deleted"), on("deleted"), lessonAt("edited"), on("edited"), lessonAt("mended"), "broken",
		lessonAt("dropped"), on("dropped"), lessonAt("revived"), on("revived")+"active = false")
	r.Git("branch", "work")
	r.Git("rm", "--quiet", lessonAt("dropped"))
	r.Commit(lessonAt("later"), on("later"))
	r.Git("switch", "--quiet", "work")
	r.Git("rm", "--quiet", lessonAt("deleted"))
	r.Commit(lessonAt("committed"), on("committed"), lessonAt("edited"), on("narrowed"), lessonAt("mended"), on("mended"), lessonAt("revived"), on("revived"))
	r.Write(lessonAt("uncommitted"), on("uncommitted"), lessonAt("retired"), on("retired")+"active = false")
	personal.Commit(lessonAt("kept"), on("kept"), lessonAt("edited"), on("mine"), lessonAt("own"), on("own"))

	g, err := gate.Open(gate.Options{Options: check.Options{Dir: r.Dir}, Base: "main", Personal: &store.Store{Root: personal.Dir, Personal: true}})
	testkit.Must(t, err)
	defer g.Close()
	for origin, want := range map[lesson.Origin]string{
		lesson.Base: "deleted edited kept later mended", lesson.Added: "committed uncommitted", lesson.Personal: "mine own",
	} {
		var triggers []string
		for _, l := range g.Lessons.From(origin) {
			triggers = append(triggers, l.Triggers...)
		}
		testkit.Equal(t, fmt.Sprint("origin ", origin), strings.Join(triggers, " "), want)
	}
}

func TestDuringAMergeOnlyOurOwnLineIsAsked(t *testing.T) {
	r := testkit.NewStore(t)
	middle := strings.Repeat("SELECT 1;\n", 9)
	r.Commit(lessonAt("drop"), dropAdds, "a.sql", middle)
	r.Git("branch", "work")
	r.Commit("a.sql", "DROP TABLE theirs;\n"+middle)
	r.Git("switch", "--quiet", "work")
	r.Commit("a.sql", middle+"DROP TABLE ours;\n")
	r.Git("merge", "--quiet", "--no-commit", "main")
	open := judge(t, r, "main", "").Lessons[0].Open
	testkit.Equal(t, "asked", fmt.Sprint(len(open), " ", open[0].Text), "1 DROP TABLE ours;")
}

func TestTheSameWordsAnswerAFurtherFile(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit(lessonAt("drop"), dropAdds, ".answers/drop/notes.txt", "")
	for _, name := range []string{"a.sql", "b.sql"} {
		r.Write(name, "DROP TABLE "+name, ".answers/drop/notes.txt", name)
		open := judge(t, r, "main", "")
		testkit.Equal(t, "before the answer", open.Verdict, analysis.Reject)
		testkit.Lacks(t, fmt.Sprint(open.Notices), "notes.txt")
		_, err := gate.Answer(gate.Options{Options: check.Options{Dir: r.Dir}}, gate.Reply{ID: "drop", Text: said, Time: time.Now()})
		testkit.Must(t, err)
		testkit.Equal(t, "after it", judge(t, r, "main", "").Verdict, analysis.Accept)
	}
}
