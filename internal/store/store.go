// Package store is a catalog that lives in a git repository. It finds the
// store, keeps it loaded, and turns each learn, revert, add and import into one
// commit. It prints nothing.
package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
)

// A Store is safe for concurrent use.
type Store struct {
	Root     string // absolute and free of links
	Personal bool

	// ReadOnly keeps even the first-start import from writing.
	ReadOnly bool

	// Watch says that the store will be read many times, so that watching a
	// large one for changes pays off.
	Watch bool

	mu    sync.Mutex
	cache cache

	firstStart sync.Once
	greeting   []string // what the first-start import has to say
}

// Find returns the store that is named, else the one in MULTIDIM_REPO, else the
// nearest one upward from dir, else the personal one.
func Find(named, dir string) (*Store, error) {
	s, found, err := FindProject(named, dir)
	if found || err != nil {
		return s, err
	}
	home, err := dataFolder()
	if err != nil {
		return nil, err
	}
	s = &Store{Root: realPath(filepath.Join(home, "repo")), Personal: true}
	return s, guard(s.Root)
}

// FindProject is Find without the personal store. If there is no other, it
// returns an empty one at the top of dir's repository, which must only be read.
func FindProject(named, dir string) (s *Store, found bool, err error) {
	from := "--repo"
	if named == "" {
		named, from = os.Getenv("MULTIDIM_REPO"), "MULTIDIM_REPO"
	}
	if named != "" {
		if dir = Absolute(named, dir); !isFolder(dir) {
			return nil, false, cmp.Or(guard(dir), hint.Errorf("%s names %s, which is no folder", from, dir).
				Fix("check the path, or make a store there with `multidim init %s`", gitrepo.ShellWord(named)))
		}
	}
	dir = realPath(dir)
	top := dir
	if repo, err := gitrepo.Open(dir); err == nil {
		top = repo.Root
	}
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, catalog.SettingsFile)); err == nil {
			return &Store{Root: at}, true, guard(at)
		}
		if at == filepath.Dir(at) || named != "" && at == top {
			break
		}
	}
	if named != "" {
		return &Store{Root: dir}, true, guard(dir)
	}
	return &Store{Root: top}, false, nil
}

// Absolute resolves a path that a user gave from dir. A client's settings pass
// through no shell, so "~" is expanded here.
func Absolute(name, dir string) string {
	if home, err := os.UserHomeDir(); err == nil && (name == "~" || len(name) > 1 && name[0] == '~' && os.IsPathSeparator(name[1])) {
		name = home + name[1:]
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	return realPath(name)
}

// realPath follows the links in as much of a path as exists.
func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(realPath(parent), filepath.Base(name))
	}
	return name
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// guard keeps stores out of ~/.multidim, which belongs to another program.
func guard(root string) error {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil //nolint:nilerr // no home, no such folder
	}
	foreign := realPath(filepath.Join(home, ".multidim"))
	foreignInfo, _ := os.Stat(foreign)
	for at := root; at != filepath.Dir(at); at = filepath.Dir(at) {
		if info, _ := os.Stat(at); at == foreign || os.SameFile(info, foreignInfo) {
			return hint.Errorf("%s lies in ~/.multidim, which belongs to another program", root).Fix("keep the store in another folder")
		}
	}
	return nil
}

// dataFolder is where the Python server kept its store, and the personal one lies.
func dataFolder() (string, error) {
	if home := os.Getenv("MULTIDIM_MCP_HOME"); filepath.IsAbs(home) {
		return home, nil
	} else if home != "" {
		return "", hint.Errorf("MULTIDIM_MCP_HOME is %q, which is not an absolute path", home).Fix("give the whole path, or unset it")
	}
	home, err := os.UserHomeDir()
	data, usual := os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")
	switch runtime.GOOS {
	case "windows":
		data, usual = os.Getenv("LOCALAPPDATA"), filepath.Join(home, "AppData", "Local")
	case "darwin":
		data, usual = "", filepath.Join(home, "Library", "Application Support")
	}
	if filepath.IsAbs(data) {
		return filepath.Join(data, "multidim-mcp"), nil
	} else if err != nil {
		return "", hint.Errorf("there is no folder for the personal store: %w", err).Fix("set MULTIDIM_MCP_HOME, or name a store with --repo")
	}
	return filepath.Join(usual, "multidim-mcp"), nil
}

// Name is how a reply names the store.
func (s *Store) Name() string {
	if s.Personal {
		return s.Root + " (the personal store)"
	}
	return s.Root
}

// A Place is the repository that a store lies in, and where in it.
type Place struct {
	*gitrepo.Repo
	Folder string // "." at the top
}

// Place finds the store's repository. It is looked up each time, since one may be made at any moment.
func (s *Store) Place() (Place, error) {
	repo, err := gitrepo.Open(s.Root)
	if errors.Is(err, gitrepo.ErrNoRepository) || err == nil && s.Personal && repo.Root != s.Root {
		if s.Personal {
			return Place{}, hint.Errorf("the personal store is %w yet", gitrepo.ErrNoRepository).Fix("the first learn makes it")
		}
		return Place{}, hint.Errorf("%s is %w", s.Root, gitrepo.ErrNoRepository).Fix("run `multidim init %s`", gitrepo.ShellWord(s.Root))
	} else if err != nil {
		return Place{}, err
	}
	folder, err := filepath.Rel(repo.Root, s.Root)
	return Place{repo, filepath.ToSlash(folder)}, err
}

// At opens the store's folder as a commit has it. The caller closes it.
func (p Place) At(commit gitrepo.Hash) (*gitrepo.Tree, error) {
	tree, err := p.Tree(commit)
	if err != nil {
		return nil, err
	}
	folder, err := tree.Folder(p.Folder)
	if err != nil {
		tree.Close()
	}
	return folder, err
}

// beside opens another commit's store folder at little cost.
func (p Place) beside(tree *gitrepo.Tree, commit gitrepo.Hash) (*gitrepo.Tree, error) {
	other, err := tree.At(commit)
	if err != nil {
		return nil, err
	}
	return other.Folder(p.Folder)
}

func (p Place) path(name string) string { return path.Join(p.Folder, name) }

// Files returns the store's folder, from which no link leads out. Call done when finished.
func (s *Store) Files() (fsys fs.FS, done func(), err error) {
	if place, err := s.Place(); err == nil && place.Bare {
		head, err := place.Head()
		if err != nil {
			return nil, nil, err
		}
		tree, err := place.At(head.Commit)
		if err != nil {
			return nil, nil, err
		}
		return tree, tree.Close, nil
	}
	root, err := os.OpenRoot(s.Root)
	if errors.Is(err, fs.ErrNotExist) {
		return os.DirFS(s.Root), func() {}, nil // in which nothing exists
	} else if err != nil {
		return nil, nil, hint.Errorf("the store cannot be read: %w", err).Fix("check the folder's permissions")
	}
	return root.FS(), func() { _ = root.Close() }, nil
}
