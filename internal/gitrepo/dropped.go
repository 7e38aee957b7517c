package gitrepo

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/multidim-go/multidim/internal/disk"
)

// A `git commit` that is slower than unlockIndex expects writes back the index from before our commit,
// and the user's next commit then deletes our files. This file notices that, and puts them back.

// recentFolder holds the notes of our commits, each under its hash, until they are known to be safe.
const recentFolder = "recent"

// slowestReader is how long after our commit an old index may still be written back.
const slowestReader = time.Minute

// lateRetry is how long after our commit the user may still be retrying the `git commit` that met it. A later removal is meant.
const lateRetry = time.Hour

// maxCommitsSince is how far back from HEAD one of our commits is looked for.
const maxCommitsSince = 1000

// remember keeps the note of a commit that has moved the checkout. If it cannot, only this safety net is lost.
func (s *session) remember(n *note) {
	if len(n.Files) == 0 {
		return
	}
	name := filepath.Join(s.own(recentFolder), string(n.Commit))
	_ = os.Mkdir(s.own(recentFolder), 0o777)
	_ = os.Rename(s.own(noteName), name)
	_ = os.Chtimes(name, time.Time{}, time.Now())
	s.share(name)
}

// recentCommits returns when each remembered commit was made.
func (r *Repo) recentCommits() map[Hash]time.Time {
	entries, _ := os.ReadDir(r.own(recentFolder))
	made := map[Hash]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			made[Hash(entry.Name())] = info.ModTime()
		}
	}
	return made
}

// forgetOldCommits is called once nothing is known to be dropped.
func (r *Repo) forgetOldCommits() {
	for commit, made := range r.recentCommits() {
		if time.Since(made) > slowestReader {
			_ = os.Remove(filepath.Join(r.own(recentFolder), string(commit))) // a note that stays is only read again
		}
	}
}

// SuspectIndex returns a name for the present index if it may have dropped a file of ours, and otherwise "". It runs no git.
func (r *Repo) SuspectIndex() string {
	recent := slices.Collect(maps.Values(r.recentCommits()))
	if len(recent) == 0 {
		return ""
	}
	index, err := os.Stat(r.indexFile())
	if err != nil || index.ModTime().Before(slices.MaxFunc(recent, time.Time.Compare)) {
		return "" // it is still the one that we put there
	}
	return fmt.Sprint(r.gitDir, index.ModTime().UnixNano(), index.Size())
}

// Dropped lists the files that the next Recover would put back in the index. It writes nothing.
func (r *Repo) Dropped() []string {
	files, _ := r.dropped() // Recover reports what keeps it from looking
	return pathsOf(files)
}

// dropped returns the files that are on disk as a recent commit of ours wrote them, and in the index as they were before.
func (r *Repo) dropped() ([]fileNote, error) {
	if r.SuspectIndex() == "" || r.Busy() != "" {
		return nil, nil
	}
	commits := r.notCarriedOn()
	if len(commits) == 0 {
		return nil, nil
	}
	staged, err := r.staged(pathsOf(slices.Concat(commits...)))
	// An old index lacks all of a commit's files. If only some are gone, the user removed them.
	commits = slices.DeleteFunc(commits, func(files []fileNote) bool {
		return slices.ContainsFunc(files, func(f fileNote) bool { return staged[f.Path] == f.New })
	})
	suspects := slices.DeleteFunc(slices.Concat(commits...), func(f fileNote) bool {
		now, err := disk.Look(r.Root, f.Path)
		return err != nil || blobHash(now.Data) != f.Written || staged[f.Path] != f.Old
	})
	if err != nil || len(suspects) == 0 {
		return nil, err
	}
	// A file that git now ignores was untracked on purpose too.
	ignored, err := r.Ignored(pathsOf(suspects))
	isIgnored := func(f fileNote) bool {
		return slices.Contains(ignored, "./"+f.Path) || slices.Contains(ignored, f.Path)
	}
	return slices.DeleteFunc(suspects, isIgnored), err
}

// A userMove is what the user did next after a commit of ours: a commit, or failing that a write of the index.
type userMove struct {
	when time.Time
	tree *Tree // nil for the index
}

// notCarriedOn returns the files of each recent commit of ours on this branch, unless the user's next
// commit kept them or came much later. The index was sound then, so whatever became of them since was meant.
func (r *Repo) notCarriedOn() (commits [][]fileNote) {
	index, err := os.Stat(r.indexFile())
	if err != nil {
		return nil
	}
	db := r.objects()
	defer db.close()
	recent := r.recentCommits()
	head, _ := r.Head()
	at, next := head.Commit, userMove{when: index.ModTime()}
	for steps := 0; len(recent) > 0 && steps < maxCommitsSince; steps++ {
		info, err := db.info(at)
		if err != nil {
			break // the first commit, or the end of a shallow clone
		}
		if made, isOurs := recent[at]; !isOurs {
			next = userMove{info.When, &Tree{db: db, root: info.tree}}
		} else if files := r.filesOf(at); next.when.Sub(made) < lateRetry && !slices.ContainsFunc(files, next.kept) {
			commits = append(commits, files)
		}
		delete(recent, at)
		at = info.Parent()
	}
	return commits
}

func (m userMove) kept(f fileNote) bool {
	if m.tree == nil {
		return false
	}
	has, err := m.tree.Blob(f.Path)
	return err != nil || has != f.Old
}

func (r *Repo) filesOf(commit Hash) []fileNote {
	var n note
	data, _ := os.ReadFile(filepath.Join(r.own(recentFolder), string(commit)))
	_ = json.Unmarshal(data, &n) // one that is torn names no files
	return n.Files
}

// lockCheckout takes git's lock on the index, and puts back what that has dropped. It returns those paths.
func (s *session) lockCheckout() (restored []string, err error) {
	if err := s.lockIndex(); err != nil {
		return nil, err
	}
	files, err := s.dropped()
	if err == nil {
		err = s.stage(files)
	}
	if err != nil {
		return nil, err
	}
	s.forgetOldCommits()
	return pathsOf(files), nil
}
