package gate

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// This file is about a repository that has more than one store.

// Run judges a change, or every document if the options name no base. It asks the store
// of the working directory, and each one below that. The stores above are named.
func Run(o Options) (*Result, error) {
	r, found, err := runOne(o)
	if err != nil {
		return nil, err
	}
	for i, folder := range found.below {
		inner := o
		inner.Repo, inner.Store, inner.Paths, inner.Exactly = filepath.Join(found.top, folder), nil, nil, true
		for _, given := range o.Paths {
			if name := store.Absolute(given, o.Dir); isWithin(name, inner.Repo) {
				inner.Paths = append(inner.Paths, given)
			} else if isWithin(inner.Repo, name) {
				inner.Paths = append(inner.Paths, inner.Repo)
			}
		}
		if len(o.Paths) > 0 && len(inner.Paths) == 0 && !r.IsChange {
			continue
		}
		more, _, err := runOne(inner)
		switch {
		case err != nil:
			return nil, err
		case i == 0 && !found.hasStore && len(o.Paths) == 0:
			r = more // and the default settings have no say
		default:
			r.add(more)
		}
	}
	for _, folder := range found.above {
		r.Notices = append(r.Notices, "the store in "+text.Quote(folder)+" lies above this one, and its lessons are asked from there: "+
			"run `multidim check --changed` in "+text.OneLine(filepath.Join(found.top, folder))+" to ask both")
	}
	return r, nil
}

func isWithin(name, folder string) bool {
	return source.Within(filepath.ToSlash(name), filepath.ToSlash(folder))
}

// neighbours are the other stores of a repository, as folders from its top.
type neighbours struct {
	top          string
	hasStore     bool // the working directory has one itself
	above, below []string
}

func runOne(o Options) (*Result, neighbours, error) {
	if o.Base == "" && !o.Changed {
		return runWithoutChange(o.Options)
	}
	g, err := Open(o)
	if err != nil {
		return nil, neighbours{}, err
	}
	defer g.Close()
	r, err := g.Judge()
	if err != nil {
		return nil, neighbours{}, err
	}
	below, err := g.StoresBelow()
	return r, neighbours{g.Repo.Root, g.HasStore, catalog.StoresAbove(g.Files), below}, err
}

func runWithoutChange(o check.Options) (*Result, neighbours, error) {
	p, err := check.Open(o)
	if err != nil {
		return nil, neighbours{}, err
	}
	defer p.Files.Close()
	checked, err := p.Run(o)
	if err != nil || !p.Files.InRepository() {
		return &Result{Result: *cmp.Or(checked, &check.Result{})}, neighbours{}, err
	}
	names, err := p.Files.Named(catalog.SettingsFile)
	found := neighbours{p.Files.Top().Dir, p.Files.Holds(catalog.SettingsFile), catalog.StoresAbove(p.Files), storesAmong(p, names)}
	return &Result{Result: *checked}, found, err
}

// StoresBelow returns the folders, from the top, of the stores below the gate's: those of the base, and those that the change brings.
func (g *Gate) StoresBelow() ([]string, error) {
	names, err := g.stores.Base.Files.Named(catalog.SettingsFile)
	for _, e := range g.change.Edits {
		if e.Is == source.File && path.Base(e.Name) == catalog.SettingsFile {
			names = append(names, e.Name)
		}
	}
	return storesAmong(g.Project, names), err
}

// dataFolders hold files for tests and for readers. A store in one is such a file.
var dataFolders = []string{"testdata", "fixtures", "examples"}

// storesAmong returns the folders of the named settings files, but for the project's own, and for those that are data.
func storesAmong(p *check.Project, names []string) []string {
	ignore := pattern.NewPaths(p.Catalog.Settings.Ignore)
	folders := slice.Map(slice.Keep(names, func(name string) bool {
		isData := slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
			return slices.Contains(dataFolders, strings.Trim(part, "_"))
		})
		isIgnored := len(p.Catalog.Settings.Ignore) > 0 && ignore.Takes(p.Files.FromTop(name))
		return name != catalog.SettingsFile && !isData && !isIgnored
	}), func(name string) string { return p.Files.FromTop(path.Dir(name)) })
	slices.Sort(folders)
	return slices.Compact(folders)
}

// add joins another store's result to r.
func (r *Result) add(more *Result) {
	r.Changes, r.Questioned = append(r.Changes, more.Changes...), append(r.Questioned, more.Questioned...)
	r.Code, r.Documents = append(r.Code, more.Code...), append(r.Documents, more.Documents...)
	r.Add(&more.Result)
}
