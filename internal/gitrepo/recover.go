package gitrepo

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/multidim-go/multidim/internal/disk"
)

// A note in the git directory says which commit is being published.
type note struct {
	Ref    string
	Commit Hash
	Files  []fileNote // of the checkout
}

// A fileNote is the change to one file.
type fileNote struct {
	Path     string
	Old, New Hash
	Mode     string // in the commit and the index; "" is a plain file
	Before   []byte // the working file

	blob, working []byte // the new content, for the commit and for the checkout
}

func pathsOf(files []fileNote) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	return paths
}

const noteName = "pending.json"

func (s *session) writeNote(n *note) error {
	data, _ := json.Marshal(n) // strings and bytes always encode
	defer s.share(s.own(noteName))
	return disk.Replace(s.own(""), noteName, data)
}

func (s *session) removeNote() {
	_ = os.Remove(s.own(noteName))
	_ = os.Remove(s.own(keptIndex))
}

// Recover finishes or undoes a commit that a killed multidim left half done.
// It costs nothing when there is none, and leaves a running one alone.
func (r *Repo) Recover() error {
	if r.Bare || !exists(r.own(noteName)) && !r.indexLockIsOurs() {
		return nil
	}
	s, err := r.begin(0)
	if err != nil {
		return nil //nolint:nilerr // its owner is alive, or we may not write here
	}
	defer s.end()
	defer uninterrupted()()
	return s.recover()
}

func (s *session) recover() error {
	defer s.unlockIndex()
	data, err := os.ReadFile(s.own(noteName))
	disk.RemoveLeftovers(s.own(""), ".")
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
		if committed, err := tree.Hash(f.Path); err != nil {
			return err
		} else if committed == f.Old {
			abandoned = append(abandoned, f)
		}
	}
	if err := s.unstage(abandoned); err != nil {
		return err
	}
	for _, f := range abandoned {
		working, err := s.readWorking(f.Path)
		if ours := f.New.Holds(working); err == nil && (ours || working == nil && f.Before == nil) {
			if err := s.writeWorking(f.Path, f.Before); err != nil && ours {
				return cannotWrite(s.Root, err)
			}
		}
	}
	s.removeIndexCopy()
	s.removeNote()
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
		if staged[f.Path].Hash == f.New {
			undo = append(undo, fileNote{Path: f.Path, Old: f.New, New: f.Old, Mode: f.Mode})
		}
	}
	if err != nil || len(undo) == 0 {
		return err
	}
	if err := s.updateIndexCopy(undo, false); err != nil {
		return err
	}
	return s.installIndexCopy()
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
