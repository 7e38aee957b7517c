package store

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/share"
	"github.com/multidim-go/multidim/internal/text"
)

// Status is which store is in use, and its state.
type Status struct {
	Store       string           `json:"store"`
	Personal    bool             `json:"personal_store"`
	Branch      string           `json:"branch"`
	Commit      string           `json:"commit"`
	Contexts    int              `json:"contexts"`
	Lessons     int              `json:"traps"`
	Retired     int              `json:"retired_traps"`
	Sources     []catalog.Source `json:"sources"`
	Drift       []share.Drift    `json:"drift"`       // the lessons that differ from what was taken
	Uncommitted []string         `json:"uncommitted"` // store files that differ from HEAD
	Problems    []string         `json:"problems"`
	Unlocked    []string         `json:"-"` // notices of the sources that the lock lacks
	CannotLearn string           `json:"cannot_learn,omitempty"`
}

// Status looks at the store, after clearing up behind a multidim that was killed.
func (s *Store) Status() (Status, error) {
	snapshot, err := s.Snapshot()
	if err != nil {
		return Status{}, err
	}
	status := Status{Store: s.Root, Personal: s.Personal, Contexts: len(snapshot.Contexts), Uncommitted: []string{},
		Sources: append([]catalog.Source{}, snapshot.Settings.Sources...), Problems: append([]string{}, snapshot.Notices...)}
	for _, context := range snapshot.Contexts {
		for _, l := range context.Lessons {
			if l.Active {
				status.Lessons++
			} else {
				status.Retired++
			}
		}
	}
	status.addDrift(s, snapshot)
	place, err := s.Place()
	if s.Personal && errors.Is(err, gitrepo.ErrNoRepository) {
		return status, nil
	} else if err == nil {
		err = place.Writable()
	}
	if err != nil {
		status.CannotLearn = err.Error() + "; " + hint.Of(err)
	}
	if place.Repo == nil {
		return status, nil
	}
	head, err := place.Head()
	status.Branch, status.Commit = head.Branch, string(head.Commit)
	if err != nil || place.Bare {
		return status, err
	}
	status.Uncommitted, err = s.uncommitted(place, head.Commit, snapshot.Written)
	return status, err
}

func (status *Status) addDrift(s *Store, snapshot *Snapshot) {
	status.Drift = []share.Drift{}
	lock, err := s.Lock()
	if err != nil {
		status.Problems = append(status.Problems, err.Error()+"; "+hint.Of(err))
		return
	}
	for _, source := range snapshot.Settings.Sources {
		if lock.Source(source.URL) == nil {
			status.Unlocked = append(status.Unlocked, catalog.LockFile+" is missing, or has no record of "+text.OneLine(text.WithoutCredentials(source.URL))+
				", so its drift is not known; `multidim add` rebuilds it")
		}
	}
	for _, taken := range lock.Sources {
		status.Drift = append(status.Drift, taken.Drift(snapshot.Catalog)...)
	}
}

func (s *Store) uncommitted(place Place, head gitrepo.Hash, c *catalog.Catalog) ([]string, error) {
	tree, err := place.At(head)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	names := []string{}
	for _, f := range append([]*catalog.File{{Path: catalog.SettingsFile, Data: settingsIn(os.DirFS(s.Root))}}, c.Files()...) {
		if committed, err := tree.Hash(f.Path); err != nil {
			return nil, err
		} else if !committed.Holds(f.Data) {
			names = append(names, f.Path)
		}
	}
	dir := c.Settings.Contexts
	err = catalog.Walk(tree, dir, dir, func(name string, entry fs.DirEntry) {
		if !entry.IsDir() && c.File(name) == nil {
			names = append(names, name)
		}
	})
	slices.Sort(names)
	return names, err
}
