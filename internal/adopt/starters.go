package adopt

import (
	"slices"

	"github.com/multidim-go/multidim/internal/lesson"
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
	var watched []string
	for entry, err := range repository.List(".") {
		if err != nil {
			return err
		}
		if entry.Kind == source.File && anyFile.Watches(entry.Name) {
			watched = append(watched, entry.Name)
		}
	}
	a.Starters = slices.DeleteFunc(starter.Fitting(repository, watched), func(name string) bool {
		return starter.IsIn(snapshot.Catalog, name)
	})
	return nil
}
