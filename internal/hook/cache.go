package hook

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
)

// A hook runs before every command, and finding the lessons in force would be most of its time. So they are
// kept in the user's cache folder, and used for as long as no file that they rest on has changed. The cache
// only says whether to look closer: a verdict comes from the gate. docs/decisions/0003 has the reasons.

// inForce is what the gate says of a site, in a form that can be saved.
type inForce struct {
	Settings     catalog.Settings
	Folder       string   // the store's, from the top of the worktree
	Above, Below []string // the folders of the worktree's other stores
	TakesAnswers bool
	Lessons      [len(lesson.Origins)][]*lesson.Lesson

	Paths  []string // the program, the files of both stores, and git's refs
	Stamps []disk.Stamp
}

// openSite only reads, but for the cache.
func (t *turn) openSite(root string) (*site, error) {
	s := &site{root: root, repo: worktreeOf(root)}
	personal := cmp.Or(store.PersonalIfAny(), &store.Store{Root: root})
	dir, name := filepath.Join(t.session.cache, lessonsCache), disk.NameFor(root, personal.Root)
	if !s.load(filepath.Join(dir, name)) {
		s.inForce = inForce{}
		mayKeep := s.takeStamps(personal.Root)
		g, err := openGate(root)
		if err != nil {
			return nil, err
		}
		defer g.Close()
		s.Settings, s.Folder, s.TakesAnswers = g.Catalog.Settings.In(g.Files), g.Folder(), g.TakesAnswers()
		if g.Repo != nil {
			s.Above = catalog.StoresAbove(g.Files)
			s.Below, _ = g.StoresBelow() // the gate on the pull request says why
		}
		for _, origin := range lesson.Origins {
			s.Lessons[origin] = g.Lessons.From(origin)
		}
		if mayKeep {
			s.save(dir, name)
		}
	}
	s.lessons = lesson.NewSet().Watching(s.Settings.Watch(s.Folder))
	for _, origin := range lesson.Origins {
		s.lessons = s.lessons.With(origin, lesson.NewSet(s.Lessons[origin]...))
	}
	return s, nil
}

// load reports whether the cache is there, and still true.
func (f *inForce) load(file string) bool {
	data, err := os.ReadFile(file)
	program, _ := os.Executable() // another build may read a lesson differently
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(f) != nil || !slices.Contains(f.Paths, program) {
		return false
	}
	return slices.Equal(f.stampsNow(), f.Stamps)
}

func (f *inForce) stampsNow() []disk.Stamp {
	return parallel.Map(len(f.Paths), func(i int) disk.Stamp { return disk.StampOf(f.Paths[i]) })
}

// takeStamps must come before the files are read. It reports whether the stamps can be relied on.
func (s *site) takeStamps(personal string) bool {
	now := time.Now()
	program, err := os.Executable()
	s.Paths = []string{program}
	isSure := true
	for _, root := range []string{s.root, personal} {
		files := source.Working(root, nil)
		settings, settingsErr := catalog.LoadSettings(files)
		note := func(name string, _ fs.DirEntry) { s.Paths = append(s.Paths, filepath.Join(root, name)) }
		note(catalog.SettingsFile, nil)
		note(settings.Contexts, nil) // even if it is not there yet
		err = cmp.Or(err, settingsErr, catalog.Walk(files, settings.Contexts, settings.Contexts, note))
	}
	if repo, openErr := gitrepo.Open(s.root); openErr == nil {
		refs, known := repo.RefFiles()
		s.Paths, isSure = append(s.Paths, refs...), known
	} else {
		s.Paths = append(s.Paths, filepath.Join(s.root, ".git"))
	}
	s.Stamps = s.stampsNow()
	return disk.StampsAreSure && isSure && err == nil && !slices.ContainsFunc(s.Stamps, func(stamp disk.Stamp) bool { return !stamp.Settled(now) })
}

// save may fail: the next hook then asks the gate again.
func (f *inForce) save(dir, name string) {
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(f) == nil && os.MkdirAll(dir, 0o700) == nil {
		_ = disk.Replace(dir, name, data.Bytes())
	}
}
