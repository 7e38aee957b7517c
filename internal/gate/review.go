package gate

import (
	"path"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// This file says what a change does to the store itself.

// Questioned lists the untouched documents that a new lesson fires on.
type Questioned struct {
	Lesson    string   `json:"trap_id"`
	Documents []string `json:"documents"`
}

// questioned finds those documents for each lesson that the change adds.
func (g *Gate) questioned(judged []string) (all []Questioned, err error) {
	added := g.stores.added(g.stores.Base.Catalog, g.stores.Changed.Catalog).From(lesson.Base)
	if len(added) == 0 {
		return nil, nil
	}
	names, err := g.Documents(nil)
	asked := g.AskedOf(added, slice.Keep(names, func(name string) bool {
		_, touched := slices.BinarySearch(judged, name)
		return !touched
	}))
	for _, l := range added {
		if len(asked[l]) > 0 {
			all = append(all, Questioned{l.ID, asked[l]})
		}
	}
	return all, err
}

func (g *Gate) storeChanges() []catalog.Change {
	before, after := g.stores.Start, g.stores.Changed
	return store.CompareFiles(g.change.Before, g.change.After, before.Catalog.Files(), after.Catalog.Files())
}

// folders matches the folders of a path in a message.
var folders = text.LazyRegexp(`[^\s"]*/`)

// newProblems returns what lint would fault after the change, and not before it.
// A fault is the same in another folder. Lessons that cannot be read at all are never excused.
func (g *Gate) newProblems() []*value.Problem {
	before, after := g.stores.Start, g.stores.Changed
	touched := g.change.Touches(catalog.SettingsFile) || slices.ContainsFunc(after.Catalog.Settings.Documents, func(d catalog.Documents) bool {
		return d.Blank != "" && g.change.Touches(d.Blank)
	})
	if !touched && slices.Equal(before.Catalog.Files(), after.Catalog.Files()) {
		return nil
	}
	identity := func(p *value.Problem) [2]string {
		return [2]string{path.Base(p.Path), folders().ReplaceAllString(p.Message, "")}
	}
	excuses := map[[2]string]int{}
	for _, p := range check.StoreErrors(before.Catalog, g.change.Before, before.SettingsErr) {
		if f := before.Catalog.File(p.Path); f == nil || f.ReadErr == nil {
			excuses[identity(p)]++
		}
	}
	return slice.Keep(check.StoreErrors(after.Catalog, g.change.After, after.SettingsErr), func(p *value.Problem) bool {
		excuses[identity(p)]--
		return excuses[identity(p)] < 0 && (g.merged == nil || g.merged.Touches(g.change.After.FromTop(p.Path)))
	})
}
