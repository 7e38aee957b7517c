package hook

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestTheCacheNoticesEveryEdit(t *testing.T) {
	testkit.NeedsUnix(t)
	r, cache := testkit.NewStore(t), testkit.Folder(t)
	r.Commit(lessonFile("a"), testkit.Trap("It broke.", "one"))
	triggers := func() string {
		c, err := readLessons(&store.Store{Root: r.Dir}, cache.Dir, func(*catalog.Trap) bool { return true })
		testkit.Must(t, err)
		var all []string
		for _, f := range c.Files() {
			all = append(all, f.Trap.ID+":"+f.Trap.Triggers[0])
		}
		return strings.Join(all, " ")
	}
	file := cache.Path(fileFor(r.Dir, "contexts"))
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
			r.Write("multidim.toml", "format = 1\ncontexts = \"lessons\"\n", filepath.Join("lessons", "ops", "traps", "e.toml"), testkit.Trap("It moved.", "moved"))
		}},
	} {
		for deadline := time.Now().Add(10 * coarseStep); !new(parsed).load(file, r.Dir); time.Sleep(fineStep) {
			triggers()
			if time.Now().After(deadline) {
				t.Fatal("the store was never cached")
			}
		}
		step.edit()
		testkit.Equal(t, "the lessons", triggers(), step.want)
	}
}

func TestAStampIsTrustedOnlyOnceItsStepHasPassed(t *testing.T) {
	whole := time.Unix(1_800_000_000, 0)
	fine := whole.Add(123 * time.Microsecond)
	for _, c := range []struct {
		changed time.Time
		after   time.Duration
		want    bool
	}{{fine, time.Millisecond, false}, {fine, time.Second, true}, {whole, time.Second, false}, {whole, 3 * time.Second, true}, {fine, -time.Hour, false}} {
		testkit.Equal(t, c.after.String(), stamp{Changed: c.changed.UnixNano()}.settled(c.changed.Add(c.after)), c.want)
	}
}
