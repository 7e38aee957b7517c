package learn

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// resolveCauses replaces each caused_by that a learn gives with its full hash, and returns those.
func (p past) resolveCauses(edits []lesson.Edit) ([]string, error) {
	var causes []string
	for _, edit := range edits {
		if edit.CausedBy == "" {
			continue
		}
		if p.Replay == nil {
			return nil, hint.Errorf("caused_by names a commit, and there is no repository here to find it in").Fix("learn from inside that repository, or leave it out")
		}
		commit, err := p.Place.Resolve(edit.CausedBy)
		if err != nil {
			return nil, hint.Errorf("caused_by is %s, which names no commit in this clone; nothing was written", text.Quote(edit.CausedBy)).
				Fix("check the hash, or fetch the commit; for a commit of another repository, name it in source")
		}
		edit.CausedBy, causes = string(commit), append(causes, string(commit))
	}
	return causes, nil
}

// proveCauses refuses a lesson that would not have questioned the commit which it gives as its cause.
func (p past) proveCauses(files []*catalog.File, causes []string) error {
	for _, f := range files {
		if f.Lesson == nil || !slices.Contains(causes, f.Lesson.CausedBy) {
			continue
		}
		commit := gitrepo.Hash(f.Lesson.CausedBy)
		if why, err := p.misses(f.Lesson, commit); err != nil {
			return err
		} else if why != "" {
			return hint.Errorf("lesson %s does not fire on commit %s, so it would not have stopped the incident; nothing was written",
				text.Quote(f.Lesson.ID), commit.Short()).Fix("%s", why)
		}
	}
	return nil
}

// lostCause returns a notice if an update has narrowed a lesson past the commit that caused it.
// That is no refusal, since the code may have moved since. A commit that this clone lacks is no fault.
func (p past) lostCause(l *lesson.Lesson) []string {
	if l.CausedBy == "" {
		return nil
	}
	commit, err := p.Place.Resolve(l.CausedBy)
	if err != nil {
		return nil
	}
	if why, _ := p.misses(l, commit); why != "" {
		return []string{fmt.Sprintf("lesson %s now misses commit %s, which caused the incident: %s", text.Quote(l.ID), commit.Short(), why)}
	}
	return nil
}

// misses says why a lesson fires neither on a commit's code nor on the documents that it wrote, or returns "" if it does.
func (p past) misses(l *lesson.Lesson, commit gitrepo.Hash) (why string, err error) {
	top, err := source.Commit(p.Place.Repo, commit)
	if err != nil {
		return "", err
	}
	defer top.Close()
	for made, readErr := range top.History(commit, 1) {
		fired, err := p.Set(l).OnChange(made.Change)
		if cmp.Or(readErr, err) != nil {
			break
		}
		if len(fired) > 0 || p.asksADocument(l, made.Folder(p.Place.Folder)) {
			return "", nil
		}
		return p.whyMissed(l, made.Change), nil
	}
	return "", hint.Errorf("this clone lacks what commit %s changed, so the lesson cannot be tried on it", commit.Short()).
		Fix("run `git fetch --unshallow`, or leave caused_by out")
}

func (p past) asksADocument(l *lesson.Lesson, change source.Change) bool {
	rules, _ := check.NewRules(catalog.New(p.Settings, nil), change.After, "") // only a named template can fail
	written := slice.Keep(change.Edits, func(e source.Edit) bool { return e.Is == source.File && rules.Selection.Takes(e.Name) })
	project := &check.Project{Rules: rules, Files: change.After, Dir: p.dir}
	return len(project.AskedOf([]*lesson.Lesson{l}, slice.Map(written, func(e source.Edit) string { return e.Name }))) > 0
}

// A remedy quotes this many of a commit's files or lines, and this many characters of a line.
const shownOfCommit, shownOfLine = 4, 100

// whyMissed tries wider forms of a lesson on a commit's change, to say which part of it is too narrow.
func (p past) whyMissed(l *lesson.Lesson, change source.Change) string {
	if !l.OnCode() {
		return "only paths and line patterns fire on code, and triggers on a design document that the commit wrote; " +
			"add one of those, or name the commit in source"
	}
	placesOf := func(wider *lesson.Lesson) string {
		fired, _ := p.Set(wider).OnChange(change) // it has just been read
		if len(fired) == 0 {
			return ""
		}
		return text.List(slice.Map(fired[0].Places, func(place lesson.Place) string {
			if place.Text == "" {
				return text.OneLine(place.Path)
			}
			return "`" + text.Clip(place.Text, shownOfLine) + "`"
		}), shownOfCommit)
	}
	changed := placesOf(&lesson.Lesson{Paths: []string{"**"}})
	if changed == "" {
		return "the commit changes no file that the store watches; check the hash, and the settings scope and ignore"
	}
	withLines := func(touches ...string) *lesson.Lesson {
		return &lesson.Lesson{Paths: l.Paths, Match: l.Match, Touches: touches}
	}
	if len(l.Paths) > 0 && placesOf(withLines()) == "" {
		return "its paths take none of the files that the commit changed: " + changed +
			`. A pattern with a slash starts at the repository's top, unless it starts with "**/"`
	}
	unfiltered := withLines(l.Touches...)
	unfiltered.Adds, unfiltered.Removes = l.Adds, l.Removes
	if matched := placesOf(unfiltered); matched != "" {
		return "its filters (inside, outside, unless, changes or without) drop " + matched
	}
	asTouches := withLines(slices.Concat(l.Adds, l.Removes)...)
	if matched := placesOf(asTouches); asTouches.ReadsLines() && matched != "" {
		return "use touches: adds fires only on a new match and removes on one that goes, and the commit did otherwise with " + matched
	}
	anyLine := placesOf(&lesson.Lesson{Paths: l.Paths, Touches: []string{`\w`}})
	return "no pattern matches a line that the commit changed, such as " + cmp.Or(anyLine, "none: it only moved them")
}
