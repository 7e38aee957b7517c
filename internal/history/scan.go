package history

import (
	"io"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// A Match is a place where a lesson's `adds` match today.
type Match struct {
	ID         string `json:"trap_id"`
	Repository string `json:"repository,omitempty"` // as --against names it
	Commit     string `json:"commit,omitempty"`     // of a past match, in an effect
	lesson.Place
}

// A Scan is where the mistakes that lessons describe still stand.
type Scan struct {
	Matches []Match  `json:"matches"`
	Notices []string `json:"notices"`

	Lessons []*lesson.Lesson `json:"-"` // that were looked for
	Files   int              `json:"files"`
}

// NewScan looks for the named lessons, or else for all, in the working tree and in other checkouts.
func NewScan(s *store.Store, ids, against []string, dir string, terminal io.Writer) (Scan, error) {
	scan := Scan{Matches: []Match{}, Notices: []string{}}
	snapshot, err := s.Snapshot()
	if err != nil {
		return scan, err
	}
	files := snapshot.Active()
	if len(ids) > 0 {
		files = nil
	}
	for _, id := range ids {
		f := snapshot.LessonFile(id)
		if f == nil {
			return scan, snapshot.NoSuchLesson(id)
		} else if len(f.Lesson.Adds) == 0 {
			scan.Notices = append(scan.Notices, "lesson "+text.OneLine(id)+" has no `adds`, so there is nothing of it to look for")
		}
		files = append(slices.DeleteFunc(files, func(other *catalog.File) bool { return other == f }), f)
	}
	for _, problem := range snapshot.Problems {
		scan.Notices = append(scan.Notices, problem.Error())
	}
	scan.Lessons = slice.Keep(slice.Map(files, func(f *catalog.File) *lesson.Lesson { return f.Lesson }), func(l *lesson.Lesson) bool { return len(l.Adds) > 0 })
	replays, err := Against(against, dir, terminal)
	if len(against) == 0 {
		replays = []*Replay{NewReplay(s, dir, terminal)}
	}
	if err == nil && replays[0] == nil {
		err = hint.Errorf("there is no repository here to scan").Fix("run it inside one, or name one with --against")
	}
	for i := 0; i < len(replays) && err == nil; i++ {
		err = scan.add(replays[i])
	}
	return scan, err
}

func (s *Scan) add(r *Replay) error {
	fired, files, err := r.onTree(s.Lessons...)
	s.Files += files
	for _, f := range fired {
		for _, p := range f.Places {
			if p.Unread == "" {
				s.Matches = append(s.Matches, Match{ID: f.Lesson.ID, Repository: r.Name, Place: p})
			} else {
				s.Notices = append(s.Notices, text.OneLine("lesson "+f.Lesson.ID+" was not tried on "+p.Path+In(r.Name)+": "+p.Unread))
			}
		}
	}
	return err
}

// onTree returns where the lessons' `adds` match in the repository's working tree, and how many files they take.
func (r Replay) onTree(lessons ...*lesson.Lesson) (fired []lesson.Firing, files int, err error) {
	set, top := r.Set(slice.Keep(lessons, func(l *lesson.Lesson) bool { return len(l.Adds) > 0 })...), source.Working(r.Place.Root, r.Place.Repo)
	if set.IsEmpty() {
		return nil, 0, nil
	}
	entries, err := top.Find(func(e source.Entry) bool { return e.Kind == source.File && set.Watches(e.Name) })
	if err != nil {
		return nil, 0, err
	}
	progress := newProgress(r.Terminal, "Scanning: %d of %d files")
	defer progress.clear()
	fired, err = set.OnTree(top, slices.Sorted(slices.Values(slice.Map(entries, func(e source.Entry) string { return e.Name }))), progress.show)
	return fired, len(entries), err
}
