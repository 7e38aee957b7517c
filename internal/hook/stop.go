package hook

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
)

// maxRounds is how many stops in a row are held. An agent that brings a new rejection with each attempt is let go.
const maxRounds = 3

// onStop holds the stop for the rejections in the agent's work that have not held one before.
func (t *turn) onStop() (reply, error) {
	if !t.afterHold {
		t.session.empty(roundsFolder)
	}
	var lessons []lesson
	var documents []entry
	var remedy string
	var failure error
	for _, s := range t.storesWorkedIn() {
		repo := worktreeOf(s.Root)
		if repo == nil {
			continue
		}
		l, err := t.openLayer(s, repo)
		if err == nil {
			var found rejections
			found, err = t.newRejections(l)
			lessons, documents = append(lessons, found.lessons...), append(documents, found.documents...)
			if len(found.lessons)+len(found.documents) > 0 {
				remedy = fmt.Sprintf(stopRemedy, t.repoFlag(l))
			}
		}
		failure = cmp.Or(failure, err)
	}
	if len(lessons)+len(documents) == 0 || !t.claimRound() {
		return reply{}, failure
	}
	entries := append(t.entriesToHold(lessons), documents...)
	return reply{compose(stopHeld, entries, t.howToAnswer(lessons)+" "+remedy), true}, nil
}

func (t *turn) claimRound() bool {
	for round := range maxRounds {
		if t.session.claim(roundsFolder, strconv.Itoa(round)) {
			return true
		}
	}
	return false
}

// storesWorkedIn returns the team's store of the working directory, and those that earlier events of the session were in.
func (t *turn) storesWorkedIn() []*store.Store {
	var stores []*store.Store
	if s := t.teamStore(t.dir); s != nil {
		stores = append(stores, s)
	}
	for _, s := range recordsIn[start](t.session, startsFolder) {
		known := slices.ContainsFunc(stores, func(other *store.Store) bool { return other.Root == s.Store })
		if !s.Personal && !known && exists(s.Store) {
			stores = append(stores, &store.Store{Root: s.Store})
		}
	}
	personal, err := store.Personal()
	return slice.Keep(stores, func(s *store.Store) bool { return err != nil || s.Root != personal.Root })
}

type rejections struct {
	lessons   []lesson
	documents []entry
}

// newRejections claims each lesson for a file, and each finding of a document.
func (t *turn) newRejections(l *layer) (rejections, error) {
	var found rejections
	s, err := t.begin(l)
	if err != nil {
		return found, err
	}
	v := t.sieve(l, s)
	if v.noted == nil {
		// git was too slow for the note. If it is too slow for a stop as well, the claim stays, and no later stop waits.
		if !t.session.claim(askedFolder, l.key()) {
			return found, nil
		}
		defer t.session.release(askedFolder, l.key())
	}
	open, err := v.openWork()
	for _, f := range open.code {
		if !open.rejecting[f.Trap.ID] {
			continue
		}
		files := slice.Keep(f.Files(), func(file string) bool { return t.session.claim(askedFolder, l.key(), file, f.Trap.ID) })
		if places := slice.Keep(f.Places, func(p check.Place) bool { return slices.Contains(files, p.Path) }); len(places) > 0 {
			found.lessons = append(found.lessons, lesson{Trap: f.Trap, layer: l, cause: t.describe(l, places)})
		}
	}
	for _, f := range open.documents {
		findings := slice.Keep(f.Findings, func(finding analysis.Finding) bool {
			return finding.Verdict == analysis.Reject && t.session.claim(askedFolder, l.key(), f.RepoPath, findingMark(finding))
		})
		if len(findings) > 0 {
			found.documents = append(found.documents, documentEntry(t.shown(l, f.RepoPath), findings))
		}
	}
	return found, err
}
