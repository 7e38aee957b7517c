package gitrepo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/interrupt"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

func inTheWay(err error) error {
	return hint.Errorf("the checkout cannot take the incoming changes: %w", err).
		Fix("commit or discard your edits to those files, and sync again")
}

// CanAdvance reports, without changing anything, why the checkout could not move to commit.
func (x *Exchange) CanAdvance(to Hash) error {
	defer x.session.removeIndexCopy()
	_, err := x.incoming(to)
	return err
}

// Advance moves the branch and the checkout to commit, wholly or not at all.
func (x *Exchange) Advance(to Hash) error {
	s := x.session
	defer interrupt.Hold()()
	isSparse := s.Sparse()
	if isSparse {
		defer s.git("sparse-checkout", "reapply") //nolint:errcheck // or a new file that should be left out stays on disk
	}
	defer s.unlockIndex()
	defer s.removeIndexCopy()
	if _, err := s.lockCheckout(); err != nil {
		return err
	}
	// The fetch and the push took time, in which the user may have moved on.
	moved := hint.Errorf("the checkout moved away from branch %s, as it was when the sync began", x.Head.Branch).
		Fix("return to it if you left it, and sync again")
	if head, _ := s.Head(); head != x.Head || s.Busy() != "" {
		return moved
	}
	files, err := x.incoming(to)
	if err == nil {
		err = x.checkOutAside(to, files, isSparse)
	}
	if err != nil {
		return err
	}
	c := &commit{session: s, branch: x.Head.Branch, tip: x.Head.Commit}
	err = c.publish(&note{Ref: branches + c.branch, Commit: to, Files: files}, "multidim: sync", func() error {
		defer s.refreshIndexCopy()
		return x.readTree(to, "-i")
	})
	if errors.Is(err, errMoved) {
		return moved
	} else if err != nil {
		return err
	}
	for _, f := range files {
		if f.New.Mode == modeSubmodule {
			_ = os.MkdirAll(filepath.Join(s.Root, f.Path), 0o777) // without its folder git takes it for deleted
		}
	}
	return nil
}

// refreshIndexCopy has git note the times of the working files. That fails on an edited one, which is no fault here.
func (s *session) refreshIndexCopy() {
	_ = s.runOn(s.own("index"), "", "update-index", "-q", "--refresh")
}

// readTree has git move the private copy of the index to a commit, and keep what the user has staged.
func (x *Exchange) readTree(to Hash, options ...string) error {
	args := slices.Concat([]string{"read-tree", "-m", "--no-recurse-submodules"}, options, []string{treeOf(x.Head.Commit), string(to)})
	return x.session.runOn(x.session.own("index"), "", args...)
}

// incoming notes the files that differ in a commit, removals first, and refuses
// if one would overwrite the user's work. It leaves a private copy of the index.
func (x *Exchange) incoming(to Hash) ([]fileNote, error) {
	s := x.session
	if err := s.copyIndex(); err != nil {
		return nil, err
	}
	s.refreshIndexCopy()
	if err := x.readTree(to, "-u", "--dry-run"); err != nil {
		return nil, inTheWay(err)
	}
	files, err := x.differing(to)
	if err != nil {
		return nil, err
	}
	staged, err := s.staged(pathsOf(files))
	if err != nil {
		return nil, err
	}
	var removed, written []fileNote
	for _, f := range files {
		f.Before, err = disk.Look(s.Root, f.Path)
		switch {
		case err != nil:
			return nil, cannotWrite(s.Root, err)
		case staged[f.Path] == f.New: // the user has staged that very change, and git leaves the file alone
		case f.New.Hash == "":
			removed = append(removed, f)
		default:
			written = append(written, f)
		}
	}
	return append(removed, written...), s.checkRoomFor(written, removed)
}

// checkRoomFor refuses a new file where a git-ignored one lies: at its path, below it, or in the place of one of its folders.
// git itself would overwrite that.
func (r *Repo) checkRoomFor(written, removed []fileNote) error {
	leaves := map[string]bool{}
	for _, f := range removed {
		leaves[f.Path] = true
	}
	for _, f := range written {
		if f.Old.Hash != "" || f.New.Mode == modeSubmodule {
			continue
		}
		for _, name := range disk.InTheWay(r.Root, f.Path) {
			if !leaves[name] {
				return inTheWay(fmt.Errorf("the git-ignored file %s would be overwritten", text.OneLine(name)))
			}
		}
	}
	return nil
}

// differing returns the paths in which a commit differs from the branch, with both blobs.
func (x *Exchange) differing(to Hash) ([]fileNote, error) {
	changes, err := x.Changed(x.Head.Commit, to)
	return slice.Map(changes, func(c Change) fileNote { return fileNote{Path: c.Path, Old: c.Old, New: c.New} }), err
}

// checkOutAside fills in what the working files will hold. Only git knows that, with its filters,
// line ends and links. It writes them to a folder aside, since it may stop half way through one.
func (x *Exchange) checkOutAside(to Hash, files []fileNote, isSparse bool) error {
	s := x.session
	aside, remove, err := disk.Scratch(s.own(""))
	if err != nil {
		return cannotWrite(s.gitDir, err)
	}
	defer remove()
	var wanted strings.Builder
	for _, f := range files {
		isLeftOut := isSparse && f.Old.Hash != "" && f.Before.Data == nil
		if f.New.Hash != "" && !isLeftOut {
			wanted.WriteString(f.Path + "\x00")
		}
	}
	folder, index := filepath.Join(aside, "files"), filepath.Join(aside, "index")
	err = s.runOn(index, "", "-c", "core.splitIndex=false", "read-tree", string(to))
	if err == nil {
		prefix := "--prefix=" + filepath.ToSlash(folder) + "/"
		err = s.runOn(index, wanted.String(), "checkout-index", prefix, "-z", "--stdin")
	}
	for i := 0; i < len(files) && err == nil; i++ {
		files[i].after, err = disk.Look(folder, files[i].Path)
		files[i].Written = blobHash(files[i].after.Data)
	}
	if err != nil {
		return hint.Errorf("the incoming files cannot be checked out: %w", err).
			Fix("see that the disk has room and that git's filters work, and sync again; the checkout is as it was")
	}
	return nil
}
