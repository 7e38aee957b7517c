package hook

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
)

// A site is a folder that an agent works in, and the lessons in force there.
type site struct {
	inForce
	root    string        // the team's store; without one, the top of the worktree, or else the working directory
	repo    *gitrepo.Repo // nil outside a repository
	lessons *lesson.Set
}

// worktreeOf returns the repository whose working tree holds dir, or nil.
func worktreeOf(dir string) *gitrepo.Repo {
	if repo, err := gitrepo.Open(dir); err == nil && !repo.Bare {
		return repo
	}
	return nil
}

// teamStore returns the folder of the store above dir, or else of the one that its repository serves to agents, or "".
func (t *turn) teamStore(dir string) string {
	s, found, err := store.NewSearch(t.namedStore, dir).OnDisk()
	if err == nil && !found {
		s = agent.ServedStore(dir)
	}
	if err != nil || s == nil {
		return ""
	}
	return s.Root
}

// rootFor returns the root of the site that work in dir belongs to.
func (t *turn) rootFor(dir string) string {
	if own := t.teamStore(dir); own != "" {
		return own
	}
	here, repo := t.teamStore(t.Dir), worktreeOf(dir)
	if repo == nil {
		return cmp.Or(here, t.Dir)
	}
	if _, isInside := nameIn(repo.Root, here); isInside {
		return here
	}
	return repo.Root
}

// openSites opens each of the roots once, and the sites that more gives for them.
func (t *turn) openSites(roots []string, more func(*site) []string) (sites []*site, failure error) {
	given := len(roots)
	for i := 0; i < len(roots); i++ {
		if slices.Contains(roots[:i], roots[i]) {
			continue
		}
		s, err := t.openSite(roots[i])
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		sites = append(sites, s)
		if i < given && t.namedStore == "" {
			roots = append(roots, more(s)...)
		}
	}
	return sites, failure
}

// others returns the roots of the other stores that may judge work in the site.
func (s *site) others() []string { return s.rootsOf(slices.Concat(s.Above, s.Below)) }

// around returns those whose lessons are asked of a prompt or a command. A store below another is asked only in its own folder.
func (s *site) around() []string {
	if s.TakesAnswers {
		return s.rootsOf(s.Above)
	}
	return s.others()
}

func (s *site) rootsOf(folders []string) []string {
	return slice.Map(folders, func(folder string) string { return filepath.Join(s.top(), folder) })
}

// sitesBeforeWork returns the sites of the working directories, and of the stores in some other folders.
// In each, it notes what fires already if this is the session's first event there.
func (t *turn) sitesBeforeWork(folders []string) ([]*site, error) {
	root := t.teamStore(t.Dir)
	if root == "" {
		root = cmp.Or(t.storeAround(), t.rootFor(t.Dir))
	}
	roots := []string{root}
	for _, folder := range slice.First(slices.Concat(t.Folders, folders), maxFolders) {
		if other := t.teamStore(store.Absolute(folder, t.Dir)); other != "" {
			roots = append(roots, other)
		}
	}
	sites, failure := t.openSites(roots, (*site).around)
	return slice.Keep(sites, func(s *site) bool {
		_, err := t.begin(s)
		failure = cmp.Or(failure, err)
		return err == nil
	}), failure
}

// maxFolders is how many folders one event is followed into.
const maxFolders = 32

// inSites returns what fires in those sites, each lesson once.
func (t *turn) inSites(folders []string, fire func(*site) []lesson.Firing) (fired []told, err error) {
	sites, err := t.sitesBeforeWork(folders)
	// A command that leads elsewhere is answered there.
	for _, s := range slices.Backward(sites) {
		elsewhere := fired
		for _, f := range fire(s) {
			if !slices.ContainsFunc(elsewhere, func(l told) bool { return keyOf(l.Lesson) == keyOf(f.Lesson) }) {
				fired = append(fired, told{Firing: f, site: s})
			}
		}
	}
	return fired, err
}

// storeAround returns a store that the session has worked in, and whose folder holds the working directory; or "".
// An agent that steps into a submodule, which has no store, still runs its commands for the project around it.
func (t *turn) storeAround() string {
	for _, s := range recordsIn[start](t.session, startsFolder) {
		if _, inside := nameIn(s.Root, t.Dir); inside && exists(filepath.Join(s.Root, catalog.SettingsFile)) {
			return s.Root
		}
	}
	return ""
}

// openGate opens the gate as `check --changed` does, with the personal lessons too. The caller closes it.
func openGate(root string) (*gate.Gate, error) {
	return gate.Open(gate.Options{Options: check.Options{Dir: root, Repo: root}, Exactly: true, Changed: true,
		Purpose: gate.Reminding, Personal: store.PersonalIfAny()})
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// judgesWork reports whether an agent's edits can be asked about here.
func (s *site) judgesWork() bool {
	return s.TakesAnswers || s.repo != nil && slices.ContainsFunc(s.Lessons[lesson.Personal], (*lesson.Lesson).OnCode)
}

// top returns the folder from which the site's paths are named.
func (s *site) top() string {
	if s.repo != nil {
		return s.repo.Root
	}
	return s.root
}

// nameIn returns a path as a name from dir, if it lies there.
func nameIn(dir, path string) (string, bool) {
	name, err := filepath.Rel(dir, path)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// A told is a firing as the agent is told of it.
type told struct {
	lesson.Firing
	site    *site
	cause   string // what set it off
	inProse bool   // a document set it off, and must answer it itself
}

// keyOf is the same for a lesson in every worktree, and differs from another store's lesson of that id.
func keyOf(l *lesson.Lesson) string { return l.ID + "\x00" + l.Statement }

// takesAnswer reports whether `multidim answer` is the way to answer the lesson.
func (l told) takesAnswer() bool {
	return l.site.TakesAnswers && l.NeedsAnswer() && !l.inProse && !l.forbids()
}

func (l told) forbids() bool { return len(l.Forbidden()) > 0 && !l.inProse }

func sortGravestFirst(lessons []told) {
	slices.SortStableFunc(lessons, func(a, b told) int { return a.Lesson.Severity.Rank() - b.Lesson.Severity.Rank() })
}

// unsaid returns the gravest lessons that the agent has not been told, and marks them. The others wait for their next firing.
func (t *turn) unsaid(fired []told) (fresh []told) {
	sortGravestFirst(fired)
	for _, l := range fired {
		if len(fresh) < maxLessons && t.isNew(t.saidMark(l)) {
			fresh = append(fresh, l)
			t.say(l)
		}
	}
	return fresh
}
