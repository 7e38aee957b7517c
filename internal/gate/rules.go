package gate

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// A storeVersion is the store as one tree has it.
type storeVersion struct {
	*catalog.Catalog
	tree        *source.Tree
	settingsErr error
}

// A review is what a change does to the store.
type review struct {
	changes  []catalog.Change
	problems []*catalog.Problem // that it brings
	added    *catalog.Catalog   // its new traps
}

// loadStore reads a store. If its settings are broken, the files are looked for
// where fallback says. unchanged may offer the files of a contexts folder, to spare reading them.
func loadStore(tree *source.Tree, fallback catalog.Settings, unchanged func(folder string) ([]*catalog.File, bool)) (storeVersion, error) {
	settings, settingsErr := catalog.LoadSettings(tree)
	if settingsErr != nil {
		settings = fallback
	}
	if unchanged != nil {
		if files, ok := unchanged(settings.Contexts); ok {
			return storeVersion{catalog.New(settings, files), tree, settingsErr}, nil
		}
	}
	files, err := catalog.ReadFiles(tree, settings.Contexts)
	if i := slices.IndexFunc(files, func(f *catalog.File) bool { return gitrepo.IsAbsent(f.ReadErr) }); i >= 0 {
		err = files[i].ReadErr // an object that the clone lacks must not pass for a broken lesson
	}
	c := catalog.New(settings, files)
	if _, statErr := tree.Lstat(catalog.SettingsFile); statErr != nil {
		c = check.SoundOnly(c)
	}
	return storeVersion{c, tree, settingsErr}, err
}

// rules returns the rules for the change's documents, and the review of its store.
func (g *gate) rules() (*check.Rules, review, error) {
	base, before, after, err := g.loadStores()
	if err != nil {
		return nil, review{}, err
	}
	r := review{
		changes:  store.CompareFiles(before.tree, after.tree, before.Files(), after.Files()),
		problems: g.newProblems(before, after),
		added:    addedTraps(base.Catalog, before.Catalog, after.Catalog),
	}
	if !g.baseHasStore {
		rules, err := check.NewRules(after.Catalog, after.tree, g.Template)
		return rules, r, err
	}
	if base.settingsErr != nil {
		g.notices = append(g.notices, fmt.Sprintf("the base's settings are broken, so the change's apply: %v", base.settingsErr))
	}
	rules, err := check.NewRules(g.mended(base.Catalog, after.Catalog), base.tree, g.Template)
	if err != nil {
		return nil, r, err
	}
	for _, p := range rules.MissingBlanks {
		g.notices = append(g.notices, "in the base, "+p.Message)
	}
	// A mended file's trap is new to the base as well, and must be asked only once.
	rules.Added = addedTraps(rules.Catalog, before.Catalog, after.Catalog)
	return rules, r, nil
}

// loadStores reads the store as the base has it, and before and after the change.
func (g *gate) loadStores() (base, before, after storeVersion, err error) {
	fallback, afterErr := catalog.LoadSettings(g.change.After)
	base, baseErr := loadStore(g.baseFiles, fallback, nil)
	g.baseHasStore = g.baseHasStore || base.TrapCount() > 0
	if unreadable := afterErr != nil && (base.settingsErr != nil || !g.baseHasStore); unreadable || errors.Is(base.settingsErr, catalog.ErrNewerFormat) {
		err := cmp.Or(afterErr, base.settingsErr)
		return base, before, after, hint.Errorf("the settings cannot be read, so nothing can be judged: %w", err).Fix("%s", hint.Of(err))
	}
	before, beforeErr := base, baseErr
	if g.start != g.base {
		before, beforeErr = loadStore(g.change.Before, base.Settings, func(folder string) ([]*catalog.File, bool) {
			return base.Files(), folder == base.Settings.Contexts && baseErr == nil && source.SameFolder(base.tree, g.change.Before, folder)
		})
	}
	after, afterErr = loadStore(g.change.After, base.Settings, func(folder string) ([]*catalog.File, bool) {
		// A store that is broken in git may be sound on disk: git-crypt keeps it so.
		return before.Files(), folder == before.Settings.Contexts && beforeErr == nil && len(before.Problems) == 0 && !g.change.Touches(folder)
	})
	for _, err := range []error{baseErr, beforeErr} {
		if gitrepo.IsAbsent(err) {
			return base, before, after, err
		}
	}
	if baseErr != nil {
		g.notices = append(g.notices, fmt.Sprintf("in the base, %v", baseErr))
	}
	return base, before, after, afterErr
}

// mended takes each file that is broken in the base from the change, if it is sound there.
func (g *gate) mended(base, after *catalog.Catalog) *catalog.Catalog {
	var sound []*catalog.File
	for _, p := range base.Problems {
		switch f := after.File(p.Path); {
		case f == nil && base.File(p.Path).ReadErr != nil:
			g.notices = append(g.notices, fmt.Sprintf("in the base, %v", p))
		case f == nil:
		case f.Problem == nil && base.File(p.Path).Problem != nil && (f.Trap == nil || base.TrapFile(f.Trap.ID) == nil):
			sound = append(sound, f)
		case slices.ContainsFunc(after.Problems, func(still *catalog.Problem) bool { return still.Path == p.Path }):
			g.notices = append(g.notices, fmt.Sprintf("left out, as it is broken in the base too: %v", p))
		}
	}
	return base.With(sound)
}

func addedTraps(base, before, after *catalog.Catalog) *catalog.Catalog {
	return catalog.New(after.Settings, slice.Keep(after.Files(), func(f *catalog.File) bool {
		return f.Trap != nil && base.TrapFile(f.Trap.ID) == nil && before.TrapFile(f.Trap.ID) == nil
	}))
}

// folders matches the folders of a path in a message.
var folders = text.LazyRegexp(`[^\s"]*/`)

// newProblems returns what lint would fault after the change, and not before it.
// A fault is the same in another folder. Lessons that cannot be read at all are never excused.
func (g *gate) newProblems(before, after storeVersion) []*catalog.Problem {
	touched := g.change.Touches(catalog.SettingsFile) || slices.ContainsFunc(after.Settings.Documents, func(d catalog.Documents) bool {
		return d.Blank != "" && g.change.Touches(d.Blank)
	})
	if !touched && slices.Equal(before.Files(), after.Files()) {
		return nil
	}
	identity := func(p *catalog.Problem) [2]string {
		return [2]string{path.Base(p.Path), folders().ReplaceAllString(p.Message, "")}
	}
	excuses := map[[2]string]int{}
	for _, p := range check.StoreErrors(before.Catalog, before.tree, before.settingsErr) {
		if f := before.File(p.Path); f == nil || f.ReadErr == nil {
			excuses[identity(p)]++
		}
	}
	return slice.Keep(check.StoreErrors(after.Catalog, after.tree, after.settingsErr), func(p *catalog.Problem) bool {
		excuses[identity(p)]--
		return excuses[identity(p)] < 0 && (g.merged == nil || g.merged.Touches(g.change.After.FromTop(p.Path)))
	})
}
