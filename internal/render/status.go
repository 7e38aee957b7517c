package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/text"
)

// Status writes which store is in use, its state, and the agents that are wired up.
func Status(s adopt.Status) string {
	var p page
	p.line("store:    %s", storeName(s.Store, s.Personal))
	switch {
	case s.Branch != "" && s.Commit != "":
		p.line("branch:   %s at %s", text.OneLine(s.Branch), short(s.Commit))
	case s.Branch != "":
		p.line("branch:   %s, with no commit yet", text.OneLine(s.Branch))
	case s.Personal && s.Commit == "":
		p.line("branch:   none yet; the first learn makes the repository")
	}
	p.line("knows:    %s, %s, %d retired", text.Count(s.Contexts, "context"), text.Count(s.Lessons, "active lesson"), s.Retired)
	for _, source := range s.Sources {
		at := short(source.Commit)
		if source.Ref != "" {
			at += " of " + source.Ref
		}
		p.line("source:   %s", text.OneLine(fmt.Sprintf("%s at %s (%s)", text.WithoutCredentials(source.URL), at, text.List(source.Contexts, maxInline))))
	}
	for _, d := range s.Drift {
		p.line("drift:    lesson %s of %s is %s here", text.OneLine(d.Lesson), text.OneLine(d.Source), d.Kind)
	}
	if len(s.Drift) > 0 {
		p.line("          `multidim add --reset ID` takes a source's version again; for a starter pack, give --starter PACK too")
	}
	p.notices("differs from HEAD", s.Uncommitted)
	p.notices("broken", s.Problems)
	if s.CannotLearn != "" {
		p.line("cannot learn: %s", text.Visible(s.CannotLearn))
	}
	if len(s.Wired) == 0 {
		p.line("agents:   none is wired up; see `multidim init --help`")
	}
	p.wiring(s.Wired)
	p.notices("notice", s.Notices)
	return p.String()
}

// wiring writes what each client has, and what its user must still do.
func (p *page) wiring(wired []agent.Wiring) {
	for _, w := range wired {
		has := "not wired up"
		switch {
		case w.Hooks && w.Server:
			has = "hooks and MCP server"
		case w.Hooks:
			has = "hooks, but no MCP server"
		case w.Server:
			has = "MCP server, but no hooks"
		}
		p.line("agent:    %s (%s): %s", w.Client, w.Scope, has)
		p.notices("  to approve", w.ToApprove)
		p.notices("  problem", w.Problems)
	}
}

// InitialisedUser writes what an init did to the user's own settings, and what to do next.
func InitialisedUser(r agent.UserResult) string {
	var p page
	if len(r.Files) == 0 {
		p.line("Nothing was changed in your own settings.")
	} else {
		p.line("Changed your own settings: %s", text.OneLine(strings.Join(r.Files, ", ")))
	}
	p.wiring(r.Wired)
	p.notices("notice", r.Notices)
	if slices.ContainsFunc(r.Wired, func(w agent.Wiring) bool { return w.Hooks }) {
		p.line("Next: `multidim learn` adds a lesson, and the agent's next session has it.")
	}
	return p.String()
}
