package gate

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// fire returns the lessons on code that the change sets off. During a merge, those are the ones that it sets off against both parents.
func (g *Gate) fire() ([]lesson.Firing, error) {
	if slices.ContainsFunc(g.Lessons.From(lesson.Base, lesson.Added), (*lesson.Lesson).OnCode) {
		g.noticeMissingScope()
	}
	fired, err := g.Lessons.OnChange(g.whole)
	if len(fired) > 0 && err == nil && g.start != g.base {
		fired, err = g.fireWithoutMerged(fired)
	}
	if g.merged == nil || err != nil {
		return fired, err
	}
	theirs, err := g.Lessons.OnChange(*g.merged)
	return lesson.KeepPlaces(fired, func(l *lesson.Lesson, place lesson.Place) bool {
		same, _ := slice.Find(theirs, func(f lesson.Firing) bool { return f.Lesson == l })
		return slices.ContainsFunc(same.Places, func(other lesson.Place) bool { return other.Path == place.Path && other.Text == place.Text })
	}), err
}

// fireWithoutMerged fires again without the files that the base has just as the change
// leaves them, as it does once a branch's earlier commits were squashed into it.
func (g *Gate) fireWithoutMerged(fired []lesson.Firing) ([]lesson.Firing, error) {
	sinceBase, err := source.Compare(g.stores.Base.Files.Top(), g.whole.After)
	rest := g.whole
	rest.Edits = slice.Keep(rest.Edits, func(e source.Edit) bool {
		_, differs := slices.BinarySearchFunc(sinceBase.Edits, e, func(a, b source.Edit) int { return strings.Compare(a.Name, b.Name) })
		return differs
	})
	if err == nil && len(rest.Edits) < len(g.whole.Edits) {
		fired, err = g.Lessons.OnChange(rest)
	}
	return fired, err
}

// noticeMissingScope names the folders of the scope that are not there. A slip or a rename would otherwise switch the lessons off unseen.
func (g *Gate) noticeMissingScope() {
	for _, pattern := range g.settings().ScopeFromTop(g.Folder()) {
		name := path.Clean(strings.TrimLeft(pattern, "/"))
		_, err := g.whole.After.Lstat(name)
		if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `!*?[{\`) {
			g.notice("the setting scope names %s, which is not there, so no lesson fires in it; "+
				"name the folder from the repository's top in multidim.toml", text.Quote(name))
		}
	}
}
