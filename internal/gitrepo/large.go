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

// askGit reads an object through a git that stays running. If it reports false, go-git must try. The caller holds db.mu.
func (db *objects) askGit(h Hash, limit int64) (reply, bool) {
	isFirst := db.reader == nil
	if isFirst && db.prefersGit {
		db.reader = db.repo.startBatch()
	}
	if db.reader == nil {
		return reply{}, false
	}
	_, _ = db.reader.requests.WriteString(string(h) + "\n") // a failure ends the replies too
	o, ok := db.reader.next(limit)
	if !ok {
		db.reader.stop()
		db.reader, db.prefersGit = nil, !isFirst // a git that never answered is not started again
	}
	return o, ok
}
