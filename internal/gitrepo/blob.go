package gitrepo

import (
	"bytes"
	"io/fs"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/multidim-go/multidim/internal/hint"
)

// A Blob is a file, a link or a submodule as a commit holds it. The zero Blob is none.
type Blob struct {
	Hash Hash
	Mode string
}

// PlainFile is the mode of an ordinary file.
const PlainFile = modeFile

// IsSpecial reports whether it is a link or a submodule.
func (b Blob) IsSpecial() bool { return b.Type() != 0 }

// Type is that of a link or of a folder, which a submodule is on disk; for a file it is zero.
func (b Blob) Type() fs.FileMode { return treeEntry{entry: entry{mode: b.Mode}}.Type() }

// IsExecutable reports whether it is a file that may be run.
func (b Blob) IsExecutable() bool { return b.Mode == modeExecutable }

// Blob returns what is at name, without reading it or following a link. A folder counts as nothing.
func (t *Tree) Blob(name string) (Blob, error) {
	e, err := t.db.find(t.root, name)
	if e.isFolder() {
		return Blob{}, err
	}
	return e.blob(), err
}

func (e entry) blob() Blob {
	if e.isFile() && e.mode != modeExecutable {
		return Blob{e.hash(), modeFile} // early versions of git wrote other modes too
	}
	return Blob{e.hash(), e.mode}
}

// Read returns the content of a blob.
func (t *Tree) Read(blob Hash) ([]byte, error) { return t.db.read(plumbing.BlobObject, blob, maxBlob) }

func inTheWayOfCommit(name string) error {
	return hint.Errorf("%s is a link, a submodule or a file of another kind in the last commit", name).
		Fix("move it away, or set `contexts` in multidim.toml to another folder")
}

// writeTree stores base with these blobs put at their paths; one without a hash
// removes the path. It returns "" for a tree that is left empty.
func (db *objects) writeTree(base Hash, blobs map[string]Blob) (Hash, error) {
	old, err := db.tree(base)
	if err != nil {
		return "", err
	}
	below := map[string]map[string]Blob{}
	for name, blob := range blobs {
		first, rest, _ := strings.Cut(name, "/")
		if below[first] == nil {
			below[first] = map[string]Blob{}
		}
		below[first][rest] = blob
	}
	entries := slices.DeleteFunc(slices.Clone(old), func(e entry) bool { return below[e.name] != nil })
	for name, inside := range below {
		file, isFile := inside[""]
		delete(inside, "")
		var folder Hash
		if i, found := search(old, name); found && old[i].isFolder() {
			folder = old[i].hash()
		} else if found && !isFile {
			return "", inTheWayOfCommit(name)
		}
		folder, err = db.writeTree(folder, inside)
		switch {
		case err != nil:
			return "", err
		case folder != "" && file.Hash != "":
			return "", inTheWayOfCommit(name)
		case folder != "":
			entries = append(entries, newEntry(modeFolder, name, folder))
		case file.Hash != "":
			entries = append(entries, newEntry(file.Mode, name, file.Hash))
		}
	}
	if len(entries) == 0 {
		return "", nil
	}
	slices.SortFunc(entries, order)
	var b bytes.Buffer
	for _, e := range entries {
		b.WriteString(e.mode + " " + e.name + "\x00" + e.id)
	}
	return db.write(memoryObject(plumbing.TreeObject, b.Bytes()))
}
