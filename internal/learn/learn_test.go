package learn_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func learn(t *testing.T, r testkit.Repo, want int, args ...string) string {
	t.Helper()
	out, status := testkit.Run(t, r.Dir, nil, append([]string{"learn", "--id", "drop", "--statement", "A table was lost."}, args...)...)
	testkit.Equal(t, out, status, want)
	return out
}

func TestALessonIsTriedOnHistory(t *testing.T) {
	r, _, cause, merge := testkit.Incidents(t)
	head := r.Head()
	for _, path := range []string{os.Getenv("PATH"), ""} { // with git and without
		out, _ := testkit.Run(t, r.Dir, []string{"PATH=" + path}, "learn", "--statement", "Lost.", "--adds", "DROP TABLE", "--dry-run")
		testkit.Contains(t, out, "nothing was written", "questioned 1 of the last 4 commits", merge[:10], "b.sql:2  DROP TABLE a;")
	}
	testkit.Contains(t, learn(t, r, 0, "--trigger", "cutover", "--question", "When?", "--dry-run"), "would question 1 of 1 document", "docs/adr/1.md")
	testkit.Equal(t, "what a dry run left", r.Head()+r.Status(), head)

	testkit.Contains(t, learn(t, r, 0, "--adds", `DROP\s+TABLE [a-z]{1,9}`, "--caused-by", cause[:8]), "fires on commit "+cause[:10], "questioned 1 of the last 4")
	testkit.Equal(t, "the file", r.Read("contexts/generic/traps/drop.toml"),
		"statement = \"A table was lost.\"\nadds = ['DROP\\s+TABLE [a-z]{1,9}']\ncaused_by = \""+cause+"\"\n")
	out := learn(t, r, 0, "--path", "*.sql", "--owner", "dba")
	testkit.Contains(t, out, "paths '*.sql' added", "(weakened)")
}

func TestALessonThatMissesItsCauseIsRefused(t *testing.T) {
	r, harmless, cause, _ := testkit.Incidents(t)
	head := r.Head()
	testkit.Contains(t, learn(t, r, 2, "--adds", "DROP TABLE", "--caused-by", harmless), "does not fire on commit "+harmless[:10], "`SELECT 1;`")
	testkit.Contains(t, learn(t, r, 2, "--removes", "DROP TABLE", "--caused-by", cause), "this looks like the fix", "--fixed-by "+cause[:10])
	testkit.Contains(t, learn(t, r, 2, "--adds", "DROP TABLE", "--path", "*.tf", "--caused-by", cause), "does not fire", "none of the files that the commit changes: b.sql")
	testkit.Contains(t, learn(t, r, 2, "--adds", "DROP TABLE", "--caused-by", strings.Repeat("a", 40)), "names no commit")
	testkit.Contains(t, learn(t, r, 2, "--adds", "DROP TABLE", "--caused-by", harmless+"~1"), "changes no file that the store watches")
	testkit.Equal(t, "what a refusal left", r.Head()+r.Status(), head)
	learn(t, r, 0, "--trigger", "cutover", "--question", "When?", "--caused-by", harmless)
}

func TestANoisyLessonIsNamedAndAShallowCloneSaysWhatItSaw(t *testing.T) {
	r := testkit.NewStore(t)
	for i := range 5 {
		testkit.Lacks(t, learn(t, r, 0, "--path", "*.go", "--dry-run"), "noisy")
		r.Commit("a.go", fmt.Sprint(i))
	}
	testkit.Contains(t, learn(t, r, 0, "--path", "*.go", "--dry-run"), "5 of the last 6", "noisy")
	testkit.Contains(t, learn(t, testkit.Clone(t, r.URL(), "--depth=3"), 0, "--path", "*.go", "--dry-run"), "2 of the last 2", "shallow")
}
