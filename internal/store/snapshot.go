package store

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/value"
)

// recheckAfter is how long a reply may lag behind an edit made by hand.
const recheckAfter = 800 * time.Millisecond

// A Snapshot is the store at one moment.
type Snapshot struct {
	// Catalog has the last committed version of each broken file, where there is a good one.
	*catalog.Catalog

	// Written is the store exactly as its files have it.
	Written *catalog.Catalog

	// SettingsErr is set if multidim.toml is broken.
	SettingsErr error

	// Notices name what is broken. Every reply carries them.
	Notices []string
}

// cache is what a Store remembers between reads.
type cache struct {
	snapshot *Snapshot
	head     gitrepo.Head
	checked  time.Time
	settings []byte
	scan     *scan
}

// Snapshot returns the store as it is now. It costs next to nothing unless something changed.
func (s *Store) Snapshot() (*Snapshot, error) { return s.snapshot(false) }

// Current is Snapshot without its lag, for a job that must see the edit made a moment ago.
func (s *Store) Current() (*Snapshot, error) { return s.snapshot(true) }

func (s *Store) snapshot(fresh bool) (*Snapshot, error) {
	place, err := s.Place()
	var head gitrepo.Head
	if err == nil {
		head, _ = place.Head()
	} else if !errors.Is(err, gitrepo.ErrNoRepository) && !errors.Is(err, gitrepo.ErrSHA256) { // files on disk need no objects
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &s.cache
	moved := c.snapshot == nil || head != c.head
	if !moved && !fresh && time.Since(c.checked) < recheckAfter {
		return c.snapshot, nil
	}
	started := time.Now()
	next, err := s.load(place, head, moved)
	if err != nil {
		c.snapshot = nil
		return nil, err
	}
	c.snapshot, c.head, c.checked = next, head, started
	return next, nil
}

func (s *Store) load(place Place, head gitrepo.Head, moved bool) (*Snapshot, error) {
	c := &s.cache
	bare := place.Repo != nil && place.Bare
	if bare && !moved {
		return c.snapshot, nil
	}
	fsys, err := s.Files()
	if err != nil {
		return nil, err
	}
	defer fsys.Close()
	next := &Snapshot{}
	past := past{place, head.Commit}
	written, _ := disk.ReadAtMost(fsys, catalog.SettingsFile, value.MaxFileSize)
	settings, err := next.readSettings(fsys, past)
	if err != nil {
		return nil, err
	}
	var files []*catalog.File
	changed := true
	if bare {
		files, err = catalog.ReadFiles(fsys, settings.Contexts, nil)
	} else {
		files, changed, err = s.rescan(fsys, settings.Contexts)
	}
	if err != nil {
		return nil, err
	}
	sparse := !bare && place.Repo != nil && place.Sparse()
	if !changed && c.snapshot != nil && slices.Equal(written, c.settings) && (!moved || !sparse && len(c.snapshot.Notices) == 0) {
		return c.snapshot, nil
	}
	c.settings = written
	if sparse {
		files, err = past.withLeftOut(files, settings.Contexts)
		if err != nil {
			return nil, err
		}
	}
	next.Written = catalog.New(settings, files)
	next.standIn(past)
	return next, nil
}

func (s *Store) rescan(fsys fs.FS, dir string) (files []*catalog.File, changed bool, err error) {
	c := &s.cache
	if _, err := fs.Stat(fsys, dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, hint.Errorf("the store's folder %s cannot be read: %w", dir, err).
			Fix("make it an ordinary, readable folder; a store follows no link out of itself")
	}
	if c.scan == nil || c.scan.dir != dir {
		c.scan.stopWatching()
		c.scan, changed = newScan(s.Root, dir, s.Watch), true
	}
	updated, err := c.scan.update(fsys)
	return c.scan.files, changed || updated, err
}

func (next *Snapshot) readSettings(fsys fs.FS, past past) (catalog.Settings, error) {
	settings, err := catalog.LoadSettings(fsys)
	if err == nil || errors.Is(err, catalog.ErrNewerFormat) {
		return settings, err
	}
	next.SettingsErr = err
	using := "The default settings are used until it is mended"
	if data, commit := past.lastGood(catalog.SettingsFile, func(data []byte) bool {
		_, err := catalog.ParseSettings(data)
		return err == nil
	}); data != nil {
		settings, _ = catalog.ParseSettings(data)
		using = fmt.Sprintf("Its version from commit %s is used until it is mended", commit.Short())
	}
	next.Notices = append(next.Notices, fmt.Sprintf("%v. %s: %s", err, using, hint.Of(err)))
	return settings, nil
}

// maxNotices keeps a store with many broken files from filling every reply.
const maxNotices = 10

// standIn replaces broken files with their last good version, and says so.
func (next *Snapshot) standIn(past past) {
	dir := next.Written.Settings.Contexts
	var good []*catalog.File
	for i, problem := range next.Written.Problems {
		using := "It is left out until it is mended"
		if next.Written.File(problem.Path).Lesson != nil {
			using = "Both are asked until it is mended"
		} else if next.Written.File(problem.Path).Problem != nil {
			parses := func(data []byte) bool { return catalog.ParseFile(dir, problem.Path, data).Problem == nil }
			if data, commit := past.lastGood(problem.Path, parses); data != nil {
				good = append(good, catalog.ParseFile(dir, problem.Path, data))
				using = fmt.Sprintf("Its version from commit %s is used until it is mended", commit.Short())
			}
		}
		if i < maxNotices {
			next.Notices = append(next.Notices, fmt.Sprintf("%v. %s: %s", problem, using, problem.Fix))
		}
	}
	if more := len(next.Written.Problems) - maxNotices; more > 0 {
		next.Notices = append(next.Notices, fmt.Sprintf("%d more files of the store are broken; `multidim lint` lists them", more))
	}
	next.Catalog = next.Written.With(good)
}

// LastGood returns a commit's store with the last good version of each of its broken files, and of its settings.
func (p Place) LastGood(commit gitrepo.Hash, files fs.FS, written *catalog.Catalog) *catalog.Catalog {
	good := &Snapshot{Written: written}
	if settings, err := good.readSettings(files, past{p, commit}); err == nil && good.SettingsErr != nil {
		lessons, _ := catalog.ReadFiles(files, settings.Contexts, written.File) // what cannot be read is a broken file
		good.Written = catalog.New(settings, lessons)
	}
	good.standIn(past{p, commit})
	return good.Catalog
}

// past is the committed history of a store. Without a repository it is empty.
type past struct {
	Place
	head gitrepo.Hash
}

// lastGood returns the newest committed version of a file that is good, and its commit.
func (p past) lastGood(name string, good func([]byte) bool) ([]byte, gitrepo.Hash) {
	if p.head == "" {
		return nil, ""
	}
	at := func(commit gitrepo.Hash) []byte {
		tree, err := p.At(commit)
		if err != nil {
			return nil
		}
		defer tree.Close()
		data, _ := tree.Content(name)
		return data
	}
	if data := at(p.head); data == nil || good(data) {
		return data, p.head
	}
	for commit := range p.Log(p.head, []string{p.path(name)}, 8) {
		if data := at(commit); data == nil || good(data) {
			return data, commit
		}
	}
	return nil, ""
}

// withLeftOut adds the committed files that a sparse checkout does not show.
// Without them its owner would silently have no lessons.
func (p past) withLeftOut(files []*catalog.File, dir string) ([]*catalog.File, error) {
	tree, err := p.At(p.head)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	shown := map[string]bool{}
	for _, f := range files {
		shown[f.Path] = true
	}
	files = slices.Clone(files)
	err = catalog.Walk(tree, dir, dir, func(name string, entry fs.DirEntry) {
		if !entry.IsDir() && !shown[name] {
			files = append(files, catalog.ReadFile(tree, dir, name, entry.Type()))
		}
	})
	return files, err
}
