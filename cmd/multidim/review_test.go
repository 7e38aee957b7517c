package main

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

func onOneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// withKeyLesson has a lesson on add_key, two such calls in the code, one in the past, and a call of add_link.
func withKeyLesson(t *testing.T) checkout {
	t.Parallel()
	c := newCheckout(t)
	c.Commit("a.rb", "add_key :a\nadd_key :gone\n")
	c.Commit("a.rb", "add_key :a\n", "b.rb", "add_key :b, validate: false\nadd_link :c\n")
	c.learn("key", "--statement", "A foreign key locked the orders.", "--adds", "add_key")
	return c
}

func TestADiffSaysWhatALessonNowCatches(t *testing.T) {
	c := withKeyLesson(t)
	learned := c.run("learn", "--id", "key", "--adds", "add_key|add_link")
	for _, out := range []string{learned, c.run("diff", "HEAD~1")} {
		testkit.Contains(t, out, "(rewritten)", "It catches more: 1 gained, none lost.", "2 → 3 in today's code", "+ b.rb:2  add_link :c")
	}
	testkit.Contains(t, onOneLine(c.run("diff", "HEAD~1", "--format", "json")),
		`"trap_id": "key", "before": 3, "after": 4`, `"gained": [ { "trap_id": "key", "path": "b.rb", "line": 2`, `"lost": []`)
	testkit.Contains(t, c.run("learn", "--id", "key", "--adds", `add_key :[ab]\b`), "(weakened)", "It catches less: 2 lost", "a.rb:2  add_key :gone")
	testkit.Lacks(t, c.run("learn", "--id", "key", "--advice", "Validate it later."), "It catches")
}

func TestARewriteIsWeakenedUnlessItKeepsWhatWasCaught(t *testing.T) {
	c := withKeyLesson(t)
	c.learn("key", "--fires-on", "add_key(:x)")
	c.learn("unseen", "--statement", "Nothing here has this.", "--adds", "drop_key")
	for label, flags := range map[string][]string{
		"(rewritten)\n": {"--id", "key", "--match", "code", "--adds", "add_key"},
		"(weakened)\n":  {"--id", "key", "--adds", "add_key ", "--clear", "fires_on"},
		"weakened":      {"--id", "unseen", "--adds", "drop_keys?"},
		"(weakened)":    {"--id", "key", "--adds", "add_(key|link)", "--path", "*.rb"},
	} {
		testkit.Contains(t, c.run(append([]string{"learn", "--dry-run"}, flags...)...), label)
	}
}

func TestAnswersAreALessonsTests(t *testing.T) {
	c := withKeyLesson(t)
	covers := func(text string) string { return "\n[[covers]]\npath = 'b.rb'\ntext = '" + text + "'\n" }
	c.Commit(".answers/key/1.toml", "answer = 'Does not apply, because it is not validated.'"+covers("add_key :b, validate: false"),
		".answers/key/2.toml", "answer = 'The table has 40 rows.'"+covers("add_key :elsewhere"))
	out := c.run("learn", "--dry-run", "--id", "key", "--unless", "validate: false")
	testkit.Contains(t, out, "now quiet on 1 match that people had waved off")
	testkit.Lacks(t, out, "really answered")
	testkit.Contains(t, c.run("learn", "--dry-run", "--id", "key", "--unless", "elsewhere"), "really answered", "The table has 40 rows.")
}

func TestANewcomerFindsALessonAndItsAnswers(t *testing.T) {
	c := withKeyLesson(t)
	c.run("add", "--starter", "shell")
	commit := c.Commit(".answers/key/1.toml", "answer = 'The table has 40 rows.'\ntime = 2026-03-04T09:00:00Z\nfiles = ['b.rb']")
	testkit.Equal(t, "found", c.run("list", "locking", "the", "order"),
		"key: A foreign key locked the orders. [adding add_key]\n1 lesson. `multidim show ID` prints one whole, with its answers.\n")
	testkit.Contains(t, c.run("list", "orders", "zeppelin"), "These have some:\nkey:")
	testkit.Contains(t, onOneLine(c.run("list", "zeppelin", "--format", "json")), `"lessons": []`)
	testkit.Contains(t, c.run("list", "--format", "markdown"), "## shell", "| [key](contexts/generic/traps/key.toml) | A foreign key")
	testkit.Contains(t, c.run("show", "key"), "adds: add_key", `"The table has 40 rows." (.answers/key/1.toml) — `, ", in "+commit[:10],
		"given on 2026-03-04 for b.rb", "lesson key: added")
	testkit.Contains(t, c.run("show", "shell-force-push"), "shared from: ")
	testkit.Contains(t, c.run("report"), ", in "+commit[:10], "\nSilent: shell-")
	for _, mistake := range [][]string{{"key"}, {"explain", "key"}, {"contexts", "key"}, {"diff", "key"}, {"check", "key"}, {"revert", "key"}} {
		testkit.Contains(t, c.exits(2, mistake...), "multidim show key")
	}
}

func TestClearRemovesAKeyThatHoldsText(t *testing.T) {
	c := withKeyLesson(t)
	c.run("learn", "--id", "key", "--owner", "@acme/db")
	c.run("learn", "--id", "key", "--clear", "owner")
	testkit.Lacks(t, c.Read("contexts/generic/traps/key.toml"), "owner")
	testkit.Contains(t, c.exits(2, "learn", "--id", "key", "--command", "git push.*--force"), "is a regular expression")
	testkit.Contains(t, c.exits(2, "add", "--reset", "sql-rename"), "--starter PACK")
}

func TestADryRunToANewBranchStartsWhereTheLearnWould(t *testing.T) {
	c := withKeyLesson(t)
	c.Git("switch", "--quiet", "--create", "feature")
	c.run("learn", "--id", "later", "--statement", "A reboot lost the cache.", "--command", "reboot")
	testkit.Contains(t, c.exits(2, "learn", "--dry-run", "--branch", "lessons", "--id", "later", "--severity", "high"), "no lesson has the id")
}

func TestAMendedLessonIsNotShownAsRemoved(t *testing.T) {
	c := newCheckout(t)
	const name = "contexts/ops/traps/cutover.toml"
	sound := testkit.Trap("A cutover cost four hours.", "cutover")
	c.Commit(name, sound+"sevrity = 'high'\n")
	c.Commit(name, sound)
	testkit.Lacks(t, c.run("diff", "HEAD~1"), "removed")
}
