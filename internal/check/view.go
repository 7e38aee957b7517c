package check

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/document"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// A site is where a store lies. Inside this package a file's name is its path
// from there, with slashes; one that was named elsewhere starts with "../".
type site struct {
	root  string
	dir   string      // the working directory
	place store.Place // without a Repo outside a repository
}

func (s site) onDisk(name string) string {
	if filepath.IsAbs(name) {
		return name // on another drive
	}
	return filepath.Join(s.root, filepath.FromSlash(name))
}

// nameOf turns a path that a user gave into a name. A link keeps its own name.
func (s site) nameOf(given string) string {
	absolute := filepath.Join(store.Absolute(filepath.Dir(given), s.dir), filepath.Base(given))
	if info, err := os.Stat(absolute); err == nil && info.IsDir() {
		absolute = store.Absolute(absolute, s.dir)
	}
	if name, err := filepath.Rel(s.root, absolute); err == nil {
		return filepath.ToSlash(name)
	}
	return absolute
}

func (s site) file(name string) File {
	f := File{Path: s.onDisk(name), RepoPath: path.Join(s.place.Folder, name)}
	if shown, err := filepath.Rel(s.dir, f.Path); err == nil && (fs.ValidPath(name) || !strings.HasPrefix(filepath.ToSlash(shown), "../../../")) {
		f.Path = shown
	}
	f.Path = filepath.ToSlash(f.Path)
	return f
}

// A view is the files below a site, in the working tree or in a commit.
type view struct {
	site
	fs   fs.FS
	tree *gitrepo.Tree // nil for the working tree
}

func (v view) read(name string) ([]byte, error) {
	fsys, inside := v.fs, name
	if !fs.ValidPath(name) && v.tree == nil {
		fsys, inside = os.DirFS(filepath.Dir(v.onDisk(name))), path.Base(name)
	}
	if info, err := fs.Stat(fsys, inside); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file") // opening a pipe would wait for good
	}
	return catalog.ReadAtMost(fsys, inside, document.MaxSize)
}

func (v view) stat(name string) (fs.FileInfo, error) {
	if v.tree != nil {
		return v.tree.Stat(name)
	}
	return os.Lstat(v.onDisk(name))
}

// list returns the files below a folder, less those that are both untracked and git-ignored.
func (v view) list(folder string) ([]string, error) {
	if v.tree == nil && v.place.Repo != nil && fs.ValidPath(folder) {
		names, err := v.place.Files(path.Join(v.place.Folder, folder))
		for i, name := range names {
			names[i] = path.Join(folder, name)
		}
		if len(names) > 0 || err != nil || folder == "." {
			return names, err
		}
	}
	var names []string
	err := v.walk(folder, func(name string) bool {
		names = append(names, name)
		return true
	})
	return names, err
}

// walk calls visit for each file below a folder, until it returns false.
func (v view) walk(folder string, visit func(name string) bool) error {
	fsys, from, prefix := v.fs, folder, "."
	if v.tree == nil {
		fsys, from, prefix = os.DirFS(v.onDisk(folder)), ".", folder
	}
	return fs.WalkDir(fsys, from, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrPermission) && name != from:
			return fs.SkipDir
		case err != nil:
			return err
		case entry.IsDir() && v.tree == nil && name != from && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && !visit(path.Join(prefix, name)):
			return fs.SkipAll
		}
		return nil
	})
}

// present drops the names that git lists and the working tree no longer has.
func (v view) present(names []string) []string {
	if v.tree != nil {
		return names
	}
	return keep(names, func(name string) bool {
		_, err := v.stat(name)
		return !errors.Is(err, fs.ErrNotExist)
	})
}

// documents returns the names of the documents to judge: those that the given
// files, folders and patterns stand for, or with none given, all that s takes.
func (v view) documents(s selection, given []string) ([]string, error) {
	if len(given) == 0 {
		names, err := v.list(".")
		return v.present(keep(names, s.takes)), err
	}
	var all []string
	for _, arg := range given {
		names, err := v.expand(s, arg)
		if err != nil {
			return nil, err
		}
		all = append(all, v.present(names)...)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

func (v view) expand(s selection, arg string) ([]string, error) {
	name := v.nameOf(arg)
	info, err := v.stat(name)
	switch {
	case err == nil && info.IsDir():
		names, err := v.list(name)
		return s.inFolder(name, names), err
	case err == nil || v.tree != nil && !errors.Is(err, fs.ErrNotExist) && fs.ValidPath(name):
		return []string{name}, nil
	case strings.ContainsAny(arg, "*?{["):
		names, err := v.list(".")
		return keep(names, func(n string) bool { return matches([]string{name}, n) && !s.isBlank(n) }), err
	}
	return nil, hint.Errorf("%s does not exist", text.OneLine(arg)).Fix("name a file or a folder, or none to judge every document")
}
