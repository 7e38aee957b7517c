package hook

import (
	"bytes"
	"encoding/gob"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
)

// A hook runs before every command, and parsing a large store would be most of its
// time. So the parsed lessons are kept in the user's cache folder, and used for as long
// as no file or folder of the store has changed. docs/decisions/0003 has the reasons.

// A stamp differs after any change to a file, or to the list of a folder. No program can set Changed.
type stamp struct {
	Inode             uint64
	Size              int64
	Modified, Changed int64 // in nanoseconds
}

// A file system counts time in steps, and a second change within one step gets the same stamp.
const (
	fineStep   = 50 * time.Millisecond // where times have fractions of a second; the clock's tick is shorter still
	coarseStep = 2 * time.Second       // FAT's
)

// settled reports whether any change after now must alter the stamp.
func (s stamp) settled(now time.Time) bool {
	step := fineStep
	if s.Changed%int64(time.Second) == 0 {
		step = coarseStep
	}
	return s != stamp{} && now.Sub(time.Unix(0, s.Changed)) > step
}

// parsed is a store's sound lessons, and the stamps of all that they were read from.
type parsed struct {
	Program stamp // another build may read a lesson differently
	Paths   []string
	Stamps  []stamp
	Lessons []parsedLesson
}

type parsedLesson struct {
	Name string // of its file
	Trap *catalog.Trap
}

// readLessons returns a catalog of those of a store's sound, active lessons that are wanted.
func readLessons(s *store.Store, cacheDir string, wanted func(*catalog.Trap) bool) (*catalog.Catalog, error) {
	files := source.Working(s.Root, nil)
	settings, err := catalog.LoadSettings(files)
	place, _ := s.Place()
	// Otherwise the store is read partly from git, which the stamps do not cover.
	cacheable := err == nil && (place.Repo == nil || !place.Bare && !place.Sparse())
	name := fileFor(s.Root, settings.Contexts)
	var p parsed
	if !cacheable || !p.load(filepath.Join(cacheDir, name), s.Root) {
		p = parsed{}
		cacheable = cacheable && p.takeStamps(files, settings.Contexts)
		snapshot, err := s.Current()
		if err != nil {
			return nil, err
		}
		settings = snapshot.Written.Settings
		if p.takeLessons(snapshot.Written) && cacheable {
			p.save(cacheDir, name)
		}
	}
	lessons := slices.DeleteFunc(p.Lessons, func(l parsedLesson) bool { return !wanted(l.Trap) })
	return catalog.New(settings, parallel.Map(len(lessons), func(i int) *catalog.File { return catalog.FileOf(lessons[i].Name, lessons[i].Trap) })), nil
}

func programStamp() stamp {
	program, _ := os.Executable() // without it there is no stamp
	return stampOf(program)
}

// load reports whether the cache is there, and still true of the store at root.
func (p *parsed) load(file, root string) bool {
	data, err := os.ReadFile(file)
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(p) != nil || p.Program != programStamp() {
		return false
	}
	now := parallel.Map(len(p.Paths), func(i int) stamp { return stampOf(root + "/" + p.Paths[i]) })
	return slices.Equal(now, p.Stamps)
}

// takeStamps must come before the files are read. It reports whether the stamps can be relied on.
func (p *parsed) takeStamps(files *source.Tree, contexts string) bool {
	now := time.Now()
	p.Program = programStamp()
	err := catalog.Walk(files, contexts, contexts, func(name string, _ fs.DirEntry) {
		p.Paths, p.Stamps = append(p.Paths, name), append(p.Stamps, stampOf(filepath.Join(files.Dir, name)))
	})
	return err == nil && p.Program != stamp{} && len(p.Stamps) > 0 && !slices.ContainsFunc(p.Stamps, func(s stamp) bool { return !s.settled(now) })
}

// takeLessons reports whether every file could be read. One that could not may be readable in a moment.
func (p *parsed) takeLessons(c *catalog.Catalog) bool {
	for _, f := range c.Files() {
		if f.Trap != nil && f.Trap.Active && c.TrapFile(f.Trap.ID) == f {
			p.Lessons = append(p.Lessons, parsedLesson{f.Path, f.Trap})
		}
	}
	return !slices.ContainsFunc(c.Files(), func(f *catalog.File) bool { return f.ReadErr != nil })
}

// save may fail: the next hook then parses the store again.
func (p *parsed) save(dir, name string) {
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(p) == nil && os.MkdirAll(dir, 0o700) == nil {
		_ = disk.Replace(dir, name, data.Bytes())
	}
}
