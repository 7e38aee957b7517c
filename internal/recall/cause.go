package recall

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// resolveCauses replaces each caused_by that a learn gives with its full hash, and returns those.
func (p past) resolveCauses(changes []catalog.TrapChange) ([]string, error) {
	var causes []string
	for i, change := range changes {
		if change.CausedBy == "" {
			continue
		}
		if p.store == nil {
			return nil, hint.Errorf("caused_by names a commit, and there is no repository here to find it in").Fix("learn from inside that repository, or leave it out")
		}
		commit, err := p.Place.Resolve(change.CausedBy)
		if err != nil {
			return nil, hint.Errorf("caused_by is %s, which names no commit in this clone; nothing was written", text.Quote(change.CausedBy)).
				Fix("check the hash, or fetch the commit; for a commit of another repository, name it in source")
		}
		changes[i].CausedBy, causes = string(commit), append(causes, string(commit))
	}
	return causes, nil
}

// proveCauses refuses a lesson that would not have questioned the commit which it gives as its cause.
func (p past) proveCauses(files []*catalog.File, causes []string) error {
	for _, f := range files {
		if f.Trap == nil || !slices.Contains(causes, f.Trap.CausedBy) {
			continue
		}
		commit := gitrepo.Hash(f.Trap.CausedBy)
		fires, err := p.firesOn(f, commit)
		if err != nil {
			return err
		}
		if !fires {
			return hint.Errorf("lesson %s does not fire on commit %s, so it would not have stopped the incident; nothing was written", text.Quote(f.Trap.ID), commit.Short()).
				Fix("%s", p.whyMissed(*f.Trap, commit))
		}
	}
	return nil
}

// lostCause returns a notice if an update has narrowed a lesson past the commit that caused it.
// That is no refusal, since the code may have moved since. A commit that this clone lacks is no fault.
func (p past) lostCause(f *catalog.File) []string {
	if f.Trap.CausedBy == "" {
		return nil
	}
	commit, err := p.Place.Resolve(f.Trap.CausedBy)
	if err != nil {
		return nil
	}
	if fires, err := p.firesOn(f, commit); fires || err != nil {
		return nil
	}
	return []string{fmt.Sprintf("lesson %s now misses commit %s, which caused the incident: %s", text.Quote(f.Trap.ID), commit.Short(), p.whyMissed(*f.Trap, commit))}
}

// A remedy quotes this many of a commit's files or lines, and this many characters of a line.
const shownOfCommit, shownOfLine = 4, 100

// whyMissed tries wider forms of a lesson on the commit, to say which part of it is too narrow.
func (p past) whyMissed(trap catalog.Trap, commit gitrepo.Hash) string {
	if !trap.OnCode() {
		return "only paths and line patterns fire on code, and triggers on a design document that the commit wrote; add one of those, or name the commit in source"
	}
	top, err := source.Commit(p.Place.Repo, commit)
	if err != nil {
		return hint.Of(err)
	}
	defer top.Close()
	placesOf := func(keys catalog.CodeKeys, shown func(check.Place) string) string {
		lessons := gate.NewCodeLessons([]*catalog.Matcher{catalog.NewMatcher(&catalog.Trap{CodeKeys: keys})}, p.Settings, p.Place.Folder)
		var all []string
		for past, err := range top.History(commit, 1) {
			fired, _, _ := lessons.Fire(past.Change)
			for i := 0; err == nil && len(fired) > 0 && i < len(fired[0].Places); i++ {
				all = append(all, shown(fired[0].Places[i]))
			}
		}
		return text.List(all, shownOfCommit)
	}
	file := func(place check.Place) string { return text.OneLine(place.Path) }
	line := func(place check.Place) string { return "`" + text.Clip(place.Text, shownOfLine) + "`" }
	changed := placesOf(catalog.CodeKeys{}, file)
	if changed == "" {
		return "the commit changes no file that the store watches; check the hash, and the settings scope and ignore"
	}
	if placesOf(catalog.CodeKeys{Paths: trap.Paths}, file) == "" {
		return "its paths take none of the files that the commit changed: " + changed +
			`. A pattern with a slash starts at the repository's top, unless it starts with "**/"`
	}
	if matched := placesOf(catalog.CodeKeys{Paths: trap.Paths, Touches: slices.Concat(trap.Adds, trap.Removes)}, line); len(trap.Adds)+len(trap.Removes) > 0 && matched != "" {
		return "use touches: adds fires only on more matching lines and removes on fewer, and the commit did otherwise with " + matched
	}
	return "no pattern matches a line that the commit changed, such as " + cmp.Or(placesOf(catalog.CodeKeys{Paths: trap.Paths, Touches: []string{`\w`}}, line), "none: it only moved them")
}

func (p past) firesOn(f *catalog.File, commit gitrepo.Hash) (bool, error) {
	tried, once := catalog.New(p.Settings, []*catalog.File{f}), p.Replay
	once.From, once.Commits = commit, 1
	history, err := once.Run(tried.OnCode())
	if err != nil || len(history.Fired) > 0 {
		return true, err
	}
	if history.Seen == 0 {
		return false, hint.Errorf("this clone lacks what commit %s changed, so the lesson cannot be tried on it", commit.Short()).
			Fix("run `git fetch --unshallow`, or leave caused_by out")
	}
	top, err := source.Commit(p.Place.Repo, commit)
	if err != nil {
		return false, err
	}
	defer top.Close()
	project, names, err := p.documentsOf(commit, top)
	return len(names) > 0 && len(TryOnDocuments(tried, project, names).Asked) > 0, err
}

// documentsOf returns the project as a commit left it, and the documents that the commit wrote.
func (p past) documentsOf(commit gitrepo.Hash, top *source.Tree) (*check.Project, []string, error) {
	for past, err := range top.History(commit, 1) {
		change := past.Folder(p.Place.Folder)
		rules, rulesErr := check.NewRules(catalog.New(p.Settings, nil), change.After, "")
		if err := cmp.Or(err, rulesErr); err != nil {
			return nil, nil, err
		}
		var names []string
		for _, e := range change.Edits {
			if e.Is == source.File && rules.Selection.Takes(e.Name) {
				names = append(names, e.Name)
			}
		}
		return &check.Project{Rules: rules, Files: change.After, Dir: p.Dir}, names, nil
	}
	return nil, nil, nil
}
