package recall

import (
	"cmp"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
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
				Fix("compare its paths and patterns with `git show --first-parent %s`. A line that was edited needs touches: adds and removes fire only when the number of matching lines changes", commit.Short())
		}
	}
	return nil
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
