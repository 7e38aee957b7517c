package learn

import (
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
	made, closeIt, err := p.changeOf(commit)
	if err != nil {
		return "", err
	}
	defer closeIt()
	fired, err := p.Set(l).OnChange(made.Change)
	if err != nil || len(fired) > 0 || p.asksADocument(l, made.Folder(p.Place.Folder)) {
		return "", err
	}
	if undone, _, _ := p.placesIn(l, made.Undone()); len(undone) > 0 {
		return "this looks like the fix, since the lesson fires when it is undone; give it as fixed_by: --fixed-by " + commit.Short(), nil
	}
	return p.whyMissed(l, made.Change, "the commit"), nil
}

const unshallow = "run `git fetch --unshallow`"

// changeOf returns what a commit changed. Unless that fails, the caller closes it.
func (p past) changeOf(commit gitrepo.Hash) (made source.Past, closeIt func(), err error) {
	top, err := source.Commit(p.Place.Repo, commit)
	if err != nil {
		return made, nil, err
	}
	for made, err := range top.History(commit, 1) {
		if err == nil {
			return made, top.Close, nil
		}
	}
	top.Close()
	return made, nil, hint.Errorf("this clone lacks what commit %s changed, so the lesson cannot be tried on it; nothing was written", commit.Short()).
		Fix(unshallow + ", or leave the commit out")
}

func (p past) asksADocument(l *lesson.Lesson, change source.Change) bool {
	rules, _ := check.NewRules(catalog.New(p.Settings, nil), change.After, "") // only a named template can fail
	written := slice.Keep(change.Edits, func(e source.Edit) bool { return e.Is == source.File && rules.Selection.Takes(e.Name) })
	project := &check.Project{Rules: rules, Files: change.After, Dir: p.dir}
	return len(project.AskedOf([]*lesson.Lesson{l}, slice.Map(written, func(e source.Edit) string { return e.Name }))) > 0
}
