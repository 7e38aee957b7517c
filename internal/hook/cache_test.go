package hook

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestTheCacheNoticesEveryEdit(t *testing.T) {
	testkit.NeedsUnix(t)
	ownHome(t)
	r, cache := testkit.NewStore(t), testkit.Folder(t)
	r.Git("switch", "--quiet", "--create", "work")
	r.Commit(lessonFile("a"), testkit.Trap("It broke.", "one"))
	triggers := func() string {
		s, err := (&turn{session: &session{cache: cache.Dir}}).openSite(r.Dir)
		testkit.Must(t, err)
		var all []string
		for _, l := range s.lessons.From(lesson.Origins[:]...) {
			all = append(all, l.ID+":"+l.Triggers[0])
		}
		return strings.Join(all, " ")
	}
	personal, err := store.Personal()
	testkit.Must(t, err)
	file := cache.Path(lessonsCache + "/" + disk.NameFor(r.Dir, personal.Root))
	for _, step := range []struct {
		want string
		edit func()
	}{
		{"a:two", func() { // in place, with the same size and time
			old, err := os.Stat(r.Path(lessonFile("a")))
			testkit.Must(t, err)
			r.Write(lessonFile("a"), testkit.Trap("It broke.", "two"))
			testkit.Must(t, os.Chtimes(r.Path(lessonFile("a")), old.ModTime(), old.ModTime()))
		}},
		{"a:two b:new", func() { r.Write(lessonFile("b"), testkit.Trap("It fell.", "new")) }},
		{"c:far a:two b:new", func() { r.Write("contexts/data/traps/c.toml", testkit.Trap("It sank.", "far")) }},
		{"c:far a:two d:new", func() { testkit.Must(t, os.Rename(r.Path(lessonFile("b")), r.Path(lessonFile("d")))) }},
		{"c:far a:two", func() { r.Write(lessonFile("d"), "broken") }},
		{"c:far a:two d:fixed", func() { r.Write(lessonFile("d"), testkit.Trap("It fell.", "fixed")) }},
		{"a:one", func() { r.Git("stash", "--include-untracked") }},
		{"a:one", func() { testkit.Must(t, os.WriteFile(file, []byte("cut short"), 0o600)) }},
		{"e:moved", func() {
			r.Write("multidim.toml", "format = 1\ncontexts = \"lessons\"\n", "lessons/ops/traps/e.toml", testkit.Trap("It moved.", "moved"))
		}},
		{"a:one e:moved", func() { r.Git("branch", "--force", "main", "work") }}, // the base gains a lesson, and no file changes
		{"e:moved", func() { r.Git("update-ref", "refs/remotes/origin/main", "main~1") }},
		{"e:moved own:mine", func() {
			testkit.Run(t, cache.Dir, nil, "learn", "--personal", "--id", "own", "--statement", "It slipped.", "--question", "When?", "--trigger", "mine")
		}},
	} {
		for deadline := time.Now().Add(20 * time.Second); !new(inForce).load(file); time.Sleep(50 * time.Millisecond) {
			triggers()
			if time.Now().After(deadline) {
				t.Fatal("the store was never cached")
			}
		}
		step.edit()
		testkit.Equal(t, "the lessons", triggers(), step.want)
	}
}
