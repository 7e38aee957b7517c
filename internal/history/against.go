package history

import (
	"cmp"
	"io"
	"os"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/share"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// Against returns a replay for each of the named checkouts, under that checkout's own settings.
func Against(folders []string, dir string, terminal io.Writer) (replays []*Replay, err error) {
	for _, given := range folders {
		folder := store.Absolute(given, dir)
		s, _, err := store.Search{From: folder}.OnDisk()
		if err != nil {
			return nil, err
		}
		replay := NewReplay(s, folder, terminal)
		if info, err := os.Stat(folder); err != nil || !info.IsDir() || replay == nil || text.Blank(given) {
			return nil, hint.Errorf("--against names %s, which is no checkout that can be read", text.Quote(given)).Fix("clone the repository, and name its folder")
		}
		replay.Name = given
		replays = append(replays, replay)
	}
	return replays, nil
}

// In ends a sentence with the repository that it is about, unless that is the store's own.
func In(repository string) string {
	if repository == "" {
		return ""
	}
	return " in " + text.OneLine(repository)
}

// InRepository is how one lesson of a shared store fares in another repository.
type InRepository struct {
	Path    string       `json:"path"`
	State   share.State  `json:"state"`
	Commits []string     `json:"commits"` // that it would have questioned, newest first
	Answers []PastAnswer `json:"answers"`

	CommitsSeen int `json:"commits_seen"`
}

// addRepository gives each lesson a row for another repository. shared is the store that the lessons are of.
func (r *Report) addRepository(replay *Replay, shared *catalog.Catalog, dir string) (*observation, error) {
	snapshot, err := replay.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	lock, err := replay.Store.Lock()
	if err != nil {
		r.Notices = append(r.Notices, "in "+text.OneLine(replay.Name)+", "+err.Error())
	}
	copies := share.CopiesIn(snapshot.Catalog, lock, shared)
	lessons := slice.Map(r.Lessons, func(u *Usage) *lesson.Lesson { return u.Lesson })
	// Its answers are filed under the id that the lesson has there.
	answered := slice.Map(lessons, func(l *lesson.Lesson) *lesson.Lesson { return cmp.Or(copies[l].Lesson, l) })
	seen, err := observe(replay, lessons, answered, dir)
	if err != nil {
		return nil, err
	}
	r.Notices = append(r.Notices, slice.Map(seen.notices, func(notice string) string { return "in " + text.OneLine(replay.Name) + ", " + notice })...)
	for i, u := range r.Lessons {
		answers := seen.answers[i]
		if copies[u.Lesson].State == share.Absent {
			answers = []PastAnswer{} // they are to another lesson of that id
		}
		hashes := slice.Map(seen.replayed.Fired[u.Lesson], func(c Commit) string { return c.Hash })
		u.Repositories = append(u.Repositories, InRepository{replay.Name, cmp.Or(copies[u.Lesson].State, share.Absent), hashes, answers, seen.replayed.Seen})
	}
	return seen, nil
}

// allAnswers returns the lesson's answers in every repository.
func (u *Usage) allAnswers() []PastAnswer {
	answers := slices.Clone(u.Answers)
	for _, there := range u.Repositories {
		answers = append(answers, there.Answers...)
	}
	return answers
}
