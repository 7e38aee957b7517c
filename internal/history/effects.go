package history

import (
	"cmp"
	"io"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
)

// An Effect is what a change to a lesson does in one repository.
type Effect struct {
	Lesson     string `json:"trap_id"`
	Repository string `json:"repository,omitempty"` // if it is another than the store's own

	Before  int    `json:"before"`
	After   int    `json:"after"`
	Commits Counts `json:"commits"`
}

// Counts say how many of something a lesson fires on, before a change to it and after.
type Counts struct {
	Seen   int `json:"seen"`
	Before int `json:"before"`
	After  int `json:"after"`
}

// Effects tries both versions of each changed lesson.
func (r Replay) Effects(changes []catalog.Change) ([]Effect, error) {
	changes = slice.Keep(changes, func(c catalog.Change) bool {
		return c.Lesson != nil && (c.Lesson.OnCode() || c.Was != nil && c.Was.OnCode())
	})
	var lessons []*lesson.Lesson
	for _, c := range changes {
		lessons = append(lessons, slice.Keep([]*lesson.Lesson{c.Was, c.Now()}, func(l *lesson.Lesson) bool { return l != nil && l.Active })...)
	}
	if len(lessons) == 0 {
		return nil, nil
	}
	replayed, err := r.Run(lessons...)
	return slice.Map(changes, func(c catalog.Change) Effect {
		commits := Counts{replayed.Seen, len(replayed.Fired[c.Was]), len(replayed.Fired[c.Now()])}
		return Effect{Lesson: c.Name, Repository: r.Name, Before: commits.Before, After: commits.After, Commits: commits}
	}), err
}

// A Diff is how two versions of a store differ, and what that does.
type Diff struct {
	Changes []catalog.Change `json:"changes"`
	Effects []Effect         `json:"effects"`
}

// DiffOptions say where to try the lessons.
type DiffOptions struct {
	Dir      string
	Against  []string
	Terminal io.Writer
}

// NewDiff tries the changed lessons in the store's own repository, and in the others.
func NewDiff(s *store.Store, changes []catalog.Change, o DiffOptions) (Diff, error) {
	diff := Diff{Changes: changes, Effects: []Effect{}}
	others, err := Against(o.Against, o.Dir, o.Terminal)
	for _, replay := range slice.Without(append([]*Replay{NewReplay(s, o.Dir, o.Terminal)}, others...), []*Replay{nil}) {
		effects, replayErr := replay.Effects(changes)
		diff.Effects, err = append(diff.Effects, effects...), cmp.Or(err, replayErr)
	}
	return diff, err
}
