package store

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/value"
)

// Revert commits the undoing of what one commit did to the store. What was learned since stays.
func (s *Store) Revert(rev string) (Written, error) {
	place, err := s.Place()
	if err != nil {
		return Written{}, err
	}
	commit, err := place.Resolve(rev)
	if err != nil {
		return Written{}, hint.Errorf("%w", err).Fix("the store's history lists its commits: `multidim log`, or multidim_history")
	}
	return s.commit("", func(d *draft) error {
		if shared, err := place.MergeBase(commit, d.base); err != nil || shared != commit {
			return cmp.Or(err, hint.Errorf("commit %s is not part of this branch", commit.Short()).Fix("switch to a branch that has it"))
		}
		info, err := d.tree.Show(commit)
		if err != nil {
			return err
		}
		made, madeErr := place.beside(d.tree, commit)
		before, beforeErr := place.beside(d.tree, info.Parent())
		if err := cmp.Or(madeErr, beforeErr); err != nil {
			return err
		}
		d.subject = fmt.Sprintf("Revert %s: %s", commit.Short(), info.Subject)
		names, err := storeChanges(made, before, d.catalog.Settings.Contexts)
		if err != nil {
			return err
		} else if len(names) == 0 {
			return hint.Errorf("commit %s did not change the store", commit.Short()).Fix("`multidim log` lists those that did; use `git revert` for other files")
		}
		files, conflicts, err := mergeFiles(names, d.catalog.Settings.Contexts, made, d.tree, before)
		if err != nil {
			return err
		}
		d.edits = keepNames(d.catalog, files)
		if conflicts = append(conflicts, newProblems(d.catalog, d.edits)...); len(conflicts) > 0 {
			return hint.Errorf("commit %s cannot be undone without losing a later change; nothing was written:\n%s", commit.Short(), strings.Join(conflicts, "\n")).
				Fix("revert the later commit first, or retire the trap by its id")
		}
		return nil
	})
}

// storeChanges lists the store's files, its settings among them, that differ between two versions.
func storeChanges(before, after *gitrepo.Tree, dir string) ([]string, error) {
	changed, err := ChangedFiles(before, after, dir)
	var names []string
	for _, c := range changed {
		names = append(names, c.Path)
	}
	old, oldErr := before.Hash(catalog.SettingsFile)
	now, nowErr := after.Hash(catalog.SettingsFile)
	if old != now {
		names = append(names, catalog.SettingsFile)
	}
	return names, cmp.Or(err, oldErr, nowErr)
}

// mergeFiles returns our version of each file with the changes from base to theirs.
func mergeFiles(names []string, dir string, base, ours, theirs *gitrepo.Tree) (files []gitrepo.File, conflicts []string, err error) {
	for _, name := range names {
		var versions [3][]byte
		for i, tree := range []*gitrepo.Tree{base, ours, theirs} {
			if versions[i], err = tree.Content(name); err != nil {
				return nil, nil, err
			}
		}
		if name == catalog.SettingsFile && versions[2] == nil && versions[1] != nil {
			versions[2] = []byte(MinimalSettings) // without the file there would be no store
		}
		merged, clashes := catalog.Merge(dir, name, versions[0], versions[1], versions[2])
		files, conflicts = append(files, gitrepo.File{Path: name, Data: merged}), append(conflicts, clashes...)
	}
	return files, conflicts, nil
}

// keepNames spares the name of a context whose folder goes by another, while it has traps left.
func keepNames(c *catalog.Catalog, files []gitrepo.File) []gitrepo.File {
	removed := func(name string) bool {
		return slices.ContainsFunc(files, func(f gitrepo.File) bool { return f.Path == name && f.Data == nil })
	}
	for i, f := range files {
		old := c.File(f.Path)
		if f.Data != nil || old == nil || old.Layer == nil || old.Layer.Name == path.Base(path.Dir(f.Path)) {
			continue
		}
		if slices.ContainsFunc(c.ContextOf(old).Traps, func(t *catalog.Trap) bool { return !removed(c.TrapFile(t.ID).Path) }) {
			files[i].Data = []byte("name = " + value.TOMLString(old.Layer.Name) + "\n")
		}
	}
	return files
}

// newProblems names the ids and contexts that files would make ambiguous.
func newProblems(c *catalog.Catalog, files []gitrepo.File) []string {
	dir := c.Settings.Contexts
	changed := map[string]bool{}
	var all []*catalog.File
	for _, f := range files {
		if changed[f.Path] = true; f.Data != nil && catalog.Concerns(dir, f.Path, 0) {
			all = append(all, catalog.ParseFile(dir, f.Path, f.Data))
		}
	}
	for _, f := range c.Files() {
		if !changed[f.Path] {
			all = append(all, f)
		}
	}
	after := catalog.New(c.Settings, all)
	var problems []string
	for _, p := range after.Problems {
		if after.File(p.Path).Problem == nil && !slices.ContainsFunc(c.Problems, func(old *catalog.Problem) bool { return *old == *p }) {
			problems = append(problems, p.Error())
		}
	}
	return problems
}
