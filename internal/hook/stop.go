package hook

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
)

// maxRounds is how many stops in a row are held. An agent that brings a new rejection with each attempt is let go.
const maxRounds = 3

// A rejection is a lesson on code, or the findings of one document, that has not held a stop yet.
type rejection struct {
	site     *site
	lesson   *told // nil for a document
	document entry
	marks    []mark
}

// onStop holds the stop for the rejections in the agent's work that have not held one before. Those that
// do not fit in the message wait for the next stop.
func (t *turn) onStop() (agent.Reply, error) {
	if !t.AfterHold {
		t.session.empty(roundsFolder)
	}
	var found []rejection
	sites, failure := t.openSites(t.rootsWorkedIn(), (*site).others)
	for _, s := range sites {
		more, err := t.rejections(s)
		found, failure = append(found, more...), cmp.Or(failure, err)
	}
	round, isFree := t.nextRound()
	if len(found) == 0 || !isFree {
		return agent.Reply{}, failure
	}
	slices.SortStableFunc(found, func(a, b rejection) int { return a.rank() - b.rank() })
	var lessons []told
	for _, r := range slice.First(found, maxLessons) {
		t.marks = append(t.marks, r.marks...)
		if r.lesson != nil {
			lessons = append(lessons, *r.lesson)
			t.say(*r.lesson)
			gate.Held{Since: t.sieve(r.site).start.Commit}.Remember(r.site.root, r.lesson.Lesson)
		}
	}
	t.marks = append(t.marks, round)
	opening, closing := stopHeld, t.howToClear(lessons)+" "+fmt.Sprintf(stopRemedy, answer.RepoFlag(t.repoOf(found[0].site)))
	if !slices.ContainsFunc(found, func(r rejection) bool { return r.lesson == nil || r.lesson.Origin != lesson.Personal }) {
		opening, closing = stopHeldForUser, t.howToClear(lessons)
	}
	return agent.Reply{Text: compose(opening, slice.Map(found, rejection.entry), closing), Hold: true}, nil
}

// rank puts the gravest lessons first, and documents last.
func (r rejection) rank() int {
	if r.lesson == nil {
		return lesson.Low.Rank() + 1
	}
	return r.lesson.Lesson.Severity.Rank()
}

func (r rejection) entry() entry {
	if r.lesson == nil {
		return r.document
	}
	return r.lesson.entry()
}

func (t *turn) nextRound() (mark, bool) {
	for round := range maxRounds {
		if m := (mark{roundsFolder, strconv.Itoa(round)}); t.isNew(m) {
			return m, true
		}
	}
	return mark{}, false
}

// rootsWorkedIn returns the sites of the working directories, and those that earlier events of the session were in.
func (t *turn) rootsWorkedIn() []string {
	roots := slice.Map(append([]string{t.Dir}, t.Folders...), t.rootFor)
	for _, s := range recordsIn[start](t.session, startsFolder) {
		if exists(s.Root) {
			roots = append(roots, s.Root)
		}
	}
	return roots
}

func (t *turn) rejections(s *site) (found []rejection, err error) {
	if !s.judgesWork() {
		return nil, nil
	}
	if _, err := t.begin(s); err != nil {
		return nil, err
	}
	v := t.sieve(s)
	if v.noted == nil {
		// git was too slow for the note. If it is too slow for a stop as well, the claim stays, and no later stop waits.
		if !t.session.claim(askedFolder, s.root) {
			return nil, nil
		}
		defer t.session.release(askedFolder, s.root)
	}
	open, err := v.openWork()
	if err == nil {
		t.settle(s, open)
	}
	for _, f := range slice.Keep(open.code, func(f lesson.Firing) bool { return open.holding[f.Lesson] }) {
		if marks, places := t.unasked(s, f); len(places) > 0 {
			f.Places = places
			found = append(found, rejection{site: s, lesson: new(t.onCode(s, f)), marks: marks})
		}
	}
	for _, f := range open.documents {
		markOf := func(finding analysis.Finding) mark {
			return mark{askedFolder, disk.NameFor(s.root, f.RepoPath, findingMark(finding))}
		}
		findings := slice.Keep(f.Findings, func(finding analysis.Finding) bool {
			return finding.Verdict == analysis.Reject && t.isNew(markOf(finding))
		})
		if len(findings) > 0 {
			found = append(found, rejection{site: s, document: documentEntry(t.shown(s, f.RepoPath), findings), marks: slice.Map(findings, markOf)})
		}
	}
	return found, err
}

// unasked returns the places that have not held a stop, and their marks. Matches are told apart as an answer's entries tell them.
func (t *turn) unasked(s *site, f lesson.Firing) (marks []mark, places []lesson.Place) {
	for _, group := range answer.Groups(f.Places) {
		m := mark{askedFolder, disk.NameFor(s.root, f.Lesson.ID, group[0].Path)}
		if group[0].Text != "" { // a whole file holds one stop, whatever it becomes
			m.key += answer.EntryFor(group).Digest().String()
		}
		if t.isNew(m) {
			marks, places = append(marks, m), append(places, group...)
		}
	}
	return marks, places
}
