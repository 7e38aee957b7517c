// Package history looks back: it replays lessons over a repository's commits and documents, and recalls
// what was answered and decided before. It matches through lesson.Set, so it says what the gate would have asked.
package history

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// DefaultCommits is how far a replay looks back: months of a team's work, in about a second.
const DefaultCommits = 500

// A Commit is one that a lesson would have questioned, with the first place that set it off.
type Commit struct {
	Hash    string       `json:"commit"`
	Subject string       `json:"subject"`
	Date    time.Time    `json:"date"`
	Place   lesson.Place `json:"place"`

	Places []lesson.Place `json:"-"` // the first few
}

// Replayed is what a replay found.
type Replayed struct {
	Seen           int                         // commits
	Oldest, Newest time.Time                   // of those
	Fired          map[*lesson.Lesson][]Commit // newest first
	IsCutShort     bool                        // the clone lacks the rest
	Notices        []string                    // why it saw fewer commits than it was asked to
}

// A Replay says which commits to try lessons on.
type Replay struct {
	Name     string       // of the repository, if it is another than the store's own
	Store    *store.Store // whose settings apply, and whose documents are tried
	Place    store.Place
	Settings catalog.Settings
	Origin   lesson.Origin
	From     gitrepo.Hash
	Commits  int
	Terminal io.Writer // where a long replay shows its progress, or nil
}

// NewReplay returns the usual replay for a store's lessons. Personal ones are tried in the repository at dir.
// It returns nil if there is no repository.
func NewReplay(s *store.Store, dir string, terminal io.Writer) *Replay {
	r := &Replay{Store: s, Settings: catalog.DefaultSettings(), Commits: DefaultCommits, Terminal: terminal}
	var err error
	if s.Personal {
		r.Origin = lesson.Personal
		r.Store, _, err = store.NewSearch("", dir).OnDisk()
	}
	if err == nil {
		r.Place, err = r.Store.Place()
	}
	if err != nil {
		return nil
	}
	head, _ := r.Place.Head()
	r.From = head.Commit
	if snapshot, err := r.Store.Snapshot(); err == nil {
		r.Settings = snapshot.Settings.In(source.Working(r.Store.Root, r.Place.Repo))
	}
	return r
}

// Set returns lessons as the gate of this repository would match them.
func (r Replay) Set(lessons ...*lesson.Lesson) *lesson.Set {
	return lesson.NewSet().With(r.Origin, lesson.NewSet(lessons...)).Watching(r.Settings.Watch(r.Place.Folder))
}

// Run tries lessons on each commit, as a change to its first parent. It never fetches.
func (r Replay) Run(lessons ...*lesson.Lesson) (Replayed, error) {
	replayed := Replayed{Fired: map[*lesson.Lesson][]Commit{}}
	if r.From == "" {
		return replayed, nil
	}
	top, err := source.Commit(r.Place.Repo, r.From)
	if err != nil {
		return replayed, err
	}
	defer top.Close()
	set, progress := r.Set(slice.Keep(lessons, (*lesson.Lesson).OnCode)...), newProgress(r.Terminal, "Replaying history: %d of up to %d commits")
	defer progress.clear()
	var pending []source.Past
	for past, walkErr := range top.History(r.From, r.Commits) {
		err = walkErr
		if err == nil {
			pending = append(pending, past)
		}
		if len(pending) == commitsAtOnce {
			err, pending = replayed.add(set, pending), nil
			progress.show(replayed.Seen, r.Commits)
		}
		if err != nil {
			break
		}
	}
	err = cmp.Or(replayed.add(set, pending), err)
	if err == nil && replayed.Seen < r.Commits && r.Place.Shallow() {
		err = errors.New("this clone is shallow; `git fetch --unshallow` brings the rest")
	}
	if err != nil {
		replayed.IsCutShort = true
		replayed.Notices = []string{fmt.Sprintf("only %s could be replayed: %v", text.Count(replayed.Seen, "commit"), err)}
	}
	return replayed, nil
}

// maxPlaces is how many places of one commit are kept, so that a generated file cannot fill the memory.
const maxPlaces = 100

// commitsAtOnce is how many commits are held to be tried side by side, and workers by how many, each with a git of its own.
const commitsAtOnce, workers = 50, 3

// add tries the lessons on commits, which are the next older ones. It stops at the first that cannot be read.
func (h *Replayed) add(lessons *lesson.Set, commits []source.Past) error {
	errs, turns := make([]error, len(commits)), make(chan struct{}, workers)
	firings := parallel.Map(len(commits), func(i int) (fired []lesson.Firing) {
		turns <- struct{}{}
		defer func() { <-turns }()
		fired, errs[i] = lessons.OnChange(commits[i].Change)
		return fired
	})
	for i, past := range commits {
		if errs[i] != nil {
			return errs[i]
		}
		for _, f := range firings[i] {
			h.Fired[f.Lesson] = append(h.Fired[f.Lesson], Commit{string(past.Hash), past.Subject, past.When, f.Places[0], slices.Clone(slice.First(f.Places, maxPlaces))})
		}
		if h.Seen == 0 || past.When.Before(h.Oldest) {
			h.Oldest = past.When
		}
		if past.When.After(h.Newest) {
			h.Newest = past.When
		}
		h.Seen++
	}
	return nil
}

// progressEvery is how often progress is shown. A replay that ends sooner shows none.
const progressEvery = 400 * time.Millisecond

// progress is one line on a terminal, written over itself.
type progress struct {
	terminal io.Writer
	format   string // of the line, with how much is done and how much there is

	mu    sync.Mutex
	next  time.Time
	shown bool
}

func newProgress(terminal io.Writer, format string) *progress {
	return &progress{terminal: terminal, format: format, next: time.Now().Add(progressEvery)}
}

func (p *progress) show(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal != nil && time.Now().After(p.next) {
		fmt.Fprintf(p.terminal, "\r"+p.format, done, total)
		p.next, p.shown = time.Now().Add(progressEvery), true
	}
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(p.terminal, "\r\x1b[K")
	}
}
