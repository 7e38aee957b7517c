package store_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/text"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func open(t *testing.T, r testkit.Repo) *store.Store {
	t.Helper()
	s, err := store.Find(r.Dir, r.Dir)
	testkit.Must(t, err)
	return s
}

func trap(id string) catalog.Request {
	return catalog.Request{Context: "db", Lessons: []lesson.Edit{{Lesson: &lesson.Lesson{ID: id, Statement: "Lesson " + id + ".", Question: "When?", Triggers: []string{"cutover"}}}}}
}

func keywords(words ...string) catalog.Request {
	return catalog.Request{Context: "db", Keywords: words}
}

func learn(t *testing.T, r testkit.Repo, lesson catalog.Request) store.Learned {
	t.Helper()
	learned, err := open(t, r).Learn(t.Context(), lesson, "")
	testkit.Must(t, err)
	return learned
}

// knows writes the keywords and trap ids of context db.
func knows(t *testing.T, s *store.Store) string {
	t.Helper()
	snapshot, err := s.Current()
	testkit.Must(t, err)
	db, err := snapshot.Context("db")
	if err != nil {
		return "nothing"
	}
	var ids []string
	for _, trap := range db.Lessons {
		ids = append(ids, trap.ID)
	}
	return fmt.Sprint(db.Keywords, ids)
}

func refused(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil || hint.Of(err) == "" {
		t.Fatalf("want an error with a remedy, got %v", err)
	}
	testkit.Contains(t, hint.Text(err), parts...)
}

func TestWhichStore(t *testing.T) {
	home, opted, named, other := testkit.Folder(t), testkit.NewStore(t), testkit.NewRepo(t), testkit.NewRepo(t)
	t.Setenv("MULTIDIM_MCP_HOME", home.Dir)
	opted.Write("a/b/file", "")
	root := func(name, dir string) string {
		s, err := store.Find(name, dir)
		testkit.Must(t, err)
		return s.Root
	}
	testkit.Equal(t, "upward", root("", opted.Path("a/b")), opted.Dir)
	testkit.Equal(t, "not opted in", root("", other.Dir), home.Path("repo"))
	t.Setenv("MULTIDIM_REPO", named.Dir)
	testkit.Equal(t, "the variable", root("", opted.Dir), named.Dir)
	testkit.Equal(t, "the flag", root(other.Dir, opted.Dir), other.Dir)
	_, err := store.Find("typo", opted.Dir)
	refused(t, err, "no folder", "multidim init typo")
}

func TestThePersonalStoreNeedsNoSetUp(t *testing.T) {
	dotfiles := testkit.NewRepo(t) // a home folder that is itself a repository
	t.Setenv("MULTIDIM_MCP_HOME", dotfiles.Path("data"))
	s, err := store.Find("", dotfiles.Dir)
	testkit.Must(t, err)
	_, err = s.Learn(t.Context(), catalog.Request{Context: "generic", Keywords: []string{"x"}}, "")
	refused(t, err)
	testkit.Equal(t, "made by a read or a refusal", knows(t, s)+fmt.Sprint(dotfiles.Has("data")), "nothingfalse")

	learned, err := s.Learn(t.Context(), trap("one"), "")
	testkit.Must(t, err)
	testkit.Equal(t, "reply", fmt.Sprint(learned.Personal, learned.Branch, learned.Paths), "truemain[contexts/db/traps/one.toml]")
	testkit.Equal(t, "commits in the outer repository", dotfiles.Git("rev-list", "--all"), "")
	clone, err := store.Find("", testkit.Clone(t, s.Root).Dir)
	testkit.Must(t, err)
	testkit.Equal(t, "a plain clone", fmt.Sprint(clone.Personal, knows(t, clone)), "false[] [one]")
}

func TestGuards(t *testing.T) {
	r := testkit.NewStore(t)
	t.Setenv("MULTIDIM_MCP_EXTRA_FORBIDDEN", `Project Zebra, corp\share`)
	for _, secret := range []string{"-----BEGIN OPENSSH PRIVATE" + " KEY-----", "AKIA" + strings.Repeat("A1", 8), "ghp_" + strings.Repeat("a1", 18),
		"postgres://app:Hunter2@db/x", "project zebra", `corp\share`} {
		lesson := trap("one")
		lesson.Lessons[0].Question = "Was " + secret + " rotated?"
		_, err := open(t, r).Learn(t.Context(), lesson, "")
		refused(t, err, "nothing was written")
		testkit.Lacks(t, hint.Text(err), secret)
	}
	testkit.Equal(t, "state", r.Status()+r.Git("rev-list", "--count", "HEAD"), "1")
	testkit.Equal(t, "talk of secrets", text.SecretIn("The task-scheduler-service-configuration leaked its private key to postgres://user:password@host"), "")

	testkit.NeedsUnix(t)
	home := testkit.Folder(t)
	t.Setenv("HOME", home.Dir)
	home.Write(".multidim/x/multidim.toml", "", "outside/db/traps/t.toml", testkit.Trap("Private.", "x"))
	testkit.Must(t, os.Symlink(home.Path(".multidim"), home.Path("alias")))
	_, err := store.Find("~/alias/x", r.Dir)
	refused(t, err, "~/.multidim")
	t.Setenv("MULTIDIM_MCP_HOME", home.Path("alias/new"))
	_, err = store.Find("", home.Dir)
	refused(t, err, "~/.multidim")

	testkit.Must(t, os.Symlink(home.Path("outside"), r.Path("contexts")))
	_, err = open(t, r).Snapshot()
	refused(t, err, "follows no link")
	testkit.Must(t, os.Remove(r.Path("contexts")))
	r.Write("contexts/.keep", "")
	testkit.Must(t, os.Symlink(home.Path("outside/db"), r.Path("contexts/db")))
	testkit.Equal(t, "through a link", knows(t, open(t, r)), "nothing")
	_, err = open(t, r).Learn(t.Context(), trap("one"), "")
	refused(t, err, "is a link")
}

func TestTheSameLessonTwiceIsOneCommit(t *testing.T) {
	r := testkit.NewStore(t)
	first, second := learn(t, r, trap("one")), learn(t, r, trap("one"))
	testkit.Equal(t, "commits", first.Commit+second.Commit, r.Head())

	// Known from a file that is not committed, it would be acknowledged and not be in HEAD.
	r.Write("contexts/db/traps/two.toml", "statement = \"Lesson two.\"\nmandatory_question = \"When?\"\ntriggers = [\"cutover\"]\n")
	_, err := open(t, r).Learn(t.Context(), trap("two"), "")
	refused(t, err, "two.toml has uncommitted changes")
	status, err := open(t, r).Status()
	testkit.Must(t, err)
	testkit.Equal(t, "status", fmt.Sprint(status.Uncommitted), "[contexts/db/traps/two.toml]")
}

func TestALessonStaysTextInTheCommitMessage(t *testing.T) {
	r, lesson := testkit.NewStore(t), trap("one")
	lesson.Lessons[0].Statement = "[skip ci] fixes #12 @all\n\nSigned-off-by: x\x1b[2J"
	learn(t, r, lesson)
	testkit.Lacks(t, r.Git("log", "-1", "--format=%B"), "[skip ci]", "#12", "@all", "\nSigned", "\x1b")
	testkit.Equal(t, "trailers", r.Git("log", "-1", "--format=%(trailers)"), "Multidim-Context: db\nMultidim-Trap: one")
}

func TestReadsSeeTheWorkingTree(t *testing.T) {
	for _, others := range []int{0, 120} { // a large store is watched, a small one looked at
		r := testkit.NewStore(t)
		for i := range others {
			r.Write(fmt.Sprintf("contexts/other/traps/o%d.toml", i), testkit.Trap(fmt.Sprint(i), "x"))
		}
		s := open(t, r)
		s.Watch = true
		testkit.Equal(t, "at first", knows(t, s), "nothing")
		r.Commit("contexts/db/traps/a.toml", testkit.Trap("A.", "x"), "contexts/db/context.toml", `keywords = ["p"]`)
		snapshot, _ := s.Snapshot()
		testkit.Equal(t, "a commit, by the next call", snapshot.LessonCount(), others+1)

		r.Write("contexts/db/context.toml", `keywords = ["q"]`)
		time.Sleep(time.Second)
		snapshot, _ = s.Snapshot()
		db, _ := snapshot.Context("db")
		testkit.Equal(t, "an edit, within a second", db.Keywords[0], "q")

		r.Git("mv", "contexts/db", "contexts/db-old")
		testkit.Equal(t, "a folder moved away", knows(t, s), "nothing")
		r.Git("mv", "contexts/db-old", "contexts/db")
		testkit.Equal(t, "and back", knows(t, s), "[q] [a]")
		r.Write("contexts/db/traps/b.toml", testkit.Trap("B.", "x"))
		testkit.Must(t, os.Remove(r.Path("contexts/db/traps/a.toml")))
		testkit.Equal(t, "files", knows(t, s), "[q] [b]")
		testkit.Must(t, os.RemoveAll(r.Path("contexts")))
		r.Git("reset", "--quiet", "--hard")
		testkit.Equal(t, "made anew", knows(t, s), "[p] [a]")
	}
}

func TestABrokenFileHasAStandIn(t *testing.T) {
	r := testkit.NewStore(t)
	learn(t, r, trap("one"))
	good := r.Head()
	const name, broken = "contexts/db/traps/one.toml", "statement = \"x\"\ntriggers = [\"a\"],\n"
	r.Write(name, broken, "multidim.toml", "format = ")
	for range 2 {
		snapshot, err := open(t, r).Snapshot()
		testkit.Must(t, err)
		testkit.Equal(t, "served", snapshot.LessonFile("one").Lesson.Statement, "Lesson one.")
		testkit.Contains(t, fmt.Sprint(snapshot.Notices), name+":2:", "multidim.toml:1:", good[:10])
		_, err = open(t, r).Learn(t.Context(), trap("one"), "")
		refused(t, err)
		testkit.Equal(t, "the file", r.Read(name), broken)
		r.Commit()
	}
	r.Write("multidim.toml", "format = 2")
	_, err := open(t, r).Snapshot()
	refused(t, err, "upgrade multidim")
}

func TestStoresWithoutTheirFilesOnDisk(t *testing.T) {
	r := testkit.NewStore(t)
	learn(t, r, trap("one"))
	bare, sparse := testkit.Clone(t, r.Dir, "--bare"), testkit.Clone(t, r.Dir, "--sparse")
	served := open(t, bare)
	testkit.Equal(t, "bare", knows(t, served), "[] [one]")
	_, err := served.Learn(t.Context(), trap("two"), "")
	refused(t, err, "read-only")

	learn(t, sparse, trap("two"))
	testkit.Equal(t, "sparse", knows(t, open(t, sparse))+sparse.Status(), "[] [one two]")
	sparse.Git("push", "--quiet", bare.Dir, "main")
	testkit.Equal(t, "bare, after a push", knows(t, served), "[] [one two]")
}

func learnByCommand(t *testing.T, r testkit.Repo, id string) bool {
	out, status := testkit.Run(t, r.Dir, nil, "learn", "--context=db", "--id="+id, "--statement=Lesson "+id, "--question=When?", "--trigger=x")
	if status != 0 {
		t.Errorf("learn %s: %s", id, out)
	}
	return status == 0
}

func trapsInHead(r testkit.Repo) int {
	return strings.Count(r.Git("ls-tree", "-r", "--name-only", "HEAD", "contexts"), "/traps/")
}

func TestEightProcessesLearnAtOnce(t *testing.T) {
	r := testkit.NewStore(t)
	var learners sync.WaitGroup
	for p := range 8 {
		learners.Go(func() {
			for i := 0; i < 25 && learnByCommand(t, r, fmt.Sprintf("p%d-%d", p, i)); i++ {
				continue
			}
		})
	}
	learners.Wait()
	testkit.Equal(t, "traps and status", fmt.Sprint(trapsInHead(r), r.Status()), "200")
	r.Fsck()
}

func TestNoCommitIsLostBesideAGitCommitLoop(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit("work.txt", "")
	done, theirs := make(chan struct{}), 0
	var user sync.WaitGroup
	user.Go(func() {
		for i := 0; ; i++ {
			select {
			case <-done:
				return
			default:
			}
			r.Write("work.txt", fmt.Sprint(i))
			if _, err := r.Try("commit", "--quiet", "--all", "--message", "Mine"); err == nil {
				theirs++
			}
		}
	})
	for i := range 60 {
		learnByCommand(t, r, fmt.Sprint("t", i))
	}
	close(done)
	user.Wait()
	subjects := r.Git("log", "--format=%s")
	testkit.Equal(t, "our commits", strings.Count(subjects, "Learn: "), 60)
	testkit.Equal(t, "their commits", strings.Count(subjects, "Mine"), theirs)
	testkit.Equal(t, "traps in HEAD", trapsInHead(r), 60)
	testkit.Lacks(t, r.Git("log", "--format=", "--name-only", "--grep=Mine"), "contexts")
	if theirs == 0 {
		t.Error("the loop never got to commit")
	}
}

func TestTheSearchStopsAtGitsCeiling(t *testing.T) {
	outer := testkit.NewStore(t)
	outer.Write("a/b/file", "")
	t.Setenv("GIT_CEILING_DIRECTORIES", outer.Dir)
	s, err := store.Find("", outer.Path("a/b"))
	testkit.Must(t, err)
	testkit.Equal(t, "the personal store is used", s.Personal, true)
}

func TestThePersonalStoresFolderMayStartWithATilde(t *testing.T) {
	home := testkit.Folder(t)
	t.Setenv("HOME", home.Dir)
	t.Setenv("USERPROFILE", home.Dir)
	t.Setenv("MULTIDIM_MCP_HOME", "~/lessons")
	s, err := store.Personal()
	testkit.Must(t, err)
	testkit.Equal(t, "root", s.Root, home.Path("lessons/repo"))
}

func TestNoSearchForAStoreLeavesARepository(t *testing.T) {
	home, outer := testkit.Folder(t), testkit.NewStore(t)
	t.Setenv("MULTIDIM_MCP_HOME", home.Dir)
	outer.Git("init", "--quiet", "clones/client")
	outer.Git("init", "--quiet", "--bare", "clones/bare.git")
	outer.Git("init", "--quiet", "--object-format=sha256", "clones/unreadable")
	outer.Git("submodule", "--quiet", "add", shared(t).URL(), "module")
	outer.Sub("module").Git("rm", "--quiet", "multidim.toml")
	for _, inner := range []string{"clones/client", "clones/bare.git", "clones/unreadable", "module/contexts"} {
		s, err := store.Find("", outer.Path(inner))
		testkit.Must(t, err)
		testkit.Equal(t, inner, s.Root, home.Path("repo"))
	}
}

func TestThePersonalStoreIsPrivate(t *testing.T) {
	testkit.NeedsUnix(t)
	home := testkit.Folder(t)
	t.Setenv("MULTIDIM_MCP_HOME", home.Path("data"))
	s, err := store.Personal()
	testkit.Must(t, err)
	mode := func() os.FileMode {
		info, err := os.Stat(s.Root)
		testkit.Must(t, err)
		return info.Mode().Perm()
	}
	_, err = s.Learn(t.Context(), trap("mine"), "")
	testkit.Must(t, err)
	testkit.Equal(t, "a new one", mode(), 0o700)
	for was, want := range map[os.FileMode]os.FileMode{0o755: 0o700, 0o750: 0o750} {
		testkit.Must(t, os.Chmod(s.Root, was))
		s.Prepare()
		testkit.Equal(t, "one that was "+was.String(), mode(), want)
	}
}
