package gitrepo_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestACloneThatBorrowsItsObjectsIsReadAsAnyOther(t *testing.T) {
	origin := testkit.NewRepo(t)
	origin.Commit("docs/a.md", "one\n", "docs/b.md", "another\n", "large", strings.Repeat("x", 6<<20))
	origin.Git("gc", "--quiet")
	clone := testkit.Clone(t, origin.Dir, "--shared")
	clone.Git("replace", strings.TrimSpace(clone.Git("rev-parse", "HEAD:docs/a.md")), "HEAD:docs/b.md")
	repo, err := gitrepo.Open(clone.Dir)
	testkit.Must(t, err)
	tree, err := repo.Tree(gitrepo.Hash(clone.Head()))
	testkit.Must(t, err)
	defer tree.Close()

	_, err = tree.Content("large")
	testkit.Equal(t, "a large file is refused", errors.Is(err, gitrepo.ErrTooLarge), true)
	_, err = tree.At(gitrepo.Hash(strings.Repeat("1", 40)))
	testkit.Equal(t, "an absent commit is an error", err != nil, true)

	content, err := tree.Content("docs/a.md")
	testkit.Must(t, err)
	testkit.Equal(t, "the content, as it was committed", string(content), "one\n")
	info, err := tree.Stat("docs/b.md")
	testkit.Must(t, err)
	testkit.Equal(t, "the size", info.Size(), 8)
}
