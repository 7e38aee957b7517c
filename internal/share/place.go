package share

import (
	"bytes"
	"path"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// This file finds a place in the store for what a merge brings.

// pathFor returns where an item would lie here.
func (g *merging) pathFor(it *Item) string {
	folder := g.Ours.FolderFor(it.Context)
	if _, err := g.Ours.Context(it.Context); err != nil && g.Peers {
		return it.file.Path
	}
	return catalog.PathIn(folder, it.Name, !it.isLesson())
}

func (g *merging) parse(name string, data []byte) *catalog.File {
	return catalog.ParseFile(g.Ours.Settings.Contexts, name, data)
}

// places returns where a file may go, the best first. A lesson takes the new name that they gave it, and with moves their new
// context too, unless it was given another here. Failing that it stays where it is.
func (g *merging) places(u update, moves bool) []string {
	if u.ours == nil {
		return []string{g.pathFor(u.now)}
	}
	if u.was == nil || u.ours.Lesson == nil {
		return []string{u.ours.Path}
	}
	folder, name := path.Split(u.ours.Path)
	if moves && words.SameName(g.Ours.ContextOf(u.ours).Name, u.was.Context) {
		folder = path.Dir(g.pathFor(u.now))
	}
	if name == u.was.Name {
		name = u.now.Name
	}
	return []string{path.Join(folder, name), u.ours.Path}
}

// write puts data in the first place that can take it. If none can, the update waits.
func (g *merging) write(u update, data []byte, moves bool) {
	var f *catalog.File
	var why string
	for _, name := range g.places(u, moves) {
		f = g.parse(name, data)
		why = g.obstacle(u, f)
		if why == "" {
			g.put(u.ours, name, data)
			g.take(u, f)
			return
		}
	}
	switch {
	case g.Peers:
		g.Conflicts = append(g.Conflicts, text.OneLine(f.Path+": "+why))
	case g.KeepLocal && text.SecretIn(u.now.Text) == "":
		g.notice("%s was declined: %s", f.Path, why)
		g.take(u, u.ours)
		g.Taken[len(g.Taken)-1].Declined = u.ours == nil
	default:
		g.Pending = append(g.Pending, text.OneLine(f.Path+" was left out: "+why))
		g.keepBase(u)
	}
}

// obstacle says why a file cannot come here, or returns "".
func (g *merging) obstacle(u update, f *catalog.File) string {
	isOwn := func(name string) bool { return u.ours != nil && u.ours.Path == name }
	if secret := text.SecretIn(u.now.Text); secret != "" && !g.Peers {
		return "it holds " + secret
	}
	if !catalog.SafePath(f.Path) && !g.Peers && !isOwn(f.Path) {
		return "its name is not safe on every system"
	}
	if f.Lesson != nil {
		if other := g.pathOf[words.NameKey(f.Lesson.ID)]; other != "" && !isOwn(other) {
			return other + " has the same id, and is another lesson; give one of them another id"
		}
	}
	if planned, isPlanned := g.Files[f.Path]; !isOwn(f.Path) && (planned != nil || !isPlanned && g.Ours.File(f.Path) != nil) {
		return "that file holds something else here"
	}
	return ""
}

// put replaces a file of ours, which may be nil, with data at name. Nil data only removes it.
func (g *merging) put(old *catalog.File, name string, data []byte) {
	if old != nil && old.Path == name && bytes.Equal(old.Data, data) && data != nil {
		return
	}
	if old != nil {
		g.Files[old.Path] = nil
		if old.Lesson != nil {
			delete(g.pathOf, words.NameKey(old.Lesson.ID))
		}
	}
	if data == nil {
		return
	}
	g.Files[name] = data
	f := g.parse(name, data)
	if f.Lesson != nil {
		g.pathOf[words.NameKey(f.Lesson.ID)] = name
	}
	for _, problem := range f.HiddenText() {
		g.notice("%v", problem)
	}
}
