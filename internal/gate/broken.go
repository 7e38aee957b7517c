package gate

import (
	"bytes"
	"errors"
	"path"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// This file is about a base whose settings or lessons do not load. Such a base cannot say what a change must answer.

// faults returns why lessons of this version may be missing.
func (v storeVersion) faults() (faults []error) {
	if v.SettingsErr != nil {
		faults = append(faults, v.SettingsErr)
	}
	for _, f := range v.Catalog.Files() {
		isLesson := path.Base(path.Dir(f.Path)) == "traps" || f.Data == nil || bytes.Contains(f.Data, []byte("statement"))
		if f.Problem != nil && isLesson && path.Base(f.Path) != "context.toml" {
			faults = append(faults, f.Problem.WithHint())
		}
	}
	return faults
}

// checkBase refuses to judge by a broken base, unless the change mends the store and touches nothing else.
func (g *Gate) checkBase() error {
	faults := g.stores.Base.faults()
	if len(faults) == 0 || g.options.Purpose != Judging {
		return nil
	}
	scope := pattern.NewPaths(g.settings().In(g.Files).ScopeFromTop(g.Folder()))
	isConcerned := func(e source.Edit) bool { return scope.Takes(e.Name) || source.Within(e.Name, g.Folder()) }
	if len(catalog.StoresAbove(g.Files)) > 0 && !slices.ContainsFunc(g.whole.Edits, isConcerned) {
		return nil
	}
	ofStore := slice.Keep(g.whole.Edits, func(e source.Edit) bool {
		return g.settings().IsStoreFile(g.Folder(), e.Name) ||
			max(e.Was, e.Is) > source.File && source.Within(e.Name, g.Files.FromTop(g.settings().Contexts)) // a link or a submodule
	})
	if len(ofStore) > 0 && len(ofStore) == len(g.whole.Edits) && len(g.stores.Changed.faults()) == 0 && g.touchesAll(faults) {
		return nil
	}
	where := ""
	if g.Folder() != "." {
		where = " of the store in " + text.OneLine(g.Folder())
	}
	return hint.Errorf("nothing can be judged, because %s%s in the base cannot be read: %w", text.Count(len(faults), "file"), where, faults[0]).
		Fix("%s. Do that in a change of its own, which touches only the store, and merge it first; `multidim lint` names every such file", hint.Of(faults[0]))
}

// touchesAll tells a change that mends the files from one that began before they were broken.
func (g *Gate) touchesAll(faults []error) bool {
	return !slices.ContainsFunc(faults, func(fault error) bool {
		problem, isPlaced := errors.AsType[*value.Problem](fault)
		return isPlaced && !g.change.Touches(problem.Path)
	})
}

// lastGood returns the base's store with the last good version of each broken file: from its history, or else from the change.
func (g *Gate) lastGood(changed *catalog.Catalog) *catalog.Catalog {
	base := g.stores.Base
	if len(base.Catalog.Problems) == 0 && base.SettingsErr == nil {
		return base.Catalog
	}
	good := base.Catalog
	if g.Repo != nil && g.options.Purpose != Judging {
		good = store.Place{Repo: g.Repo, Folder: g.Folder()}.LastGood(g.base, base.Files, good)
	}
	var mended []*catalog.File
	for _, broken := range slice.Keep(good.Files(), func(f *catalog.File) bool { return f.Problem != nil }) {
		if f := changed.File(broken.Path); f != nil && f.Problem == nil {
			mended = append(mended, f)
		} else if f != nil {
			g.notice("left out, as it is broken in the base too: %v", broken.Problem)
		}
	}
	return good.With(mended)
}
