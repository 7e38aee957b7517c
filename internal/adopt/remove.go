package adopt

import (
	"path"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/store"
)

// Removed is what a removal took out of a repository.
type Removed struct {
	Commit  string   `json:"commit"`
	Files   []string `json:"files"`
	Notices []string `json:"notices"` // what it left
}

// Remove takes out, in one commit, what an Init with the same options put in. Without any, it takes
// the wiring of every agent and the workflows. The store stays, and so does all that people have edited.
func Remove(o Options) (Removed, error) {
	if err := o.checkAgents(); err != nil {
		return Removed{}, err
	}
	isWhole := o.asksForNothing()
	if isWhole {
		o.Agents, o.GitHub, o.MCP = agent.Names(), true, true
	}
	s := &store.Store{Root: o.root()}
	if served := agent.ServedStore(s.Root); served != nil && o.Folder == "" {
		s = served // it may lie in a folder below
	}
	place, err := s.Place()
	if err != nil {
		return Removed{}, hint.Errorf("%w", err).Fix("run this in the repository, or add --user for your own settings")
	}
	a := &adoption{Options: o, store: s, place: place}
	a.Notices = append([]string{}, store.Recover(place.Repo)...)
	a.planAll(agent.UnwireProject(place, o.Agents, o.MCP))
	if o.GitHub {
		a.planWithoutWorkflows()
	}
	settings := path.Join(place.Folder, catalog.SettingsFile)
	if _, exists := a.existing(settings); exists && isWhole {
		a.notice("%s, the lessons and the answers stay; `git rm` removes them, if you want that", settings)
	}
	err = a.commitAs("Take multidim's wiring out")
	return Removed{a.Commit, append([]string{}, a.Files...), a.Notices}, err
}

func (a *adoption) planWithoutWorkflows() {
	check, report := a.workflows()
	for _, w := range []workflow{check, report} {
		if w.isOurs {
			a.planUnlessHeld(w, nil)
		} else if w.exists {
			a.notice("%s is not as init wrote it, and was left; take it out yourself", w.path)
		}
	}
	if check.isOurs {
		a.notice(`if "multidim" is a required check, take it out of the ruleset, or pull requests will wait for it`)
	}
}
