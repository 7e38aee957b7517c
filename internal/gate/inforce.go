package gate

import (
	"fmt"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
)

// stores are the versions of the team's store that decide which lessons are in force.
type stores struct{ Base, Start, Changed storeVersion }

// A storeVersion is the store as one tree has it.
type storeVersion struct {
	Files       *source.Tree
	Catalog     *catalog.Catalog
	SettingsErr error
}

// inForce returns the rules that judge the change. Its lessons are the base's, those that the change adds,
// committed or not, and the personal ones. So a change can tighten what judges it, and never loosen it.
func (g *Gate) inForce() (*check.Rules, error) {
	changed, err := g.loadStores()
	own, notices := PersonalBeside(g.Files.Dir, g.options.Personal)
	g.Notices = append(g.Notices, notices...)
	if err != nil && (own.LessonCount() == 0 || gitrepo.IsAbsent(err)) {
		return nil, err
	}
	base := g.stores.Base
	_, statErr := base.Files.Lstat(catalog.SettingsFile)
	switch {
	case err != nil:
		g.notice("the team's lessons are left out: %v", err)
		changed, g.HasStore = catalog.New(catalog.DefaultSettings(), nil), false
		base.Catalog, g.stores.Start.Catalog, g.stores.Changed.Catalog, g.stores.Base.Catalog = changed, changed, changed, changed
	case statErr != nil && base.Catalog.LessonCount() == 0: // the change brings the store
		base = storeVersion{Files: g.Files, Catalog: changed}
	case base.Files != g.Files:
		base.Catalog = g.lastGood(changed)
	}
	rules, err := check.NewRules(base.Catalog, base.Files, g.options.Template)
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(rules.MissingBlanks) && base.Files != g.Files; i++ {
		g.notice("in the base, %s", rules.MissingBlanks[i].Message)
	}
	team := rules.Lessons.With(lesson.Added, g.stores.added(rules.Catalog, changed))
	rules.Lessons = WithPersonal(team, own).Watching(rules.Catalog.Settings.In(g.Files).Watch(g.Folder()))
	return rules, nil
}

// added returns the lessons of changed that are new to the base, and were not there when the change began.
func (s stores) added(base, changed *catalog.Catalog) *lesson.Set {
	if base == changed {
		return lesson.NewSet()
	}
	return catalog.SetOf(slice.Keep(changed.Active(), func(f *catalog.File) bool {
		return base.LessonFile(f.Lesson.ID) == nil && s.Start.Catalog.LessonFile(f.Lesson.ID) == nil
	}))
}

// PersonalBeside returns the user's own store, unless there is none or it is the one at root.
// A fault in it is a notice: it must not cost anyone the team's lessons.
func PersonalBeside(root string, personal *store.Store) (own *catalog.Catalog, notices []string) {
	none := catalog.New(catalog.DefaultSettings(), nil)
	if personal == nil || personal.Root == root {
		return none, nil
	}
	snapshot, err := personal.Snapshot()
	if err != nil {
		return none, []string{fmt.Sprintf("your personal lessons are left out: %v", err)}
	}
	return snapshot.Catalog, slice.Map(snapshot.Notices, func(notice string) string { return "in " + personal.Name() + ": " + notice })
}

// WithPersonal adds the user's own lessons to the team's, less those that the team has word for word.
func WithPersonal(team *lesson.Set, own *catalog.Catalog) *lesson.Set {
	if own.LessonCount() == 0 {
		return team
	}
	shared := map[*catalog.File]bool{}
	for _, l := range team.From(lesson.Base, lesson.Added) {
		if f := own.LessonFile(l.ID); f != nil && f.Lesson.Statement == l.Statement && f.Lesson.FiresOnWhat() == l.FiresOnWhat() {
			shared[f] = true
		}
	}
	if len(shared) == 0 {
		return team.With(lesson.Personal, own.Lessons()) // whose triggers may be indexed already
	}
	return team.With(lesson.Personal, catalog.SetOf(slice.Keep(own.Active(), func(f *catalog.File) bool { return !shared[f] })))
}
