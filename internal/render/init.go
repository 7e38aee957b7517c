package render

import (
	"strings"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/text"
)

// Initialised writes what an init did, and what to do next.
func Initialised(r adopt.Result) string {
	var p page
	if r.Created {
		p.line("Made a git repository in %s.", text.OneLine(r.Store))
	}
	if r.Commit == "" {
		p.line("%s is a store already, and nothing was changed.", text.OneLine(r.Store))
	} else {
		p.line("Committed %s: %s", gitrepo.Hash(r.Commit).Short(), text.OneLine(strings.Join(r.Files, ", ")))
	}
	p.WriteString(documentsFound(r))
	p.WriteString(fittingStarters(r.Starters))
	p.wiring(r.Wired)
	p.WriteString(r.Protection + Notices(r.Notices))
	p.line("Next: `multidim learn` adds a lesson, and `multidim check --changed` asks it of your change.")
	return p.String()
}

// Removed says what `init --remove` took out of a repository, and what it left.
func Removed(r adopt.Removed) string {
	var p page
	if r.Commit == "" {
		p.line("Nothing was taken out.")
	} else {
		p.line("Committed %s, which takes multidim out of: %s", gitrepo.Hash(r.Commit).Short(), text.OneLine(strings.Join(r.Files, ", ")))
	}
	p.notices("notice", r.Notices)
	return p.String()
}
