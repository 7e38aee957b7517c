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
			_ = os.Remove(filepath.Join(r.own(recentFolder), string(commit))) // or it is looked at once more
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
	suspects := slices.DeleteFunc(r.notYetCarriedOn(), func(f fileNote) bool {
		now, err := disk.Look(r.Root, f.Path)
		return err != nil || blobHash(now.Data) != f.Written
	})
	if len(suspects) == 0 {
		return nil, nil
	}
	staged, err := r.staged(pathsOf(suspects))
	suspects = slices.DeleteFunc(suspects, func(f fileNote) bool { return staged[f.Path] != f.Old })
	if err != nil || len(suspects) == 0 {
		return nil, err
	}
	// Whoever untracks a file and has git ignore it means it.
	ignored, err := r.Ignored(pathsOf(suspects))
	return slices.DeleteFunc(suspects, func(f fileNote) bool { return slices.Contains(ignored, "./"+f.Path) }), err
}

// notYetCarriedOn returns the files of our recent commits on this branch, less those that the
// user's next commit kept. The index was sound then, so whatever became of them later was meant.
func (r *Repo) notYetCarriedOn() (files []fileNote) {
	db := r.objects()
	defer db.close()
	recent := r.recentCommits()
	head, _ := r.Head()
	at, usersNext := head.Commit, &Tree{db: db}
	for steps := 0; len(recent) > 0 && steps < maxCommitsSince; steps++ {
		info, err := db.info(at)
		if err != nil {
			break // the first commit, or the end of a shallow clone
		}
		if _, isOurs := recent[at]; isOurs {
			files = append(files, r.lackedBy(usersNext, at)...)
			delete(recent, at)
		} else {
			usersNext = &Tree{db: db, root: info.tree}
		}
		at = info.Parent()
	}
	return files
}

// lackedBy returns the files of a remembered commit that a later tree has as they were before it. An empty tree lacks all.
func (r *Repo) lackedBy(later *Tree, commit Hash) []fileNote {
	var n note
	data, _ := os.ReadFile(filepath.Join(r.own(recentFolder), string(commit)))
	_ = json.Unmarshal(data, &n) // one that is torn names no files
	return slices.DeleteFunc(n.Files, func(f fileNote) bool {
		has, err := later.Blob(f.Path)
		return later.root != "" && (err != nil || has != f.Old)
	})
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
