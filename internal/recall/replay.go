// Package recall looks back: it replays lessons over a repository's history and
// its documents. It matches through package gate, so it says what the gate would have asked.
package recall

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// DefaultCommits is how far a replay looks back: months of a team's work, in about a second.
const DefaultCommits = 500

// A lesson is noisy past these shares, since a needless question gets multidim
// switched off. Below noisyFrom firings a share says too little.
const (
	noisyCommits   = 0.05
	noisyDocuments = 0.03
	noisyFrom      = 5
)

// IsNoisy reports whether a lesson fires on too many of the commits, or of the documents, that were seen.
func IsNoisy(commits, commitsSeen, documents, documentsSeen int) bool {
	return commits >= noisyFrom && float64(commits) > noisyCommits*float64(commitsSeen) ||
		documents >= noisyFrom && float64(documents) > noisyDocuments*float64(documentsSeen)
}

// A Commit is one that a lesson would have questioned, with the first place that set it off.
type Commit struct {
	Hash    string      `json:"commit"`
	Subject string      `json:"subject"`
	Date    time.Time   `json:"date"`
	Place   check.Place `json:"place"`
}

// A History is what a replay found.
type History struct {
	Seen           int                        // commits
	Oldest, Newest time.Time                  // of those
	Fired          map[*catalog.Trap][]Commit // newest first
	Notices        []string                   // why it saw fewer commits than it was asked to
}

// A Replay says which commits to try lessons on.
type Replay struct {
	Place    store.Place
	Settings catalog.Settings
	From     gitrepo.Hash
	Commits  int
	Terminal io.Writer // where a long replay shows its progress, or nil
}

// Run tries lessons on code on each commit, as a change to its first parent. It never fetches.
func (r Replay) Run(matchers []*catalog.Matcher) (History, error) {
	history := History{Fired: map[*catalog.Trap][]Commit{}}
	if r.From == "" {
		return history, nil
	}
	top, err := source.Commit(r.Place.Repo, r.From)
	if err != nil {
		return history, err
	}
	defer top.Close()
	lessons, progress := gate.NewCodeLessons(matchers, r.Settings, r.Place.Folder), newProgress(r.Terminal)
	defer progress.clear()
	var pending []source.Past
	for past, walkErr := range top.History(r.From, r.Commits) {
		err = walkErr
		if err == nil {
			pending = append(pending, past)
		}
		if len(pending) == commitsAtOnce {
			err, pending = history.add(lessons, pending), nil
			progress.show(history.Seen, r.Commits)
		}
		if err != nil {
			break
		}
	}
	if err := cmp.Or(history.add(lessons, pending), err); err != nil {
		history.Notices = append(history.Notices, fmt.Sprintf("only %s could be replayed: %v", text.Count(history.Seen, "commit"), err))
		return history, nil
	}
	if history.Seen < r.Commits && r.Place.Shallow() {
		history.Notices = append(history.Notices, fmt.Sprintf("this clone is shallow, so only %s could be replayed; `git fetch --unshallow` brings the rest", text.Count(history.Seen, "commit")))
	}
	return history, nil
}

// commitsAtOnce is how many commits are held to be tried side by side, and workers by how many, each with a git of its own.
const commitsAtOnce, workers = 50, 3

// add tries the lessons on commits, which are the next older ones. It stops at the first that cannot be read.
func (h *History) add(lessons *gate.CodeLessons, commits []source.Past) error {
	errs, turns := make([]error, len(commits)), make(chan struct{}, workers)
	firings := parallel.Map(len(commits), func(i int) (fired []gate.Firing) {
		turns <- struct{}{}
		defer func() { <-turns }()
		fired, _, errs[i] = lessons.Fire(commits[i].Change)
		return fired
	})
	for i, past := range commits {
		if errs[i] != nil {
			return errs[i]
		}
		for _, f := range firings[i] {
			h.Fired[f.Trap] = append(h.Fired[f.Trap], Commit{string(past.Hash), past.Subject, past.When, f.Places[0]})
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
	next     time.Time
	shown    bool
}

func newProgress(terminal io.Writer) *progress {
	return &progress{terminal: terminal, next: time.Now().Add(progressEvery)}
}

func (p *progress) show(done, total int) {
	if p.terminal != nil && time.Now().After(p.next) {
		fmt.Fprintf(p.terminal, "\rReplaying history: %d of up to %d commits", done, total)
		p.next, p.shown = time.Now().Add(progressEvery), true
	}
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(p.terminal, "\r\x1b[K")
	}
}
