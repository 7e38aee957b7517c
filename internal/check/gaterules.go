package check

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/store"
)

// A version is the store as one view has it.
type version struct {
	view
	catalog     *catalog.Catalog
	settingsErr error
}

// A review is what a change does to the store.
type review struct {
	changes  []catalog.Change
	problems []*catalog.Problem // that it brings
	added    *catalog.Catalog   // its new traps
}

// loadVersion reads a store. If its settings are broken, the files are looked for where fallback says.
func loadVersion(v view, fallback catalog.Settings, like *version) (version, error) {
	settings, settingsErr := catalog.LoadSettings(v.fs)
	if settingsErr != nil {
		settings = fallback
	}
	if like != nil && v.tree != nil && like.tree != nil && settings.Contexts == like.catalog.Settings.Contexts {
		ours, _ := v.tree.Hash(settings.Contexts)
		if theirs, err := like.tree.Hash(settings.Contexts); err == nil && ours == theirs {
			return version{v, catalog.New(settings, like.catalog.Files()), settingsErr}, nil
		}
	}
	files, err := catalog.ReadFiles(v.fs, settings.Contexts)
	if i := slices.IndexFunc(files, func(f *catalog.File) bool { return f.ReadErr != nil }); i >= 0 && v.tree != nil {
		err = files[i].ReadErr // an object that the clone lacks must not pass for a broken lesson
	}
	c := catalog.New(settings, files)
	if _, statErr := fs.Stat(v.fs, catalog.SettingsFile); statErr != nil {
		c = soundOnly(c)
	}
	return version{v, c, settingsErr}, err
}

// rules returns the judge for the change's documents, and the review of its store.
func (g *gate) rules(template string) (*judge, review, error) {
	fallback, changeErr := catalog.LoadSettings(g.change.fs)
	base, err := loadVersion(g.base, fallback, nil)
	if err != nil {
		return nil, review{}, err
	}
	hasStore := g.hasStore || base.catalog.TrapCount() > 0
	if unreadable := changeErr != nil && (base.settingsErr != nil || !hasStore); unreadable || errors.Is(base.settingsErr, catalog.ErrNewerFormat) {
		err := cmp.Or(changeErr, base.settingsErr)
		return nil, review{}, hint.Errorf("the settings cannot be read, so nothing can be judged: %w", err).Fix("%s", hint.Of(err))
	}
	before, beforeErr := loadVersion(g.before, base.catalog.Settings, &base)
	change, changeErr := loadVersion(g.change, base.catalog.Settings, &before)
	if err := cmp.Or(beforeErr, changeErr); err != nil {
		return nil, review{}, err
	}
	r := review{
		changes:  store.CompareFiles(before.fs, change.fs, before.catalog.Files(), change.catalog.Files()),
		problems: newProblems(before, change),
		added:    addedTraps(base.catalog, before.catalog, change.catalog),
	}
	if !hasStore {
		j, _, err := newJudge(change.catalog, change.fs, template)
		return j, r, err
	}
	if base.settingsErr != nil {
		g.notices = append(g.notices, fmt.Sprintf("the base's settings are broken, so the change's apply: %v", base.settingsErr))
	}
	j, missing, err := newJudge(g.mended(base.catalog, change.catalog), base.fs, template)
	if err != nil {
		return nil, r, err
	}
	for _, p := range missing {
		g.notices = append(g.notices, "in the base, "+p.Message)
	}
	// A mended file's trap is new to the base as well, and must be asked only once.
	j.added = addedTraps(j.catalog, before.catalog, change.catalog)
	return j, r, nil
}

// mended takes each file that is broken in the base from the change, if it is sound there.
func (g *gate) mended(base, change *catalog.Catalog) *catalog.Catalog {
	var sound []*catalog.File
	for _, p := range base.Problems {
		switch f := change.File(p.Path); {
		case f == nil:
		case f.Problem == nil && base.File(p.Path).Problem != nil && (f.Trap == nil || base.TrapFile(f.Trap.ID) == nil):
			sound = append(sound, f)
		case slices.ContainsFunc(change.Problems, func(still *catalog.Problem) bool { return still.Path == p.Path }):
			g.notices = append(g.notices, fmt.Sprintf("left out, as it is broken in the base too: %v", p))
		}
	}
	return base.With(sound)
}

func addedTraps(base, before, change *catalog.Catalog) *catalog.Catalog {
	return catalog.New(change.Settings, slices.DeleteFunc(slices.Clone(change.Files()), func(f *catalog.File) bool {
		return f.Trap == nil || base.TrapFile(f.Trap.ID) != nil || before.TrapFile(f.Trap.ID) != nil
	}))
}

// newProblems returns what lint would fault in the change, and not before it.
func newProblems(before, change version) []*catalog.Problem {
	if sameSettings(before, change) && slices.Equal(before.catalog.Files(), change.catalog.Files()) {
		return nil
	}
	type identity struct{ path, message string }
	old := map[identity]int{}
	for _, p := range before.errors() {
		old[identity{p.Path, p.Message}]++
	}
	return slices.DeleteFunc(change.errors(), func(p *catalog.Problem) bool {
		old[identity{p.Path, p.Message}]--
		return old[identity{p.Path, p.Message}] >= 0
	})
}

// sameSettings also covers the blank templates that the settings name.
func sameSettings(a, b version) bool {
	names := []string{catalog.SettingsFile}
	for _, d := range b.catalog.Settings.Documents {
		names = append(names, d.Blank)
	}
	return !slices.ContainsFunc(names, func(name string) bool {
		was, _ := a.read(name)
		is, _ := b.read(name)
		return !slices.Equal(was, is)
	})
}

func (v version) errors() []*catalog.Problem {
	if v.settingsErr != nil {
		return append(v.catalog.Errors(), asProblem(v.settingsErr))
	}
	_, missing, _ := newJudge(v.catalog, v.fs, "")
	return append(v.catalog.Errors(), missing...)
}

func asProblem(settingsErr error) *catalog.Problem {
	if p, ok := errors.AsType[*catalog.Problem](settingsErr); ok {
		return p
	}
	return &catalog.Problem{Path: catalog.SettingsFile, Line: 1, Message: settingsErr.Error(), Fix: hint.Of(settingsErr)}
}
