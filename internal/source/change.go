package source

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/slice"
)

// A Change is two versions of a folder, and the names that differ between them.
type Change struct {
	Before, After *Tree
	Edits         []Edit // by name

	paired bool // renames have been looked for
}

// An Edit is a name whose content or kind differs. A move is two edits, and a change of mode alone is none.
type Edit struct {
	Name    string
	Was, Is Kind

	Partner     string // the other half of a rename, once WithRenames has looked
	RenamedFrom string // the old name, in a change that is Joined
	MergedAs    string // the name that a merge would give the file, if the other side has renamed it

	oldHash, newHash gitrepo.Hash // "" for a file that is only on disk
	besideOld        string       // of a new file in a folder that the change renames: its name in the old folder
	merged           []byte       // its content once the other side's edits are merged in
}

// Names returns the file's name, and the others that it had or will have.
func (e Edit) Names() []string {
	names := []string{e.Name}
	if e.Partner != "" && e.Was == Absent {
		names = append(names, e.Partner)
	}
	return append(names, slice.Without([]string{e.RenamedFrom, e.MergedAs, e.besideOld}, []string{""})...)
}

// ContentHash returns git's hash of what an edit leaves, or else of what it deletes. It is "" if that is not cheap to know.
func (c Change) ContentHash(e Edit) string {
	if e.Is == Absent {
		return string(e.oldHash)
	}
	if e.Is == File && e.newHash == "" {
		if data, err := disk.ReadAtMost(c.After, e.Name, maxCompared); err == nil {
			return string(gitrepo.HashOfText(data))
		}
	}
	return string(e.newHash)
}

// Compare returns the change from a commit to another commit or to the working
// tree. Both trees must be of the repository's top.
func Compare(before, after *Tree) (Change, error) {
	if after.OnDisk() {
		return compareWorking(before, after)
	}
	changes, err := before.commit.Changes(after.commit)
	return Change{Before: before, After: after, Edits: editsOf(changes)}, err
}

// Undone returns the change that leads back.
func (c Change) Undone() Change {
	return Change{Before: c.After, After: c.Before, Edits: slice.Map(c.Edits, func(e Edit) Edit {
		return Edit{Name: e.Name, Was: e.Is, Is: e.Was, oldHash: e.newHash, newHash: e.oldHash}
	})}
}

func editsOf(changes []gitrepo.Change) []Edit {
	var edits []Edit
	for _, c := range changes {
		e := Edit{Name: c.Path, Was: kindIn(c.Old), Is: kindIn(c.New), oldHash: c.Old.Hash, newHash: c.New.Hash}
		if e.oldHash != e.newHash || e.Was != e.Is {
			edits = append(edits, e)
		}
	}
	slices.SortFunc(edits, byName)
	return edits
}

func kindIn(b gitrepo.Blob) Kind {
	if b.Hash == "" {
		return Absent
	}
	return kindOf(b.Type())
}

func byName(a, b Edit) int { return strings.Compare(a.Name, b.Name) }

// compareWorking takes the edits up to HEAD from the commits, and looks on disk only at what git says is uncommitted.
func compareWorking(before, working *Tree) (Change, error) {
	head, headErr := working.repo.Head()
	atHead, treeErr := before.At(head.Commit)
	uncommitted, statusErr := working.repo.Uncommitted()
	if err := cmp.Or(headErr, treeErr, statusErr); err != nil {
		return Change{}, err
	}
	committed, err := Compare(before, atHead)
	edits, holders := map[string]Edit{}, map[string]bool{}
	for _, e := range committed.Edits {
		edits[e.Name] = e
	}
	for name, kept := range uncommitted {
		e := Edit{Name: name, Was: before.kindAt(name)}
		e.oldHash, _ = before.commit.Hash(name)
		for at := name; kept && at != "."; at = path.Dir(at) {
			holders[at] = true
		}
		if kept {
			e.Is = working.kindAt(name)
		}
		edits[name] = e
		if e.Was == e.Is && sameContent(working, e) {
			delete(edits, name)
		}
	}
	after := *working
	if working.repo.Sparse() {
		after.entries, after.folders = newSparse(working.entries, atHead.entries, uncommitted), new(sync.Map)
	}
	after.tracked = func(name string) bool {
		_, err := atHead.entries.Lstat(name)
		return holders[name] || err == nil
	}
	return Change{Before: before, After: &after, Edits: slices.SortedFunc(maps.Values(edits), byName)}, err
}

// kindAt says what git would hold under exactly that name.
func (t *Tree) kindAt(name string) Kind {
	real, info, err := t.resolve(name, false, 0)
	if err != nil || real != name {
		return Absent
	}
	if info.IsDir() && !gitrepo.IsSubmodule(info) {
		if _, err := t.entries.Lstat(name + "/.git"); err != nil {
			return Absent
		}
	}
	return kindOf(info.Mode())
}

// maxCompared is the size past which a file that git calls modified is believed to be, unread.
const maxCompared = 4 << 20

func sameContent(working *Tree, e Edit) bool {
	switch e.Is {
	case Link:
		target, err := working.ReadLink(e.Name)
		return err == nil && e.oldHash.Holds([]byte(target))
	case File:
		data, err := disk.ReadAtMost(working, e.Name, maxCompared)
		return err == nil && e.oldHash.Holds(data)
	}
	return e.Is == Absent
}

// Folder returns the part of the change that lies below a folder, with names from there.
func (c Change) Folder(name string) Change {
	below := Change{Before: c.Before.Folder(name), After: c.After.Folder(name)}
	for _, e := range c.Edits {
		if rest, ok := strings.CutPrefix(e.Name, name+"/"); ok || name == "." {
			e.Name = rest
			below.Edits = append(below.Edits, e)
		}
	}
	return below
}

// Touches reports whether reading the file or folder at name could give another result after the change.
func (c Change) Touches(name string) bool {
	was, _ := c.Before.Resolve(name)
	is, _ := c.After.Resolve(name)
	return was != is || slices.ContainsFunc(c.Edits, func(e Edit) bool {
		return e.Name == name || Within(e.Name, is) || Within(is, e.Name)
	})
}

// Within reports whether name is folder, or lies below it.
func Within(name, folder string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return folder == "." || ok && folder != "" && (rest == "" || rest[0] == '/')
}

// SameFolder reports whether two commits hold the very same folder under that name.
func SameFolder(a, b *Tree, name string) bool {
	hashIn := func(t *Tree) gitrepo.Hash {
		real, _ := t.Resolve(name)
		h, _ := t.commit.Hash(t.FromTop(cmp.Or(real, name)))
		return h
	}
	return hashIn(a) == hashIn(b)
}
