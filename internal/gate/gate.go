// Package gate judges a change by the rules of its base. The change can add to
// those rules and cannot take from them, and it answers only for what it makes
// worse. It sees both versions through package source, so the working tree and a
// commit get the same verdict.
package gate

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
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
	Base     string    // with none, there is no change, and every document is judged
	Terminal io.Writer // where a fetch shows its progress, or nil
}

// A Result is what a check found, and what the change does to the store.
type Result struct {
	check.Result
	Base       string           `json:"base,omitempty"`
	Changes    []catalog.Change `json:"store_changes,omitempty"`
	Questioned []Questioned     `json:"questioned,omitempty"`

	edits int // files that the change touches
}

// Questioned lists the untouched documents that a new trap fires on.
type Questioned struct {
	Trap      string   `json:"trap_id"`
	Documents []string `json:"documents"`
}

// Run judges a change.
func Run(o Options) (*Result, error) {
	if o.Base == "" {
		return judgeEverything(o)
	}
	search := store.NewSearch(o.Repo, o.Dir)
	repo, err := gitrepo.Open(search.From)
	if errors.Is(err, gitrepo.ErrNoRepository) {
		return nil, hint.Errorf("%s is %w, so there is no base to compare with", search.From, err).Fix("check the repository out first, or leave out --base")
	} else if err != nil {
		return nil, err
	}
	repo.MayFetch = true
	if repo.Bare {
		o.Rev = cmp.Or(o.Rev, "HEAD")
	}
	if head, err := repo.Head(); err == nil && head.Commit == "" && o.Base == "HEAD" && o.Rev == "" {
		return judgeEverything(o) // a hook in a new repository, where everything is new
	}
	tip, err := repo.Resolve(cmp.Or(o.Rev, "HEAD"))
	if err != nil {
		return nil, err
	}
	base, start, err := repo.FindBase(o.Base, tip, o.Terminal)
	if err != nil {
		return nil, err
	}
	g := &gate{Options: o, search: search, repo: repo, base: base, tip: tip}
	return g.judgeFrom(start)
}

func judgeEverything(o Options) (*Result, error) {
	checked, err := check.Run(o.Options)
	if err != nil {
		return nil, err
	}
	return &Result{Result: *checked}, nil
}

// A gate is the judging of one change.
type gate struct {
	Options
	search    store.Search
	repo      *gitrepo.Repo
	base, tip gitrepo.Hash

	baseFiles    *source.Tree // the store's folder in the base, whose rules apply
	baseHasStore bool
	change       source.Change  // of the store's folder, since the merge base
	merged       *source.Change // during a merge: the same, since what is being merged in
	notices      []string
}

// judgeFrom judges the change that starts from that commit.
func (g *gate) judgeFrom(start gitrepo.Hash) (*Result, error) {
	top, err := source.Commit(g.repo, g.base)
	if err != nil {
		return nil, err
	}
	defer top.Close()
	if err := g.open(top, start); err != nil {
		return nil, err
	}
	rules, review, err := g.rules(start)
	if err != nil {
		return nil, err
	}
	after := &check.Project{Rules: rules, Files: g.change.After, Dir: store.Absolute(g.Dir, g.Dir), Notices: g.notices}
	files, names, err := g.judgeDocuments(after)
	if err != nil {
		return nil, err
	}
	questioned, err := questionedBy(review.added, after, names)
	files = append(files, after.StoreFiles(review.problems, nil)...)
	return &Result{*check.NewResult(files, after.Notices), string(g.base), review.changes, questioned, len(g.change.Edits)}, err
}

// open finds the change, and the store's folder in it.
func (g *gate) open(base *source.Tree, start gitrepo.Hash) (err error) {
	after := source.Working(g.repo.Root, g.repo)
	if g.Rev != "" {
		after, err = base.At(g.tip)
	}
	// The base is asked first, so that a change can neither remove nor shadow the store.
	folder, found, searchErr := g.search.In(base)
	g.baseHasStore = found
	if !found && err == nil && searchErr == nil {
		folder, found, searchErr = g.search.In(after)
	}
	if err := cmp.Or(err, searchErr); err != nil {
		return err
	}
	if !found {
		g.notices = append(g.notices, check.NoStore)
	}
	since := func(commit gitrepo.Hash) (source.Change, error) {
		before, err := base.At(commit)
		if err != nil {
			return source.Change{}, err
		}
		change, err := source.Compare(before, after)
		if err != nil {
			return source.Change{}, err
		}
		return change.Folder(folder), nil
	}
	g.baseFiles = base.Folder(folder)
	g.change, err = since(start)
	if theirs := g.mergedIn(); theirs != "" && theirs != start && err == nil {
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

// judgeDocuments judges the documents that the change touches, and returns their names too.
func (g *gate) judgeDocuments(after *check.Project) ([]check.File, []string, error) {
	ours, err := editedDocuments(g.change, after, g.Paths)
	if err != nil {
		return nil, nil, err
	}
	names, histories := ours.names, []*editedSet{ours}
	if g.merged != nil {
		theirs, err := editedDocuments(*g.merged, after, g.Paths)
		if err != nil {
			return nil, nil, err
		}
		names = check.Keep(names, func(name string) bool { return slices.Contains(theirs.names, name) })
		histories = append(histories, theirs)
	}
	duplicates, err := g.duplicateNumbers(names, ours, after)
	if err != nil {
		return nil, nil, err
	}
	files, err := after.JudgeAll(names, g.Fix, func(name string, judged check.Judgment) []analysis.Finding {
		for _, history := range histories {
			judged.Findings = history.newFindings(name, judged)
		}
		return slices.Concat(judged.Findings, duplicates[name])
	})
	for i := range files {
		if was, ok := ours.earlier[names[i]]; ok && was != names[i] {
			files[i].RenamedFrom = after.Shown(was)
		}
	}
	return files, names, err
}

// questionedBy finds the untouched documents that the change's new traps fire on.
func questionedBy(added *catalog.Catalog, after *check.Project, judged []string) ([]Questioned, error) {
	if added.TrapCount() == 0 {
		return nil, nil
	}
	names, err := after.Documents(nil)
	names = check.Keep(names, func(name string) bool {
		_, touched := slices.BinarySearch(judged, name)
		return !touched
	})
	var all []Questioned
	for i, asked := range after.Asked(added, names) {
		for _, firing := range asked {
			at := slices.IndexFunc(all, func(q Questioned) bool { return q.Trap == firing.Trap.ID })
			if at < 0 {
				at, all = len(all), append(all, Questioned{Trap: firing.Trap.ID})
			}
			all[at].Documents = append(all[at].Documents, after.Shown(names[i]))
		}
	}
	return all, err
}
