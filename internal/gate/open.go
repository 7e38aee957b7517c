package gate

import (
	"cmp"
	"errors"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
)

// A gate is one change, and the rules that judge it.
type gate struct {
	Options
	repo             *gitrepo.Repo
	base, start, tip gitrepo.Hash // start is the merge base; all are "" before the first commit

	whole  source.Change  // of the repository, since start
	merged *source.Change // during a merge: the same, since what is being merged in
	change source.Change  // the part of whole in the store's folder

	baseFiles              *source.Tree // the store's folder in the base, whose rules apply
	baseHasStore, hasStore bool
	notices                []string

	after   *check.Project // the store's folder after the change, under the base's rules
	review  review
	earlier map[string]bool // the answers of the base, once they are needed
}

func (g *gate) settings() catalog.Settings { return g.after.Catalog.Settings }

// open finds the change and its rules. The caller closes baseFiles.
func open(o Options) (*gate, error) {
	search := store.NewSearch(o.Repo, o.Dir)
	repo, err := gitrepo.Open(search.From)
	if errors.Is(err, gitrepo.ErrNoRepository) {
		return nil, hint.Errorf("%s is %w, so there is no change to judge", search.From, err).Fix("check the repository out first, or leave out --base and --changed")
	} else if err != nil {
		return nil, err
	}
	repo.MayFetch = !o.Offline
	if repo.Bare {
		o.Rev = cmp.Or(o.Rev, "HEAD")
	}
	g := &gate{Options: o, repo: repo}
	if err := g.findCommits(); err != nil {
		return nil, err
	}
	top, err := source.Commit(repo, g.base)
	if err == nil {
		err = g.findChange(search, top)
	}
	if err == nil {
		err = g.findRules()
	}
	if err != nil {
		top.Close()
	}
	return g, err
}

func (g *gate) findCommits() error {
	head, err := g.repo.Head()
	g.tip = head.Commit
	if g.Rev != "" && err == nil {
		g.tip, err = g.repo.Resolve(g.Rev)
	}
	if err != nil || g.tip == "" && (g.Changed || g.Base == "HEAD") {
		return err // in a new repository, everything is new
	}
	if g.Changed {
		base, _ := g.repo.DefaultBase()
		g.Base = string(cmp.Or(base, head.Commit))
		if base == "" {
			g.notices = append(g.notices, "no default branch was found, so only what is uncommitted was judged; name the branch with --base")
		}
	}
	if g.tip == "" {
		_, err := g.repo.Resolve("HEAD") // it says that there is no commit
		return err
	}
	g.base, g.start, err = g.repo.FindBase(g.Base, g.tip, g.Terminal)
	return err
}

// findChange compares the versions, and finds the store's folder in them.
func (g *gate) findChange(search store.Search, base *source.Tree) (err error) {
	after := source.Working(g.repo.Root, g.repo)
	if g.Rev != "" {
		after, err = base.At(g.tip)
	}
	// The base is asked first, so that a change can neither remove nor shadow the store.
	folder, found, searchErr := search.In(base)
	g.baseHasStore = found
	if !found && err == nil && searchErr == nil {
		folder, found, searchErr = search.In(after)
	}
	if err := cmp.Or(err, searchErr); err != nil {
		return err
	}
	g.hasStore, g.baseFiles = found, base.Folder(folder)
	if !found {
		g.notices = append(g.notices, check.NoStore)
	}
	since := func(commit gitrepo.Hash) (source.Change, error) {
		before, err := base.At(commit)
		if err != nil {
			return source.Change{}, err
		}
		return source.Compare(before, after)
	}
	g.whole, err = since(g.start)
	if err != nil {
		return err
	}
	g.change = g.whole.Folder(folder)
	if theirs := g.mergedIn(); theirs != "" && theirs != g.start {
		g.merged = new(source.Change)
		*g.merged, err = since(theirs)
	}
	return err
}

// mergedIn returns the commit whose work an unfinished merge brings into the
// working tree, and that the author therefore does not answer for.
func (g *gate) mergedIn() gitrepo.Hash {
	theirs := g.repo.Merging()
	if g.Rev != "" || theirs == "" {
		return ""
	}
	if g.base != g.tip {
		theirs, _ = g.repo.MergeBase(g.base, theirs)
	}
	return theirs
}

func (g *gate) findRules() error {
	rules, review, err := g.rules()
	if err != nil {
		return err
	}
	rules.HasFile = check.EvidenceIn(g.change.After, rules.Catalog.Settings)
	g.review, g.after = review, &check.Project{Rules: rules, Files: g.change.After, Dir: store.Absolute(g.Dir, g.Dir), Notices: g.notices}
	return nil
}
