package hook

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/store"
)

// A layer is a store's lessons, the team's or the user's own, and the worktree that they watch.
type layer struct {
	*catalog.Catalog
	store *store.Store
	repo  *gitrepo.Repo // nil outside a repository
}

// openLayer only reads. A lesson that is broken is left out.
func (t *turn) openLayer(s *store.Store, repo *gitrepo.Repo) (*layer, error) {
	lessons, err := readLessons(s, filepath.Join(t.session.cache, lessonsCache), func(trap *catalog.Trap) bool {
		return s.Personal || t.mayFire(trap) // a first event notes what the personal lessons on code fire on
	})
	return &layer{lessons, s, repo}, err
}

// mayFire spares an event the work of preparing lessons that it does not match by itself.
func (t *turn) mayFire(trap *catalog.Trap) bool {
	switch t.moment {
	case prompt, plan:
		return len(trap.Triggers) > 0
	case command:
		return len(trap.Commands) > 0
	case edit:
		return trap.OnCode()
	}
	return false
}

// worktreeOf returns the repository whose working tree holds dir, or nil.
func worktreeOf(dir string) *gitrepo.Repo {
	if repo, err := gitrepo.Open(dir); err == nil && !repo.Bare {
		return repo
	}
	return nil
}

// teamStore returns the store of the first of the folders that has one, or nil.
// That is the one above it, or else the one that its repository serves to agents.
func (t *turn) teamStore(dirs ...string) *store.Store {
	for _, dir := range dirs {
		s, found, err := store.NewSearch(t.namedStore, dir).OnDisk()
		if err == nil && !found {
			s = adopt.ServedStore(dir)
		}
		if err == nil && s != nil {
			return s
		}
	}
	return nil
}

// layers returns the lessons that apply in dir: the team's, if there is a store, and then the personal ones.
// A store that cannot be read is left out, and is an error only if no other is left.
func (t *turn) layers(team *store.Store, dir string) (layers []*layer, err error) {
	add := func(s *store.Store, watched string) {
		l, openErr := t.openLayer(s, worktreeOf(watched))
		if openErr == nil {
			layers = append(layers, l)
		}
		err = cmp.Or(err, openErr)
	}
	personal, personalErr := store.Personal()
	if team != nil && (personalErr != nil || team.Root != personal.Root) {
		add(team, team.Root)
	}
	if personalErr == nil && exists(personal.Root) {
		add(personal, dir)
	}
	if len(layers) > 0 {
		return layers, nil
	}
	return nil, err
}

// layersBeforeWork returns the layers of the working directory, and notes what
// fires there already if this is the session's first event in that place.
func (t *turn) layersBeforeWork() ([]*layer, error) {
	team := t.teamStore(t.dir)
	if team == nil && t.namedStore == "" {
		team = t.storeAround()
	}
	layers, err := t.layers(team, t.dir)
	for _, l := range layers {
		if _, err := t.begin(l); err != nil {
			return nil, err
		}
	}
	return layers, err
}

// storeAround returns a store that the session has worked in, and whose folder holds the working directory; or nil.
// An agent that steps into a submodule, which has no store, still runs its commands for the project around it.
func (t *turn) storeAround() *store.Store {
	for _, s := range recordsIn[start](t.session, startsFolder) {
		if _, inside := nameIn(s.Store, t.dir); inside && !s.Personal && exists(filepath.Join(s.Store, catalog.SettingsFile)) {
			return &store.Store{Root: s.Store}
		}
	}
	return nil
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// takesAnswers reports whether the layer's lessons can be answered. That takes a team's store in a repository.
func (l *layer) takesAnswers() bool { return !l.store.Personal && l.repo != nil }

// key tells the layers of a session apart.
func (l *layer) key() string {
	if l.store.Personal && l.repo != nil {
		return l.store.Root + "\x00" + l.repo.Root
	}
	return l.store.Root
}

// folder is where the store lies, from the top of the worktree.
func (l *layer) folder() string {
	if !l.takesAnswers() {
		return "."
	}
	folder, _ := nameIn(l.repo.Root, l.store.Root)
	return folder
}

func (l *layer) codeLessons() *gate.CodeLessons {
	return gate.NewCodeLessons(l.OnCode(), l.Settings, l.folder())
}

// nameIn returns a path as a name from dir, if it lies there.
func nameIn(dir, path string) (string, bool) {
	name, err := filepath.Rel(dir, path)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// A lesson is a trap that has fired.
type lesson struct {
	*catalog.Trap
	layer   *layer
	cause   string // what set it off
	inProse bool   // a document set it off, and must answer it itself
}

// key is the same for a lesson in every worktree, and differs from another store's lesson of that id.
func (l lesson) key() string { return l.ID + "\x00" + l.Statement }

func sortGravestFirst(lessons []lesson) {
	slices.SortStableFunc(lessons, func(a, b lesson) int { return a.Severity.Rank() - b.Severity.Rank() })
}

// unsaid returns the gravest lessons that the agent has not been told, and counts them as told. The others wait for their next firing.
func (t *turn) unsaid(fired []lesson) []lesson {
	sortGravestFirst(fired)
	var fresh []lesson
	for _, l := range fired {
		if len(fresh) < maxLessons && t.session.claim(t.session.said(), l.key()) {
			fresh = append(fresh, l)
		}
	}
	return fresh
}
