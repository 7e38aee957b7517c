package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

// A checkout runs the binary, and requires the exit status.
type checkout struct {
	testkit.Repo
	t *testing.T
}

func newCheckout(t *testing.T) checkout { return checkout{testkit.NewStore(t), t} }

func (c checkout) exits(want int, args ...string) string {
	c.t.Helper()
	out, status := testkit.Run(c.t, c.Dir, nil, args...)
	testkit.Equal(c.t, fmt.Sprintf("the status of %q, which said:\n%s", args, out), status, want)
	return out
}

func (c checkout) run(args ...string) string {
	c.t.Helper()
	return c.exits(0, args...)
}

func (c checkout) learn(id string, flags ...string) {
	c.t.Helper()
	c.run(append([]string{"learn", "--id", id}, flags...)...)
}

func (c checkout) delete(name string) {
	c.Git("rm", "--quiet", "-r", name)
	c.Commit()
}

func (c checkout) move(from, to string) {
	c.Git("mv", from, to)
	c.Commit()
}

const (
	purge, ttl = "contexts/plat/traps/purge.toml", "contexts/plat/traps/ttl.toml"
	purgeFile  = "statement = \"A queue purge lost 900 orders.\"\nadds = ['PURGE']\n"
	ttlFile    = "statement = \"A zero TTL flooded the resolver.\"\nadds = ['TTL']\n"
)

// following returns a store that has taken two lessons from a source.
func following(t *testing.T) (service, source checkout) {
	t.Parallel()
	service, source = newCheckout(t), newCheckout(t)
	source.Commit(purge, purgeFile, ttl, ttlFile)
	service.run("add", source.Dir)
	return service, source
}

func TestAnUpdateSurvivesARewrittenSource(t *testing.T) {
	service, source := following(t)
	service.delete(ttl)
	source.Write(purge, purgeFile+"severity = 'high'")
	source.Git("commit", "--quiet", "--all", "--amend", "--message", "Reworded")
	service.exits(1, "add", "--check")
	service.run("add")
	testkit.Contains(t, service.Read(purge), "high")
	testkit.Equal(t, "the deleted lesson", service.Has(ttl), false)
	testkit.Contains(t, service.run("add", "--check"), "nothing new", "ttl (deleted)")
}

func TestASourceCanBePinnedBack(t *testing.T) {
	service, source := following(t)
	source.Git("tag", "v1")
	source.learn("purge", "--adds", "FLUSH")
	service.run("add")
	service.run("add", source.Dir, "--ref", "v1")
	testkit.Equal(t, "the lesson", service.Read(purge), purgeFile)
	service.run("add", "--check")
	service.exits(1, "add", source.Dir, "--ref", "HEAD", "--check")
}

func TestARenameIsFollowed(t *testing.T) {
	t.Parallel()
	service, source := newCheckout(t), newCheckout(t)
	source.Commit(purge, purgeFile, ttl, ttlFile, "contexts/other/traps/x.toml", "statement = 'Other.'\nadds = ['X']")
	service.run("add", source.Dir, "plat")
	service.delete(ttl)
	source.move(ttl, "contexts/plat/traps/zero-ttl.toml")
	source.move("contexts/plat", "contexts/infra")
	source.Commit("contexts/infra/traps/new.toml", "statement = 'New.'\nadds = ['NEW']")
	service.run("add")
	testkit.Equal(t, "the lessons", service.Git("ls-files", "contexts"), "contexts/infra/traps/new.toml\ncontexts/infra/traps/purge.toml")
	testkit.Contains(t, service.Read("multidim.toml"), `contexts = ["infra"]`)
}

func TestAnUncommittedDeletionDeclinesNothing(t *testing.T) {
	service, source := following(t)
	source.learn("purge", "--severity", "high")
	testkit.Must(t, os.Remove(service.Path(purge)))
	service.exits(2, "add")
	service.Git("checkout", "--", purge)
	service.learn("purge", "--owner", "@us")
	service.run("add", source.Dir)
	testkit.Contains(t, service.Read(purge), "high", "@us")
}

func TestASourceTouchesNoLessonOfOursThatOnlySharesAnID(t *testing.T) {
	service, source := following(t)
	service.learn("flush", "--statement", "A CDN flush overloaded the origin.", "--adds", "FLUSH")
	source.learn("flush", "--statement", "A log flush stalled the disk.", "--adds", "FLUSH")
	testkit.Contains(t, service.run("add"), "has the same id")
	service.exits(1, "add", "--check")
	service.run("add", "--keep-local")
	source.learn("flush", "--retire")
	service.run("add", "--check")
	service.run("add")
	testkit.Lacks(t, service.Read("contexts/generic/traps/flush.toml"), "active", "log flush")
}

func TestAConflictIsSettledEitherWay(t *testing.T) {
	service, source := following(t)
	for _, id := range []string{"purge", "ttl"} {
		service.learn(id, "--severity", "low")
		source.learn(id, "--severity", "high")
	}
	head := service.Head()
	testkit.Contains(t, service.exits(2, "add"), "severity is", "--reset ID", "--keep-local")
	service.exits(2, "add", "--keep-local", "--reset", "purg")
	testkit.Equal(t, "after the refusals", service.Head()+service.Status(), head)
	service.run("add", "--keep-local", "--reset", "purge")
	testkit.Contains(t, service.Read(purge), "high")
	testkit.Contains(t, service.run("status", "--format", "json"), `"trap_id": "ttl"`, `"kind": "weakened"`)
	service.run("add", "--check")
}

func TestTwoSourcesThatDifferOnALessonConflict(t *testing.T) {
	service, first := following(t)
	second := newCheckout(t)
	second.Commit(purge, purgeFile)
	service.run("add", second.Dir)
	first.learn("purge", "--severity", "high")
	testkit.Contains(t, service.exits(2, "add"), "has this lesson too")
	second.learn("purge", "--severity", "high")
	service.run("add")
	first.delete(purge)
	service.run("add")
	testkit.Contains(t, service.Read(purge), "high")
}

func TestASourceIsFollowedToANewAddressOnlyIfTheOldIsGone(t *testing.T) {
	service, source := following(t)
	moved := checkout{testkit.Clone(t, source.Dir), t}
	moved.learn("purge", "--severity", "high")
	service.exits(2, "add", moved.Dir) // two sources, which differ
	testkit.Must(t, os.RemoveAll(source.Dir))
	testkit.Contains(t, service.exits(2, "add"), "add NEW-URL")
	testkit.Contains(t, service.run("add", moved.Dir), "no longer answers")
	testkit.Contains(t, service.Read(purge), "high")
	testkit.Lacks(t, service.Read("multidim.toml")+service.Read("multidim.lock"), source.Dir)
	service.run("add", "--check")
}

func TestASourcesNewDefaultBranchIsFollowedOrNamed(t *testing.T) {
	service, source := following(t)
	pinned := newCheckout(t)
	pinned.run("add", source.Dir, "--ref", "main")
	source.Git("switch", "--quiet", "--create", "next")
	source.learn("purge", "--severity", "high")
	service.exits(1, "add", "--check")
	testkit.Contains(t, pinned.run("add", "--check"), "default branch is now next")
}

func TestASourceThatCannotBeUsedChangesNothing(t *testing.T) {
	service, source := following(t)
	head, enormous := service.Head(), newCheckout(t)
	for i := range 70 {
		enormous.Write(fmt.Sprintf("contexts/a/traps/%d.toml", i), purgeFile+strings.Repeat("#", 250<<10))
	}
	enormous.Commit()
	source.Commit(ttl, ttlFile+"sevrity = 1")
	for url, says := range map[string]string{
		testkit.NewRepo(t).Dir: "is empty", testkit.NewStore(t).Dir: "has no lessons", service.Path("nowhere"): "ls-remote",
		source.Dir: "ttl.toml:3", enormous.Dir: "16 MiB",
	} {
		testkit.Contains(t, service.exits(2, "add", url), says)
	}
	testkit.Equal(t, "afterwards", service.Head()+service.Status(), head)
}

func TestALockThatCannotBeUsedIsNamedAndRebuilt(t *testing.T) {
	service, source := following(t)
	service.learn("purge", "--owner", "@us")
	service.delete(ttl)
	lock := service.Read("multidim.lock")
	for _, damaged := range []string{"", lock[:len(lock)-9], "<<<<<<< HEAD\n" + lock, strings.Replace(lock, "adds", "ads", 1)} {
		service.Commit("multidim.lock", damaged)
		testkit.Contains(t, service.exits(2, "add"), "multidim.lock cannot be used", "git rm")
		testkit.Contains(t, service.run("status"), "multidim.lock cannot be used")
	}
	for _, saved := range testkit.AsSaved(lock) {
		service.Commit("multidim.lock", saved)
		testkit.Contains(t, service.run("add", "--check"), "purge (edited)")
	}
	service.delete("multidim.lock")
	testkit.Contains(t, service.run("status"), "multidim.lock is missing", "multidim add")
	source.learn("purge", "--severity", "high")
	service.run("add")
	testkit.Contains(t, service.Read(purge), "high", "@us")
	testkit.Equal(t, "the deleted lesson", service.Has(ttl), false)
}

func TestWithNoRecordAtAllALessonThatDiffersIsAConflict(t *testing.T) {
	t.Parallel()
	service, source := newCheckout(t), newCheckout(t)
	source.Commit(purge, purgeFile+"severity = 'high'", ttl, ttlFile)
	service.Commit(purge, purgeFile, ttl, ttlFile, "multidim.toml",
		fmt.Sprintf("[[sources]]\nurl = %q\ncommit = %q\ncontexts = ['plat']", source.Dir, strings.Repeat("a", 40)))
	out := service.exits(2, "add")
	testkit.Contains(t, out, "purge.toml")
	testkit.Lacks(t, out, "ttl")
}

func TestAnUpdateCanGoToABranchAndBeUndoneInPart(t *testing.T) {
	service, source := following(t)
	source.learn("purge", "--severity", "high", "--reason", "It fixes #12 for good.")
	source.learn("ttl", "--severity", "high")
	head := service.Head()
	testkit.Contains(t, service.run("add", "--branch", "update"), "git push")
	testkit.Equal(t, "the checkout", service.Head()+service.Status(), head)
	service.Git("merge", "--quiet", "update")
	testkit.Contains(t, service.run("log", "purge"), "reason: It fixes # 12 for good.")
	testkit.Lacks(t, service.run("log", "ttl"), "reason")
	service.exits(2, "revert", "HEAD", "--id", "other")
	service.run("revert", "HEAD", "--id", "ttl")
	testkit.Equal(t, "the lessons", service.Read(ttl)+fmt.Sprint(strings.Contains(service.Read(purge), "high")), ttlFile+"true")
	testkit.Contains(t, service.run("add", "--check"), "ttl (weakened)")
	service.run("revert", "HEAD~1")
	service.exits(1, "add", "--check")
}

func TestASharedStoreIsTriedOnOtherCheckouts(t *testing.T) {
	service, source := following(t)
	other := checkout{testkit.NewRepo(t), t}
	other.Commit("a.sh", "FLUSH")
	service.Commit("a.sh", "PURGE", ".answers/purge/a.toml", "answer = 'It held 0 orders.'")
	source.learn("sql", "--statement", "A lock stalled checkout.", "--path", "*.sql")
	testkit.Lacks(t, source.run("report"), "--retire")
	source.learn("purge", "--adds", "FLUSH")
	testkit.Contains(t, source.run("diff", "HEAD~1", "--against", other.Dir), "fires in "+other.Dir+": 0 → 1 of the last 1 commit")
	type row struct {
		State   string
		Answers []any
	}
	report := decode[struct {
		Lessons []struct {
			ID           string `json:"trap_id"`
			Flags        []string
			Repositories []row
		}
	}](t, source.run("report", "--against", service.Dir, "--against", other.Dir, "--format", "json"))
	var rows []string
	for _, l := range report.Lessons {
		rows = append(rows, fmt.Sprint(l.ID, l.Flags, l.Repositories[0].State, len(l.Repositories[0].Answers), l.Repositories[1].State))
	}
	testkit.Equal(t, "the rows", strings.Join(rows, ", "), "sql[dead]absent0absent, purge[]behind1absent, ttl[]current0absent")
	source.exits(2, "report", "--against", "nowhere")
}

func TestSyncMergesAsAddDoes(t *testing.T) {
	seed, source := following(t)
	remote := testkit.Clone(t, seed.Dir, "--bare")
	a, b := checkout{testkit.Clone(t, remote.Dir), t}, checkout{testkit.Clone(t, remote.Dir), t}
	a.move(purge, "contexts/plat/traps/queue-purge.toml")
	a.run("learn", "--context", "Billing", "--keyword", "refund")
	a.run("add", "--starter", "shell")
	a.run("sync")
	source.learn("ttl", "--severity", "high")
	b.learn("purge", "--owner", "@us")
	b.run("learn", "--context", "billing", "--keyword", "invoice")
	b.run("add")
	b.run("sync")
	testkit.Contains(t, b.Read("contexts/plat/traps/queue-purge.toml"), "@us")
	testkit.Contains(t, b.run("contexts", "billing"), "refund, invoice")
	testkit.Contains(t, b.Read("multidim.lock"), "starter:shell", "high")

	c := newCheckout(t)
	c.Git("branch", "--move", "master")
	c.Git("remote", "add", "origin", remote.Dir)
	testkit.Contains(t, c.exits(2, "sync"), "branch --move main")
	c.Git("branch", "--move", "main")
	c.run("sync")
	testkit.Equal(t, "the others' lesson", c.Has(ttl), true)
}

// The merge itself is tried far more widely in its own package. This adds real commits, and their rewriting.
func TestRandomEditsOnBothSidesWithRewrittenHistory(t *testing.T) {
	for seed := range uint64(testkit.Seeds(3)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			service, source := following(t)
			random, id := rand.New(rand.NewPCG(seed, 3)), "purge"
			for round := range 4 {
				theirs, ours := fmt.Sprintf("Wait %d days.", round), fmt.Sprint("@team", round)
				service.learn(id, "--owner", ours)
				source.learn(id, "--advice", theirs, "--retire="+fmt.Sprint(random.IntN(2) == 0))
				if random.IntN(2) == 0 {
					source.move("contexts/plat/traps/"+id+".toml", "contexts/plat/traps/"+id+"x.toml")
					id += "x"
				}
				source.Git("reset", "--quiet", "--soft", source.Git("commit-tree", "HEAD^{tree}", "-m", "Squashed"))
				service.run("add")
				testkit.Contains(t, service.Read("contexts/plat/traps/"+id+".toml"), theirs, ours)
				head := service.Head()
				service.run("add")
				testkit.Equal(t, "a second add", service.Head(), head)
			}
		})
	}
}

// In the manual's shell blocks, a comment is something that the block prints.
func TestTheManualsWalkThroughSharing(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testkit.ModuleRoot(), "docs", "sharing.md"))
	testkit.Must(t, err)
	walk, _, _ := strings.Cut(string(page), "\n## Updates")
	dir := testkit.Folder(t)
	for _, name := range []string{"billing", "search", "shop"} {
		dir.Git("init", "--quiet", name)
		dir.Sub(name).Commit("db/1.sql", "ALTER TABLE users DROP COLUMN fax;")
	}
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(walk, -1)
	testkit.Equal(t, "steps", len(blocks), 6)
	for _, block := range blocks {
		shell := exec.Command("sh", "-ec", block[1])
		shell.Dir, shell.Env = dir.Dir, append(os.Environ(), "PATH="+filepath.Dir(testkit.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
		out, err := shell.CombinedOutput()
		testkit.Equal(t, block[1]+string(out), err, nil)
		for _, printed := range regexp.MustCompile(`(?m)^# (.*)`).FindAllStringSubmatch(block[1], -1) {
			testkit.Contains(t, string(out), printed[1])
		}
	}
}

func TestALessonMovedIntoAnotherContextDoesNotBringThatContext(t *testing.T) {
	t.Parallel()
	service, source := newCheckout(t), newCheckout(t)
	source.Commit(purge, purgeFile, "contexts/dns/traps/ttl.toml", ttlFile)
	service.run("add", source.Dir, "plat")
	source.move(purge, "contexts/dns/traps/purge.toml")
	service.run("add")
	source.Commit("contexts/plat/traps/new.toml", "statement = 'New.'\nadds = ['NEW']")
	service.run("add")
	testkit.Equal(t, "the lessons", service.Git("ls-files", "contexts"), "contexts/dns/traps/purge.toml\ncontexts/plat/traps/new.toml")
}

func TestKeepingOneKeyStillTakesTheOthers(t *testing.T) {
	service, source := following(t)
	service.learn("purge", "--severity", "low")
	source.learn("purge", "--severity", "high", "--owner", "@platform")
	testkit.Contains(t, service.exits(1, "add", "--check"), `severity is "low" on one side`, "--keep-local")
	service.run("add", "--keep-local")
	testkit.Contains(t, service.Read(purge), "low", "@platform")
}

func TestADeletedLessonStaysDeleted(t *testing.T) {
	service, source := following(t)
	source.Git("tag", "v1")
	service.delete(ttl)
	source.delete(ttl)
	testkit.Lacks(t, service.run("add"), "deleted")
	service.run("add", source.Dir, "--ref", "v1")
	testkit.Equal(t, "after a pin", service.Has(ttl), false)

	source.Commit("contexts/plat/traps/zero.toml", "statement = 'Caches never expired.'\nadds = ['TTL']")
	service.run("add", source.Dir, "--ref", "HEAD")
	testkit.Equal(t, "with a new id and new words", service.Git("ls-files", "contexts"), purge)

	source.delete("contexts/plat/traps/zero.toml")
	service.run("add")
	source.Commit("contexts/plat/traps/zero.toml", "statement = 'A division by zero.'\nadds = ['/ 0']")
	service.run("add")
	testkit.Equal(t, "another lesson of its id", service.Has("contexts/plat/traps/zero.toml"), true)
}

func TestARenameIsNoWeakening(t *testing.T) {
	service, source := following(t)
	source.move(ttl, "contexts/plat/traps/zero-ttl.toml")
	out := service.run("add")
	testkit.Contains(t, out, "zero-ttl", `changed from "ttl"`)
	testkit.Lacks(t, out, "ttl: removed", "weakened")
	testkit.Contains(t, service.run("log", "ttl"), `changed from "ttl"`, "ttl: added")
}
