package gate

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
)

// loadStores reads the three versions of the store. It returns the changed one as the lessons should be taken from it.
func (g *Gate) loadStores() (*catalog.Catalog, error) {
	base, start, changed := &g.stores.Base, &g.stores.Start, &g.stores.Changed
	usable, changedErr := g.loadChanged()
	if changedErr != nil {
		return nil, changedErr
	}
	baseErr := base.load(*changed)
	startErr := start.load(*base)
	_, statErr := base.Files.Lstat(catalog.SettingsFile)
	noSettings := changed.SettingsErr != nil && statErr != nil && !g.options.Purpose.makesDo()
	switch {
	case noSettings || errors.Is(base.SettingsErr, catalog.ErrNewerFormat):
		return nil, fmt.Errorf("the settings cannot be read, so nothing can be judged: %w", cmp.Or(changed.SettingsErr, base.SettingsErr))
	case gitrepo.IsAbsent(baseErr), gitrepo.IsAbsent(startErr):
		return nil, errors.Join(baseErr, startErr)
	case baseErr != nil && g.options.Purpose == Judging:
		return nil, fmt.Errorf("nothing can be judged, because in the base %w", baseErr)
	}
	return usable, nil
}

// loadChanged reads the working tree through a Store, which a server keeps loaded, and which sees past a sparse checkout.
func (g *Gate) loadChanged() (usable *catalog.Catalog, err error) {
	v, s := &g.stores.Changed, g.options.Store
	if !v.Files.OnDisk() {
		settings, _ := catalog.LoadSettings(g.stores.Base.Files)
		err := v.load(storeVersion{Catalog: catalog.New(settings, nil)})
		return v.Catalog, err
	}
	if s == nil || s.Root != v.Files.Dir {
		s = &store.Store{Root: v.Files.Dir}
	}
	snapshot, err := s.Current()
	if err != nil {
		return nil, err
	}
	v.Catalog, v.SettingsErr = v.optedIn(snapshot.Written), snapshot.SettingsErr
	if g.options.Purpose.makesDo() && v.Catalog == snapshot.Written {
		g.Notices = append(g.Notices, snapshot.Notices...)
		return snapshot.Catalog, nil
	}
	return v.Catalog, nil
}

// load reads a version. It shares the parsed files that it has in common with another, whose settings stand in for broken ones.
func (v *storeVersion) load(like storeVersion) error {
	if v.Files == like.Files || like.Files != nil && !like.Files.OnDisk() && source.SameFolder(v.Files, like.Files, ".") {
		v.Catalog, v.SettingsErr = like.Catalog, like.SettingsErr
		return nil
	}
	settings, settingsErr := catalog.LoadSettings(v.Files)
	if settingsErr != nil {
		settings = like.Catalog.Settings
	}
	files, err := catalog.ReadFiles(v.Files, settings.Contexts, func(name string) *catalog.File {
		if f := like.Catalog.File(name); f != nil && f.Data != nil && v.Files.HasCommitted(name, f.Data) {
			return f
		}
		return nil
	})
	if f, ok := slice.Find(files, func(f *catalog.File) bool { return gitrepo.IsAbsent(f.ReadErr) }); ok {
		err = f.ReadErr // an object that the clone lacks must not pass for a broken lesson
	}
	v.Catalog, v.SettingsErr = like.Catalog, settingsErr
	if !slices.Equal(files, like.Catalog.Files()) || !reflect.DeepEqual(settings, like.Catalog.Settings) {
		v.Catalog = v.optedIn(catalog.New(settings, files))
	}
	return err
}

// optedIn leaves the broken files out of a version that has no settings: its contexts folder may be something else entirely.
func (v *storeVersion) optedIn(c *catalog.Catalog) *catalog.Catalog {
	if _, err := v.Files.Lstat(catalog.SettingsFile); err != nil && len(c.Problems) > 0 {
		return check.SoundOnly(c)
	}
	return c
}
