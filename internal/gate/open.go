package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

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
	Base     string // with none and without Changed, every document is judged, and no code
	Changed  bool   // the base is the default branch
	Purpose  Purpose
	Exactly  bool      // the store that Repo names is meant, even if the base has only one above it
	Terminal io.Writer // where a fetch shows its progress, or nil

	// Personal is the user's own store, or nil. Its lessons are only suggested, so they change no verdict.
	Personal *store.Store
}

// A Purpose says what a driver does with the gate.
type Purpose int

const (
	// Judging gives a verdict, or else an error.
	Judging Purpose = iota

	// Committing judges one commit. Lessons on code only warn, since the answer may come in a later one.
	// Like those that follow, it goes by the last good version of a file that is broken.
	Committing

	// Answering helps with work, and does not pass or fail it. It makes do without a base or a repository.
	Answering

	// Reminding is the same, and never fetches.
	Reminding
)

func (p Purpose) makesDo() bool { return p >= Answering }

// A Gate is one change, and the rules and lessons in force for it.
type Gate struct {
	*check.Project               // the store's folder as the change leaves it, under the rules in force
	Repo           *gitrepo.Repo // nil if a reminder is outside any
	HasStore       bool

	options          Options
	base, start, tip gitrepo.Hash // start is the merge base; all are "" before the first commit
	noBase           string       // why HEAD stands in for the base, if it does
	stores           stores
	answerFlags      string

	whole  source.Change  // of the repository, since start, less what the base has already
	merged *source.Change // during a merge: the same, since what is being merged in
	change source.Change  // the part of whole in the store's folder
}

// Open finds a change's commits and the rules in force. It does not look at what changed. The caller closes it.
func Open(o Options) (*Gate, error) {
	g := &Gate{options: o, Project: &check.Project{Dir: store.Absolute(o.Dir, o.Dir)}}
	search := store.NewSearch(o.Repo, o.Dir)
	repo, err := gitrepo.Open(search.From)
	// A store elsewhere must not make its own repository's verdict pass for this one's.
	if _, ownErr := gitrepo.Open(g.Dir); ownErr != nil && !errors.Is(ownErr, gitrepo.ErrNoRepository) && !o.Purpose.makesDo() {
		return nil, ownErr
	}
	switch {
	case err == nil:
		g.Repo = repo
		err = g.findVersions(search)
	case o.Purpose.makesDo():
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
	if gitrepo.IsAbsent(err) && o.Purpose == Reminding && o.Base != "HEAD" {
		// A partial clone lacks the base's lessons. What is checked out, it has.
		g.Close()
		o.Base, o.Changed = "HEAD", false
		return Open(o)
	}
	if err != nil {
		g.Close()
		return nil, err
	}
	g.HasFile = g.settings().Answers.EvidenceIn(g.Files)
	return g, nil
}

// openForLesson opens the gate of the store that has a lesson. That is the nearest, or else one that is asked beside it.
func openForLesson(o Options, id string) (*Gate, error) {
	g, err := Open(o)
	if err != nil || g.Repo == nil || g.lessonFile(id) != nil {
		return g, err
	}
	below, _ := g.StoresBelow() // then the lesson is not found
	for _, folder := range slices.Concat(catalog.StoresAbove(g.Files), below) {
		o.Repo, o.Store, o.Exactly = filepath.Join(g.Repo.Root, folder), nil, true
		if other, err := Open(o); err == nil && other.lessonFile(id) != nil {
			g.Close()
			return other, nil
		} else if err == nil {
			other.Close()
		}
	}
	return g, nil
}

func (g *Gate) lessonFile(id string) *catalog.File {
	return cmp.Or(g.Catalog.LessonFile(id), g.stores.Changed.Catalog.LessonFile(id))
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
	isMeant := !g.options.Exactly || filepath.Join(g.Repo.Root, folder) == search.From
	if (!found || !isMeant) && cmp.Or(err, searchErr) == nil {
		folder, found, searchErr = search.In(changed)
	}
	if err := cmp.Or(startErr, err, searchErr); err != nil {
		return err
	}
	g.HasStore = found
	g.stores.Base.Files, g.stores.Start.Files, g.stores.Changed.Files = base.Folder(folder), start.Folder(folder), changed.Folder(folder)
	return nil
}

// compare finds what changed, as merging it into the base would.
func (g *Gate) compare() (err error) {
	start, changed := g.stores.Start.Files.Top(), g.Files.Top()
	g.whole, err = source.Compare(start, changed)
	if err != nil {
		return err
	}
	if g.start != g.base {
		g.whole, err = g.whole.WithRenames(g.Lessons.Watches).Onto(g.stores.Base.Files.Top(), g.Lessons.Watches)
	}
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
