// Package learn proves a lesson: it tries it on the fix, on the commit that caused the bug, on history, on today's code
// and on the documents, and has the store commit it.
package learn

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// Options say how to learn a lesson.
type Options struct {
	Dir       string // the working directory, in whose repository a personal lesson is tried
	Branch    string
	Personal  bool     // the personal store was asked for, and is not just the only one
	DryRun    bool     // try the lesson, and write nothing
	Documents bool     // try it on the documents too, which means reading them all
	Against   []string // other checkouts to try it on
	Terminal  io.Writer
}

// ReadOptions reads those arguments of a learn that are not the lesson.
func ReadOptions(r *value.Reader) Options {
	return Options{Branch: strings.TrimSpace(r.String("branch")), DryRun: r.IsTrue("dry_run"), Personal: r.IsTrue("personal")}
}

// Learned is a learn, and what its lessons would have asked had they been there all along.
type Learned struct {
	store.Learned
	DryRun  bool             `json:"dry_run,omitempty"`
	Trials  []Trial          `json:"replay"`
	Effects []history.Effect `json:"effects,omitempty"`
}

// A Trial is one lesson, tried on the past.
type Trial struct {
	Lesson        string           `json:"trap_id"`
	Repository    string           `json:"repository,omitempty"` // if it is another than the store's own
	CommitsSeen   int              `json:"commits_seen"`
	Commits       []history.Commit `json:"commits"`
	DocumentsSeen int              `json:"documents_seen"`
	Documents     []string         `json:"documents"`
	Noisy         bool             `json:"noisy"`
	Stops         string           `json:"fires_on_cause,omitempty"` // the commit, if the learn gave one
	Proof         *Proof           `json:"proof,omitempty"`
	Matches       []lesson.Place   `json:"matches"` // a sample of those in today's code
	MatchCount    int              `json:"match_count"`
}

// maxQuoted is how many matches of a kind a learn quotes: as many as its author will read.
const maxQuoted = 10

// Run tries a request's lessons on history, and then commits it. It refuses
// a lesson that fails on the commit which it gives as its cause or as its fix.
func Run(ctx context.Context, s *store.Store, request catalog.Request, o Options) (learned Learned, err error) {
	p := past{history.NewReplay(s, o.Dir, o.Terminal), o.Dir}
	others, othersErr := history.Against(o.Against, o.Dir, o.Terminal)
	if err := cmp.Or(othersErr, p.refuseIdle(request.Lessons)); err != nil {
		return learned, err
	}
	learned = Learned{DryRun: o.DryRun, Trials: []Trial{}}
	// Commits are tried before the store is locked, since a replay may take seconds.
	proved, err := learned.prove(s, p, request, o.Branch)
	request.Lessons = withoutUncommitted(request.Lessons)
	if err == nil && o.DryRun {
		learned.Learned, err = s.Preview(request, o.Branch)
	} else if err == nil {
		learned.Learned, err = s.Learn(ctx, request, o.Branch)
	}
	if err == nil {
		learned.try(p, proved, o.Documents || o.DryRun)
		for _, other := range others {
			learned.try(past{other, o.Dir}, proofs{}, true)
		}
		learned.addEffects(s, o)
		learned.Notices = slices.Concat([]string{}, learned.Notices, proved.notices, unaskedPersonal(s, o))
	}
	if len(learned.Refused) == 0 || s.Personal {
		return learned, err
	}
	if remedy := pointToPersonal(request); remedy != "" && err != nil {
		err = hint.Errorf("%w", err).Fix("%s", remedy)
	} else if remedy != "" {
		learned.Notices = append(learned.Notices, remedy)
	}
	return learned, err
}

// proofs are the commits that a learn's lessons have passed on.
type proofs struct {
	causes  []string
	onFix   map[string]*Proof // by lesson
	notices []string
}

// prove tries the lessons as the request would leave them. It puts full hashes into the request.
func (l *Learned) prove(s *store.Store, p past, request catalog.Request, branch string) (proved proofs, err error) {
	proved.causes, err = p.resolveCauses(request.Lessons)
	snapshot, readErr := s.Current()
	if err != nil || readErr != nil {
		return proved, cmp.Or(err, readErr)
	}
	given, err := p.resolveFixes(request.Lessons, snapshot.Catalog)
	defer given.close()
	hasStoredFix := slices.ContainsFunc(request.Lessons, func(edit lesson.Edit) bool {
		old := cmp.Or(snapshot.LessonFile(edit.ID), snapshot.LessonSaying(edit.Statement))
		return old != nil && old.Lesson.FixedBy != ""
	})
	if err != nil || len(proved.causes)+len(given) == 0 && !hasStoredFix {
		return proved, err
	}
	l.Learned, err = s.Preview(request, branch)
	if err == nil {
		err = p.proveCauses(l.Files, proved.causes)
	}
	if err == nil {
		err = proved.addFixes(p, l.Files, given, snapshot.Catalog)
	}
	return proved, err
}

// A past is the repository that a lesson is tried in, as it was before the learn.
type past struct {
	*history.Replay // nil outside a repository
	dir             string
}

// refuseIdle looks only at what a learn gives, so a stored lesson that never fires can still be retired.
func (p past) refuseIdle(edits []lesson.Edit) error {
	var watch lesson.Watch
	top := ""
	if p.Replay != nil {
		top = p.Place.Root
		if p.Origin != lesson.Personal {
			watch = p.Settings.Watch(p.Place.Folder)
		}
	}
	for _, edit := range edits {
		if faults := edit.Clone().Idle(watch, top); len(faults) > 0 {
			return hint.Errorf("%s; nothing was written", faults[0].Message).Fix("%s", faults[0].Fix)
		}
	}
	return nil
}

// try adds a trial for each lesson that the learn made or changed. With DryRun it tries all that were named.
func (l *Learned) try(p past, proved proofs, onDocuments bool) {
	lessons := catalog.SetOf(slice.Keep(l.Files, func(f *catalog.File) bool {
		changed := slices.ContainsFunc(l.Changes, func(c catalog.Change) bool { return c.Path == f.Path })
		return f.Lesson != nil && f.Lesson.Active && (l.DryRun || changed || proved.onFix[f.Lesson.ID] != nil)
	})).From(lesson.Base)
	if p.Replay == nil {
		return
	}
	wider := withoutUnless(lessons, proved.onFix)
	found, err := p.Try(slices.AppendSeq(slices.Clone(lessons), maps.Values(wider)), p.dir, onDocuments)
	if err != nil {
		l.Notices = append(l.Notices, fmt.Sprintf("the lesson could not be tried on the past: %v", err))
	}
	l.Notices = append(l.Notices, found.Notices...)
	for _, tried := range lessons {
		matches := found.Today[tried]
		trial := Trial{Lesson: tried.ID, Repository: p.Name, Proof: proved.onFix[tried.ID], Matches: slice.Spread(matches, maxQuoted), MatchCount: len(matches),
			Commits: append([]history.Commit{}, found.Fired[tried]...), Documents: append([]string{}, found.Documents[tried]...)}
		if wider[tried] != nil {
			cleared := lesson.NotOnLinesOf(found.Today[wider[tried]], matches)
			trial.Proof.Cleared, trial.Proof.ClearedCount = slice.Spread(cleared, maxQuoted/2), len(cleared)
		}
		if tried.OnCode() {
			trial.CommitsSeen = found.Seen
		}
		if len(tried.Triggers) > 0 {
			trial.DocumentsSeen = found.DocumentsSeen
		}
		if slices.Contains(proved.causes, tried.CausedBy) {
			trial.Stops = tried.CausedBy
		} else if p.Name == "" {
			l.Notices = append(l.Notices, p.lostCause(tried)...)
		}
		l.add(trial)
	}
}

// withoutUnless returns a copy of each proved lesson that has `unless`, without it. What that copy matches besides is what `unless` clears.
func withoutUnless(lessons []*lesson.Lesson, onFix map[string]*Proof) map[*lesson.Lesson]*lesson.Lesson {
	wider := map[*lesson.Lesson]*lesson.Lesson{}
	for _, l := range slice.Keep(lessons, func(l *lesson.Lesson) bool { return onFix[l.ID] != nil && len(l.Unless) > 0 }) {
		wider[l] = l.Clone()
		wider[l].Unless = nil
	}
	return wider
}

func (l *Learned) add(t Trial) {
	t.Noisy = lesson.NoisyOnCommits(len(t.Commits), t.CommitsSeen) || lesson.NoisyOnDocuments(len(t.Documents), t.DocumentsSeen)
	if t.Noisy {
		l.Notices = append(l.Notices, fmt.Sprintf("lesson %s would be noisy%s: it fires on %s; narrow it, or make its severity low",
			text.Quote(t.Lesson), history.In(t.Repository), lesson.Noise))
	}
	if t.CommitsSeen+t.DocumentsSeen+t.MatchCount > 0 || t.Stops != "" {
		l.Trials = append(l.Trials, t)
	}
}

// addEffects says what the updates of lessons do. A new lesson's trial says that already.
func (l *Learned) addEffects(s *store.Store, o Options) {
	updates := slice.Keep(l.Changes, func(c catalog.Change) bool { return c.Was != nil && c.AltersFiring() })
	if len(updates) == 0 {
		return
	}
	diff, _ := history.NewDiff(s, updates, history.DiffOptions{Dir: o.Dir, Against: o.Against, Terminal: o.Terminal}) // the trial names what fails
	l.Effects = diff.Effects
	for _, update := range diff.Changes {
		l.Changes[slices.IndexFunc(l.Changes, func(c catalog.Change) bool { return c.Path == update.Path })] = update
	}
}
