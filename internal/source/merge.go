package source

import (
	"cmp"
	"path"
	"slices"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/slice"
)

// Onto returns what merging the change into a later commit would do to that commit. What the commit has already
// is left out, and the wanted files that both sides have edited are merged. A file that conflicts stays as it is.
func (c Change) Onto(base *Tree, wanted func(name string) bool) (Change, error) {
	theirs, err := Compare(c.Before, base)
	if err != nil {
		return c, err
	}
	c.Edits = slices.Clone(c.Edits)
	gone := c.goneFolders(base)
	theirs = theirs.WithRenames(func(name string) bool {
		return theirs.edit(name).isDeleted() && (c.edit(name).Name != "" || inOtherFolder(name, gone) != "")
	})
	movedTo := theirs.movedFolders()
	isMerged := parallel.Map(len(c.Edits), func(i int) bool {
		e := &c.Edits[i]
		if same := theirs.edit(e.Name); same.Name != "" && same.Is == e.Is && c.endsAs(*e, same.newHash) {
			return true
		}
		if e.Is != File {
			return false
		}
		if e.Was == Absent {
			e.MergedAs = inOtherFolder(e.Name, movedTo)
		}
		return c.merge(e, theirs, wanted)
	})
	var rest []Edit
	for i, e := range c.Edits {
		if partner := c.edit(e.Partner); e.isDeleted() && partner.merged != nil {
			e.oldHash = cmp.Or(theirs.edit(e.Name).newHash, e.oldHash)
		}
		if !isMerged[i] {
			rest = append(rest, e)
		}
	}
	c.Edits = rest
	return c, nil
}

// endsAs reports whether an edit leaves that content.
func (c Change) endsAs(e Edit, content gitrepo.Hash) bool {
	if e.newHash != "" || e.Is == Absent {
		return e.newHash == content
	}
	return sameContent(c.After, Edit{Name: e.Name, Is: e.Is, oldHash: content})
}

// merge merges into a file what the other side did to it, under whichever name. It reports whether nothing of the edit is left.
func (c Change) merge(e *Edit, theirs Change, wanted func(name string) bool) bool {
	origin := e.Name
	if e.Was == Absent {
		origin = e.Partner
	}
	their := theirs.edit(origin)
	ancestor := their.oldHash
	if their.Was != File {
		return false
	}
	if their.Partner != "" {
		their = theirs.edit(their.Partner)
		if origin != e.Name && their.Name != e.Name {
			return false // each side gave it another name
		}
		e.MergedAs = their.Name
	}
	if their.Is != File || their.newHash == ancestor && origin == e.Name || !slices.ContainsFunc(e.Names(), wanted) {
		return false
	}
	old, oldErr := c.Before.commit.Read(ancestor)
	other, otherErr := c.Before.commit.Read(their.newHash)
	own, ownErr := disk.ReadAtMost(c.After, e.Name, maxCompared)
	if cmp.Or(oldErr, otherErr, ownErr) != nil {
		return false
	}
	merged, clean := c.Before.repo.MergeText(old, other, own)
	if !clean {
		return false
	}
	e.merged = merged
	if origin == e.Name || their.Name == e.Name {
		e.Was, e.oldHash, e.Partner = File, their.newHash, ""
		return their.newHash.Holds(merged)
	}
	return false
}

// goneFolders maps to itself each folder that the change adds files to, and that was there before but is not in base.
func (c Change) goneFolders(base *Tree) map[string]string {
	gone := map[string]string{}
	for _, e := range slice.Keep(c.Edits, Edit.isAdded) {
		for folder := path.Dir(e.Name); folder != "." && !base.Holds(folder); folder = path.Dir(folder) {
			if c.Before.Holds(folder) {
				gone[folder] = folder
			}
		}
	}
	return gone
}
