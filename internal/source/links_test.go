package source_test

import (
	"fmt"
	"testing"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/testkit"
)

// A clone that borrows its objects is read by git, and its origin by go-git.
func TestLinksAreTheSameWhoeverListsThem(t *testing.T) {
	origin := testkit.NewRepo(t)
	origin.Write("docs/adr/a.md", "one\n")
	origin.Link("docs/adr/b\tö.md", "a.md", "top", "docs")
	first := origin.Commit()
	origin.Git("update-index", "--add", "--cacheinfo", "160000,"+first+",docs/theirs")
	origin.Git("commit", "--quiet", "--message", "Add a submodule")
	for _, r := range []testkit.Repo{origin, testkit.Clone(t, origin.Dir, "--shared")} {
		repo, err := gitrepo.Open(r.Dir)
		testkit.Must(t, err)
		top, err := source.Commit(repo, gitrepo.Hash(r.Head()))
		testkit.Must(t, err)
		for folder, want := range map[string][]source.Entry{
			"docs":    {{Name: "adr/b\tö.md", Kind: source.Link}, {Name: "theirs", Kind: source.Submodule}},
			"nowhere": nil,
		} {
			links, err := top.Folder(folder).Links()
			testkit.Must(t, err)
			testkit.Equal(t, folder, fmt.Sprint(links), fmt.Sprint(want))
		}
		top.Close()
	}
}
