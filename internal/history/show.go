package history

import (
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/store"
)

// Shown is all that is known of one lesson.
type Shown struct {
	catalog.Listed
	SharedFrom string        `json:"shared_from,omitempty"` // the store or the pack that `add` took it from
	History    []store.Entry `json:"history"`               // newest first
	Answers    []PastAnswer  `json:"answers"`               // those in files first, the newest first
	Local      Local         `json:"local"`
}

// maxEntries is how many of a lesson's commits are shown. `log` has the rest.
const maxEntries = 20

// Show gathers it. dir is the working directory.
func Show(s *store.Store, id, dir string) (Shown, error) {
	snapshot, err := s.Snapshot()
	if err != nil {
		return Shown{}, err
	}
	f := snapshot.LessonFile(id)
	if f == nil {
		return Shown{}, snapshot.NoSuchLesson(id)
	}
	lock, _ := s.Lock() // `status` names one that is damaged
	shown := Shown{Listed: snapshot.Listed(f), SharedFrom: lock.SourceOf(f.Lesson.ID), Answers: []PastAnswer{}}
	shown.History, err = s.History(store.Filter{Lesson: f.Lesson.ID, Limit: maxEntries})
	replay := NewReplay(s, dir, nil)
	if err != nil || replay == nil || s.Personal {
		return shown, err
	}
	project, err := check.Open(check.Options{Store: s, Dir: dir})
	if err != nil {
		return shown, err
	}
	defer project.Files.Close()
	lessons := []*lesson.Lesson{f.Lesson}
	shown.Answers, shown.Local = replay.pastAnswers(project, project.Past(lessons, project.AllDocuments()), lessons)[0], localCounts(replay.Place)(f.Lesson.ID)
	return shown, nil
}
