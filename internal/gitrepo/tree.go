package gitrepo

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/multidim-go/multidim/internal/slice"
)

// ErrSubmodule is returned for a path inside a submodule whose commit is not at hand.
var ErrSubmodule = errors.New("it is a submodule that is not checked out")

// A Tree is the files of one commit, or of one folder in it. It shows a link as
// a link and follows none; package source does that. It is safe for concurrent use.
type Tree struct {
	db         *objects
	root       Hash
	folder     string    // from the top of the repository
	submodules *sync.Map // the *objects of those that were entered, by folder
}

// Tree opens a commit for reading. No commit gives an empty tree.
func (r *Repo) Tree(commit Hash) (*Tree, error) {
	t, err := (&Tree{db: r.objects(), submodules: new(sync.Map)}).At(commit)
	if err != nil {
		t.Close()
	}
	return t, err
}

// At opens another commit at little cost. Closing either tree closes both.
func (t *Tree) At(commit Hash) (*Tree, error) {
	root, err := t.db.root(commit)
	return &Tree{t.db, root, ".", t.submodules}, err
}

// Close releases the pack files.
func (t *Tree) Close() {
	t.db.close()
	for _, db := range t.submodules.Range {
		db.(*objects).close()
	}
}

// Folder returns the tree of a folder, which is empty if there is none.
func (t *Tree) Folder(name string) (*Tree, error) {
	e, err := t.db.find(t.root, name)
	if !e.isFolder() {
		e = entry{}
	}
	return &Tree{t.db, e.hash(), path.Join(t.folder, name), t.submodules}, err
}

// Hash returns the hash of the file or folder at name, or "".
func (t *Tree) Hash(name string) (Hash, error) {
	e, err := t.db.find(t.root, name)
	return e.hash(), err
}

// Content returns a file, or nil if there is none.
func (t *Tree) Content(name string) ([]byte, error) {
	found, err := t.lookUp(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if found.IsDir() {
		return nil, &fs.PathError{Op: "read", Path: name, Err: syscall.EISDIR}
	}
	return found.db.read(plumbing.BlobObject, found.hash(), maxBlob)
}

// lookUp finds a path, inside submodules too.
func (t *Tree) lookUp(name string) (treeEntry, error) {
	found := treeEntry{newEntry(modeFolder, ".", t.root), t.db}
	for start := 0; name != "." && start < len(name); start += len(found.name) + 1 {
		part, _, _ := strings.Cut(name[start:], "/")
		db, entries, err := t.entriesOf(found, name[:start])
		if err != nil {
			return treeEntry{}, err
		}
		i, ok := search(entries, part)
		if !ok {
			return treeEntry{}, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		found = treeEntry{entries[i], db}
	}
	return found, nil
}

// entriesOf lists the folder or submodule at name, and says which database holds its objects.
func (t *Tree) entriesOf(folder treeEntry, name string) (*objects, []entry, error) {
	db, tree := folder.db, folder.hash()
	if folder.mode == modeSubmodule {
		db, tree = t.enterSubmodule(path.Join(t.folder, name), tree)
		if tree == "" {
			return nil, nil, &fs.PathError{Op: "open", Path: path.Clean(name), Err: ErrSubmodule}
		}
	} else if !folder.isFolder() {
		return db, nil, nil
	}
	entries, err := db.tree(tree)
	return db, entries, err
}

// enterSubmodule returns the tree of a submodule's commit, or "" if its checkout does not have it.
func (t *Tree) enterSubmodule(folder string, commit Hash) (*objects, Hash) {
	db, known := t.submodules.Load(folder)
	if !known {
		dir := filepath.Join(t.db.repo.Root, folder)
		repo, err := Open(dir)
		if err != nil || repo.Root != dir {
			return nil, ""
		}
		db, _ = t.submodules.LoadOrStore(folder, repo.objects())
	}
	tree, _ := db.(*objects).root(commit)
	return db.(*objects), tree
}

// Open opens a file. Folders are listed with ReadDir.
func (t *Tree) Open(name string) (fs.File, error) {
	found, err := t.lookUp(name)
	if err != nil {
		return nil, err
	}
	if found.IsDir() {
		return nil, &fs.PathError{Op: "read", Path: name, Err: syscall.EISDIR}
	}
	content, err := found.db.openBlob(found.hash())
	return blobFile{content, found}, err
}

// Stat is the same as Lstat.
func (t *Tree) Stat(name string) (fs.FileInfo, error) { return t.lookUp(name) }

// Lstat describes a file, a folder or a link.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) { return t.lookUp(name) }

// ReadLink returns where a link points.
func (t *Tree) ReadLink(name string) (string, error) {
	target, err := t.Content(name)
	return string(target), err
}

// ReadDir lists a folder by name.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	found, err := t.lookUp(name)
	if err != nil {
		return nil, err
	}
	db, entries, err := t.entriesOf(found, name)
	list := slice.Map(entries, func(e entry) fs.DirEntry { return treeEntry{e, db} })
	slices.SortFunc(list, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return list, err
}

// openBlob reads a blob of any size. A large one is streamed, so that a reader may stop early.
func (db *objects) openBlob(h Hash) (io.ReadCloser, error) {
	data, err := db.read(plumbing.BlobObject, h, maxBlob)
	if !errors.Is(err, ErrTooLarge) {
		return io.NopCloser(bytes.NewReader(data)), err
	}
	own := db.repo.objects() // a stream cannot share pack files with other readers
	stored, storedErr := own.storage.EncodedObject(plumbing.BlobObject, h.binary())
	if storedErr != nil {
		own.close()
		return nil, err
	}
	stream, err := stored.Reader()
	return struct {
		io.Reader
		io.Closer
	}{stream, own.storage}, err
}

type blobFile struct {
	io.ReadCloser
	info treeEntry
}

func (f blobFile) Stat() (fs.FileInfo, error) { return f.info, nil }

// A treeEntry is both the fs.FileInfo and the fs.DirEntry of an entry.
type treeEntry struct {
	entry
	db *objects
}

func (e treeEntry) Name() string               { return e.name }
func (e treeEntry) ModTime() time.Time         { return time.Time{} }
func (e treeEntry) IsDir() bool                { return e.Mode().IsDir() }
func (e treeEntry) Sys() any                   { return nil }
func (e treeEntry) Type() fs.FileMode          { return e.Mode().Type() }
func (e treeEntry) Info() (fs.FileInfo, error) { return e, nil }

// Size costs a look-up in the object database.
func (e treeEntry) Size() int64 {
	if o, ok := e.db.askGit(e.hash(), 0); ok {
		return o.size
	}
	e.db.mu.Lock()
	defer e.db.mu.Unlock()
	size, _ := e.db.storage.EncodedObjectSize(e.hash().binary())
	return size
}

// IsSubmodule reports whether a folder that a Tree listed or described is a repository of its own.
func IsSubmodule(folder interface{ IsDir() bool }) bool {
	e, ok := folder.(treeEntry)
	return ok && e.mode == modeSubmodule
}

func (e treeEntry) Mode() fs.FileMode {
	switch {
	case e.isFolder(), e.mode == modeSubmodule:
		return fs.ModeDir | 0o555
	case e.mode == modeLink:
		return fs.ModeSymlink | 0o444
	}
	return 0o444
}
