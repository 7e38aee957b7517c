package gitrepo

import (
	"bytes"
	"crypto"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/hash"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/multidim-go/multidim/internal/hint"
)

// go-git checks the sum of every pack's index before its first read. Its own SHA-1, which also looks for
// collisions, makes that most of what a hook costs. git has done so already for every object that it received.
func init() { _ = hash.RegisterHash(crypto.SHA1, sha1.New) } // it fails only for another kind of hash

// errAbsent is an object that the history names and the clone lacks. It must
// never pass for a file that did not exist.
var errAbsent = errors.New("is not in this clone")

// ErrTooLarge is returned for an object past the limit of a read. No read gives a part of one.
var ErrTooLarge = errors.New("the file is too large to read")

// objects is the object database, opened for one operation: a go-git handle
// goes stale when git repacks, and is not safe for concurrent use.
type objects struct {
	repo    *Repo
	mu      sync.Mutex
	storage *filesystem.Storage
	trees   map[Hash][]entry
	cached  int // the bytes of those trees

	listings sync.Map // of whole trees, as git gave them

	idle       []*batch // started once many blobs are asked for
	blobsAsked int
	prefersGit bool // for single objects too
}

func (r *Repo) objects() *objects {
	options := filesystem.Options{
		KeepDescriptors: true, LargeObjectThreshold: streamedFrom,
		AlternatesFS: osfs.New(filepath.VolumeName(r.commonDir) + string(filepath.Separator)),
	}
	storage := filesystem.NewStorageWithOptions(osfs.New(r.commonDir), cache.NewObjectLRU(maxCachedObjects), options)
	return &objects{repo: r, storage: storage, trees: map[Hash][]entry{}, prefersGit: r.isSlowForGoGit()}
}

func (db *objects) close() {
	_ = db.storage.Close()
	for _, b := range db.idle {
		b.stop()
	}
	db.idle, db.prefersGit = nil, false
}

// read returns a whole object, or ErrTooLarge if it has more than limit bytes.
func (db *objects) read(kind plumbing.ObjectType, h Hash, limit int64) ([]byte, error) {
	if o, ok := db.askGit(h, limit); ok && o.kind == kind.String() {
		return o.data, o.err
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	data, err := db.readStored(kind, h, limit)
	if err == nil || errors.Is(err, ErrTooLarge) {
		return data, err
	}
	// git finds what go-git misses: packs that are new or oddly named, the objects
	// of a push that is being received, and what a partial clone may fetch.
	if out, err := db.repo.run(call{args: []string{"cat-file", kind.String(), string(h)}}); err == nil {
		if int64(len(out)) > limit {
			return nil, tooLarge(limit)
		}
		return []byte(out), nil
	}
	return nil, hint.Errorf("%s %s %w", kind, h.Short(), errAbsent).
		Fix("the clone is shallow or partial: run `git fetch --unshallow`, or `git fetch --refetch --no-filter`")
}

func tooLarge(limit int64) error {
	return hint.Errorf("%w: it has more than %d KiB", ErrTooLarge, limit>>10).Fix("make it smaller, or handle it with git itself")
}

func (db *objects) readStored(kind plumbing.ObjectType, h Hash, limit int64) ([]byte, error) {
	stored, err := db.storage.EncodedObject(kind, h.binary())
	if err != nil {
		return nil, err
	}
	if stored.Size() > limit {
		return nil, tooLarge(limit)
	}
	reader, err := stored.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	data := make([]byte, stored.Size())
	_, err = io.ReadFull(reader, data)
	return data, err
}

const (
	// maxObject bounds a commit or a tree. No real one comes near it.
	maxObject = 1 << 30

	// maxBlob is a little more than any file that multidim accepts, so that a
	// larger one is refused for its size without being read.
	maxBlob = 5 << 20

	// maxCachedTrees is in bytes as git stores them; parsed, they take about three times as much.
	// It holds both sides of a change to a folder of 40,000 lessons.
	maxCachedTrees = 4 << 20

	// go-git caches the bases of deltas, and leaves an object larger than any lesson on disk until it is read.
	maxCachedObjects, streamedFrom = 16 * cache.MiByte, 1 << 20
)

func memoryObject(kind plumbing.ObjectType, data []byte) *plumbing.MemoryObject {
	o := &plumbing.MemoryObject{}
	o.SetType(kind)
	_, _ = o.Write(data) // to memory
	return o
}

func (db *objects) write(o *plumbing.MemoryObject) (Hash, error) {
	if db.repo.objectsElsewhere() {
		content, _ := o.Reader() // from memory
		data, _ := io.ReadAll(content)
		out, err := db.repo.run(call{args: []string{"hash-object", "-w", "-t", o.Type().String(), "--stdin"}, stdin: string(data)})
		return Hash(strings.TrimSpace(out)), err
	}
	stored, err := db.storage.SetEncodedObject(o)
	if err != nil {
		db.repo.removeHalfObjects()
		return "", cannotWrite(db.repo.commonDir, err)
	}
	name := stored.String()
	db.repo.share(filepath.Join(db.repo.commonDir, "objects", name[:2], name[2:]))
	return Hash(name), nil
}

// removeHalfObjects clears what go-git leaves when a write fails. git writes its own objects elsewhere.
func (r *Repo) removeHalfObjects() {
	folder := filepath.Join(r.commonDir, "objects", "pack")
	names, _ := fs.Glob(os.DirFS(folder), "tmp_obj_*")
	for _, name := range names {
		_ = os.Remove(filepath.Join(folder, name)) // or `git gc` does
	}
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

// root returns a commit's tree, or "" for no commit.
func (db *objects) root(commit Hash) (Hash, error) {
	if commit == "" {
		return "", nil
	}
	info, err := db.info(commit)
	return info.tree, err
}

// The modes of a tree's entries.
const (
	modeFolder     = "40000"
	modeExecutable = "100755"
	modeFile       = "100644"
	modeLink       = "120000"
	modeSubmodule  = "160000"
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
	entries = make([]entry, 0, bytes.Count(data, []byte(" ")))
	const idSize = hashLength / 2
	for rest := string(data); rest != ""; {
		head, tail, _ := strings.Cut(rest, "\x00")
		mode, name, ok := strings.Cut(head, " ")
		if !ok || len(tail) < idSize {
			return nil, hint.Errorf("tree %s is corrupt", h.Short()).Fix("run `git fsck`")
		}
		entries, rest = append(entries, entry{mode, name, tail[:idSize]}), tail[idSize:]
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.cached > maxCachedTrees {
		db.trees, db.cached = map[Hash][]entry{}, 0
	}
	db.cached += len(data)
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
