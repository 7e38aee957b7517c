package store

import (
	"errors"
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/share"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// A version is a path in one commit.
type version struct {
	tree *gitrepo.Tree
	path string
}

// merged is one path after a merge.
type merged struct {
	gitrepo.Blob
	data      []byte // nil for no file, and for one that was not read
	byMeaning bool   // data is new, and has no hash yet
	conflicts []string
}

// mergeFile returns our version of a path with the change from base to theirs. Lessons and settings
// merge by meaning. Anything else is never read: it passes whole, by hash and mode, or is a conflict.
func mergeFile(dir, name string, base, ours, theirs version) (merged, error) {
	var blobs [3]gitrepo.Blob
	var contents [3][]byte
	readable := name == catalog.SettingsFile || name == catalog.LockFile || catalog.Concerns(dir, name, 0)
	for i, v := range []version{base, ours, theirs} {
		blob, err := v.tree.Blob(v.path)
		if err == nil && readable && blob.Hash != "" && !blob.IsSpecial() {
			contents[i], err = v.tree.Read(blob.Hash)
		}
		if blob.IsSpecial() || errors.Is(err, gitrepo.ErrTooLarge) {
			readable = false
		} else if err != nil {
			return merged{}, fmt.Errorf("%s: %w", text.OneLine(name), err)
		}
		blobs[i] = blob
	}
	switch {
	case readable && name == catalog.SettingsFile && contents[2] == nil && contents[1] != nil:
		contents[2] = []byte(MinimalSettings) // without the file there would be no store
	case blobs[0] == blobs[2] || blobs[1] == blobs[2]:
		return merged{Blob: blobs[1], data: contents[1]}, nil
	case blobs[0] == blobs[1]:
		return merged{Blob: blobs[2], data: contents[2]}, nil
	case !readable:
		return merged{conflicts: []string{text.OneLine(name) + ": both sides changed it"}}, nil
	}
	m := merged{byMeaning: true}
	if name == catalog.LockFile {
		m.data, m.conflicts = share.MergeLocks(contents[0], contents[1], contents[2])
	} else {
		m.data, m.conflicts = catalog.Merge(dir, name, contents[0], contents[1], contents[2])
	}
	m.Mode = blobs[1].Mode
	if m.Mode == "" || m.Mode == blobs[0].Mode && blobs[2].Mode != "" {
		m.Mode = blobs[2].Mode
	}
	return m, nil
}

// filesAfter returns the files of a store as some edits would leave them.
func filesAfter(c *catalog.Catalog, edits []gitrepo.File) (files []*catalog.File) {
	dir, edited := c.Settings.Contexts, map[string]bool{}
	for _, f := range edits {
		edited[f.Path] = true
		if f.Data != nil && catalog.Concerns(dir, f.Path, 0) {
			files = append(files, catalog.ParseFile(dir, f.Path, f.Data))
		}
	}
	return append(files, slice.Keep(c.Files(), func(f *catalog.File) bool { return !edited[f.Path] })...)
}

// newProblems names the ids and contexts that edits would make ambiguous.
func newProblems(c *catalog.Catalog, edits []gitrepo.File) []string {
	after := catalog.New(c.Settings, filesAfter(c, edits))
	var problems []string
	for _, p := range after.Problems {
		if after.File(p.Path).Problem == nil && !slices.ContainsFunc(c.Problems, func(old *value.Problem) bool { return *old == *p }) {
			problems = append(problems, p.Error())
		}
	}
	return problems
}
