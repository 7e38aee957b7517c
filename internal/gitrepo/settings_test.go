package gitrepo_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/testkit"
)

// refusedCleanly wants an error with a remedy from a commit, and the repository as it was.
func refusedCleanly(t *testing.T, r testkit.Repo, branch, want string, namesAndContents ...string) {
	t.Helper()
	state := func() string { return r.Git("for-each-ref") + r.Status() }
	before := state()
	_, err := commit(r.Dir, gitrepo.CommitOptions{Branch: branch}, namesAndContents...)
	if err == nil || hint.Of(err) == "" {
		t.Fatalf("want a refusal with a remedy, got %v", err)
	}
	testkit.Contains(t, err.Error(), want)
	testkit.Equal(t, "state", state(), before)
}

func withAndWithoutGit(t *testing.T, test func(t *testing.T)) {
	for _, path := range []string{os.Getenv("PATH"), ""} {
		t.Run(fmt.Sprintf("git=%t", path != ""), func(t *testing.T) {
			t.Setenv("PATH", path)
			test(t)
		})
	}
}

func TestAFileThatGitWouldConvertIsRefused(t *testing.T) {
	testkit.NeedsUnix(t)
	for attribute, rule := range map[string]string{"filter": "filter=rot", "ident": "ident", "working-tree-encoding": "working-tree-encoding=ISO-8859-1"} {
		withAndWithoutGit(t, func(t *testing.T) {
			r := project(t)
			r.Git("config", "filter.rot.clean", "tr a-z n-za-m")
			r.Git("config", "filter.rot.smudge", "tr a-z n-za-m")
			r.Git("branch", "plain")
			r.Commit(".gitattributes", "contexts/** "+rule+"\n", "contexts/old.toml", "a = '$Id: 1 $'\n")
			for _, name := range []string{"contexts/a/new.toml", "contexts/old.toml"} {
				refusedCleanly(t, r, "", "the "+attribute+" attribute", name, "b = '$Id: 2 $'\n")
			}
			mustCommit(t, r, "elsewhere.toml", "b = 1\n")
			r.Git("switch", "--quiet", "plain")
			refusedCleanly(t, r, "main", "the "+attribute+" attribute", "contexts/a/new.toml", "b = '$Id: 2 $'\n")
		})
	}
}

func TestACommitHoldsWhatGitAddWouldStore(t *testing.T) {
	testkit.NeedsUnix(t)
	for _, rule := range []string{"ident", "filter=same", "text", "text=auto", "text eol=crlf", "-text", "working-tree-encoding=UTF-8"} {
		r := project(t)
		r.Git("config", "filter.same.clean", "cat")
		r.Commit(".gitattributes", "*.toml "+rule+"\n")
		mustCommit(t, r, "lf.toml", "a = 1\n", "crlf.toml", "a = 1\r\n", "contexts/old.toml", "a = 2\n")
		r.Git("add", "--renormalize", ".")
		testkit.Equal(t, rule, r.Status(), "")
	}
}

func TestASharedRepositoryStaysShared(t *testing.T) {
	testkit.NeedsUnix(t)
	for _, sharing := range []string{"group", "all", "0660"} {
		withAndWithoutGit(t, func(t *testing.T) {
			r := project(t, "--shared="+sharing)
			mustCommit(t, r, "contexts/a/new.toml", "b = 1\n")
			_, err := commit(r.Dir, gitrepo.CommitOptions{Branch: "lessons/new"}, "b", "1")
			testkit.Must(t, err)
			testkit.Must(t, filepath.Walk(r.Path(".git"), func(name string, info fs.FileInfo, err error) error {
				groupMayUse := info.Mode()&0o700>>3&^info.Mode() == 0
				if !groupMayUse && info.Name() != "COMMIT_EDITMSG" {
					t.Errorf("%s: %s has mode %v", sharing, name, info.Mode())
				}
				return err
			}))
		})
	}
}

func TestACommitChangesNoMode(t *testing.T) {
	testkit.NeedsUnix(t)
	r := project(t)
	r.Git("config", "core.filemode", "false")
	r.Git("update-index", "--chmod=+x", "contexts/old.toml")
	refusedCleanly(t, r, "", "uncommitted changes", "contexts/old.toml", "a = 2\n")
	r.Commit()
	mustCommit(t, r, "contexts/old.toml", "a = 2\n")
	testkit.Equal(t, "status", r.Status(), "")
	testkit.Contains(t, r.Git("ls-tree", "HEAD", "contexts/old.toml"), "100755")

	r = project(t)
	testkit.Must(t, os.Chmod(r.Path("contexts/old.toml"), 0o755))
	mustCommit(t, r, "contexts/old.toml", "a = 2\n")
	testkit.Equal(t, "the user's chmod, unstaged", r.Git("status", "--short"), " M contexts/old.toml")
}

func TestDatesAreReadAsGitReadsThem(t *testing.T) {
	r := project(t)
	for i, date := range []string{"1112911993 +0200", "@1112911993 -0730", "1112911993", "@5 +0100", "2005-04-07T22:13:13+02:00", "2005-04-07T22:13:13",
		"2005-04-07 22:13:13 +0200", "Thu, 07 Apr 2005 22:13:13 +0200", "2005.04.07 22:13:13", "04/07/2005 22:13:13", "Thu Apr 7 22:13:13 2005 -0700"} {
		t.Setenv("GIT_AUTHOR_DATE", date)
		t.Setenv("GIT_COMMITTER_DATE", date)
		mustCommit(t, r, "a", fmt.Sprint(i))
		ours := r.Git("log", "-1", "--format=%ai %ci")
		r.Commit()
		testkit.Equal(t, date, ours, r.Git("log", "-1", "--format=%ai %ci"))
	}
	t.Setenv("GIT_AUTHOR_DATE", "no date")
	refusedCleanly(t, r, "", "invalid date", "a", "x")
}

func TestMoreOfGitsSettingsAreFollowed(t *testing.T) {
	r := project(t)
	r.Git("config", "remote.pushDefault", "fork")
	r.Git("config", "branch.own.pushRemote", "mine")
	for branch, want := range map[string]string{"any": "git push -u fork any", "own": "git push -u mine own"} {
		done, err := commit(r.Dir, gitrepo.CommitOptions{Branch: branch}, "a", "1")
		testkit.Must(t, err)
		testkit.Equal(t, "push", done.PushCommand, want)
	}

	r.Git("config", "gpg.format", "ssh")
	r.Git("config", "commit.gpgsign", "2")
	refusedCleanly(t, r, "", "could not be signed", "a", "1")

	r.Git("config", "commit.gpgsign", "0")
	r.Git("config", "user.useConfigOnly", "true")
	mustCommit(t, r, "a", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", r.Path("none"))
	refusedCleanly(t, r, "", "user.useConfigOnly", "a", "2")
}

func TestTheSearchStopsAtACeiling(t *testing.T) {
	r := project(t)
	t.Setenv("GIT_CEILING_DIRECTORIES", r.Dir)
	if _, err := gitrepo.Open(r.Path("src")); !errors.Is(err, gitrepo.ErrNoRepository) {
		t.Errorf("below the ceiling: got %v", err)
	}
	_, err := gitrepo.Open(r.Dir)
	testkit.Must(t, err)
}

func TestABareRepositoryUnderGitsSafetySettings(t *testing.T) {
	r := project(t)
	bare := testkit.Clone(t, r.Dir, "--bare")
	r.Git("clone", "--quiet", "--bare", ".", "planted")
	resolve := func(dir string) error {
		repo, err := gitrepo.Open(dir)
		testkit.Must(t, err)
		_, err = repo.Resolve("main~1")
		return err
	}
	r.Write(".git/global", "[safe]\nbareRepository = explicit\n")
	t.Setenv("GIT_CONFIG_GLOBAL", r.Path(".git/global"))
	testkit.Must(t, resolve(bare.Dir))
	copied, err := gitrepo.FetchCopy(r.Dir, "", nil)
	testkit.Must(t, err)
	copied.Remove()
	testkit.Contains(t, fmt.Sprint(resolve(r.Path("planted"))), "safe.bareRepository")
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	testkit.Contains(t, fmt.Sprint(resolve(bare.Dir)), "ownership")
}

func TestObjectsGoWhereTheEnvironmentSays(t *testing.T) {
	r, other, objects := project(t), project(t), testkit.Folder(t)
	t.Chdir(r.Dir)
	t.Setenv("GIT_OBJECT_DIRECTORY", objects.Dir)
	t.Setenv("GIT_ALTERNATE_OBJECT_DIRECTORIES", r.Path(".git/objects"))
	mustCommit(t, other, "a", "another repository")
	stored, _ := os.ReadDir(objects.Dir)
	testkit.Equal(t, "objects of another repository", len(stored), 0)
	mustCommit(t, r, "a", "1")
	testkit.Equal(t, "the commit is there", objects.Has(r.Head()[:2]+"/"+r.Head()[2:]), true)
}

func TestNoReadIsCutShort(t *testing.T) {
	r := project(t)
	head := r.Commit("large", strings.Repeat("x", 6<<20))
	for range 2 {
		repo, err := gitrepo.Open(r.Dir)
		testkit.Must(t, err)
		tree, err := repo.Tree(gitrepo.Hash(head))
		testkit.Must(t, err)
		blob, err := tree.Blob("large")
		testkit.Must(t, err)
		if data, err := tree.Read(blob.Hash); !errors.Is(err, gitrepo.ErrTooLarge) {
			t.Errorf("got %d bytes and %v", len(data), err)
		}
		tree.Close()
		// Only git can read these packs.
		r.Git("maintenance", "run", "--task=loose-objects")
		r.Git("prune-packed")
	}
}
