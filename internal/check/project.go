package check

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// Options say what to check.
type Options struct {
	Dir      string       // the working directory
	Repo     string       // the store, if it was named
	Store    *store.Store // or the store itself, if it is already open
	Paths    []string     // files, folders or patterns; none means every document
	Template string
	Rev      string // judge a commit, not the working tree
	Fix      bool
}

// A Project is a store's folder at one moment, and the rules that judge it.
// A file's name is its path from that folder, with slashes; the name of a file
// that the user pointed to elsewhere starts with "../".
type Project struct {
	*Rules
	Files   *source.Tree
	Dir     string // the working directory, from which users give and read paths
	Notices []string
}

// NoStore is the notice for a repository that has not opted in.
const NoStore = "there is no multidim.toml here, so the default settings apply; `multidim init` makes one"

// Open finds the store and reads its rules. The caller closes the project's Files.
func Open(o Options) (*Project, error) {
	open := openWorking
	if o.Rev != "" {
		open = openCommit
	}
	files, c, found, err := open(o)
	if err != nil {
		return nil, err
	}
	p := &Project{Files: files, Dir: store.Absolute(o.Dir, o.Dir)}
	if !found {
		c = SoundOnly(c)
	}
	if !found && len(o.Paths) == 0 {
		p.Notices = []string{NoStore}
	}
	p.Rules, err = NewRules(c, files, o.Template)
	if err == nil {
		p.HasFile = c.Settings.Answers.EvidenceIn(files)
	}
	return p, err
}

func openWorking(o Options) (files *source.Tree, c *catalog.Catalog, found bool, err error) {
	s, found, err := findStore(o)
	if err != nil {
		return nil, nil, false, err
	}
	snapshot, err := s.Current()
	if err != nil {
		return nil, nil, false, err
	}
	if snapshot.SettingsErr != nil {
		return nil, nil, false, snapshot.SettingsErr
	}
	files, err = s.Files()
	return files, snapshot.Written, found, err
}

func findStore(o Options) (s *store.Store, found bool, err error) {
	if o.Store != nil && !o.Store.Personal {
		return o.Store, true, nil
	}
	s, found, err = store.NewSearch(o.Repo, o.Dir).OnDisk()
	if !found && err == nil && len(o.Paths) > 0 && o.Store == nil {
		// A document named from outside is judged by its own repository's lessons.
		if theirs, found, err := (store.Search{From: store.Absolute(o.Paths[0], o.Dir)}).OnDisk(); found {
			return theirs, true, err
		}
	}
	return s, found, err
}

func openCommit(o Options) (files *source.Tree, c *catalog.Catalog, found bool, err error) {
	search := store.NewSearch(o.Repo, o.Dir)
	place, err := (&store.Store{Root: search.From}).Place()
	if err != nil {
		return nil, nil, false, err
	}
	commit, err := place.Resolve(o.Rev)
	if err != nil {
		return nil, nil, false, err
	}
	top, err := source.Commit(place.Repo, commit)
	if err != nil {
		return nil, nil, false, err
	}
	folder, found, err := search.In(top)
	if err == nil {
		c, err = catalog.Load(top.Folder(folder))
	}
	return top.Folder(folder), c, found, err
}

// SoundOnly is for a repository that never opted in: its contexts folder may be something else entirely.
func SoundOnly(c *catalog.Catalog) *catalog.Catalog {
	return catalog.New(c.Settings, slice.Keep(c.Files(), func(f *catalog.File) bool { return f.Problem == nil }))
}

// OnDisk returns where the file of that name lies.
func (p *Project) OnDisk(name string) string {
	if filepath.IsAbs(name) {
		return name // on another drive
	}
	return filepath.Join(p.Files.Dir, filepath.FromSlash(name))
}

// NameOf turns a path that a user gave into a name. A link keeps its own name.
func (p *Project) NameOf(given string) string {
	plain := filepath.Join(p.Dir, given)
	if filepath.IsAbs(given) {
		plain = given
	}
	if name, err := filepath.Rel(p.Files.Dir, plain); err == nil && filepath.IsLocal(name) && !strings.HasPrefix(given, "~") {
		return filepath.ToSlash(name)
	}
	// The way to the store's folder may itself lead through a link.
	absolute := filepath.Join(store.Absolute(filepath.Dir(given), p.Dir), filepath.Base(given))
	if info, err := os.Stat(absolute); err == nil && info.IsDir() {
		absolute = store.Absolute(absolute, p.Dir)
	}
	if name, err := filepath.Rel(p.Files.Dir, absolute); err == nil {
		return filepath.ToSlash(name)
	}
	return absolute
}

// Shown returns the path by which the user knows a file: from the working directory, unless that is far away.
func (p *Project) Shown(name string) string {
	shown, err := filepath.Rel(p.Dir, p.OnDisk(name))
	if err != nil || !source.IsInside(name) && strings.HasPrefix(filepath.ToSlash(shown), "../../../") {
		shown = p.OnDisk(name)
	}
	return filepath.ToSlash(shown)
}

// ShownFromTop is Shown for a path from the top of the repository.
func (p *Project) ShownFromTop(path string) string {
	shown, _ := filepath.Rel(p.Dir, filepath.Join(p.Files.Top().Dir, path))
	return cmp.Or(filepath.ToSlash(shown), path)
}

// WatchesOnlyCode reports whether the store has lessons on code and names no documents, so that it may well have none.
func (p *Project) WatchesOnlyCode() bool {
	return len(p.Catalog.Settings.Documents) == 0 && slices.ContainsFunc(p.Lessons.From(lesson.Base), (*lesson.Lesson).OnCode)
}

// NothingMatches is the notice for paths that take no document. With none given, it names those of the settings.
func (p *Project) NothingMatches(given []string) string {
	if len(given) == 0 {
		given = p.Selection.Patterns()
	}
	return fmt.Sprintf("no document matches %s, so nothing can be judged; set `paths` under [[documents]] in multidim.toml", text.OneLine(text.List(given, 6)))
}
