package source

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"iter"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/text"
)

// Contents are the two sides of an edit. A side that is no ordinary file is empty.
type Contents struct {
	Before, After []byte
	Own           []byte // if After is a merge: the change's own version, whose line numbers its author knows
	Err           error  // disk.ErrTooLarge, or why a side cannot be read
}

// Read calls visit with the contents of each of the change's edits that are given, in turn.
func (c Change) Read(edits []Edit, limit int64, visit func(Edit, Contents)) {
	var hashes []gitrepo.Hash
	var owners []int // the edit that each hash belongs to
	for i, e := range edits {
		for _, h := range e.blobs() {
			hashes, owners = append(hashes, h), append(owners, i)
		}
	}
	var contents Contents
	next := 0
	// finishUpTo visits the edits whose blobs have all been read.
	finishUpTo := func(end int) {
		for ; next < end; next++ {
			e := edits[next]
			if e.Is == File && e.newHash == "" && contents.Err == nil {
				contents.After, contents.Err = disk.ReadAtMost(c.After, e.Name, limit)
			}
			if e.Was == File && e.oldHash == "" && contents.Err == nil {
				contents.Before, contents.Err = disk.ReadAtMost(c.Before, e.Name, limit)
			}
			if e.merged != nil {
				contents.After, contents.Own = e.merged, contents.After
			}
			visit(e, contents)
			contents = Contents{}
		}
	}
	if len(hashes) == 0 {
		finishUpTo(len(edits))
		return
	}
	cmp.Or(c.Before.commit, c.After.commit).ReadBlobs(hashes, limit, func(i int, data []byte, err error) {
		finishUpTo(owners[i])
		switch e := edits[owners[i]]; {
		case errors.Is(err, gitrepo.ErrTooLarge):
			contents.Err = disk.ErrTooLarge
		case err != nil:
			contents.Err = err
		case e.Was == File && e.oldHash != "" && (i == 0 || owners[i-1] != owners[i]):
			contents.Before = data
		default:
			contents.After = data
		}
	})
	finishUpTo(len(edits))
}

// IsText reports whether a file starts as text does. It reads no further.
func (t *Tree) IsText(name string) bool {
	f, err := t.Open(name)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, text.Sniffed))
	return text.Code(start) != ""
}

// blobs returns the sides of the edit that are committed files.
func (e Edit) blobs() []gitrepo.Hash {
	var hashes []gitrepo.Hash
	if e.Was == File && e.oldHash != "" {
		hashes = append(hashes, e.oldHash)
	}
	if e.Is == File && e.newHash != "" {
		hashes = append(hashes, e.newHash)
	}
	return hashes
}

// A Past is one commit, as the change that it made to its first parent.
type Past struct {
	gitrepo.CommitInfo
	Change
}

// History yields up to limit commits, from one backwards along first parents.
// t must be the top of a commit. A shallow clone ends it early.
func (t *Tree) History(from gitrepo.Hash, limit int) iter.Seq2[Past, error] {
	return func(yield func(Past, error) bool) {
		for step, err := range t.commit.FirstParents(from, limit) {
			before, beforeErr := t.At(step.Parent())
			after, afterErr := t.At(step.Hash)
			change := Change{Before: before, After: after, Edits: editsOf(step.Changes)}
			if !yield(Past{step.CommitInfo, change}, errors.Join(err, beforeErr, afterErr)) {
				return
			}
		}
	}
}
