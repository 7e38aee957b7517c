package gitrepo

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/interrupt"
)

// Recover finishes or undoes what a killed multidim left half done, and puts dropped files back in
// the index. It returns those. It costs next to nothing when all is well, and leaves a running multidim alone.
func (r *Repo) Recover() (restored []string, err error) {
	if r.Bare {
		return nil, nil
	}
	dropped, err := r.dropped()
	if !exists(r.own(noteName)) && !r.indexLockIsOurs() && len(dropped) == 0 {
		if err == nil {
			r.forgetOldCommits()
		}
		return nil, err
	}
	s, err := r.begin(0)
	if err != nil {
		return nil, nil //nolint:nilerr // its owner is alive, or we may not write here
	}
	defer s.end()
	defer interrupt.Hold()()
	if err := s.recover(); err != nil || len(dropped) == 0 {
		return nil, err
	}
	defer s.unlockIndex()
	return s.lockCheckout()
}

func (s *session) recover() error {
	defer s.unlockIndex()
	data, err := os.ReadFile(s.own(noteName))
	disk.RemoveLeftovers(s.own(""), ".")
	s.removeIndexCopy()
	if errors.Is(err, fs.ErrNotExist) || !s.indexLockIsOurs() {
		_ = os.Remove(s.own(keptIndex)) // the user's git may have written the index since
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var n note
	if json.Unmarshal(data, &n) != nil {
		s.removeNote() // torn by a power cut; what it described now shows in `git status`
		return nil     //nolint:nilerr // nothing is left to recover
	}
	if len(n.Files) > 0 {
		if err := s.lockIndex(); err != nil {
			return err
		}
	}
	return s.settle(&n)
}

// settle takes back what the noted commit put in the checkout, unless HEAD has
// it. It touches the noted paths only, and only where they still hold what we wrote.
func (s *session) settle(n *note) error {
	s.removeRefLocks(n)
	head, err := s.Head()
	if err != nil {
		return err
	}
	tree, err := s.Tree(head.Commit)
	if err != nil {
		return err
	}
	defer tree.Close()
	var abandoned []fileNote
	swept := map[string]bool{}
	for _, f := range n.Files {
		if folder := path.Dir(f.Path); !swept[folder] {
			swept[folder] = true
			disk.RemoveLeftovers(s.Root, folder)
		}
		if committed, err := tree.Blob(f.Path); err != nil {
			return err
		} else if committed == f.Old {
			abandoned = append(abandoned, f)
		}
	}
	if err := s.unstage(abandoned); err != nil {
		return err
	}
	for _, f := range slices.Backward(abandoned) {
		if err := s.takeBack(f); err != nil {
			return cannotWrite(s.Root, err)
		}
	}
	s.removeIndexCopy()
	s.removeNote()
	return nil
}

// takeBack gives a working file its old content, unless someone has edited it since we wrote it.
func (s *session) takeBack(f fileNote) error {
	now, err := disk.Look(s.Root, f.Path)
	switch {
	case err != nil:
		return nil //nolint:nilerr // where we cannot look, we did not write
	case now.Data == nil && f.Before.Data == nil:
		disk.RemoveEmptyFolders(s.Root, path.Dir(f.Path))
	case blobHash(now.Data) == f.Written:
		return disk.Put(s.Root, f.Path, f.Before)
	}
	return nil
}

// unstage gives the index its old blobs back.
func (s *session) unstage(files []fileNote) error {
	if len(files) == 0 {
		return nil
	}
	if exists(s.own(keptIndex)) {
		return s.restoreIndex()
	}
	staged, err := s.staged(pathsOf(files))
	var undo []fileNote
	for _, f := range files {
		if staged[f.Path] == f.New {
			undo = append(undo, fileNote{Path: f.Path, Old: f.New, New: f.Old})
		}
	}
	if err != nil {
		return err
	}
	return s.stage(undo)
}

// removeRefLocks clears what a killed update-ref left. A lock that holds the
// noted commit is ours, and so is the empty lock on HEAD that git takes with it.
func (s *session) removeRefLocks(n *note) {
	refLock, headLock := filepath.Join(s.commonDir, filepath.FromSlash(n.Ref))+".lock", filepath.Join(s.gitDir, "HEAD.lock")
	if readTrimmed(refLock) != string(n.Commit) {
		return
	}
	if info, err := os.Stat(headLock); err == nil && info.Size() == 0 && len(n.Files) > 0 {
		_ = os.Remove(headLock)
	}
	_ = os.Remove(refLock)
}
