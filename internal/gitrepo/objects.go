package gitrepo

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/multidim-go/multidim/internal/hint"
)

// errAbsent is an object that the history names and the clone lacks. It must
// never pass for a file that did not exist.
var errAbsent = errors.New("is not in this clone")

// objects is the object database, opened for one operation: a go-git handle
// goes stale when git repacks, and is not safe for concurrent use.
type objects struct {
	repo    *Repo
	mu      sync.Mutex
	storage *filesystem.Storage
	trees   map[Hash][]entry
}

func (r *Repo) objects() *objects {
	options := filesystem.Options{
		KeepDescriptors: true, LargeObjectThreshold: 1 << 20,
		AlternatesFS: osfs.New(filepath.VolumeName(r.commonDir) + string(filepath.Separator)),
	}
	storage := filesystem.NewStorageWithOptions(osfs.New(r.commonDir), cache.NewObjectLRU(16*cache.MiByte), options)
	return &objects{repo: r, storage: storage, trees: map[Hash][]entry{}}
}

func (db *objects) close() { _ = db.storage.Close() }

// read returns an object, or its first limit bytes.
func (db *objects) read(kind plumbing.ObjectType, h Hash, limit int64) ([]byte, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	data, err := db.readStored(kind, h, limit)
	if err == nil {
		return data, nil
	}
	// git finds what go-git misses: packs that are new or oddly named, and what a partial clone may fetch.
	if HasGit() {
		if out, err := db.repo.run(call{args: []string{"cat-file", kind.String(), string(h)}}); err == nil {
			return []byte(out[:min(int64(len(out)), limit)]), nil
		}
	}
	return nil, hint.Errorf("%s %s %w", kind, h.Short(), errAbsent).
		Fix("the clone is shallow or partial: run `git fetch --unshallow`, or `git fetch --refetch --no-filter`")
}

func (db *objects) readStored(kind plumbing.ObjectType, h Hash, limit int64) ([]byte, error) {
	stored, err := db.storage.EncodedObject(kind, h.binary())
	if err != nil {
		return nil, err
	}
	reader, err := stored.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	data := make([]byte, min(stored.Size(), limit))
	_, err = io.ReadFull(reader, data)
	return data, err
}

const (
	maxObject = 1 << 30

	// maxBlob is a little more than any file that multidim accepts, so that a
	// larger one is refused for its size without being read whole.
	maxBlob = 5 << 20
)

func memoryObject(kind plumbing.ObjectType, data []byte) *plumbing.MemoryObject {
	o := &plumbing.MemoryObject{}
	o.SetType(kind)
	_, _ = o.Write(data) // to memory
	return o
}

func (db *objects) write(o plumbing.EncodedObject) (Hash, error) {
	h, err := db.storage.SetEncodedObject(o)
	if err != nil {
		return "", cannotWrite(db.repo.commonDir, err)
	}
	return Hash(h.String()), nil
}

func cannotWrite(where string, err error) error {
	return hint.Errorf("cannot write in %s: %w", where, err).Fix("check that the disk has room and that you may write there; nothing was changed")
}

func blobHash(data []byte) Hash {
	if data == nil {
		return ""
	}
	return Hash(plumbing.ComputeHash(plumbing.BlobObject, data).String())
}

func (db *objects) commit(h Hash) (*object.Commit, error) {
	data, err := db.read(plumbing.CommitObject, h, maxObject)
	if err != nil {
		return nil, err
	}
	c := new(object.Commit)
	return c, c.Decode(memoryObject(plumbing.CommitObject, data))
}

// root returns a commit's tree, or "" for no commit.
func (db *objects) root(commit Hash) (Hash, error) {
	if commit == "" {
		return "", nil
	}
	c, err := db.commit(commit)
	if err != nil {
		return "", err
	}
	return Hash(c.TreeHash.String()), nil
}

// The modes of a tree's entries.
const (
	modeFolder    = "40000"
	modeFile      = "100644"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// An entry of a tree keeps its mode as written, so that rewriting the tree changes no other entry.
type entry struct {
	mode, name string
	id         string // 20 bytes; "" for no entry
}

func (e entry) hash() Hash     { return Hash(hex.EncodeToString([]byte(e.id))) }
func (e entry) isFolder() bool { return strings.TrimLeft(e.mode, "0") == modeFolder }
func (e entry) isFile() bool   { return strings.HasPrefix(e.mode, "100") }

func newEntry(mode, name string, h Hash) entry {
	id, _ := hex.DecodeString(string(h))
	return entry{mode, name, string(id)}
}

// order is git's: a folder sorts as if its name ended in a slash.
func order(a, b entry) int {
	key := func(e entry) string {
		if e.isFolder() {
			return e.name + "/"
		}
		return e.name
	}
	return strings.Compare(key(a), key(b))
}

func (db *objects) tree(h Hash) ([]entry, error) {
	db.mu.Lock()
	entries, known := db.trees[h]
	db.mu.Unlock()
	if known || h == "" {
		return entries, nil
	}
	data, err := db.read(plumbing.TreeObject, h, maxObject)
	if err != nil {
		return nil, err
	}
	for rest := string(data); rest != ""; {
		head, tail, _ := strings.Cut(rest, "\x00")
		mode, name, ok := strings.Cut(head, " ")
		if !ok || len(tail) < 20 {
			return nil, hint.Errorf("tree %s is corrupt", h.Short()).Fix("run `git fsck`")
		}
		entries, rest = append(entries, entry{mode, name, tail[:20]}), tail[20:]
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	if len(db.trees) > 4096 {
		clear(db.trees)
	}
	db.trees[h] = entries
	return entries, nil
}

func search(entries []entry, name string) (int, bool) {
	if i, ok := slices.BinarySearchFunc(entries, entry{mode: modeFile, name: name}, order); ok {
		return i, true
	}
	return slices.BinarySearchFunc(entries, entry{mode: modeFolder, name: name}, order)
}

// find returns the entry at a path below a tree, or the zero entry.
func (db *objects) find(tree Hash, name string) (entry, error) {
	e := newEntry(modeFolder, ".", tree)
	if name == "." {
		return e, nil
	}
	for part := range strings.SplitSeq(name, "/") {
		if !e.isFolder() {
			return entry{}, nil
		}
		entries, err := db.tree(e.hash())
		i, ok := search(entries, part)
		if !ok {
			return entry{}, err
		}
		e = entries[i]
	}
	return e, nil
}

// writeTree stores base with these blobs put at their paths; the empty hash
// removes one. It returns "" for a tree that is left empty.
func (db *objects) writeTree(base Hash, blobs map[string]Hash) (Hash, error) {
	entries, err := db.tree(base)
	if err != nil {
		return "", err
	}
	below := map[string]map[string]Hash{}
	for name, blob := range blobs {
		first, rest, _ := strings.Cut(name, "/")
		if below[first] == nil {
			below[first] = map[string]Hash{}
		}
		below[first][rest] = blob
	}
	entries = slices.Clone(entries)
	for _, name := range slices.Sorted(maps.Keys(below)) {
		h, isFile := below[name][""]
		old := entry{mode: modeFolder}
		if isFile {
			old.mode = modeFile
		}
		if i, ok := search(entries, name); ok {
			old = entries[i]
			entries = slices.Delete(entries, i, i+1)
		}
		if isFile && !old.isFile() || !isFile && !old.isFolder() {
			return "", hint.Errorf("%s is a link, a submodule or a file of another kind in the last commit", name).
				Fix("move it away, or set `contexts` in multidim.toml to another folder")
		}
		if !isFile {
			if h, err = db.writeTree(old.hash(), below[name]); err != nil {
				return "", err
			}
		}
		if e := newEntry(old.mode, name, h); h != "" {
			i, _ := slices.BinarySearchFunc(entries, e, order)
			entries = slices.Insert(entries, i, e)
		}
	}
	if len(entries) == 0 {
		return "", nil
	}
	var b bytes.Buffer
	for _, e := range entries {
		fmt.Fprint(&b, e.mode, " ", e.name, "\x00", e.id)
	}
	return db.write(memoryObject(plumbing.TreeObject, b.Bytes()))
}
