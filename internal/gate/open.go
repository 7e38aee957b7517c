package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
)

// Options say which change to judge: Rev, or the working tree, since its merge base with Base.
type Options struct {
	check.Options
	Base          string    // with none and without Changed, every document is judged, and no code
	Changed       bool      // the base is the default branch
	CodeOnlyWarns bool      // one commit is judged, and the answer may come in a later one
	Terminal      io.Writer // where a fetch shows its progress, or nil

	// Personal is the user's own store, or nil. Its lessons are only suggested, so they change no verdict.
	Personal *store.Store

	// Reminding is for a driver that helps with work and does not pass or fail it. Nothing is fetched, and it
	// makes do: without a base or a repository, and with the last good version of a file that is broken.
	Reminding bool
}

// A Gate is one change, and the rules and lessons in force for it.
type Gate struct {
	*check.Project               // the store's folder as the change leaves it, under the rules in force
	Repo           *gitrepo.Repo // nil if a reminder is outside any
	HasStore       bool

	options          Options
	base, start, tip gitrepo.Hash // start is the merge base; all are "" before the first commit
	noBase           string       // why HEAD stands in for the base, if it does
	stores           stores

	whole  source.Change  // of the repository, since start
	merged *source.Change // during a merge: the same, since what is being merged in
	change source.Change  // the part of whole in the store's folder
}

// Open finds a change's commits and the rules in force. It does not look at what changed. The caller closes it.
func Open(o Options) (*Gate, error) {
	g := &Gate{options: o, Project: &check.Project{Dir: store.Absolute(o.Dir, o.Dir)}}
	search := store.NewSearch(o.Repo, o.Dir)
	repo, err := gitrepo.Open(search.From)
	switch {
	case err == nil:
		g.Repo = repo
		err = g.findVersions(search)
	case o.Reminding:
		var s *store.Store
		s, g.HasStore, err = search.OnDisk()
		if err == nil {
			files := source.Working(s.Root, nil)
			g.stores = stores{Base: storeVersion{Files: files}, Start: storeVersion{Files: files}, Changed: storeVersion{Files: files}}
		}
	case errors.Is(err, gitrepo.ErrNoRepository):
		err = hint.Errorf("%s is %w, so there is no change to judge", search.From, err).
			Fix("check the repository out first, or leave out --base and --changed")
	}
	if err == nil {
		g.Files = g.stores.Changed.Files
		g.Rules, err = g.inForce()
	}
	if err != nil {
		g.Close()
		return nil, err
	}
	g.HasFile = g.settings().Answers.EvidenceIn(g.Files)
	return g, nil
}

// Close releases the commits' files.
func (g *Gate) Close() {
	if g.stores.Base.Files != nil {
		g.stores.Base.Files.Close()
	}
}

func (g *Gate) settings() catalog.Settings { return g.Catalog.Settings }

// Folder is where the store lies, from the top of the repository.
func (g *Gate) Folder() string { return g.Files.FromTop(".") }

// InBase returns the store's folder as the base has it, under the rules in force.
func (g *Gate) InBase() *check.Project { return g.at(g.stores.Base.Files) }

func (g *Gate) at(files *source.Tree) *check.Project {
	return &check.Project{Rules: g.Rules, Files: files, Dir: g.Dir}
}

func (g *Gate) notice(format string, args ...any) {
	g.Notices = append(g.Notices, fmt.Sprintf(format, args...))
}

func (g *Gate) findCommits() error {
	o := &g.options
	g.Repo.MayFetch = !o.Reminding
	if g.Repo.Bare {
		o.Rev = cmp.Or(o.Rev, "HEAD")
	}
	head, err := g.Repo.Head()
	g.tip = head.Commit
	if o.Rev != "" && err == nil {
		g.tip, err = g.Repo.Resolve(o.Rev)
	}
	if err != nil || g.tip == "" && (o.Changed || o.Base == "HEAD") {
		return err // in a new repository, everything is new
	}
	if o.Changed {
		base, _ := g.Repo.DefaultBase()
		o.Base = string(cmp.Or(base, head.Commit))
		if base == "" {
			g.noBase = "no default branch was found; name it with --base"
		}
	}
	if g.tip == "" {
		_, err := g.Repo.Resolve("HEAD") // it says that there is no commit
		return err
	}
	g.base, g.start, err = g.Repo.FindBase(o.Base, g.tip, o.Terminal)
	if err != nil && o.Reminding && o.Changed {
		g.base, g.start, g.noBase = g.tip, g.tip, err.Error()
		return nil
	}
	return err
}

// findVersions finds the store's folder in the base, where the change starts, and as the change leaves it.
func (g *Gate) findVersions(search store.Search) error {
	if err := g.findCommits(); err != nil {
		return err
	}
	base, err := source.Commit(g.Repo, g.base)
	if err != nil {
		return err
	}
	g.stores.Base.Files = base // so that it is closed
	start, startErr := base.At(g.start)
	changed := source.Working(g.Repo.Root, g.Repo)
	if g.options.Rev != "" {
		changed, err = base.At(g.tip)
	}
	// The base is asked first, so that a change can neither remove nor shadow the store.
	folder, found, searchErr := search.In(base)
	if !found && cmp.Or(err, searchErr) == nil {
		folder, found, searchErr = search.In(changed)
	}
	if err := cmp.Or(startErr, err, searchErr); err != nil {
		return err
	}
	g.HasStore = found
	g.stores.Base.Files, g.stores.Start.Files, g.stores.Changed.Files = base.Folder(folder), start.Folder(folder), changed.Folder(folder)
	return nil
}

// Since makes the change begin no later than a commit, if the base is a local branch. That one moves
// with the commits that are made on it, which would then be no part of the change. The rules stay as they are.
func (g *Gate) Since(commit gitrepo.Hash) {
	if commit == "" || commit == g.base {
		return
	}
	if _, onRemote := g.Repo.DefaultBase(); onRemote {
		return
	}
	earlier, _ := g.Repo.MergeBase(g.base, commit)
	base, start, err := g.Repo.FindBase(string(cmp.Or(earlier, commit)), g.tip, nil)
	baseFiles, baseErr := g.stores.Base.Files.At(base)
	startFiles, startErr := g.stores.Base.Files.At(start)
	if cmp.Or(err, baseErr, startErr) == nil {
		g.base, g.start, g.stores.Base.Files, g.stores.Start.Files = base, start, baseFiles, startFiles
	}
}

// compare finds what changed.
func (g *Gate) compare() (err error) {
	start, changed := g.stores.Start.Files.Top(), g.Files.Top()
	g.whole, err = source.Compare(start, changed)
	if err != nil {
		return err
	}
	g.change = g.whole.Folder(g.Folder())
	g.Files = g.change.After // it now knows which files git would hold
	g.HasFile = g.settings().Answers.EvidenceIn(g.Files)
	if theirs := g.mergedIn(); theirs != "" && theirs != g.start {
		before, err := start.At(theirs)
		if err != nil {
			return err
		}
		g.merged = new(source.Change)
		*g.merged, err = source.Compare(before, changed)
		return err
	}
	return nil
}

// mergedIn returns the commit whose work an unfinished merge brings into the
// working tree, and that the author therefore does not answer for.
func (g *Gate) mergedIn() gitrepo.Hash {
	theirs := g.Repo.Merging()
	if g.options.Rev != "" || theirs == "" {
		return ""
	}
	if g.base != g.tip {
		theirs, _ = g.Repo.MergeBase(g.base, theirs)
	}
	return theirs
}
