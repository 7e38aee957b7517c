// Package store is a catalog that lives in a git repository. It finds the
// store, keeps it loaded, and turns each learn, revert, add and import into one
// commit. It prints nothing.
package store

import (
	"errors"
	"path"
	"path/filepath"
	"sync"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// A Store is safe for concurrent use.
type Store struct {
	Root     string // absolute and free of links
	Personal bool

	// ReadOnly keeps even Prepare from writing.
	ReadOnly bool

	// Watch says that the store will be read many times, so that watching a
	// large one for changes pays off.
	Watch bool

	mu    sync.Mutex
	cache cache

	preparation preparation
}

// Name is how a reply names the store.
func (s *Store) Name() string {
	if s.Personal {
		return s.Root + " (the personal store)"
	}
	return s.Root
}

// A Place is the repository that a store lies in, and where in it.
type Place struct {
	*gitrepo.Repo
	Folder string // "." at the top
}

// Place finds the store's repository. It is looked up each time, since one may be made at any moment.
func (s *Store) Place() (Place, error) {
	repo, err := gitrepo.Open(s.Root)
	if errors.Is(err, gitrepo.ErrNoRepository) || err == nil && s.Personal && repo.Root != s.Root {
		if s.Personal {
			return Place{}, hint.Errorf("the personal store is %w yet", gitrepo.ErrNoRepository).Fix("the first learn makes it")
		}
		return Place{}, hint.Errorf("%s is %w", s.Root, gitrepo.ErrNoRepository).Fix("run `multidim init %s`", text.ShellWord(s.Root))
	} else if err != nil {
		return Place{}, err
	}
	folder, err := filepath.Rel(repo.Root, s.Root)
	return Place{repo, filepath.ToSlash(folder)}, err
}

// At opens the store's folder as a commit has it. The caller closes it.
func (p Place) At(commit gitrepo.Hash) (*gitrepo.Tree, error) {
	tree, err := p.Tree(commit)
	if err != nil {
		return nil, err
	}
	folder, err := tree.Folder(p.Folder)
	if err != nil {
		tree.Close()
	}
	return folder, err
}

// beside opens another commit's store folder at little cost.
func (p Place) beside(tree *gitrepo.Tree, commit gitrepo.Hash) (*gitrepo.Tree, error) {
	other, err := tree.At(commit)
	if err != nil {
		return nil, err
	}
	return other.Folder(p.Folder)
}

func (p Place) hasCommit() bool {
	head, err := p.Head()
	return err != nil || head.Commit != "" // whoever reads the broken HEAD next reports it
}

func (p Place) path(name string) string { return path.Join(p.Folder, name) }

// Files returns the store's folder: on disk, or for a bare repository as HEAD has it. The caller closes it.
func (s *Store) Files() (*source.Tree, error) {
	place, _ := s.Place() // none is needed to read files
	if place.Repo == nil || !place.Bare {
		return source.Working(s.Root, place.Repo), nil
	}
	files, err := source.Head(place.Repo)
	if err != nil {
		return nil, err
	}
	return files.Folder(place.Folder), nil
}
