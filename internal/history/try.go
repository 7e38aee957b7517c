package history

import (
	"cmp"
	"slices"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
)

// Tried is where some lessons fire in one repository: in its history, in its code today, and in its documents.
type Tried struct {
	Replayed
	Today         map[*lesson.Lesson][]lesson.Place // where their `adds` match, in the files that can be read
	Documents     map[*lesson.Lesson][]string
	DocumentsSeen int

	repository string
}

// Try tries lessons on all that the repository has, which takes reading every document if onDocuments is set. dir is the working directory.
func (r Replay) Try(lessons []*lesson.Lesson, dir string, onDocuments bool) (*Tried, error) {
	t := &Tried{Today: map[*lesson.Lesson][]lesson.Place{}, repository: r.Name}
	var historyErr, documentsErr error
	if slices.ContainsFunc(lessons, (*lesson.Lesson).OnCode) {
		t.Replayed, historyErr = r.Run(lessons...)
	}
	if onDocuments && slices.ContainsFunc(lessons, func(l *lesson.Lesson) bool { return len(l.Triggers) > 0 }) {
		documentsErr = t.addDocuments(r, lessons, dir)
	}
	standing, _, treeErr := r.onTree(lessons...)
	for _, f := range standing {
		t.Today[f.Lesson] = slice.Keep(f.Places, func(p lesson.Place) bool { return p.Unread == "" })
	}
	return t, cmp.Or(historyErr, documentsErr, treeErr)
}

func (t *Tried) addDocuments(r Replay, lessons []*lesson.Lesson, dir string) error {
	project, err := check.Open(check.Options{Store: r.Store, Dir: dir})
	if err != nil {
		return err
	}
	defer project.Files.Close()
	names, err := project.Documents(nil)
	t.Documents, t.DocumentsSeen = project.AskedOf(lessons, names), len(names)
	return err
}
