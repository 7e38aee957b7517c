package agent

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/value"
)

// A Wiring is how one client is set up, in the project's settings or in the user's.
type Wiring struct {
	Client    string   `json:"client"`
	Scope     Scope    `json:"scope"`
	Hooks     bool     `json:"hooks"`
	Server    bool     `json:"mcp"`
	ToApprove []string `json:"to_approve"` // what this user must still do in the client
	Problems  []string `json:"problems"`
}

// InProject says how the named clients are set up in a repository.
func InProject(place store.Place, names []string) []Wiring {
	wanted, _ := clientsNamed(names) // the caller has checked them
	return projectSite(place).wiringOf(wanted)
}

// InUse lists the clients that are wired up in the repository around dir, if there is one, and in the user's own settings.
func InUse(dir string) []Wiring {
	wired := []Wiring{}
	home, homeErr := userSite()
	// Where the home folder is a repository, its settings are the user's.
	if repo, err := gitrepo.Open(store.Absolute(dir, "")); err == nil && !repo.Bare && repo.Root != store.Absolute(home.home, "") {
		wired = append(wired, projectSite(store.Place{Repo: repo}).inUse()...)
	}
	if homeErr == nil {
		wired = append(wired, home.inUse()...)
	}
	return wired
}

// inUse lists the clients that someone has wired up. A server entry in a file that
// clients share counts for those with hooks, or else for the first of them.
func (s site) inUse() []Wiring {
	all := s.wiringOf(clients)
	counted := map[string]bool{}
	for i, w := range all {
		if w.Hooks {
			counted[s.filesOf(clients[i]).servers] = true
		}
	}
	var used []Wiring
	for i, w := range all {
		servers := s.filesOf(clients[i]).servers
		if w.Hooks || (w.Server || len(w.Problems) > 0) && !counted[servers] {
			used = append(used, w)
			counted[servers] = true
		}
	}
	return used
}

func (s site) wiringOf(wanted []client) []Wiring { return slice.Map(wanted, s.inspect) }

func (s site) inspect(c client) Wiring {
	w := Wiring{Client: c.name, Scope: s.scope, ToApprove: []string{}, Problems: []string{}}
	files := s.filesOf(c)
	for _, name := range slices.Compact([]string{files.hooks, files.servers}) {
		f := s.open(name, c.comments)
		settings, err := f.parse()
		if err != nil && strings.Contains(f.text, serverName) {
			w.Problems = append(w.Problems, fmt.Sprintf("%s cannot be read: %v", name, err))
		}
		if err == nil && f.wasUTF16 && strings.Contains(f.text, serverName) {
			w.Problems = append(w.Problems, name+" is saved as UTF-16, which agents cannot read; init makes it UTF-8")
		}
		if name == files.servers {
			w.Server = hasServer(settings)
		}
		if name == files.hooks && runsHook(settings.Get("hooks"), c.name) {
			w.Hooks = true
			w.Problems = slices.Concat(w.Problems, c.hookProblems(name, settings), s.switchedOff(c))
		}
	}
	if w.Hooks || w.Server {
		w.ToApprove = append(w.ToApprove, c.unapproved(s, w)...)
	}
	return w
}

// switchedOff names the settings that keep a client from running the hooks. The file nearest to the work decides.
func (s site) switchedOff(c client) (problems []string) {
	var names []string
	if s.scope == Project {
		if c.name == "claude" {
			names = append(names, filepath.Join(s.root, claudesLocalPath))
		}
		names = append(names, filepath.Join(s.root, c.project.hooks), filepath.Join(s.root, c.project.servers))
	}
	own, decided := c.user(s.home), false
	for _, name := range slices.Compact(append(names, own.hooks, own.servers)) {
		settings := notes(name)
		disable, config := settings.Get("disableAllHooks"), settings.Get("hooksConfig")
		enable := cmp.Or(config.Get("enabled").Text, settings.Get("features").Get("hooks").Text)
		if !decided && (isTrue(disable) || enable == "false") {
			problems = append(problems, name+" switches all hooks off")
		}
		decided = decided || disable.Kind == value.Bool || enable != ""
		if slices.ContainsFunc(config.Get("disabled").Items, func(v value.Value) bool { return v.Text == serverName }) {
			problems = append(problems, name+" switches multidim's hooks off")
		}
	}
	return problems
}

// NoticesOn tells of what keeps all the clients from running multidim.
func NoticesOn(wired []Wiring) []string {
	if slices.ContainsFunc(wired, func(w Wiring) bool { return w.Hooks || w.Server }) {
		if _, err := exec.LookPath("multidim"); err != nil {
			return []string{"multidim is not on your PATH, so agents cannot start it, and their hooks do nothing"}
		}
	}
	return []string{}
}
