package gitrepo

import (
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

// Links has git list the links and the submodules below a folder, by their paths from it. That is far
// quicker than reading each folder of a large repository. If ok is false, the caller must do that.
func (t *Tree) Links(folder string) (links, submodules []string, ok bool) {
	below, err := t.Folder(folder)
	if err != nil || below.root == "" || !HasGit() || !t.db.repo.isSlowForGoGit() {
		return nil, nil, false
	}
	out, err := t.db.repo.run(call{args: []string{"--no-replace-objects", "ls-tree", "-r", "-z", "--full-tree", string(below.root)}})
	for line := range strings.SplitSeq(out, "\x00") {
		_, name, _ := strings.Cut(line, "\t")
		if strings.HasPrefix(line, modeLink) {
			links = append(links, name)
		} else if strings.HasPrefix(line, modeSubmodule) {
			submodules = append(submodules, name)
		}
	}
	return links, submodules, err == nil
}
