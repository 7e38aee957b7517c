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
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/source"
)

// watchFrom is the number of files from which looking at each costs more than a reply.
var watchFrom = 100

// A scan is the contexts folder as it was last seen. Only files whose stamp
// has changed are parsed again.
type scan struct {
	root, dir string
	files     []*catalog.File // by path; replaced, never changed
	seen      map[string]seenFile
	mayWatch  bool
	watcher   *watcher
}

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
	file  *catalog.File
	stamp disk.Stamp // zero unless the next change must alter it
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
	modes := map[string]fs.FileMode{}
	var err error
	if info, statErr := fs.Lstat(fsys, from); statErr == nil && (info.IsDir() || from == s.dir) {
		err = catalog.Walk(fsys, s.dir, from, func(name string, entry fs.DirEntry) {
			if entry.IsDir() {
				s.watcher.add(s.root, name)
			} else {
				names, modes[name] = append(names, name), entry.Type()
			}
		})
	} else if statErr == nil && catalog.Concerns(s.dir, from, info.Mode()) {
		names, modes[from] = []string{from}, info.Mode()
	}
	if err != nil {
		return false, err
	}
	slices.Sort(names)
	now := time.Now()
	looked := parallel.Map(len(names), func(i int) seenFile { return s.look(fsys, names[i], modes[names[i]], now) })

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

func (s *scan) look(fsys fs.FS, name string, mode fs.FileMode, now time.Time) seenFile {
	old, stamp := s.seen[name], disk.StampOf(filepath.Join(s.root, name))
	if stamp == (disk.Stamp{}) && mode.IsRegular() {
		return seenFile{} // it has just been deleted
	}
	if old.file != nil && old.stamp == stamp {
		return old
	}
	seen := seenFile{file: catalog.ReadFile(seenAlready{fsys, s.root}, s.dir, name, mode)}
	if stamp.Settled(now) && seen.file.Data != nil { // what could not be read is tried again
		seen.stamp = stamp
	}
	if old.file != nil && (old.file.Data == nil) == (seen.file.Data == nil) && bytes.Equal(old.file.Data, seen.file.Data) {
		seen.file = old.file
	}
	return seen
}
