package source

import (
	"errors"
	"io/fs"
	"path"
)

// sparse is a sparse checkout as the next commit would have it: what git left off the disk is read from HEAD.
type sparse struct {
	disk, head entries
	edited     map[string]bool // the uncommitted names, and their folders
}

func newSparse(disk, head entries, uncommitted map[string]bool) sparse {
	edited := map[string]bool{}
	for name := range uncommitted {
		for at := name; at != "."; at = path.Dir(at) {
			edited[at] = true
		}
	}
	return sparse{disk, head, edited}
}

func (s sparse) holderOf(name string) entries {
	_, err := s.disk.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) && !s.edited[name] {
		return s.head
	}
	return s.disk
}

func (s sparse) Open(name string) (fs.File, error)          { return s.holderOf(name).Open(name) }
func (s sparse) ReadDir(name string) ([]fs.DirEntry, error) { return s.holderOf(name).ReadDir(name) }
func (s sparse) ReadLink(name string) (string, error)       { return s.holderOf(name).ReadLink(name) }
func (s sparse) Lstat(name string) (fs.FileInfo, error)     { return s.holderOf(name).Lstat(name) }
