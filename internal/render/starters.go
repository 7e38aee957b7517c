package render

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// StartersAdded writes the result of adding starter packs: each lesson by its question, without its patterns.
func StartersAdded(b store.Added) string {
	isUpdate := slices.ContainsFunc(b.Changes, func(c catalog.Change) bool { return c.Action != catalog.Added && c.Lesson != nil })
	if len(b.Changes) == 0 || isUpdate || b.PushCommand != "" {
		return Added(b)
	}
	var p page
	p.line("Committed %s on branch %s of %s:", short(b.Commit), text.OneLine(b.Branch), storeName(b.Store, b.Personal))
	for _, c := range b.Changes {
		if c.Lesson != nil {
			p.line("  %s: %s", c.Lesson.ID, c.Lesson.Question)
		}
	}
	p.line("They are ordinary files, and yours to edit or retire.")
	p.line("To ask no needless question, some watch only files with telling names; `multidim contexts PACK` shows what each watches.")
	return p.String() + Notices(b.Notices)
}

// fittingStarters writes the line of an init that suggests starter packs, if any fit.
func fittingStarters(names []string) string {
	if len(names) == 0 {
		return ""
	}
	var p page
	p.line("Starter packs that fit this repository: %s. `multidim add --starter %s` commits their lessons.", strings.Join(names, ", "), strings.Join(names, ","))
	return p.String()
}
