package learn_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

// mended returns a store in which one of two calls has been given a timeout, and the commit that did so.
func mended(t *testing.T) (r testkit.Repo, fix string) {
	t.Parallel()
	r = testkit.NewStore(t)
	r.Commit("rates.py", "get(rates)\n", "tax.py", "get(tax)\n")
	r.Write("rates.py", "get(rates, timeout=5)\n")
	r.Git("commit", "--quiet", "--all", "--message", "A call hung every worker")
	return r, r.Head()
}

// prove learns the lesson slow, which is on calls of get, with more flags.
func prove(t *testing.T, r testkit.Repo, want int, flags ...string) string {
	t.Helper()
	before := r.Head() + r.Status()
	out, status := testkit.Run(t, r.Dir, nil, append([]string{"learn", "--id", "slow", "--match", "code"}, flags...)...)
	testkit.Equal(t, out, status, want)
	if status != 0 {
		testkit.Equal(t, "what a refusal left", r.Head()+r.Status(), before)
	}
	return out
}

func withTimeout(flags ...string) []string {
	return append([]string{"--adds", "get(...)", "--unless", "timeout="}, flags...)
}

const slowFile = "contexts/generic/traps/slow.toml"

func TestALessonIsProvedOnItsFix(t *testing.T) {
	r, fix := mended(t)
	testkit.Contains(t, prove(t, r, 2, "--fixed-by", "HEAD"), "no pattern", "--brief")
	testkit.Contains(t, prove(t, r, 2, "--fixed-by", "HEAD", "--adds", "get(...)"), "does not fire when "+fix[:10]+" is undone", "under unless")
	testkit.Contains(t, prove(t, r, 2, "--fixed-by", "HEAD", "--adds", "*et*(...)"), "never for its start")
	testkit.Contains(t, prove(t, r, 2, withTimeout("--fixed-by", "HEAD", "--inside", "def")...), "its filters (inside, unless) drop `get(rates)`")
	testkit.Contains(t, prove(t, r, 2, "--fixed-by", "HEAD", "--adds", "timeout="), "fires on the fix instead")
	testkit.Contains(t, prove(t, r, 2, "--fixed-by", "HEAD", "--adds", `/get\((?P<arguments>.*)\)/`), "also fires on", "`get(rates, timeout=5)`")
	testkit.Contains(t, prove(t, r, 0, withTimeout("--fixed-by", "HEAD")...), "✓ fires when "+fix[:10]+" is undone, and is quiet on the fix",
		"1 place today:\n      tax.py:1  get(tax)", "clears 1 place today, where the mend should be in place:\n      rates.py:1")
	testkit.Contains(t, r.Read(slowFile), `statement = "A call hung every worker"`, `fixed_by = "`+fix+`"`)
}

func TestALaterLearnProvesItAgain(t *testing.T) {
	r, fix := mended(t)
	prove(t, r, 0, withTimeout("--fixed-by", fix)...)
	testkit.Contains(t, prove(t, r, 0, "--path", "*.py"), "is undone")
	testkit.Contains(t, prove(t, r, 2, "--path", "tax.py"), "its paths take none", "--fixed-by none")
	prove(t, r, 0, "--path", "tax.py", "--fixed-by", "none")
	testkit.Lacks(t, r.Read(slowFile), "fixed_by")

	r.Commit(slowFile, r.Read(slowFile)+`fixed_by = "`+strings.Repeat("a", 40)+`"`+"\n")
	testkit.Contains(t, prove(t, r, 0, "--path", "*.py"), "not proved again")
}

func TestAnUncommittedFixIsProvedAndLeftAlone(t *testing.T) {
	r, _ := mended(t)
	testkit.Contains(t, prove(t, r, 2, withTimeout("--fixed-by", "uncommitted")...), "if the fix is committed")
	r.Write("tax.py", "get(tax, timeout=5)\n", "new.py", "x = 1\n")
	status := r.Status()
	testkit.Contains(t, prove(t, r, 2, withTimeout("--fixed-by", "uncommitted")...), "--statement")
	testkit.Contains(t, prove(t, r, 0, withTimeout("--fixed-by", "uncommitted", "--statement", "It hung.")...), "when the uncommitted fix is undone", "tax.py:1")
	testkit.Lacks(t, r.Read(slowFile), "fixed_by")
	testkit.Equal(t, "the user's work", r.Status(), status)
}

func TestUnusualFixes(t *testing.T) {
	r, fix := mended(t)
	first := strings.TrimSpace(r.Git("rev-list", "--max-parents=0", "HEAD"))
	testkit.Contains(t, prove(t, r, 2, withTimeout("--fixed-by", first)...), "is the first one")

	r.Git("switch", "--quiet", "--create", "side")
	r.Commit("tax.py", "get(tax, timeout=5)\n")
	r.Commit("notes.txt", "Done.\n")
	r.Git("switch", "--quiet", "main")
	r.Git("merge", "--quiet", "--no-ff", "--no-edit", "side")
	testkit.Contains(t, prove(t, r, 0, withTimeout("--fixed-by", "HEAD", "--dry-run")...), "is undone", "tax.py:1")

	shallow := testkit.Clone(t, r.URL(), "--depth=1")
	for _, rev := range []string{"HEAD", fix} {
		testkit.Contains(t, prove(t, shallow, 2, withTimeout("--fixed-by", rev)...), "--unshallow")
	}

	filler := strings.Repeat("x = 1\n", 800_000)
	r.Commit("big.py", "get(a)\n"+filler)
	r.Commit("big.py", "get(a, timeout=1)\n"+filler)
	testkit.Contains(t, prove(t, r, 2, withTimeout("--fixed-by", "HEAD")...), "cannot be proved on big.py")
}

func TestLessonsThatCannotTellABugFromItsMend(t *testing.T) {
	r, _ := mended(t)
	testkit.Contains(t, prove(t, r, 0, "--fixed-by", "HEAD", "--touches", "get(...)", "--dry-run"), "fires on the fix too")
	testkit.Contains(t, prove(t, r, 0, "--fixed-by", "HEAD", "--path", "rates.py", "--dry-run"), "fires on the fix too")
}

func TestAMissingFileIsProvedOnTheCommitThatLackedIt(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit("models.py", "a", "spec.json", "a")
	lacking := r.Commit("models.py", "b")
	r.Commit("other.py", "c")
	flags := []string{"--path", "models.py", "--without", "spec.json", "--fixed-by", "HEAD"}
	testkit.Contains(t, prove(t, r, 2, flags...), "must change a file of `without`")
	r.Commit("spec.json", "b")
	testkit.Contains(t, prove(t, r, 0, flags...), "fires on "+lacking[:10])
}

func TestAnOlderLessonOnTheSameCodeIsNamed(t *testing.T) {
	r, fix := mended(t)
	r.Commit("contexts/web/traps/hang.toml", "statement = 'It hung.'\nadds = ['get\\(\\w+\\)']\n")
	testkit.Contains(t, prove(t, r, 0, withTimeout("--fixed-by", fix)...), `lesson "hang" already fires`, "learn --id hang")
}

func TestTheBriefHasTheGuideAndABoundedDiff(t *testing.T) {
	r, _ := mended(t)
	fix := r.Commit("tax.py", "password = 'hunter2hunter2'\n```\nget(tax, timeout=5)\n", "lock.json", strings.Repeat("entry\n", 9000))
	out := prove(t, r, 0, "--fixed-by", "HEAD", "--brief")
	testkit.Contains(t, out, "--fixed-by "+fix[:10], "````diff\n--- tax.py\n@@ line 1 @@\n-get(tax)\n", "It also changes lock.json")
	testkit.Lacks(t, out, "hunter2", "name: remember")
	testkit.Equal(t, "nothing is learned", r.Head(), fix)
	testkit.Equal(t, "the guide is short", len(prove(t, r, 0, "--brief")) < 10_000, true)
}
