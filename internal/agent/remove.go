package agent

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
)

// UnwireProject undoes WireProject. The notices name what it leaves.
func UnwireProject(place store.Place, names []string, serverAlone bool) (files []gitrepo.File, notices []string) {
	wanted, _ := clientsNamed(names) // the caller has checked them
	e := editingProject(place)
	e.unwire(wanted)
	if serverAlone {
		e.edit(ClientPath, false, func(f *settingsFile) error { return jsonServer.remove(f, e.site) })
	}
	e.nameWhatIsLeft()
	files = e.toCommit(place)
	return files, e.notices
}

// unwire takes out what wire put in. A server's entry or a skill stays while a client that shares it keeps its hooks.
func (e *editing) unwire(wanted []client) {
	shared := map[string]string{} // the client that still needs each file
	for _, c := range clients {
		isWanted := slices.ContainsFunc(wanted, func(other client) bool { return other.name == c.name })
		if files := e.filesOf(c); !isWanted && e.inspect(c).Hooks {
			shared[files.servers], shared[files.skill] = c.name, c.name
		}
	}
	for _, c := range wanted {
		files := e.filesOf(c)
		e.edit(files.hooks, c.comments, inJSON(c.removeHooks))
		for _, name := range []string{files.servers, files.skill} {
			switch {
			case name == ClientPath && !e.inspect(c).Hooks: // the entry is there for another client, or for --mcp
			case shared[name] != "":
				e.notice(name + " stays, since " + shared[name] + " uses it too")
			case name == files.skill:
				e.edit(name, false, removeSkill)
			default:
				e.edit(name, c.comments, func(f *settingsFile) error { return c.server.remove(f, e.site) })
			}
		}
	}
}

// nameWhatIsLeft notes each file that has been through a removal, and still has an entry or a skill of multidim's.
func (e *editing) nameWhatIsLeft() {
	for _, f := range slice.Keep(e.files, func(f *settingsFile) bool { return f.err == nil && !f.isSpent }) {
		settings, _ := f.parse()
		isSkill := strings.HasSuffix(f.name, "SKILL.md") && strings.Contains(f.text, serverName)
		if isSkill || hasServer(settings) || runsHook(settings.Get("hooks"), `\w+`) {
			e.notice("what " + f.name + " has for multidim is not as init wrote it, and was left; take it out yourself")
		}
	}
}

func (e *editing) notice(said string) {
	if !slices.Contains(e.notices, said) {
		e.notices = append(e.notices, said)
	}
}
