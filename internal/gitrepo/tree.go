package gitrepo

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// A Tree is the files of one commit, or of one folder in it.
type Tree struct {
	db   *objects
	root Hash
}

// Tree opens a commit for reading. No commit gives an empty tree.
func (r *Repo) Tree(commit Hash) (*Tree, error) {
	t, err := (&Tree{db: r.objects()}).At(commit)
	if err != nil {
		t.Close()
	}
	return t, err
}

// At opens another commit at little cost. Closing either tree closes both.
func (t *Tree) At(commit Hash) (*Tree, error) {
	root, err := t.db.root(commit)
	return &Tree{t.db, root}, err
}

// Close releases the pack files.
func (t *Tree) Close() { t.db.close() }

// Folder returns the tree of a folder, which is empty if there is none.
func (t *Tree) Folder(name string) (*Tree, error) {
	e, err := t.db.find(t.root, name)
	if !e.isFolder() {
		return &Tree{t.db, ""}, err
	}
	return &Tree{t.db, e.hash()}, nil
}

// Hash returns the hash of the file or folder at name, or "".
func (t *Tree) Hash(name string) (Hash, error) {
	e, err := t.db.find(t.root, name)
	return e.hash(), err
}

// Content returns a file, or nil if there is none.
func (t *Tree) Content(name string) ([]byte, error) {
	data, err := t.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

var errLeadsOut = errors.New("it is a link that leads nowhere in the store")

// resolve follows a link in the last part of a path, if it stays in the tree.
func (t *Tree) resolve(name string) (entry, error) {
	at := name
	for hop := 0; hop < 8 && fs.ValidPath(at); hop++ {
		e, err := t.db.find(t.root, at)
		switch {
		case err != nil:
			return e, err
		case e.id == "" && at != "." && hop == 0:
			return e, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		case e.id == "" && at != ".":
			return e, &fs.PathError{Op: "open", Path: name, Err: errLeadsOut}
		case e.mode != modeLink:
			return e, nil
		}
		target, err := t.db.read(plumbing.BlobObject, e.hash(), 4096)
		if err != nil {
			return e, err
		}
		if at = path.Join(path.Dir(at), string(target)); path.IsAbs(string(target)) {
			break
		}
	}
	return entry{}, &fs.PathError{Op: "open", Path: name, Err: errLeadsOut}
}

// ReadFile returns a file, cut short if it is far larger than any that multidim accepts.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	e, err := t.resolve(name)
	if err != nil {
		return nil, err
	}
	if !e.isFile() {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errors.New("it is a folder")}
	}
	return t.db.read(plumbing.BlobObject, e.hash(), maxBlob)
}

// Open implements fs.FS. Folders are listed with ReadDir.
func (t *Tree) Open(name string) (fs.File, error) {
	data, err := t.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return file{bytes.NewReader(data), info{entry{mode: modeFile, name: path.Base(name)}, len(data)}}, nil
}

// Stat implements fs.StatFS. It does not read the file, and so gives no size.
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	e, err := t.resolve(name)
	return info{entry: e}, err
}

// ReadDir implements fs.ReadDirFS.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	e, err := t.resolve(name)
	if err != nil || !e.isFolder() {
		return nil, err
	}
	entries, err := t.db.tree(e.hash())
	list := make([]fs.DirEntry, len(entries))
	for i, e := range entries {
		list[i] = fs.FileInfoToDirEntry(info{entry: e})
	}
	slices.SortFunc(list, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return list, err
}

type file struct {
	*bytes.Reader
	info info
}

func (f file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f file) Close() error               { return nil }

type info struct {
	entry
	size int
}

func (i info) Name() string       { return i.name }
func (i info) Size() int64        { return int64(i.size) }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) IsDir() bool        { return i.Mode().IsDir() }
func (i info) Sys() any           { return nil }

func (i info) Mode() fs.FileMode {
	switch {
	case i.isFolder(), i.mode == modeSubmodule:
		return fs.ModeDir | 0o555
	case i.mode == modeLink:
		return fs.ModeSymlink | 0o444
	}
	return 0o444
}

// A Change is a file that differs between two trees. An empty hash is no file.
type Change struct {
	Path     string
	Old, New Hash
	Link     bool // it is now a symbolic link
}

// Changes lists the files that differ in other. It reads only the folders that do.
func (t *Tree) Changes(other *Tree) ([]Change, error) {
	var changes []Change
	err := t.db.compare("", t.root, other.root, &changes)
	return changes, err
}

func (db *objects) compare(prefix string, oldTree, newTree Hash, changes *[]Change) error {
	if oldTree == newTree {
		return nil
	}
	olds, oldErr := db.tree(oldTree)
	news, newErr := db.tree(newTree)
	if err := errors.Join(oldErr, newErr); err != nil {
		return err
	}
	for len(olds)+len(news) > 0 {
		var old, now, either entry
		switch {
		case len(olds) > 0 && len(news) > 0 && olds[0].name == news[0].name && olds[0].isFolder() == news[0].isFolder():
			old, now, either, olds, news = olds[0], news[0], news[0], olds[1:], news[1:]
		case len(news) == 0 || len(olds) > 0 && order(olds[0], news[0]) < 0:
			old, either, olds = olds[0], olds[0], olds[1:]
		default:
			now, either, news = news[0], news[0], news[1:]
		}
		switch {
		case old == now || either.mode == modeSubmodule:
		case either.isFolder():
			if err := db.compare(prefix+either.name+"/", old.hash(), now.hash(), changes); err != nil {
				return err
			}
		default:
			*changes = append(*changes, Change{prefix + either.name, old.hash(), now.hash(), now.mode == modeLink})
		}
	}
	return nil
}

// Holds reports whether the blob is a working file's content, whatever line ends the checkout gave it.
func (h Hash) Holds(data []byte) bool {
	return h == blobHash(data) || bytes.Contains(data, crlf) && h == blobHash(withLF(data))
}

var crlf, lf = []byte("\r\n"), []byte("\n")

func withLF(data []byte) []byte { return bytes.ReplaceAll(data, crlf, lf) }
