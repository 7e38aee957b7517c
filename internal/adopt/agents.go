package adopt

import (
	"slices"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/store"
)

// checkAgents refuses a mistake in --agents before anything is made. In
// "--agents claude codex", the second name would be taken for the store's folder.
func (o Options) checkAgents() error {
	// A store in the home folder would lie above every repository there.
	if o.Agents != nil && o.root() == store.Absolute("~", o.Dir) {
		return hint.Errorf("this would make a team's store of your home folder, and commit your agents' settings").Fix("add --user to wire up your own agents, or run this in a repository")
	}
	if o.Agents != nil && slices.Contains(agent.Names(), o.Folder) {
		return hint.Errorf("%s would be the store's folder, and no agent", o.Folder).Fix("part agents with commas and no space, or write ./%s for the folder", o.Folder)
	}
	return agent.CheckNames(o.Agents)
}

func (a *adoption) planAgents() error {
	if a.asksForNothing() {
		a.planAll(agent.UpdateProject(a.place))
	} else {
		a.planAll(agent.WireProject(a.place, a.Agents, a.MCP))
	}
	return nil
}

func (a *adoption) planAll(files []gitrepo.File, notices []string) {
	a.files, a.Notices = append(a.files, files...), append(a.Notices, notices...)
}

// reportAgents says how the named clients stand, now that the commit is made.
func (a *adoption) reportAgents() error {
	a.Wired = agent.InProject(a.place, a.Agents)
	a.Notices = append(a.Notices, agent.NoticesOn(a.Wired)...)
	return nil
}

// A Status is a store's state, and the clients that its lessons reach.
type Status struct {
	store.Status
	Wired   []agent.Wiring `json:"agents"`
	Notices []string       `json:"notices"`
}

// StatusOf looks at a store, at the clients' settings in its repository, and at the user's own.
// With the personal store, the repository is the one around dir, whose store may lie further down.
func StatusOf(s *store.Store, dir string) (Status, error) {
	state, err := s.Status()
	if err != nil {
		return Status{}, err
	}
	notices := append(append([]string{}, s.Notices()...), state.Unlocked...)
	if personal := store.PersonalIfAny(); !s.Personal && personal != nil {
		if personal.ImportIsPending() {
			personal.Prepare()
		}
		notices = append(notices, personal.Notices()...)
	}
	if !s.Personal {
		dir = s.Root
	} else if served := agent.ServedStore(store.Absolute(dir, "")); served != nil {
		notices = append(notices, "agents here use the store in "+served.Root+"; other commands need --repo to find it")
	}
	wired := agent.InUse(dir)
	return Status{Status: state, Wired: wired, Notices: append(notices, agent.NoticesOn(wired)...)}, nil
}
