package gitrepo

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
)

// This file is the one way in which a branch and its checkout move, for a commit and for a sync alike.

// A note in the git directory says which commit is being published.
type note struct {
	Ref    string
	Commit Hash
	Files  []fileNote // of the checkout, in the order in which they are written
}

// A fileNote is the change to one file.
type fileNote struct {
	Path     string
	Old, New Blob      // in the commits and the index
	Before   disk.File // in the working tree
	Written  Hash      // of what replaces it there

	blob  []byte    // the new content for the commit, if that is yet to be stored
	after disk.File // and for the working tree
}

func pathsOf(files []fileNote) []string {
	return slice.Map(files, func(f fileNote) string { return f.Path })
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

// publish moves the checkout and the branch, wholly or not at all. The note comes first, so that the next
// run can finish or undo whatever a crash leaves. fillIndex makes the private copy of the index match the files.
func (c *commit) publish(n *note, reason string, fillIndex func() error) error {
	if err := c.writeNote(n); err != nil {
		return cannotWrite(c.gitDir, err)
	}
	step("noted")
	err := c.moveAll(n, reason, fillIndex)
	if err == nil {
		c.remember(n)
		c.removeNote()
		return nil
	}
	settleErr := c.settle(n)
	switch now := c.refOrNone(n.Ref); {
	case now == n.Commit:
		return settleErr
	case settleErr != nil:
		return errors.Join(err, settleErr)
	case now != c.tip:
		return errMoved
	case hint.Of(err) == "":
		return hint.Errorf("%w", err).Fix("nothing was changed; mend that and try again")
	}
	return err
}

func (c *commit) moveAll(n *note, reason string, fillIndex func() error) error {
	for _, f := range n.Files {
		if f.Before.Data == nil && f.after.Data == nil {
			continue // a submodule, or a file that a sparse checkout leaves out
		}
		if err := disk.Put(c.Root, f.Path, f.after); err != nil {
			return cannotWrite(c.Root, err)
		}
		step("file")
	}
	if err := fillIndex(); err != nil {
		return err
	}
	step("index")
	// The index goes first. `git commit` reads HEAD, then the index, and only then
	// locks: given the new HEAD and the old index, it would commit our files' removal.
	if len(n.Files) > 0 {
		if err := c.keepIndex(); err != nil {
			return cannotWrite(c.gitDir, err)
		}
		if err := c.installIndexCopy(); err != nil {
			return cannotWrite(c.gitDir, err)
		}
	}
	step("installed")
	if err := c.checkNotRewritten(c.branch, ""); err != nil {
		return err
	}
	step("checked")
	if err := c.updateRef(n, c.tip, reason); err != nil {
		return err
	}
	step("ref")
	// A rebase takes no lock when it starts. One that read the old commit would drop ours.
	if err := c.checkNotRewritten(c.branch, n.Commit); err != nil && c.tip != "" {
		back := &note{Ref: n.Ref, Commit: c.tip, Files: n.Files}
		return cmp.Or(c.updateRef(back, n.Commit, "multidim: give way to a rebase"), err)
	}
	return nil
}
