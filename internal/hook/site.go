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

// siteBeforeWork returns the site of the working directory, and notes what
// fires there already if this is the session's first event in that place.
func (t *turn) siteBeforeWork() (*site, error) {
	root := t.teamStore(t.Dir)
	if root == "" {
		root = cmp.Or(t.storeAround(), t.rootFor(t.Dir))
	}
	s, err := t.openSite(root)
	if err == nil {
		_, err = t.begin(s)
	}
	return s, err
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
	return gate.Open(gate.Options{Options: check.Options{Dir: root, Repo: root}, Changed: true, Reminding: true, Personal: store.PersonalIfAny()})
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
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
func (l told) takesAnswer() bool { return l.site.TakesAnswers && l.NeedsAnswer() && !l.inProse }

func sortGravestFirst(lessons []told) {
	slices.SortStableFunc(lessons, func(a, b told) int { return a.Lesson.Severity.Rank() - b.Lesson.Severity.Rank() })
}

// unsaid returns the gravest lessons that the agent has not been told, and counts them as told. The others wait for their next firing.
func (t *turn) unsaid(fired []told) (fresh []told) {
	sortGravestFirst(fired)
	for _, l := range fired {
		if len(fresh) < maxLessons && t.session.claim(t.session.said(), keyOf(l.Lesson)) {
			fresh = append(fresh, l)
		}
	}
	return fresh
}
