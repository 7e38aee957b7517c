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
	g.whole = g.whole.WithRenames(g.Lessons.Watches)
	g.noticeLeftBehind()
	fired, err := g.Lessons.OnChange(g.whole)
	if g.merged == nil || err != nil {
		return fired, err
	}
	theirs, err := g.Lessons.OnChange(*g.merged)
	return lesson.KeepPlaces(fired, func(l *lesson.Lesson, place lesson.Place) bool {
		same, _ := slice.Find(theirs, func(f lesson.Firing) bool { return f.Lesson == l })
		return slices.ContainsFunc(same.Places, func(other lesson.Place) bool { return other.Path == place.Path && other.Digest == place.Digest })
	}), err
}

// noticeLeftBehind names the lessons whose last files are renamed, by the change or by the base, to where they do not look.
func (g *Gate) noticeLeftBehind() {
	renamed := slice.Keep(g.whole.Edits, func(e source.Edit) bool { return e.MergedAs != "" || e.Partner != "" && e.Was == source.Absent })
	for _, l := range slice.Keep(g.Lessons.From(lesson.Base), (*lesson.Lesson).NamesFiles) {
		for _, e := range renamed {
			was, now, after, updated := e.Partner, e.Name, g.whole.After, g.stores.Changed.Catalog.LessonFile(l.ID)
			if e.MergedAs != "" {
				was, now, after, updated = e.Name, e.MergedAs, g.stores.Base.Files.Top(), g.Catalog.LessonFile(l.ID)
			}
			if !l.Takes(was) || updated == nil || updated.Lesson.Takes(now) {
				continue
			}
			if !takesAny(updated.Lesson, after) {
				g.notice("lesson %s is left watching no file, since %s is now %s; give it the new place with `multidim learn --id %s --path ...`",
					text.OneLine(l.ID), text.Quote(was), text.Quote(now), text.ShellWord(text.OneLine(l.ID)))
			}
			break
		}
	}
}

func takesAny(l *lesson.Lesson, top *source.Tree) bool {
	for entry, err := range top.List(".") {
		if err != nil || l.Takes(entry.Name) {
			return true
		}
	}
	return false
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
