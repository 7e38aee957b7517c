package gate_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

// exits runs the binary, and requires that very status.
func exits(t *testing.T, r testkit.Repo, want int, args ...string) string {
	t.Helper()
	out, status := testkit.Run(t, r.Dir, nil, args...)
	testkit.Equal(t, fmt.Sprintf("the status of %q, which said:\n%s", args, out), status, want)
	return out
}

func commits(namesAndContents ...string) step {
	return func(r testkit.Repo) { r.Commit(namesAndContents...) }
}

func gits(args ...string) step { return func(r testkit.Repo) { r.Git(args...) } }

// onMain commits there, after the branch has begun.
func onMain(s step) step {
	return steps(commits(), gits("switch", "--quiet", "main"), s, commits(), gits("switch", "--quiet", "work"))
}

func watching(keys string) step {
	return writes(dropPath, "statement = 'A dropped table lost the invoices.'\n\n"+keys+"\n")
}

var (
	onSQL     = watching("paths = ['*.sql']\nadds = ['DROP']")
	inInfra   = watching("paths = ['infra/*.sql']\nadds = ['DROP']")
	nineLines = "1\n2\n3\n4\n5\n6\n7\n8\n9\n"
	dropsOne  = writes("a.sql", drop)
	withTypo  = watching("adds = ['DROP']\nticket = 12")
)

func storeIn(folder, settings string) step {
	return writes(folder+"/multidim.toml", settings, folder+"/"+dropPath, dropAdds)
}

func TestNothingPassesUnjudged(t *testing.T) {
	large := strings.Repeat("INSERT INTO t VALUES (1);\n", 170_000)
	for _, c := range []struct {
		name         string
		base, change step
		status       int
		says         string
	}{
		{"a large file", steps(onSQL, writes("a.sql", large)), writes("a.sql", large+drop), 1, "a.sql:170001"},
		{"a harmless edit of it", steps(onSQL, writes("a.sql", large+drop)), writes("a.sql", "-- seeds\n"+large+drop), 0, "ACCEPT"},
		{"a file that was binary", steps(onSQL, writes("a.sql", "\x00\x01")), dropsOne, 1, "a.sql:1"},

		{"a lesson is broken in the base", withTypo, dropsOne, 2, dropPath + ":4"},
		{"and the change is harmless", withTypo, writes("notes.txt", "a"), 2, dropPath},
		{"and the change mends it", withTypo, onSQL, 0, "ACCEPT"},
		{"and brings code too", withTypo, steps(onSQL, dropsOne), 2, "a change of its own"},
		{"it broke after the branch began", onSQL, steps(writes("contexts/a/context.toml", ""), onMain(withTypo)), 2, dropPath},
		{"a lesson lies in the wrong folder", writes("contexts/db/drop.toml", dropAdds), dropsOne, 2, "contexts/db/drop.toml"},
		{"only a context is broken", steps(onSQL, writes("contexts/db/context.toml", "axes = 3")), writes("notes.txt", "a"), 0, "ACCEPT"},
		{"the settings are broken", steps(onSQL, writes("multidim.toml", "fromat = 1")), steps(writes("multidim.toml", "ignore = ['*.sql']"), dropsOne), 2, "multidim.toml:1"},
		{"two lessons have one id", steps(onSQL, writes("contexts/api/traps/drop.toml", "statement = 'A route went.'\nremoves = ['route']")), dropsOne, 1, "lesson drop"},
		{"a stored lesson can never fire", watching(`commands = ['^npm\s+install']`), dropsOne, 0, "ACCEPT"},
		{"a new one can never fire", writes(), watching(`paths = ['^db/.*\.sql$']`), 1, "would never match"},

		{"a store below", storeIn("pay", ""), writes("pay/a.sql", drop), 1, "--repo pay"},
		{"judges only its folder", storeIn("pay", ""), dropsOne, 0, "ACCEPT"},
		{"or its scope", storeIn("pay", "scope = ['db']"), writes("db/a.sql", drop), 1, "db/a.sql"},
		{"the change removes it", storeIn("pay", ""), steps(gits("rm", "--quiet", "pay/multidim.toml"), writes("pay/a.sql", drop)), 1, "pay/a.sql"},
		{"the change brings it", writes(), steps(storeIn("pay", ""), writes("pay/a.sql", drop)), 1, "pay/a.sql"},
		{"a broken one fails its folder", storeIn("pay", "fromat = 1"), writes("pay/notes.txt", "a"), 2, "store in pay"},
		{"and no other", storeIn("pay", "fromat = 1"), dropsOne, 0, "ACCEPT"},
		{"a store in test data", storeIn("a/testdata/b", "fromat = 1"), writes("a/testdata/b/a.sql", drop), 0, "ACCEPT"},
		{"a store that is ignored", storeIn("vendor/b", ""), writes("vendor/b/a.sql", drop), 0, "ACCEPT"},
		{"the only store is in a subfolder", steps(gits("rm", "--quiet", "multidim.toml"), storeIn("eng", "")), dropsOne, 1, "--repo eng"},

		{"paths that name an ignored folder", watching("paths = ['vendor/**']"), writes("vendor/a.go", "a"), 1, "vendor/a.go"},
		{"other paths do not", onSQL, writes("vendor/a.sql", drop), 0, "ACCEPT"},
		{"a folder is not a file", watching("paths = ['build/']"), writes("build", "a"), 0, "ACCEPT"},
		{"a named class", watching("paths = ['[[:digit:]]*.sql']"), writes("1.sql", "a"), 1, "1.sql"},
		{"the other Unicode form", watching("paths = ['donn\u00e9es/**']"), writes("donne\u0301es/a.csv", "a"), 1, "a.csv"},

		{"the change renames the folder", steps(inInfra, writes("infra/a.sql", nineLines)),
			steps(gits("mv", "infra", "db"), writes("db/a.sql", nineLines+drop)), 1, "lesson drop is left watching no file"},
		{"and adds a file there", steps(inInfra, writes("infra/a.sql", nineLines)), steps(gits("mv", "infra", "db"), writes("db/b.sql", drop)), 1, "db/b.sql:1"},
		{"and only that", steps(inInfra, writes("infra/a.sql", nineLines+drop)), gits("mv", "infra", "db"), 0, "lesson drop is left watching no file"},
		{"the base renames it", steps(inInfra, writes("infra/a.sql", nineLines)),
			steps(writes("infra/a.sql", nineLines+drop), onMain(steps(gits("mv", "infra", "db"), watching("paths = ['db/*.sql']\nadds = ['DROP']")))), 1, "infra/a.sql:10"},
		{"and the change adds a file there", steps(inInfra, writes("infra/a.sql", nineLines)),
			steps(writes("infra/b.sql", drop), onMain(steps(gits("mv", "infra", "db"), watching("paths = ['db/*.sql']\nadds = ['DROP']")))), 1, "infra/b.sql:1"},
		{"a line is the author's own", steps(onSQL, writes("a.sql", nineLines)),
			steps(writes("a.sql", nineLines+drop), onMain(writes("a.sql", "a\nb\nc\n"+nineLines))), 1, "a.sql:10:"},
		{"a file that conflicts", steps(onSQL, writes("a.sql", nineLines)),
			steps(writes("a.sql", nineLines+drop), onMain(writes("a.sql", nineLines+"10\n"))), 1, "a.sql:10:"},

		{"a bump of a submodule that it watches", steps(watching("paths = ['lib/db/**']"), nested("lib", "db/a.sql", "")), nested("lib", "db/b.sql", ""), 1, "it is a submodule"},
		{"a bump of another", steps(onSQL, nested("lib", "a.c", "")), nested("lib", "a.sql", drop), 0, "ACCEPT"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := testkit.NewStore(t)
			steps(c.base, commits(), gits("switch", "--quiet", "--create", "work"), c.change)(r)
			testkit.Contains(t, exits(t, r, c.status, "check", "--changed"), c.says)
			r.Commit()
			testkit.Contains(t, exits(t, r, c.status, "check", "--base", "main", "--rev", "HEAD"), c.says)
		})
	}
}

func TestAFilePastTheLimitIsAskedAboutUnlessItIsNoText(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit(dropPath, dropAdds)
	grow := func(name, start string) {
		r.Write(name, start)
		testkit.Must(t, os.Truncate(r.Path(name), 101<<20))
	}
	grow("film.mp4", "\x00\x00\x00\x18ftyp")
	exits(t, r, 0, "check", "--changed")
	grow("dump.sql", strings.Repeat("SELECT 1;\n", 1000))
	testkit.Contains(t, exits(t, r, 1, "check", "--changed"), "dump.sql:1", "it is larger than 100 MiB")
	exits(t, r, 0, "answer", "drop", said)
	exits(t, r, 0, "check", "--changed")
}

func TestTheDefaultBranchIsFoundOrNothingIsJudged(t *testing.T) {
	origin := testkit.NewStore(t)
	origin.Commit(dropPath, dropAdds)
	origin.Git("branch", "--move", "production")
	origin.Write("a.sql", drop)
	exits(t, origin, 1, "check", "--changed") // the only branch
	origin.Git("switch", "--quiet", "--create", "work")
	origin.Commit()
	testkit.Contains(t, exits(t, origin, 2, "check", "--changed"), "no default branch was found", "--base")
	exits(t, origin, 0, "check")

	origin.Git("switch", "--quiet", "production")
	narrow := testkit.Folder(t)
	narrow.Git("clone", "--quiet", "--depth", "1", "--branch", "work", "file://"+origin.Dir, ".")
	exits(t, narrow, 1, "check", "--changed")

	origin.Git("branch", "--move", "develop")
	origin.Git("switch", "--quiet", "work")
	exits(t, origin, 1, "check", "--changed")
	narrow.Git("remote", "set-url", "origin", narrow.Path("gone"))
	exits(t, narrow, 2, "check", "--changed")
}

func TestARunnerThatKeepsItsCheckoutGetsAFreshBase(t *testing.T) {
	origin := testkit.NewStore(t)
	runner := testkit.Clone(t, origin.Dir)
	origin.Commit(dropPath, dropAdds)
	runner.Git("switch", "--quiet", "--detach")
	runner.Commit("a.sql", drop)
	exits(t, runner, 0, "check", "--base", "origin/main") // on a laptop, fetching is the user's to do
	t.Setenv("CI", "true")
	exits(t, runner, 1, "check", "--base", "origin/main")
	runner.Git("remote", "set-url", "origin", runner.Path("gone"))
	testkit.Contains(t, exits(t, runner, 2, "check", "--base", "origin/main"), "may be from an earlier job")
}

func TestBeforeACommitABrokenLessonGoesByItsLastGoodVersion(t *testing.T) {
	r := testkit.NewStore(t)
	steps(onSQL, commits(), withTypo, writes("multidim.toml", "fromat = 1"), commits(), dropsOne)(r)
	testkit.Contains(t, exits(t, r, 0, "check", "--pre-commit"), "a.sql:1: WARNING TRAP_UNANSWERED")
	testkit.Contains(t, exits(t, r, 0, "lessons"), "drop")
}

func TestAStoreAboveIsNamedAndOneBelowIsAnswered(t *testing.T) {
	r := testkit.NewStore(t)
	steps(storeIn("pay", ""), commits(), writes("pay/a.sql", drop))(r)
	testkit.Contains(t, exits(t, r.Sub("pay"), 1, "check", "--changed"), `the store in "." lies above`)
	testkit.Contains(t, exits(t, r, 0, "lessons"), "--repo pay")
	testkit.Contains(t, exits(t, r, 0, "lessons", "--path", "pay/b.sql"), "--repo pay")
	testkit.Contains(t, exits(t, r, 0, "answer", "drop", said), "pay/.answers/drop/")
	exits(t, r, 0, "check", "--changed")
	r.Write("pay/"+first, hollow)
	testkit.Contains(t, exits(t, r, 1, "check"), "1 document checked")
}

func TestLearnAndLintRefuseALessonThatCouldNeverFire(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit("multidim.toml", "scope = ['pay']\nignore = ['*.gen.go']")
	learn := []string{"learn", "--statement", "A dropped table lost the invoices."}
	for _, flags := range [][]string{
		{"--command", `^npm\s+install`}, {"--command", `git push.*\sforce`}, {"--path", r.Path("pay/main.tf")}, {"--path", `.*\.sql$`},
		{"--path", `C:\shop\db`}, {"--path", "db/*.sql"}, {"--path", "*.sql", "--path", "!*.sql"}, {"--path", "*.gen.go"},
	} {
		testkit.Contains(t, exits(t, r, 2, append(learn, flags...)...), "never")
	}
	testkit.Equal(t, "written", r.Status(), "")
	exits(t, r, 0, append(learn, "--path", "pay/*.sql", "--path", "!pay/old/**", "--command", `rm -rf .*`, "--command", `grep '\w+$'`)...)
	r.Commit(dropPath, "statement = 'npm rewrote the lock file.'\ncommands = ['^npm']")
	exits(t, r, 1, "lint")
	exits(t, r, 0, "learn", "--id", "drop", "--retire")
}

func TestEveryLessonOfADocumentIsAsked(t *testing.T) {
	r, answers := testkit.NewStore(t), "\n## Lessons\n"
	for n := 10; n < 36; n++ {
		r.Write(fmt.Sprintf("contexts/a/traps/m%d.toml", n), testkit.Trap(fmt.Sprintf("Migration %d lost orders.", n), "billing"))
		answers += fmt.Sprintf("\n### m%d\n\nOn db%[1]d, restoring took 1%[1]d minutes.\n", n)
	}
	r.Write(first, sound+answers[:strings.Index(answers, "### m35")])
	testkit.Contains(t, exits(t, r, 1, "check"), "lesson m35 has no answer")
	r.Write(first, sound+answers)
	exits(t, r, 0, "check")
}

func TestCodeIsNoDocument(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit(dropPath, dropAdds)
	r.Write("a.sql", "# Tables\n"+drop)
	testkit.Contains(t, exits(t, r, 2, "check", "a.sql"), "not a design document", "check --changed")
	testkit.Lacks(t, exits(t, r, 1, "check", "--changed", "a.sql"), "NO_TEMPLATE_FITS")
}

func TestAStoreElsewhereDoesNotPassARepositoryThatCannotBeRead(t *testing.T) {
	r := testkit.Folder(t)
	r.Git("init", "--quiet", "--object-format=sha256")
	out := exits(t, r, 2, "check", "--changed", "--repo", testkit.NewStore(t).Dir)
	testkit.Contains(t, out, "SHA-256")
	testkit.Lacks(t, out, "--repo")
}

func TestLessonsForAPathLookIntoASubmoduleOnlyWhereTheGateDoes(t *testing.T) {
	r := testkit.NewStore(t)
	steps(onSQL, writes("contexts/a/traps/lock.toml", "statement = 'A lock.'\npaths = ['lib/db']"), nested("lib", "db/a.sql", ""), commits())(r)
	out := exits(t, r, 0, "lessons", "--path", "lib/db/a.sql")
	testkit.Contains(t, out, "lock")
	testkit.Lacks(t, out, "drop")
}
