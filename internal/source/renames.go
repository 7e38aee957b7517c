package source

import (
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/alike"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// WithRenames returns the change with a Partner on both halves of each rename of which a name is wanted.
// A file is renamed if another of its type is added that keeps most of its lines.
func (c Change) WithRenames(wanted func(name string) bool) Change {
	single := slice.Keep(c.Edits, func(e Edit) bool { return e.Partner == "" && (e.isAdded() || e.isDeleted()) })
	if c.paired || !slices.ContainsFunc(single, Edit.isAdded) || !slices.ContainsFunc(single, Edit.isDeleted) {
		return c
	}
	c.Edits, c.paired = slices.Clone(c.Edits), true
	c.pairCopies(single)
	byType := map[string][]Edit{}
	for _, e := range single {
		if c.edit(e.Name).Partner == "" {
			byType[path.Ext(e.Name)] = append(byType[path.Ext(e.Name)], e)
		}
	}
	for _, edits := range byType {
		isWanted := slices.ContainsFunc(edits, func(e Edit) bool { return wanted(e.Name) })
		if isWanted && slices.ContainsFunc(edits, Edit.isAdded) && slices.ContainsFunc(edits, Edit.isDeleted) {
			c.pairAlike(edits)
		}
	}
	movedFrom := map[string]string{}
	for old, now := range c.movedFolders() {
		movedFrom[now] = old
	}
	for i, e := range c.Edits {
		if e.isAdded() && e.Partner == "" {
			c.Edits[i].besideOld = inOtherFolder(e.Name, movedFrom)
		}
	}
	return c
}

// Joined returns the change with the two halves of each rename as one edit, under the new name.
func (c Change) Joined() Change {
	joined := c
	joined.Edits = slice.Keep(c.Edits, func(e Edit) bool { return !e.isDeleted() || !c.edit(e.Partner).isAdded() })
	for i := range joined.Edits {
		if e, old := &joined.Edits[i], c.edit(joined.Edits[i].Partner); e.isAdded() && old.isDeleted() {
			e.Was, e.oldHash, e.RenamedFrom, e.Partner = File, old.oldHash, old.Name, ""
		}
	}
	return joined
}

// KeepsContent reports whether a renamed file is as it was.
func (c Change) KeepsContent(e Edit) bool { return c.endsAs(e, e.oldHash) }

// movedFolders returns where the change renames each folder to that it leaves nothing of.
func (c Change) movedFolders() map[string]string {
	movedTo, votes := map[string]string{}, map[[2]string]int{}
	for _, e := range slice.Keep(c.Edits, func(e Edit) bool { return e.isDeleted() && e.Partner != "" }) {
		for old, now := e.Name, e.Partner; path.Base(old) == path.Base(now) && now != "."; {
			old, now = path.Dir(old), path.Dir(now)
			if old == "." || c.After.Holds(old) {
				break
			}
			votes[[2]string{old, now}]++
			if votes[[2]string{old, now}] > votes[[2]string{old, movedTo[old]}] {
				movedTo[old] = now
			}
		}
	}
	return movedTo
}

// inOtherFolder returns a file's name with the nearest of its folders replaced, or "" if the map has none of them.
func inOtherFolder(name string, others map[string]string) string {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if other := others[folder]; other != "" {
			return path.Join(other, strings.TrimPrefix(name, folder))
		}
	}
	return ""
}

func (e Edit) isAdded() bool   { return e.Was == Absent && e.Is == File }
func (e Edit) isDeleted() bool { return e.Was == File && e.Is == Absent }

// edit returns the change's edit of that name, or else one that changes nothing.
func (c Change) edit(name string) *Edit {
	if i, found := slices.BinarySearchFunc(c.Edits, Edit{Name: name}, byName); found {
		return &c.Edits[i]
	}
	return &Edit{}
}

func (c Change) pair(was, now string) { c.edit(was).Partner, c.edit(now).Partner = now, was }

// pairCopies needs to read nothing. It pairs the committed files that only moved to another folder.
func (c Change) pairCopies(edits []Edit) {
	type copyOf struct {
		content gitrepo.Hash
		name    string
	}
	gone := map[copyOf][]string{}
	for _, e := range slice.Keep(edits, Edit.isDeleted) {
		key := copyOf{e.oldHash, path.Base(e.Name)}
		gone[key] = append(gone[key], e.Name)
	}
	for _, e := range slice.Keep(edits, Edit.isAdded) {
		if key := (copyOf{e.newHash, path.Base(e.Name)}); len(gone[key]) > 0 {
			c.pair(gone[key][0], e.Name)
			gone[key] = gone[key][1:]
		}
	}
}

func (c Change) pairAlike(edits []Edit) {
	var olds, news []alike.Version
	c.Read(edits, maxCompared, func(e Edit, contents Contents) {
		lines := slice.Map(strings.Split(text.Code(slices.Concat(contents.Before, contents.After)), "\n"), strings.TrimSpace)
		v := alike.Version{Name: e.Name, Short: path.Base(e.Name), Bag: alike.BagOf(slices.Values(slice.Without(lines, []string{""})))}
		if len(v.Bag) == 0 { // a picture, or a file that is too large, is known only by its hash
			v.Bag = alike.BagOf(slices.Values([]string{c.ContentHash(e)}))
		}
		if e.isAdded() {
			news = append(news, v)
		} else {
			olds = append(olds, v)
		}
	})
	for now, was := range alike.Pair(olds, news) {
		c.pair(was, now)
	}
}
