package history

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// filesToEdit returns the files that some paths stand for, from the top of their repository.
// A file need not exist yet, and a folder stands for the files that are in it.
func filesToEdit(p *check.Project, paths []string) (names []string) {
	if len(paths) == 0 {
		return nil
	}
	// A store that was named with --repo may lie outside the repository that is worked in.
	tops := []*source.Tree{p.Files.Top()}
	if repo, err := gitrepo.Open(p.Dir); err == nil && repo.Root != tops[0].Dir {
		tops = append(tops, source.Working(repo.Root, repo))
	}
	for _, given := range paths {
		top, name := locate(given, p.Dir, tops)
		if top == nil {
			p.Notices = append(p.Notices, fmt.Sprintf("%s lies outside %s, so no lesson was tried on it", text.Quote(given), tops[0].Dir))
		} else if info, err := top.Lstat(name); err != nil || !info.IsDir() {
			names = append(names, name)
		} else {
			for entry, err := range top.List(name) {
				if err == nil {
					names = append(names, entry.Name)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// locate returns the repository that holds a path, and its name there. A relative path starts at dir.
// If nothing lies there, it may start at the repository's top: agents write both.
func locate(given, dir string, tops []*source.Tree) (*source.Tree, string) {
	given = filepath.Clean(given)
	from := func(start string) string { // a link keeps its own name
		return filepath.Join(store.Absolute(filepath.Dir(given), start), filepath.Base(given))
	}
	exists := func(name string) bool {
		_, err := os.Lstat(name)
		return err == nil
	}
	tries := []string{from(dir), from(tops[0].Dir)}
	if !exists(tries[0]) && (exists(tries[1]) || !exists(filepath.Dir(tries[0])) && exists(filepath.Dir(tries[1]))) {
		slices.Reverse(tries)
	}
	for _, absolute := range tries {
		for _, top := range tops {
			if name, err := filepath.Rel(top.Dir, absolute); err == nil && filepath.IsLocal(name) {
				return top, filepath.ToSlash(name)
			}
		}
	}
	return nil, ""
}
