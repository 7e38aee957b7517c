package store

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/source"
)

// watchFrom is the number of files from which looking at each costs more than a reply.
var watchFrom = 100

// A scan is the contexts folder as it was last seen. Only files whose size or
// time has changed are parsed again.
type scan struct {
	root, dir string
	files     []*catalog.File // by path; replaced, never changed
	seen      map[string]seenFile
	mayWatch  bool
	watcher   *watcher
}

// coarsestFileTime is the largest step in which a file system counts time: FAT's.
const coarsestFileTime = 2 * time.Second

// seenAlready opens a file that the scan has just looked at, without looking again.
type seenAlready struct {
	fs.FS
	root string
}

func (s seenAlready) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(s.FS, name) }

func (s seenAlready) Open(name string) (fs.File, error) {
	return os.OpenFile(filepath.Join(s.root, name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

type seenFile struct {
	file     *catalog.File
	size     int64
	modified time.Time
	settled  bool // it was read well after it was written, so a later write must change its time
}

func newScan(root, dir string, mayWatch bool) *scan {
	return &scan{root: root, dir: dir, seen: map[string]seenFile{}, mayWatch: mayWatch}
}

func (s *scan) stopWatching() {
	if s != nil && s.watcher != nil {
		s.watcher.close()
		s.watcher = nil
	}
}

// update looks again, and reports whether any file changed.
func (s *scan) update(fsys fs.FS) (changed bool, err error) {
	paths, known := s.watcher.changes(s.root, s.dir)
	if !known {
		s.stopWatching()
		paths = []string{s.dir}
		if s.mayWatch && (len(s.files) >= watchFrom || s.files == nil) {
			s.watcher = newWatcher(s.root, s.dir)
		}
	}
	for _, from := range paths {
		updated, err := s.updateBelow(fsys, from)
		changed = changed || updated
		if err != nil {
			s.stopWatching()
			return changed, err
		}
	}
	if len(s.files) < watchFrom {
		s.stopWatching() // the system allows each user only so many
	}
	return changed, nil
}

// updateBelow looks at one path, and everything below it if it is a folder.
func (s *scan) updateBelow(fsys fs.FS, from string) (bool, error) {
	var names []string
	var err error
	if info, statErr := fs.Lstat(fsys, from); statErr == nil && (info.IsDir() || from == s.dir) {
		err = catalog.Walk(fsys, s.dir, from, func(name string, entry fs.DirEntry) {
			if entry.IsDir() {
				s.watcher.add(s.root, name)
			} else {
				names = append(names, name)
			}
		})
	} else if statErr == nil && catalog.Concerns(s.dir, from, info.Mode()) {
		names = []string{from}
	}
	if err != nil {
		return false, err
	}
	slices.Sort(names)
	now := time.Now()
	looked := parallel.Map(len(names), func(i int) seenFile { return s.look(fsys, names[i], now) })

	byPath := func(f *catalog.File, name string) int { return strings.Compare(f.Path, name) }
	start, _ := slices.BinarySearchFunc(s.files, from, byPath)
	end, _ := slices.BinarySearchFunc(s.files, from+"0", byPath) // "0" follows "/"
	var found []*catalog.File
	for _, f := range s.files[start:end] {
		if !source.Within(f.Path, from) {
			found = append(found, f)
		} else if _, stays := slices.BinarySearch(names, f.Path); !stays {
			delete(s.seen, f.Path)
		}
	}
	for _, seen := range looked {
		if seen.file != nil {
			s.seen[seen.file.Path], found = seen, append(found, seen.file)
		}
	}
	slices.SortFunc(found, func(a, b *catalog.File) int { return strings.Compare(a.Path, b.Path) })
	if s.files != nil && slices.Equal(found, s.files[start:end]) {
		return false, nil
	}
	s.files = append(append(append(make([]*catalog.File, 0, len(s.files)+len(found)), s.files[:start]...), found...), s.files[end:]...)
	return true, nil
}

func (s *scan) look(fsys fs.FS, name string, now time.Time) seenFile {
	info, err := os.Lstat(filepath.Join(s.root, name))
	if err != nil {
		return seenFile{}
	}
	old := s.seen[name]
	if old.settled && old.size == info.Size() && old.modified.Equal(info.ModTime()) {
		return old
	}
	seen := seenFile{size: info.Size(), modified: info.ModTime(), settled: now.Sub(info.ModTime()) > coarsestFileTime}
	seen.file = catalog.ReadFile(seenAlready{fsys, s.root}, s.dir, name, info.Mode())
	if seen.file.Data == nil {
		seen.settled = false // unreadable, and mending that does not change its time
	}
	if old.file != nil && (old.file.Data == nil) == (seen.file.Data == nil) && bytes.Equal(old.file.Data, seen.file.Data) {
		seen.file = old.file
	}
	return seen
}
