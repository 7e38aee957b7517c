package hook

import (
	"maps"
	"path/filepath"
	"strings"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/source"
)

// This file tells the agent's work from other people's. The agent's is what is
// uncommitted, or was committed in this worktree during the session, less what
// fired already when the session began. So nothing that a pull, a rebase or a
// checkout brings is ever the agent's.

// A start is where a session began, for one layer.
type start struct {
	Store    string
	Personal bool
	Commit   gitrepo.Hash
	Reflog   string
	Answers  []string // the files of answers that were there
	Late     bool     // the first event was an edit, which the note therefore holds too
}

// A note counts what fired already, by file and then by mark.
type note map[string]map[string]int

func (n note) add(file, mark string) {
	if n[file] == nil {
		n[file] = map[string]int{}
	}
	n[file][fileFor(mark)]++ // hashed, so that no line of code is kept in the cache
}

// placeMark goes by a line's text, since its number moves.
func placeMark(id string, place check.Place) string {
	if place.Removed {
		id += "\x00removed"
	}
	return id + "\x00" + strings.Join(strings.Fields(place.Text), "")
}

// begin returns where the session began in a layer. The first event there notes it.
func (t *turn) begin(l *layer) (start, error) {
	s := start{Store: l.store.Root, Personal: l.store.Personal, Late: t.moment == edit}
	if l.repo == nil || t.session.load(startsFolder, l.key(), &s) {
		return s, nil
	}
	head, _ := l.repo.Head()
	s.Commit, s.Answers = head.Commit, l.answerNames()
	if l.takesAnswers() {
		s.Reflog = l.repo.ReflogMark()
	}
	// The start is saved first: if git is too slow for the note, only this one event waits for it.
	first, err := t.session.save(startsFolder, l.key(), s)
	if !first {
		return s, err
	}
	t.session.expireOthers()
	already := note{}
	// A first event that is a stop comes after all the work, and a note would excuse it.
	if t.moment != stop && l.noteFirings(s, already) != nil {
		return s, nil //nolint:nilerr // without a note, only the files that the agent's tools edit are asked about
	}
	_, err = t.session.save(notesFolder, l.key(), already)
	return s, err
}

func (l *layer) noteFirings(s start, already note) error {
	var fired []gate.Firing
	if l.takesAnswers() {
		result, err := l.judge(s)
		if err != nil {
			return err
		}
		for _, open := range result.Open {
			fired = append(fired, open.Firing)
		}
		for _, f := range documentsOf(result) {
			for _, finding := range f.Findings {
				already.add(f.RepoPath, findingMark(finding))
			}
		}
	} else if len(l.OnCode()) > 0 {
		head, err := source.Commit(l.repo, s.Commit)
		if err != nil {
			return err
		}
		defer head.Close()
		change, err := source.Compare(head, source.Working(l.repo.Root, l.repo))
		if err != nil {
			return err
		}
		fired, _, _ = l.codeLessons().Fire(change)
	}
	for _, f := range fired {
		for _, place := range f.Places {
			already.add(place.Path, placeMark(f.Trap.ID, place))
		}
	}
	return nil
}

// A sieve lets through what was not noted when the session began.
type sieve struct {
	noted  note // nil if there was no time to take one
	late   bool
	edited func(file string) bool
}

func (t *turn) sieve(l *layer, s start) sieve {
	v := sieve{late: s.Late, edited: func(file string) bool { return t.session.claimed(editedFolder, filepath.Join(l.repo.Root, file)) }}
	t.session.load(notesFolder, l.key(), &v.noted)
	return v
}

// fresh returns the items of one file that were not noted. A line that was there once and is now there twice is fresh once.
func fresh[T any](v sieve, file string, items []T, markOf func(T) string) []T {
	if (v.noted == nil || v.late) && v.edited(file) {
		return items
	} else if v.noted == nil {
		return nil
	}
	left := maps.Clone(v.noted[file])
	return check.Keep(items, func(item T) bool {
		mark := fileFor(markOf(item))
		if left[mark] == 0 {
			return true
		}
		left[mark]--
		return false
	})
}

// firings returns the firings with only their fresh places.
func (v sieve) firings(fired []gate.Firing) []gate.Firing {
	var kept []gate.Firing
	for _, f := range fired {
		byFile := map[string][]check.Place{}
		for _, place := range f.Places {
			byFile[place.Path] = append(byFile[place.Path], place)
		}
		var places []check.Place
		for _, file := range f.Files() {
			places = append(places, fresh(v, file, byFile[file], func(p check.Place) string { return placeMark(f.Trap.ID, p) })...)
		}
		if len(places) > 0 {
			kept = append(kept, gate.Firing{Trap: f.Trap, Places: places})
		}
	}
	return kept
}
