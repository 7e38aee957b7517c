package hook

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
)

// maxRounds is how many stops in a row are held. An agent that brings a new rejection with each attempt is let go.
const maxRounds = 3

// onStop holds the stop for the rejections in the agent's work that have not held one before.
func (t *turn) onStop() (agent.Reply, error) {
	if !t.AfterHold {
		t.session.empty(roundsFolder)
	}
	var found rejections
	var failure error
	for _, root := range t.rootsWorkedIn() {
		failure = cmp.Or(failure, t.addRejections(&found, root))
	}
	if len(found.lessons)+len(found.documents) == 0 || !t.claimRound() {
		return agent.Reply{}, failure
	}
	entries := append(t.entriesToHold(found.lessons), found.documents...)
	return agent.Reply{Text: compose(stopHeld, entries, t.howToAnswer(found.lessons)+" "+found.remedy), Hold: true}, nil
}

func (t *turn) claimRound() bool {
	for round := range maxRounds {
		if t.session.claim(roundsFolder, strconv.Itoa(round)) {
			return true
		}
	}
	return false
}

// rootsWorkedIn returns the site of the working directory, and those that earlier events of the session were in.
func (t *turn) rootsWorkedIn() []string {
	roots := []string{t.rootFor(t.Dir)}
	for _, s := range recordsIn[start](t.session, startsFolder) {
		if !slices.Contains(roots, s.Root) && exists(s.Root) {
			roots = append(roots, s.Root)
		}
	}
	return roots
}

type rejections struct {
	lessons   []told
	documents []entry
	remedy    string
}

// addRejections claims each lesson for a file, and each finding of a document.
func (t *turn) addRejections(found *rejections, root string) error {
	s, err := t.openSite(root)
	if err != nil || !s.TakesAnswers {
		return err
	}
	if _, err := t.begin(s); err != nil {
		return err
	}
	v := t.sieve(s)
	if v.noted == nil {
		// git was too slow for the note. If it is too slow for a stop as well, the claim stays, and no later stop waits.
		if !t.session.claim(askedFolder, root) {
			return nil
		}
		defer t.session.release(askedFolder, root)
	}
	open, err := v.openWork()
	remedy := fmt.Sprintf(stopRemedy, answer.RepoFlag(t.repoOf(s)))
	for _, f := range slice.Keep(open.code, func(f lesson.Firing) bool { return open.rejecting[f.Lesson] }) {
		files := slice.Keep(f.Files(), func(file string) bool { return t.session.claim(askedFolder, root, file, f.Lesson.ID) })
		if len(files) > 0 {
			found.lessons, found.remedy = append(found.lessons, t.inFiles(s, []lesson.Firing{f}, files)...), remedy
		}
	}
	for _, f := range open.documents {
		findings := slice.Keep(f.Findings, func(finding analysis.Finding) bool {
			return finding.Verdict == analysis.Reject && t.session.claim(askedFolder, root, f.RepoPath, findingMark(finding))
		})
		if len(findings) > 0 {
			found.documents, found.remedy = append(found.documents, documentEntry(t.shown(s, f.RepoPath), findings)), remedy
		}
	}
	return err
}
