package hook

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/slice"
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
	Answers  []string // the files of answers that were there
	Late     bool     // the first event was an edit, which the note therefore holds too
	Served   bool     // the client started here, so its MCP server writes answers to this worktree
}

// A note is other people's work, as the session found it. It holds only hashes, so no code is kept in the cache.
type note struct {
	Reflog      string          // where the session's commits begin
	Fired       map[string]int  // how often each mark was there, in each file
	Uncommitted map[string]bool // the versions of the files that differed from HEAD; a lesson that comes later may fire on those
}

func (n *note) add(file, mark string) { n.Fired[fileFor(file, mark)]++ }

// maxVersions is how many uncommitted files are read for a note. More than that is a build's output.
const maxVersions = 1000

// versionOf tells apart the contents of a file of the worktree. All that cannot be read are the same.
func (l *layer) versionOf(file string) string {
	data, _ := disk.ReadAtMost(source.Working(l.repo.Root, l.repo), file, document.MaxSize)
	return fileFor(file, string(data))
}

// takeNote looks at the worktree before the agent has worked in it.
func (l *layer) takeNote(s start) (*note, error) {
	n := &note{Fired: map[string]int{}, Uncommitted: map[string]bool{}}
	if !l.takesAnswers() && len(l.OnCode()) == 0 {
		return n, nil
	}
	n.Reflog = l.repo.ReflogMark()
	listing := sync.OnceValues(l.repo.Uncommitted)
	go func() { _, _ = listing() }() // git lists them while the gate runs
	firingErr := l.noteFirings(s, n)
	uncommitted, listErr := listing()
	for _, file := range slices.Sorted(maps.Keys(uncommitted))[:min(len(uncommitted), maxVersions)] {
		n.Uncommitted[l.versionOf(file)] = true
	}
	return n, cmp.Or(firingErr, listErr)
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
	s := start{Store: l.store.Root, Personal: l.store.Personal, Late: t.moment == edit, Served: t.moment == sessionStart || t.moment == compaction}
	if l.repo == nil || t.session.load(startsFolder, l.key(), &s) {
		return s, nil
	}
	head, _ := l.repo.Head()
	s.Commit, s.Answers = head.Commit, l.answerNames()
	// The start is saved first: if git is too slow for the note, only this one event waits for it.
	first, err := t.session.save(startsFolder, l.key(), s)
	if !first {
		return s, err
	}
	t.session.expireOthers()
	already := &note{}
	if t.moment == stop { // it comes after all the work, which a full note would excuse
		already.Reflog = l.repo.ReflogMark()
	} else {
		already, err = l.takeNote(s)
	}
	if err != nil {
		return s, nil //nolint:nilerr // without a note, only the files that the agent's tools edit are asked about
	}
	_, err = t.session.save(notesFolder, l.key(), already)
	return s, err
}

func (l *layer) noteFirings(s start, already *note) error {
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
	} else {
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
	layer   *layer
	session *session
	noted   *note // nil if there was no time to take one
	start   start
}

func (t *turn) sieve(l *layer, s start) sieve {
	v := sieve{layer: l, session: t.session, start: s}
	t.session.load(notesFolder, l.key(), &v.noted)
	return v
}

// fresh returns the items of one file that were not noted. A line that was there once and is now there twice is fresh once.
func fresh[T any](v sieve, file string, items []T, markOf func(T) string) []T {
	if (v.noted == nil || v.start.Late) && v.session.claimed(editedFolder, filepath.Join(v.layer.repo.Root, file)) {
		return items
	}
	if v.noted == nil || len(v.noted.Uncommitted) > 0 && v.noted.Uncommitted[v.layer.versionOf(file)] {
		return nil
	}
	seen := map[string]int{}
	return slice.Keep(items, func(item T) bool {
		key := fileFor(file, markOf(item))
		seen[key]++
		return seen[key] > v.noted.Fired[key]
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
