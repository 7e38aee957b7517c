package history

import (
	"cmp"
	"io"
	"slices"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// An Effect is what a change to a lesson does in one repository.
type Effect struct {
	Lesson     string `json:"trap_id"`
	Repository string `json:"repository,omitempty"` // if it is another than the store's own

	// Before and After count the matches in today's code, in the documents, and those of past commits that are gone from the code.
	Before    int    `json:"before"`
	After     int    `json:"after"`
	Code      Counts `json:"code"` // places; it counts no files as seen
	Commits   Counts `json:"commits"`
	Documents Counts `json:"documents"`

	Gained      []Match `json:"gained"` // a sample
	Lost        []Match `json:"lost"`
	GainedCount int     `json:"gained_count"`
	LostCount   int     `json:"lost_count"`

	// Answers are a lesson's tests. These are the matches that it no longer asks about, of those that were answered.
	WavedOff int            `json:"waved_off_now_quiet"`
	Silenced []AnsweredCode `json:"answered_now_quiet"`

	Shallow bool `json:"shallow,omitempty"` // the clone has more history than could be tried
}

// Counts say how many of something a lesson fires on, before a change to it and after.
type Counts struct {
	Seen   int `json:"seen,omitempty"`
	Before int `json:"before"`
	After  int `json:"after"`
}

// AnsweredCode is a statement, and what someone answered for it.
type AnsweredCode struct {
	Path       string `json:"path"`
	Text       string `json:"text,omitempty"`
	Answer     string `json:"answer"`
	AnsweredIn string `json:"answered_in"`
}

// maxShown is how many matches that were gained, or lost, an effect quotes.
const maxShown = 5

// Effects tries both versions of each lesson whose change has a say in when it fires. dir is the working directory.
func (r Replay) Effects(changes []catalog.Change, dir string) ([]Effect, error) {
	changes = slice.Keep(changes, catalog.Change.AltersFiring)
	var lessons, earlier []*lesson.Lesson
	for _, c := range changes {
		was, now := c.ActiveVersions()
		lessons, earlier = append(lessons, slice.Without([]*lesson.Lesson{was, now}, []*lesson.Lesson{nil})...), append(earlier, was)
	}
	if len(lessons) == 0 {
		return nil, nil
	}
	tried, err := r.Try(lessons, dir, true)
	if err != nil {
		return nil, err
	}
	answers, err := r.answersTo(slice.Without(earlier, []*lesson.Lesson{nil}), dir)
	return slice.Map(changes, func(c catalog.Change) Effect { return tried.effectOf(c, answers) }), err
}

func (r Replay) answersTo(lessons []*lesson.Lesson, dir string) (*check.Past, error) {
	project, err := check.Open(check.Options{Store: r.Store, Dir: dir})
	if err != nil {
		return &check.Past{}, err
	}
	defer project.Files.Close()
	return project.Past(lessons, nil), nil
}

// effectOf says what a change does. Both versions of its lesson must have been tried.
func (t *Tried) effectOf(c catalog.Change, answers *check.Past) Effect {
	was, now := c.ActiveVersions()
	before, after := t.matchesOf(was), t.matchesOf(now)
	gained, lost := distinct(notAmong(after, before)), distinct(notAmong(before, after))
	e := Effect{Lesson: c.Name, Repository: t.repository, Before: len(distinct(before)), After: len(distinct(after)),
		Code:      Counts{0, len(t.Today[was]), len(t.Today[now])},
		Commits:   Counts{t.Seen, len(t.Fired[was]), len(t.Fired[now])},
		Documents: Counts{t.DocumentsSeen, len(t.Documents[was]), len(t.Documents[now])},
		Gained:    slice.Spread(gained, maxShown), Lost: slice.Spread(lost, maxShown), GainedCount: len(gained), LostCount: len(lost),
		Silenced: []AnsweredCode{}, Shallow: t.IsCutShort}
	if was != nil {
		e.addAnswers(answers.To(was), func(entry answer.Entry) bool { return isNowQuiet(entry, was, now, before, after) })
	}
	return e
}

// matchesOf lists a lesson's matches: today's, then the past ones, then the documents. The lesson may be nil.
func (t *Tried) matchesOf(l *lesson.Lesson) (matches []Match) {
	add := func(commit string, places ...lesson.Place) {
		for _, p := range places {
			matches = append(matches, Match{ID: l.ID, Repository: t.repository, Commit: commit, Place: p})
		}
	}
	add("", t.Today[l]...)
	for _, c := range t.Fired[l] {
		add(c.Hash, c.Places...)
	}
	for _, name := range t.Documents[l] {
		add("", lesson.Place{Path: name, Line: 1})
	}
	return matches
}

// statement is the same for two patterns that match different parts of one.
func (m Match) statement() Match {
	return Match{Commit: m.Commit, Place: lesson.Place{Path: m.Path, EndLine: m.EndLine, Removed: m.Removed, Digest: m.Digest}}
}

func notAmong(matches, others []Match) []Match {
	isThere := map[Match]bool{}
	for _, m := range others {
		isThere[m.statement()] = true
	}
	return slice.Keep(matches, func(m Match) bool { return !isThere[m.statement()] })
}

// distinct leaves out the past matches that still stand, and the old side of a statement that a commit edited.
func distinct(matches []Match) []Match {
	stands, edits := map[pattern.Digest]bool{}, map[[2]string]bool{}
	for _, m := range matches {
		stands[m.Digest] = stands[m.Digest] || m.Commit == ""
		edits[[2]string{m.Commit, m.Path}] = edits[[2]string{m.Commit, m.Path}] || !m.Removed
	}
	return slice.Keep(matches, func(m Match) bool {
		return m.Commit == "" || m.Removed && !edits[[2]string{m.Commit, m.Path}] || !m.Removed && (m.Digest == 0 || !stands[m.Digest])
	})
}

func (e *Effect) addAnswers(answers []answer.Answer, isNowQuiet func(answer.Entry) bool) {
	for _, a := range answers {
		for _, entry := range slice.Keep(a.Covers, isNowQuiet) {
			if answer.DoesNotApply(a.Text) {
				e.WavedOff++
			} else {
				e.Silenced = append(e.Silenced, AnsweredCode{entry.Path, text.MaskCode(entry.Text + entry.Command), a.Text, a.Path})
			}
		}
	}
}

// isNowQuiet reports whether a change to a lesson loses what an answer covers. Where no match that
// was found is that statement, it goes by the answer's own text, which lacks the code around it.
func isNowQuiet(entry answer.Entry, was, now *lesson.Lesson, before, after []Match) bool {
	isIt := func(m Match) bool { return m.Path == entry.Path && m.Digest == entry.Digest() }
	switch {
	case entry.IsCommand():
		fires := func(l *lesson.Lesson) bool {
			return l != nil && len(lesson.NewSet(l).OnCommand(pattern.ReadScript(entry.Command))) > 0
		}
		return fires(was) && !fires(now)
	case !entry.NamesCode():
		return false
	case now == nil || entry.Path != "" && was.Takes(entry.Path) && !now.Takes(entry.Path):
		return true
	case slices.ContainsFunc(before, isIt):
		return !slices.ContainsFunc(after, isIt)
	}
	return entry.Text != "" && was.MayMatch(entry.Path, entry.Text) && !now.MayMatch(entry.Path, entry.Text)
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

// NewDiff tries the changed lessons in the store's own repository, and in the others. It relabels and sorts the changes in place.
func NewDiff(s *store.Store, changes []catalog.Change, o DiffOptions) (Diff, error) {
	diff := Diff{Changes: changes, Effects: []Effect{}}
	others, err := Against(o.Against, o.Dir, o.Terminal)
	for _, replay := range slice.Without(append([]*Replay{NewReplay(s, o.Dir, o.Terminal)}, others...), []*Replay{nil}) {
		effects, replayErr := replay.Effects(changes, o.Dir)
		diff.Effects, err = append(diff.Effects, effects...), cmp.Or(err, replayErr)
	}
	if err == nil {
		diff.relabel()
	}
	return diff, err
}

// Of returns the effects of one change.
func (d Diff) Of(c catalog.Change) []Effect {
	return slice.Keep(d.Effects, func(e Effect) bool { return c.Lesson != nil && e.Lesson == c.Name })
}

// relabel calls a lesson rewritten, and not weakened, if its new patterns keep all that the old ones were seen to match.
func (d Diff) relabel() {
	for i, c := range d.Changes {
		effects := d.Of(c)
		hadMatches := slices.ContainsFunc(effects, func(e Effect) bool { return e.Before > 0 })
		losesSome := slices.ContainsFunc(effects, func(e Effect) bool { return e.LostCount+e.WavedOff+len(e.Silenced) > 0 })
		if c.Weakened && c.OnlyRewritesPatterns() && !losesSome && (hadMatches || len(c.Was.FiresOn) > 0) && c.Lesson.KeepsExamplesOf(c.Was) {
			d.Changes[i].Weakened, d.Changes[i].Rewritten = false, true
		}
	}
	catalog.SortChanges(d.Changes)
}
