package source_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// both returns a repository's working tree and its last commit.
func both(t *testing.T, r testkit.Repo) map[string]*source.Tree {
	repo, err := gitrepo.Open(r.Dir)
	testkit.Must(t, err)
	commit, err := source.Commit(repo, gitrepo.Hash(r.Head()))
	testkit.Must(t, err)
	t.Cleanup(commit.Close)
	return map[string]*source.Tree{"working tree": source.Working(r.Dir, repo), "commit": commit}
}

func listing(t *testing.T, tree *source.Tree) string {
	var all []source.Entry
	for entry, err := range tree.List(".") {
		testkit.Must(t, err)
		all = append(all, entry)
	}
	return fmt.Sprint(all)
}

func TestBothTreesAreFileSystems(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Write("a.md", "a", "docs/b.md", "b", "docs/deep/empty", "", "docs-x", "sorts between")
	r.Link("docs/to-a.md", "../a.md", "to-docs", "docs")
	inner := r.Sub("inner")
	inner.Write("c.md", "c")
	inner.Git("init", "--quiet")
	inner.Commit()
	r.Commit(".gitignore", "ignored\n", "ignored", "")
	for name, tree := range both(t, r) {
		if err := fstest.TestFS(tree, "a.md", "docs/b.md", "docs/deep/empty", "docs/to-a.md", "inner/c.md"); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		data, err := fs.ReadFile(tree, "to-docs/to-a.md")
		testkit.Equal(t, name+", through two links", fmt.Sprint(string(data), err), "a<nil>")
		testkit.Equal(t, name+", listed", listing(t, tree),
			"[{.gitignore 1} {a.md 1} {docs/b.md 1} {docs/deep/empty 1} {docs/to-a.md 2} {docs-x 1} {inner 3} {to-docs 2}]")
	}
}

func TestNoLinkLeadsOut(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Write("outside", "secret")
	r.Link("store/up", "../outside", "store/absolute", r.Path("outside"), "store/loop", "loop", "store/dangling", "none", "config", ".git/config")
	r.Commit()
	for name, tree := range both(t, r) {
		for _, link := range []string{"up", "absolute", "loop", "dangling"} {
			_, err := fs.ReadFile(tree.Folder("store"), link)
			testkit.Equal(t, name+", "+link, errors.Is(err, source.ErrLeadsOut), true)
		}
		_, err := fs.ReadFile(tree, "config")
		testkit.Equal(t, name+", into git's directory", errors.Is(err, source.ErrLeadsOut), true)
	}
}

func TestAChangeIsTheSameBeforeAndAfterItIsCommitted(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Commit("kept", "1", "edited", "1", "deleted", "1", "restored", "1", "mode", "1", "to-link", "1", "to-folder", "1", "untracked", "1")
	before := both(t, r)["commit"]
	r.Commit("restored", "2", "committed", "1")
	r.Git("rm", "--quiet", "deleted", "to-link", "to-folder")
	r.Git("rm", "--quiet", "--cached", "untracked")
	r.Write("restored", "1", "edited", "2", "new/file", "1", "to-folder/file", "1", ".gitignore", "untracked\n")
	r.Link("to-link", "kept")
	testkit.Must(t, os.Chmod(r.Path("mode"), 0o755))
	const want = "[{.gitignore 0 1} {committed 0 1} {deleted 1 0} {edited 1 1} {new/file 0 1} {to-folder 1 0} {to-folder/file 0 1} {to-link 1 2} {untracked 1 0}]"
	for _, side := range []string{"working tree", "commit"} {
		change, err := source.Compare(before, both(t, r)[side])
		testkit.Must(t, err)
		var edits []string
		for _, e := range change.Edits {
			edits = append(edits, fmt.Sprintf("{%s %d %d}", e.Name, e.Was, e.Is))
		}
		testkit.Equal(t, side, fmt.Sprint(edits), want)
		r.Commit()
	}
}

func TestNoReadIsCutShort(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Commit("docs/large", strings.Repeat("x", 6<<20))
	for name, tree := range both(t, r) {
		data, _ := fs.ReadFile(tree, "docs/large")
		testkit.Equal(t, name+", a large file", len(data), 6<<20)
		data, err := disk.ReadAtMost(tree, "docs/large", 4<<20)
		testkit.Equal(t, name+", past a limit", data == nil && errors.Is(err, disk.ErrTooLarge), true)
	}
}
