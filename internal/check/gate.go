package check

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/store"
)

// A gate judges a change by the rules of its base. The change can add to those
// rules and cannot take from them, and it answers only for what it makes worse.
type gate struct {
	base   view // the revision whose rules apply
	before view // the merge base, which the change started from
	change view

	hasStore bool // the base has one
	notices  []string
	closers  []func()
}

func runGate(o Options) (*Result, error) {
	g := &gate{}
	defer func() {
		for _, close := range g.closers {
			close()
		}
	}()
	base, err := g.open(o)
	if err != nil {
		return nil, err
	}
	j, review, err := g.rules(o.Template)
	if err != nil {
		return nil, err
	}
	edits, err := g.editedDocuments(j.selection, o.Paths)
	if err != nil {
		return nil, err
	}
	files, err := j.judgeAll(g.change, edits.names, o.Fix, func(name string, m judgment) []analysis.Finding {
		if was, ok := edits.earlier[name]; ok && len(m.findings) > 0 {
			return g.newFindings(j, name, was, m)
		}
		return m.findings
	})
	if err != nil {
		return nil, err
	}
	for i, name := range edits.names {
		if was, ok := edits.earlier[name]; ok && was != name {
			files[i].RenamedFrom = g.change.file(was).Path
		}
	}
	result := newResult(append(files, g.change.storeFiles(j.catalog.Settings.Rules, review.problems, nil)...), g.notices)
	result.Base, result.Changes = string(base), review.changes
	result.Questioned, err = g.questioned(j, review.added, edits.names)
	return result, err
}

// errFirstCommit means that the working tree is compared with a HEAD that has no
// commit yet, as a hook does in a new repository. Everything in it is then new.
var errFirstCommit = errors.New("nothing is committed yet")

// open finds the three versions, and the store's folder in them.
func (g *gate) open(o Options) (gitrepo.Hash, error) {
	dir := store.Absolute(o.Dir, o.Dir)
	start, named := dir, cmp.Or(o.Repo, os.Getenv("MULTIDIM_REPO"))
	if named != "" {
		start = store.Absolute(named, dir)
	}
	repo, err := gitrepo.Open(start)
	if errors.Is(err, gitrepo.ErrNoRepository) {
		return "", hint.Errorf("%s is %w, so there is no base to compare with", start, err).Fix("check the repository out first, or leave out --base")
	} else if err != nil {
		return "", err
	}
	repo.MayFetch = true
	if repo.Bare {
		o.Rev = cmp.Or(o.Rev, "HEAD")
	}
	if o.Base == "HEAD" && o.Rev == "" {
		if head, err := repo.Head(); err == nil && head.Commit == "" {
			return "", errFirstCommit
		}
	}
	tip, err := repo.Resolve(cmp.Or(o.Rev, "HEAD"))
	if err != nil {
		return "", err
	}
	base, mergeBase, err := repo.FindBase(o.Base, tip, o.Terminal)
	if err != nil {
		return "", err
	}
	baseTree, err := repo.Tree(base)
	if err != nil {
		return "", err
	}
	g.closers = append(g.closers, baseTree.Close)
	beforeTree, beforeErr := baseTree.At(mergeBase)
	tipTree, tipErr := baseTree.At(tip)
	from, relErr := filepath.Rel(repo.Root, start)
	if err := cmp.Or(beforeErr, tipErr, relErr); err != nil {
		return "", err
	}
	changed := fs.FS(tipTree)
	if o.Rev == "" {
		changed, tipTree = os.DirFS(repo.Root), nil
	}
	folder, err := g.findFolder(baseTree, changed, filepath.ToSlash(from), named != "")
	if err != nil {
		return "", err
	}
	at := site{filepath.Join(repo.Root, folder), dir, store.Place{Repo: repo, Folder: folder}}
	return base, cmp.Or(g.look(&g.base, at, baseTree), g.look(&g.before, at, beforeTree), g.look(&g.change, at, tipTree))
}

// findFolder looks for the store in the base first, so that a change can neither remove nor shadow it.
func (g *gate) findFolder(base, changed fs.FS, from string, named bool) (string, error) {
	for _, fsys := range []fs.FS{base, changed} {
		for at := from; ; at = path.Dir(at) {
			if _, err := fs.Stat(fsys, path.Join(at, catalog.SettingsFile)); err == nil {
				g.hasStore = fsys == base
				return at, nil
			} else if gitrepo.IsAbsent(err) {
				return "", err
			}
			if at == "." {
				break
			}
		}
	}
	if g.notices = append(g.notices, noStore); named {
		return from, nil
	}
	return ".", nil
}

func (g *gate) look(v *view, at site, tree *gitrepo.Tree) (err error) {
	if v.site = at; tree != nil {
		v.tree, err = tree.Folder(at.place.Folder)
		v.fs = v.tree
		return err
	}
	files, done, err := (&store.Store{Root: at.root}).Files()
	if err == nil {
		v.fs, g.closers = files, append(g.closers, done)
	}
	return err
}

// newFindings returns the findings that the document's earlier version did not have.
func (g *gate) newFindings(j *judge, name, was string, m judgment) []analysis.Finding {
	as := ""
	if m.doc != nil {
		as = m.doc.Template
	}
	// Judged under today's name, since a file's name may be its title.
	data, err := g.before.read(was)
	earlier := map[analysis.Identity]int{}
	for _, f := range j.judge(name, data, err, as).findings {
		if f.Code != analysis.DocumentUnreadable {
			earlier[f.Identity()]++
		}
	}
	return slices.DeleteFunc(slices.Clone(m.findings), func(f analysis.Finding) bool {
		earlier[f.Identity()]--
		return earlier[f.Identity()] >= 0
	})
}

// questioned finds the untouched documents that the change's new traps fire on.
func (g *gate) questioned(j *judge, added *catalog.Catalog, judged []string) ([]Questioned, error) {
	if added == nil || added.TrapCount() == 0 {
		return nil, nil
	}
	names, err := g.change.documents(j.selection, nil)
	names = keep(names, func(name string) bool { return !slices.Contains(judged, name) })
	var all []Questioned
	for i, passages := range j.passages(g.change, names) {
		for _, firing := range added.Fire(passages) {
			at := slices.IndexFunc(all, func(q Questioned) bool { return q.Trap == firing.Trap.ID })
			if at < 0 {
				at, all = len(all), append(all, Questioned{Trap: firing.Trap.ID})
			}
			all[at].Documents = append(all[at].Documents, g.change.file(names[i]).Path)
		}
	}
	return all, err
}

// passages returns, for each document, the text that traps fire on.
func (j *judge) passages(v view, names []string) [][]analysis.Passage {
	return parallel.Map(len(names), func(i int) []analysis.Passage {
		data, _ := v.read(names[i])
		doc, fault := j.read(names[i], data, "")
		if fault != nil {
			return nil
		}
		return append(doc.Claim.Request.Passages, analysis.Passage{Text: doc.Claim.Request.Subject})
	})
}
