package source

import (
	"errors"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/slice"
)

// Kind tells the things apart that git can hold under a name.
type Kind uint8

const (
	Absent Kind = iota
	File
	Link
	Submodule // or another repository that lies inside this one
)

// kindOf takes a folder for a submodule, since git lists no other folder by its name.
func kindOf(mode fs.FileMode) Kind {
	switch {
	case mode.IsDir():
		return Submodule
	case mode&fs.ModeSymlink != 0:
		return Link
	}
	return File
}

// An Entry is one line of a listing.
type Entry struct {
	Name string
	Kind Kind
}

// ReadDir lists a folder by name.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	real, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	list, err := t.entries.ReadDir(t.FromTop(real))
	if len(list) == 0 && err == nil && t.isEmptySubmodule(real) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: gitrepo.ErrSubmodule}
	}
	return slices.DeleteFunc(list, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), ".git") }), err
}

// isEmptySubmodule tells the empty folder that git leaves for a submodule from any other.
func (t *Tree) isEmptySubmodule(folder string) bool {
	if t.repo == nil || !t.OnDisk() {
		return false
	}
	head, _ := t.repo.Head()
	committed, err := t.repo.Tree(head.Commit)
	if err != nil {
		return false
	}
	defer committed.Close()
	info, err := committed.Lstat(t.FromTop(folder))
	return err == nil && gitrepo.IsSubmodule(info)
}

// SubmoduleAround returns the submodule that is a file or holds it, or "".
func (t *Tree) SubmoduleAround(name string) (submodule string) {
	for at := name; at != "." && t.InRepository(); at = path.Dir(at) {
		if t.kindAt(at) == Submodule {
			submodule = at
		}
	}
	return submodule
}

// List yields what git holds below a folder, or would after `git add --all`. It
// enters no link and no submodule, unless the folder itself is one. Where git
// would hold nothing, it yields the files on disk, less hidden folders.
func (t *Tree) List(folder string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		real, err := t.Resolve(folder)
		var known map[string]bool
		if err == nil {
			known, err = t.knownToGit(real)
		}
		if err == nil {
			t.list(folder, real, known, yield)
		} else if !errors.Is(err, fs.ErrNotExist) {
			yield(Entry{}, err)
		}
	}
}

// Links returns those entries of the whole tree's List that are links or submodules, in no fixed order.
func (t *Tree) Links() ([]Entry, error) {
	return t.Find(func(e Entry) bool { return e.Kind != File })
}

// Named returns the files and links that have that name, at any depth.
func (t *Tree) Named(name string) ([]string, error) {
	entries, err := t.Find(func(e Entry) bool { return strings.HasSuffix(e.Name, name) && path.Base(e.Name) == name })
	return slice.Map(entries, func(e Entry) string { return e.Name }), err
}

// Find returns the entries of the whole tree's List that are wanted, in no fixed order.
func (t *Tree) Find(wanted func(Entry) bool) (entries []Entry, err error) {
	if !t.OnDisk() {
		if all, ok := t.commit.ListedByGit(t.prefix); ok {
			for name, mode := range all {
				if e := (Entry{name, kindOf(mode)}); wanted(e) {
					entries = append(entries, e)
				}
			}
			return entries, nil
		}
	}
	for entry, err := range t.List(".") {
		if err != nil {
			return nil, err
		}
		if wanted(entry) {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// knownToGit maps the working files that git does not ignore to true, and their
// folders to false. It returns nil if that does not narrow the listing.
func (t *Tree) knownToGit(folder string) (map[string]bool, error) {
	if t.repo == nil || !t.OnDisk() {
		return nil, nil
	}
	names, err := t.repo.Files(t.FromTop(folder))
	if len(names) == 0 && folder != "." {
		return nil, err // the user has named a folder that git ignores
	}
	known := make(map[string]bool, len(names))
	for _, name := range names {
		known[path.Join(folder, name)] = true
	}
	for _, name := range names {
		// A name that has files below it was a link or a file when it was staged.
		for dir := path.Dir(path.Join(folder, name)); dir != folder && dir != "."; dir = path.Dir(dir) {
			known[dir] = false
		}
	}
	return known, err
}

// list yields the entries of the folder real under the name shown, and reports whether to go on.
func (t *Tree) list(shown, real string, known map[string]bool, yield func(Entry, error) bool) bool {
	list, err := t.entries.ReadDir(t.FromTop(real))
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return yield(Entry{}, err)
	}
	for _, e := range list {
		name, at := path.Join(shown, e.Name()), path.Join(real, e.Name())
		isLeaf, isKnown := known[at]
		goOn := true
		switch {
		case known != nil && !isKnown:
		case !e.IsDir() || gitrepo.IsSubmodule(e) || isLeaf:
			goOn = yield(Entry{name, kindOf(e.Type())}, nil)
		case known != nil || !t.OnDisk() || e.Name()[0] != '.' && e.Name() != "node_modules":
			goOn = t.list(name, at, known, yield)
		}
		if !goOn {
			return false
		}
	}
	return true
}
