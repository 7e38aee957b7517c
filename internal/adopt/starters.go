package adopt

import (
	"slices"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/starter"
)

// suggestStarters names the packs that fit the code which the store watches, and that it does not have yet.
func (a *adoption) suggestStarters() error {
	a.Starters = []string{}
	snapshot, err := a.store.Snapshot()
	if err != nil || a.place.Bare {
		return err
	}
	repository := source.Working(a.place.Root, a.place.Repo)
	defer repository.Close()
	anyFile := lesson.NewSet(&lesson.Lesson{Paths: []string{"**"}}).Watching(snapshot.Settings.Watch(a.place.Folder))
	found, err := repository.Find(func(e source.Entry) bool { return e.Kind == source.File && anyFile.Watches(e.Name) })
	if err != nil {
		return err
	}
	watched := slices.Sorted(slices.Values(slice.Map(found, func(e source.Entry) string { return e.Name })))
	a.Starters = slices.DeleteFunc(starter.Fitting(repository, watched), func(name string) bool {
		return starter.IsIn(snapshot.Catalog, name)
	})
	return nil
}
