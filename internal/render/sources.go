package render

import (
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

const noSources = "This store has no sources. `multidim add URL` takes lessons from another store, and `multidim add --starter NAME` from a starter pack.\n"

// Updated writes the result of updating from every source.
func Updated(u store.Updated) string {
	if len(u.Sources) == 0 {
		return noSources
	}
	var p page
	for _, source := range u.Sources {
		p.sourceState(source)
	}
	return p.String() + Brought(u.Brought)
}

// SourcesChecked writes which sources have moved on, and what an update would change.
func SourcesChecked(u store.Updated) string {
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
	if u.MovedOn() {
		p.line("Nothing was changed. `multidim add` updates the store.")
	}
	return p.String()
}

func (p *page) sourceState(source store.SourceUpdate) {
	if source.MovedOn {
		p.line("%s has moved on, to %s.", text.OneLine(source.URL), short(source.To))
	} else {
		p.line("%s has nothing new.", text.OneLine(source.URL))
	}
}
