package source

import (
	"slices"

	"github.com/multidim-go/multidim/internal/slice"
)

// CompareFiles returns the change to the named files alone, from a commit to the
// working tree. It runs no git, so it does not know which files git ignores.
// Without a commit, as outside a repository, before is nil and every file is new.
func CompareFiles(before, working *Tree, names []string) Change {
	change := Change{Before: before, After: working}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		e := Edit{Name: name, Is: working.kindAt(name)}
		if before != nil {
			e.Was = before.kindAt(name)
			e.oldHash, _ = before.commit.Hash(name)
		}
		if e.Was != e.Is || !sameContent(working, e) {
			change.Edits = append(change.Edits, e)
		}
	}
	return change
}

// Adding returns the change that would add the named files of a working tree, which are in order.
func Adding(working *Tree, names []string) Change {
	return Change{After: working, Edits: slice.Map(names, func(name string) Edit { return Edit{Name: name, Is: File} })}
}
