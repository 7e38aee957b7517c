package store

import (
	"cmp"
	"errors"
	"io/fs"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
)

// changedFiles lists the store files that differ between the contexts folders of two versions. It names them as if they lay in dir.
func changedFiles(before, after version, dir string) ([]gitrepo.Change, error) {
	old, oldErr := before.tree.Folder(before.path)
	now, nowErr := after.tree.Folder(after.path)
	if err := cmp.Or(oldErr, nowErr); err != nil {
		return nil, err
	}
	changes, err := old.Changes(now)
	for i := range changes {
		changes[i].Path = dir + "/" + changes[i].Path
	}
	return slice.Keep(changes, func(c gitrepo.Change) bool { return catalog.Concerns(dir, c.Path, c.New.Type()) }), err
}

// Compare says by meaning how two committed versions of a store differ.
func Compare(before, after *gitrepo.Tree, dir string) ([]catalog.Change, error) {
	changed, err := changedFiles(version{before, dir}, version{after, dir}, dir)
	var old, now []*catalog.File
	for _, c := range changed {
		if c.Old.Hash != "" {
			old = append(old, catalog.ReadFile(before, dir, c.Path, 0))
		}
		if c.New.Hash != "" {
			now = append(now, catalog.ReadFile(after, dir, c.Path, c.New.Type()))
		}
	}
	return CompareFiles(before, after, old, now), err
}

// CompareFiles says by meaning how the settings of two stores differ, and these files of theirs.
func CompareFiles(before, after fs.FS, old, now []*catalog.File) []catalog.Change {
	changes := append(catalog.Diff(old, now), catalog.DiffSettings(settingsIn(before), settingsIn(after))...)
	catalog.SortChanges(changes)
	return changes
}

// Diff says by meaning how the store at revision b differs from that at a. An
// empty a is HEAD, and an empty b the working tree.
func (s *Store) Diff(a, b string) ([]catalog.Change, error) {
	place, err := s.Place()
	if s.Personal && errors.Is(err, gitrepo.ErrNoRepository) && a == "" {
		return []catalog.Change{}, nil
	} else if err != nil {
		return nil, err
	}
	before, err := s.versionAt(place, cmp.Or(a, "HEAD"))
	if err != nil {
		return nil, err
	}
	defer before.Close()
	after, err := s.versionAt(place, b)
	if err != nil {
		return nil, err
	}
	defer after.Close()
	old, oldErr := filesIn(before)
	if b != "" {
		now, err := filesIn(after)
		return CompareFiles(before, after, old, now), cmp.Or(oldErr, err)
	}
	snapshot, err := s.Current() // it also has the files that a sparse checkout leaves out
	if err != nil {
		return nil, err
	}
	return CompareFiles(before, after, old, snapshot.Written.Files()), oldErr
}

// versionAt returns the store's folder at a revision, or with none as it is now.
func (s *Store) versionAt(place Place, rev string) (*source.Tree, error) {
	if rev == "" {
		return s.Files()
	}
	head, err := place.Head()
	commit := head.Commit // none before the first commit
	if rev != "HEAD" && err == nil {
		commit, err = place.Resolve(rev)
	}
	if err != nil {
		return nil, err
	}
	top, err := source.Commit(place.Repo, commit)
	return top.Folder(place.Folder), err
}

// filesIn reads the files of a store, even if its settings are broken.
func filesIn(tree fs.FS) ([]*catalog.File, error) {
	settings, _ := catalog.LoadSettings(tree)
	return catalog.ReadFiles(tree, settings.Contexts, nil)
}
