// Package source shows a working tree and a commit as the same fs.FS, and a
// change as a pair of them. The code above it cannot tell the two apart, so it
// gives both the same verdict. It only reads.
package source

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/multidim-go/multidim/internal/gitrepo"
)

// ErrLeadsOut is returned for a link that a Tree does not follow.
var ErrLeadsOut = errors.New("it is a link that leads nowhere in the store")

// maxLinks is how many links one path may pass through. More are taken for a loop.
const maxLinks = 16

// entries are files whose links are shown as links: a folder on disk, or a commit.
type entries interface {
	fs.ReadDirFS
	fs.ReadLinkFS
}

// onDisk is os.DirFS, but also takes names that are not UTF-8, as git does.
type onDisk string

func (d onDisk) path(name string) string                    { return filepath.Join(string(d), name) }
func (d onDisk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(d.path(name)) }
func (d onDisk) ReadLink(name string) (string, error)       { return os.Readlink(d.path(name)) }
func (d onDisk) Lstat(name string) (fs.FileInfo, error)     { return os.Lstat(d.path(name)) }

// Open does not block, which spares four system calls for each file.
func (d onDisk) Open(name string) (fs.File, error) {
	return os.OpenFile(d.path(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// IsInside reports whether a name is one that a Tree could hold: clean, relative and without "..".
func IsInside(name string) bool { return fs.ValidPath(strings.ToValidUTF8(name, "?")) }

// A Tree is the files below one folder at one moment. It follows a link only
// while that stays below the folder, and never shows git's own directory. It is
// safe for concurrent use.
type Tree struct {
	// Dir is where the folder lies on disk, or would if the commit were checked out.
	Dir string

	repo    *gitrepo.Repo // nil outside a repository
	commit  *gitrepo.Tree // nil for a working tree
	entries entries
	prefix  string // the folder, within entries

	tracked func(name string) bool // in a change's working tree: whether a commit would hold the file
	folders *sync.Map              // where each folder that was resolved really is
}

// Working returns the files on disk below dir, which lies in repo unless that is nil.
func Working(dir string, repo *gitrepo.Repo) *Tree {
	top := dir
	if repo != nil {
		top = repo.Root
	}
	prefix, _ := filepath.Rel(top, dir)
	return &Tree{Dir: dir, repo: repo, entries: onDisk(top), prefix: filepath.ToSlash(prefix), folders: new(sync.Map)}
}

// Commit returns the files of a commit. No commit gives an empty tree. The caller closes it.
func Commit(repo *gitrepo.Repo, commit gitrepo.Hash) (*Tree, error) {
	files, err := repo.Tree(commit)
	return &Tree{Dir: repo.Root, repo: repo, commit: files, entries: files, prefix: ".", folders: new(sync.Map)}, err
}

// Head returns the files of the commit that is checked out. The caller closes them.
func Head(repo *gitrepo.Repo) (*Tree, error) {
	head, err := repo.Head()
	if err != nil {
		return nil, err
	}
	return Commit(repo, head.Commit)
}

// At returns the same folder in another commit, at little cost. t must be of a
// commit too, and closing either closes both.
func (t *Tree) At(commit gitrepo.Hash) (*Tree, error) {
	files, err := t.commit.At(commit)
	return &Tree{Dir: t.Dir, repo: t.repo, commit: files, entries: files, prefix: t.prefix, folders: new(sync.Map)}, err
}

// Folder returns the tree below one of t's folders.
func (t *Tree) Folder(name string) *Tree {
	below := *t
	below.Dir, below.prefix, below.folders = filepath.Join(t.Dir, name), t.FromTop(name), new(sync.Map)
	return &below
}

// Top returns the tree of the whole repository, or t itself outside one.
func (t *Tree) Top() *Tree {
	if t.prefix == "." {
		return t
	}
	top := *t
	top.Dir, top.prefix, top.folders = t.repo.Root, ".", new(sync.Map)
	return &top
}

// Holds reports whether there is a file or a folder of that name. In a change's
// working tree it goes by git, so an ignored file does not count.
func (t *Tree) Holds(name string) bool {
	real, err := t.Resolve(name)
	return err == nil && (t.tracked == nil || t.tracked(t.FromTop(real)))
}

// FromTop turns a name into a path from the top of the repository.
func (t *Tree) FromTop(name string) string { return path.Join(t.prefix, name) }

// OnDisk reports whether t is a working tree.
func (t *Tree) OnDisk() bool { return t.commit == nil }

// InRepository reports whether the folder lies in a git repository.
func (t *Tree) InRepository() bool { return t.repo != nil }

// Close releases what a commit's tree holds open.
func (t *Tree) Close() {
	if t.commit != nil {
		t.commit.Close()
	}
}

// Resolve returns the name that a file has once every link on the way is followed.
func (t *Tree) Resolve(name string) (string, error) {
	real, _, err := t.resolve(name, true, maxLinks)
	return real, err
}

// resolve follows the links in name's folders, and with last in its last part too.
func (t *Tree) resolve(name string, last bool, linksLeft int) (string, fs.FileInfo, error) {
	fail := func(err error) (string, fs.FileInfo, error) {
		return "", nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	if !IsInside(name) {
		return fail(fs.ErrInvalid)
	}
	if strings.EqualFold(path.Base(name), ".git") {
		return fail(fs.ErrNotExist)
	}
	folder, err := t.resolveFolder(path.Dir(name), linksLeft)
	if err != nil {
		return "", nil, err
	}
	real := path.Join(folder, path.Base(name))
	info, err := t.entries.Lstat(t.FromTop(real))
	if errors.Is(err, syscall.ENOTDIR) {
		return fail(fs.ErrNotExist)
	}
	if err != nil || !last || info.Mode()&fs.ModeSymlink == 0 {
		return real, info, err
	}
	target, err := t.entries.ReadLink(t.FromTop(real))
	if err != nil {
		return "", nil, err
	}
	if linksLeft == 0 || path.IsAbs(target) || filepath.IsAbs(target) {
		return fail(ErrLeadsOut)
	}
	real, info, err = t.resolve(path.Join(folder, filepath.ToSlash(target)), true, linksLeft-1)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) || err == nil && t.tracked != nil && !t.tracked(t.FromTop(real)) {
		return fail(ErrLeadsOut)
	}
	return real, info, err
}

func (t *Tree) resolveFolder(name string, linksLeft int) (string, error) {
	if name == "." {
		return name, nil
	}
	if real, known := t.folders.Load(name); known {
		return real.(string), nil
	}
	real, _, err := t.resolve(name, true, linksLeft)
	if err == nil {
		t.folders.Store(name, real)
	}
	return real, err
}

// Stat describes what a name leads to.
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	_, info, err := t.resolve(name, true, maxLinks)
	if err != nil {
		return nil, err
	}
	return named{info, path.Base(name)}, nil
}

// Lstat is Stat, but describes a link itself.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) {
	_, info, err := t.resolve(name, false, maxLinks)
	return info, err
}

// ReadLink returns where a link points.
func (t *Tree) ReadLink(name string) (string, error) {
	real, _, err := t.resolve(name, false, maxLinks)
	if err != nil {
		return "", err
	}
	return t.entries.ReadLink(t.FromTop(real))
}

// Open opens an ordinary file or a folder.
func (t *Tree) Open(name string) (fs.File, error) {
	real, info, err := t.resolve(name, true, maxLinks)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		list, err := t.ReadDir(real)
		return &openFolder{named{info, path.Base(name)}, list}, err
	case !info.Mode().IsRegular(): // opening a pipe would wait for good
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("it is not an ordinary file")}
	}
	f, err := t.entries.Open(t.FromTop(real))
	return openFile{f, named{info, path.Base(name)}}, err
}

// HasCommitted reports whether t is a commit whose file of that name holds data. It does not read the file.
func (t *Tree) HasCommitted(name string, data []byte) bool {
	if t.OnDisk() {
		return false
	}
	h, err := t.commit.Hash(t.FromTop(name))
	return err == nil && h != "" && h.Holds(data)
}
