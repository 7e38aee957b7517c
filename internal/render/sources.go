package render

import (
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/share"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

const noSources = "This store has no sources. `multidim add URL` takes lessons from another store, and `multidim add --starter NAME` from a starter pack.\n"

// Added writes the result of an add.
func Added(a store.Added) string {
	if len(a.Sources) == 0 {
		return noSources
	}
	var p page
	for _, source := range a.Sources {
		p.sourceState(source)
	}
	if a.Commit != "" && len(a.Changes) == 0 {
		p.line("Only %s changes, which records what was taken.", catalog.LockFile)
	}
	return p.String() + Brought(a.Brought)
}

// SourcesChecked writes which sources have moved on, and what an update would change.
func SourcesChecked(u store.Added) string {
	if len(u.Sources) == 0 {
		return noSources
	}
	var p page
	for _, source := range u.Sources {
		p.sourceState(source)
		p.changes(source.Changes, maxListed)
		p.notices("  conflict", source.Conflicts)
	}
	p.notices("notice", u.Notices)
	if slices.ContainsFunc(u.Sources, func(s store.SourceUpdate) bool { return len(s.Conflicts) > 0 }) {
		p.line("Nothing was changed. `multidim add` needs --reset ID, to take their version of a lesson, or --keep-local.")
	} else if u.MovedOn() {
		p.line("Nothing was changed. `multidim add` updates the store.")
	}
	return p.String()
}

func (p *page) sourceState(source store.SourceUpdate) {
	switch url := text.OneLine(source.URL); {
	case source.MovedOn && source.From == "":
		p.line("%s has lessons that are new here.", url)
	case source.MovedOn:
		p.line("%s has changes for this store, as of %s.", url, short(source.To))
	default:
		p.line("%s has nothing new.", url)
	}
	drift := slice.Map(source.Drift, func(d share.Drift) string { return text.OneLine(d.Lesson) + " (" + string(d.Kind) + ")" })
	if len(drift) > 0 {
		p.line("  This store differs from it in %s.", text.List(drift, maxItemized))
	}
}
