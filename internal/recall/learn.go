package recall

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// LearnOptions say how to learn a lesson.
type LearnOptions struct {
	Dir       string // the working directory, in whose repository a personal lesson is tried
	Branch    string
	Personal  bool // the personal store was asked for, and is not just the only one
	DryRun    bool // try the lesson, and write nothing
	Documents bool // try it on the documents too, which means reading them all
	Terminal  io.Writer
}

// ReadLearnOptions reads those arguments of a learn that are not the lesson.
func ReadLearnOptions(r *value.Reader) LearnOptions {
	dryRun, personal := r.Bool("dry_run"), r.Bool("personal")
	return LearnOptions{Branch: strings.TrimSpace(r.String("branch")), DryRun: dryRun != nil && *dryRun, Personal: personal != nil && *personal}
}

// Learned is a learn, and what its lessons would have asked had they been there all along.
type Learned struct {
	store.Learned
	DryRun bool    `json:"dry_run,omitempty"`
	Trials []Trial `json:"replay"`
}

// A Trial is one lesson, tried on the past.
type Trial struct {
	Trap          string   `json:"trap_id"`
	CommitsSeen   int      `json:"commits_seen"`
	Commits       []Commit `json:"commits"`
	DocumentsSeen int      `json:"documents_seen"`
	Documents     []string `json:"documents"`
	Noisy         bool     `json:"noisy"`
	Stops         string   `json:"fires_on_cause,omitempty"` // the commit, if the learn gave one
}

// Learn tries a lesson on history, and then commits it. It refuses one that
// does not fire on the commit which it gives as its cause.
func Learn(ctx context.Context, s *store.Store, lesson catalog.Lesson, o LearnOptions) (learned Learned, err error) {
	past := pastOf(s, o)
	lesson.Traps = slices.Clone(lesson.Traps)
	causes, err := past.resolveCauses(lesson.Traps)
	if err != nil {
		return learned, err
	}
	learned = Learned{DryRun: o.DryRun, Trials: []Trial{}}
	// Commits are tried before the store is locked, since a replay may take seconds.
	if o.DryRun || len(causes) > 0 {
		learned.Learned, err = s.Preview(lesson, o.Branch)
	}
	if err == nil {
		err = past.proveCauses(learned.Files, causes)
	}
	if err == nil && !o.DryRun {
		learned.Learned, err = s.Learn(ctx, lesson, o.Branch)
	}
	if err == nil {
		learned.try(past, causes)
		learned.Notices = append(learned.Notices, unaskedPersonal(s, o)...)
	} else if len(learned.Refused) > 0 && !s.Personal {
		err = pointToPersonal(err, lesson)
	}
	return learned, err
}

// A past is the repository that a lesson is tried in, as it was before the learn.
type past struct {
	Replay
	LearnOptions
	store *store.Store // the one whose settings apply; nil outside a repository
}

func pastOf(s *store.Store, o LearnOptions) past {
	p := past{LearnOptions: o}
	if s.Personal {
		s, _, _ = store.NewSearch("", o.Dir).OnDisk()
	}
	if s == nil {
		return p
	}
	place, err := s.Place()
	if err != nil {
		return p
	}
	head, _ := place.Head()
	p.store, p.Replay = s, Replay{place, catalog.DefaultSettings(), head.Commit, DefaultCommits, o.Terminal}
	if snapshot, err := s.Snapshot(); err == nil {
		p.Settings = snapshot.Settings
	}
	return p
}

// try adds a trial for each trap that the learn made, or changed in what it fires on. With DryRun it tries all that were named.
func (l *Learned) try(p past, causes []string) {
	traps := slice.Keep(l.Files, func(f *catalog.File) bool {
		return f.Trap != nil && f.Trap.Active && (l.DryRun || slices.ContainsFunc(l.Changes, func(c catalog.Change) bool { return c.Name == f.Trap.ID }))
	})
	if p.store == nil || len(traps) == 0 {
		return
	}
	tried := catalog.New(p.Settings, traps)
	var history History
	var documents Documents
	var historyErr, documentsErr error
	if matchers := tried.OnCode(); len(matchers) > 0 {
		history, historyErr = p.Run(matchers)
	}
	if (p.Documents || l.DryRun) && slices.ContainsFunc(traps, func(f *catalog.File) bool { return len(f.Trap.Triggers) > 0 }) {
		documents, documentsErr = p.tryOnDocuments(tried)
	}
	if err := cmp.Or(historyErr, documentsErr); err != nil {
		l.Notices = append(l.Notices, fmt.Sprintf("the lesson could not be tried on the past: %v", err))
	}
	l.Notices = append(l.Notices, history.Notices...)
	for _, f := range traps {
		trial := Trial{Trap: f.Trap.ID, Commits: append([]Commit{}, history.Fired[f.Trap]...), Documents: append([]string{}, documents.Asked[f.Trap]...)}
		if f.Trap.OnCode() {
			trial.CommitsSeen = history.Seen
		}
		if len(f.Trap.Triggers) > 0 {
			trial.DocumentsSeen = documents.Seen
		}
		if slices.Contains(causes, f.Trap.CausedBy) {
			trial.Stops = f.Trap.CausedBy
		} else {
			l.Notices = append(l.Notices, p.lostCause(f)...)
		}
		trial.Noisy = IsNoisy(len(trial.Commits), trial.CommitsSeen, len(trial.Documents), trial.DocumentsSeen)
		if trial.Noisy {
			l.Notices = append(l.Notices, fmt.Sprintf("lesson %s would be noisy: it fires on more than 5%% of the commits or 3%% of the documents; narrow it, or make its severity low", text.Quote(trial.Trap)))
		}
		if trial.CommitsSeen+trial.DocumentsSeen > 0 || trial.Stops != "" {
			l.Trials = append(l.Trials, trial)
		}
	}
}

// Documents is what trying lessons on a project's documents found.
type Documents struct {
	Seen  int
	Asked map[*catalog.Trap][]string // paths, from the working directory
}

func (p past) tryOnDocuments(tried *catalog.Catalog) (Documents, error) {
	project, err := check.Open(check.Options{Store: p.store, Dir: p.Dir})
	if err != nil {
		return Documents{}, err
	}
	defer project.Files.Close()
	names, err := project.Documents(nil)
	return TryOnDocuments(tried, project, names), err
}

// TryOnDocuments returns which of the named documents each lesson is asked of.
func TryOnDocuments(tried *catalog.Catalog, project *check.Project, names []string) Documents {
	documents := Documents{len(names), map[*catalog.Trap][]string{}}
	for i, asked := range project.Asked(tried, names) {
		for _, firing := range asked {
			documents.Asked[firing.Trap] = append(documents.Asked[firing.Trap], project.Shown(names[i]))
		}
	}
	return documents
}
