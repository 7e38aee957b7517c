package gate

import (
	"cmp"
	"os"

	"github.com/multidim-go/multidim/internal/gitrepo"
)

// This file finds the commits of a change: its tip, its base, and where it left that base.

func (g *Gate) findCommits() error {
	o := &g.options
	g.Repo.MayFetch = o.Purpose != Reminding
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
	if g.tip == "" {
		_, err := g.Repo.Resolve("HEAD") // it says that there is no commit
		return err
	}
	err = g.findBase()
	if err != nil && o.Changed && o.Purpose.makesDo() {
		g.base, g.start, g.noBase = g.tip, g.tip, err.Error()
		return nil
	}
	return err
}

func (g *Gate) findBase() (err error) {
	o := &g.options
	// A runner may keep its checkout from job to job, and fetch only the commit that it builds.
	mayBeStale := o.Purpose == Judging && os.Getenv("CI") != "" && os.Getenv("CI") != "false"
	if o.Changed {
		o.Base, err = g.Repo.FindDefaultBranch(mayBeStale)
	}
	if err == nil && mayBeStale {
		err = g.refresh(o.Base)
	}
	if err == nil {
		g.base, g.start, err = g.Repo.FindBase(o.Base, g.tip, o.Terminal)
	}
	return err
}

// refresh fetches a remote's branch. actions/checkout has just done so if it left no credentials, so on GitHub that may fail.
func (g *Gate) refresh(branch string) error {
	if err := g.Repo.Refresh(branch, g.options.Terminal); os.Getenv("GITHUB_ACTIONS") == "" {
		return err
	}
	return nil
}

// Since makes the change begin no later than a commit, if the work is being done on the default branch itself, or that is
// a local one. It moves with the commits that are made on it, which would then be no part of the change.
// The rules stay as they are. Since reports whether the change now begins earlier.
func (g *Gate) Since(commit gitrepo.Hash) bool {
	if commit == "" || commit == g.base || !g.Repo.DefaultBranchMovesWithHead() {
		return false
	}
	earlier, _ := g.Repo.MergeBase(g.base, commit)
	base, start, err := g.Repo.FindBase(string(cmp.Or(earlier, commit)), g.tip, nil)
	baseFiles, baseErr := g.stores.Base.Files.At(base)
	startFiles, startErr := g.stores.Base.Files.At(start)
	if cmp.Or(err, baseErr, startErr) != nil || start == g.start {
		return false
	}
	g.base, g.start, g.stores.Base.Files, g.stores.Start.Files = base, start, baseFiles, startFiles
	return true
}
