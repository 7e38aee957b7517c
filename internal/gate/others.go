package gate

import (
	"github.com/multidim-go/multidim/internal/catalog"
)

// FireOthers returns the lessons on code of another store, such as the personal one, that a change
// sets off. They ask for no answer, so they are kept apart from Run and from every verdict.
func FireOthers(o Options, others *catalog.Catalog) ([]Firing, error) {
	matchers := others.OnCode()
	if len(matchers) == 0 {
		return nil, nil
	}
	g, err := open(o)
	if err != nil {
		return nil, err
	}
	defer g.baseFiles.Close()
	settings := g.settings()
	settings.Scope = nil // which narrows only the team's lessons
	fired, _, err := NewCodeLessons(matchers, settings, g.change.After.FromTop(".")).Fire(g.whole)
	return fired, err
}
