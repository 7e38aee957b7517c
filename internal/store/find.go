package store

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// Find returns the store that is named, else the one in MULTIDIM_REPO, else the
// nearest one upward from dir in its repository, else the personal one.
func Find(named, dir string) (*Store, error) {
	s, found, err := NewSearch(named, dir).OnDisk()
	if found || err != nil {
		return s, err
	}
	return Personal()
}

// Personal returns the user's own store, which need not exist yet.
func Personal() (*Store, error) {
	home, err := dataFolder()
	if err != nil {
		return nil, err
	}
	s := &Store{Root: realPath(filepath.Join(home, "repo")), Personal: true}
	return s, guard(s.Root)
}

// PersonalIfAny returns the user's own store for reading beside a team's, or nil where
// there is no place for one, as on a machine without a home folder.
func PersonalIfAny() *Store {
	s, err := Personal()
	if err != nil {
		return nil
	}
	return s
}

// A Search looks for a team's store, upward from one folder.
type Search struct {
	From string

	named   string // as the user wrote it
	namedBy string // the flag or the variable
}

// NewSearch starts from the folder that is named, else from MULTIDIM_REPO, else
// from dir. A relative name that leads nowhere from dir is tried from the top of
// dir's repository, because an agent may be started in any of its folders.
func NewSearch(named, dir string) Search {
	s := Search{From: realPath(dir), named: named, namedBy: "--repo"}
	if named == "" {
		s.named, s.namedBy = os.Getenv("MULTIDIM_REPO"), "MULTIDIM_REPO"
	}
	if s.named == "" {
		return s
	}
	fromTop := Absolute(s.named, topOf(s.From))
	s.From = Absolute(s.named, dir)
	if !isFolder(s.From) && isFolder(fromTop) || !hasSettings(s.From) && hasSettings(fromTop) && s.named != "." {
		s.From = fromTop
	}
	return s
}

// OnDisk returns the store in the working tree. If there is none, it returns an
// empty one at the top of the repository, which must only be read.
func (s Search) OnDisk() (store *Store, found bool, err error) {
	if s.named != "" && !isFolder(s.From) {
		return nil, false, cmp.Or(guard(s.From), hint.Errorf("%s names %s, which is no folder", s.namedBy, s.From).
			Fix("check the path, or make a store there with `multidim init %s`", text.ShellWord(s.named)))
	}
	top := topOf(s.From)
	root, found := s.upward(top, hasSettings)
	if !found && s.named == "" {
		return &Store{Root: root}, false, nil
	}
	return &Store{Root: root}, true, guard(root)
}

// In returns the store's folder in a version of the whole repository, or the folder that would hold it.
func (s Search) In(version *source.Tree) (folder string, found bool, err error) {
	nameOf := func(dir string) string {
		name, _ := filepath.Rel(version.Dir, dir)
		return filepath.ToSlash(name)
	}
	root, found := s.upward(version.Dir, func(dir string) bool {
		_, statErr := version.Lstat(nameOf(filepath.Join(dir, catalog.SettingsFile)))
		if gitrepo.IsAbsent(statErr) {
			err = statErr
		}
		return statErr == nil
	})
	return nameOf(root), found, err
}

// upward returns the nearest folder that is a store. Failing that, it returns the named folder, or top.
// It never leaves a repository: that one's gate would not ask the lessons of a store outside it.
func (s Search) upward(top string, isStore func(dir string) bool) (string, bool) {
	for at := s.From; ; at = filepath.Dir(at) {
		if isStore(at) {
			return at, true
		}
		if gitrepo.IsTop(at) || !gitrepo.MayLookAbove(at) || s.named != "" && at == top {
			break
		}
	}
	if s.named != "" {
		return s.From, false
	}
	return top, false
}

func hasSettings(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, catalog.SettingsFile))
	return err == nil
}

// topOf returns the top of dir's repository, or dir if it lies in none.
func topOf(dir string) string {
	if repo, err := gitrepo.Open(dir); err == nil {
		return repo.Root
	}
	return dir
}

// Absolute resolves a path that a user gave from dir. A client's settings pass
// through no shell, so "~" is expanded here.
func Absolute(name, dir string) string {
	name = withHome(name)
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	return realPath(name)
}

func withHome(name string) string {
	if home, err := os.UserHomeDir(); err == nil && (name == "~" || len(name) > 1 && name[0] == '~' && os.IsPathSeparator(name[1])) {
		return home + name[1:]
	}
	return name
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
	if home := withHome(os.Getenv("MULTIDIM_MCP_HOME")); filepath.IsAbs(home) {
		return home, nil
	} else if home != "" {
		return "", hint.Errorf("MULTIDIM_MCP_HOME is %q, which is not an absolute path", home).Fix("give the whole path, or unset it")
	}
	home, err := os.UserHomeDir()
	data, usual := os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")
	switch runtime.GOOS {
	case "windows":
		data, usual = cmp.Or(os.Getenv("LOCALAPPDATA"), os.Getenv("APPDATA")), filepath.Join(home, "AppData", "Local")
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
