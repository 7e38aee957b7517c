package gitrepo

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// This file has git read the objects of a repository that go-git is slow in. go-git loads every pack's
// whole index before its first read, which takes seconds in a large repository. In a clone that
// borrows objects from another, as CI runners make, it does so again for each read.

// largeIndexFrom is the size of pack indexes, about 18,000 objects, that go-git takes longer to load than git to start.
const largeIndexFrom = 512 << 10

func (r *Repo) isSlowForGoGit() bool {
	folder := filepath.Join(r.commonDir, "objects")
	if _, err := os.Stat(filepath.Join(folder, "info", "alternates")); err == nil {
		return true
	}
	var size int64
	files, _ := os.ReadDir(filepath.Join(folder, "pack"))
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), ".idx") {
			continue
		}
		if info, err := file.Info(); err == nil {
			size += info.Size()
		}
	}
	return size >= largeIndexFrom
}

// askGit reads an object through a git that stays running. If it reports false, go-git must try.
func (db *objects) askGit(h Hash, limit int64) (o reply, ok bool) {
	if !db.prefersGit {
		return o, false
	}
	if b := db.takeBatch(batchFrom); b != nil {
		_, _ = b.requests.WriteString(string(h) + "\n") // a failure ends the replies too
		o, ok = b.next(limit)
		db.putBack(b, ok)
	}
	return o, ok
}

// ListedByGit yields all that lies below a folder, by its path from there. That is far quicker
// than reading each folder of a large repository. If ok is false, the caller must do that.
func (t *Tree) ListedByGit(folder string) (all iter.Seq2[string, fs.FileMode], ok bool) {
	below, err := t.Folder(folder)
	if err != nil || below.root == "" || !HasGit() || !t.db.repo.isSlowForGoGit() {
		return nil, false
	}
	listing, known := t.db.listings.Load(below.root)
	if !known {
		listing, err = t.db.repo.run(call{args: []string{"--no-replace-objects", "ls-tree", "-r", "-z", "--full-tree", string(below.root)}})
		if err != nil {
			return nil, false
		}
		t.db.listings.Store(below.root, listing)
	}
	return func(yield func(string, fs.FileMode) bool) {
		for line := range strings.SplitSeq(strings.TrimSuffix(listing.(string), "\x00"), "\x00") {
			mode, _, _ := strings.Cut(line, " ")
			_, name, _ := strings.Cut(line, "\t")
			if !yield(name, Blob{Mode: mode}.Type()) {
				return
			}
		}
	}, true
}
