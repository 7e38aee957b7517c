package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// pendingName is a file beside the personal store. It exists from the first try to import the Python server's store until one succeeds.
const pendingName = "import-pending"

func (s *Store) pendingFile() string { return filepath.Join(filepath.Dir(s.Root), pendingName) }

// ImportIsPending reports whether this is the personal store, and its first import has been tried and has not succeeded.
func (s *Store) ImportIsPending() bool {
	_, err := os.Lstat(s.pendingFile())
	return s.Personal && err == nil
}

// importOnFirstStart brings the Python server's lessons into a personal store that does not
// exist yet, and tries again until that succeeds. It returns what it did, or what keeps it from that.
func (s *Store) importOnFirstStart() (done []string, failure string) {
	file := filepath.Join(filepath.Dir(s.Root), "multidim", pythonStore)
	if _, err := os.Lstat(file); !s.Personal || errors.Is(err, fs.ErrNotExist) {
		return nil, ""
	}
	if _, err := s.Place(); !errors.Is(err, gitrepo.ErrNoRepository) && !s.ImportIsPending() {
		return nil, ""
	}
	if s.ReadOnly {
		return nil, fmt.Sprintf("%s was not imported, as this server is read-only; `multidim status --personal` imports it", file)
	}
	err := disk.Replace(filepath.Dir(s.Root), pendingName, nil)
	var brought Brought
	if err == nil {
		brought, err = s.Import(file)
	}
	if err != nil {
		return nil, fmt.Sprintf("the lessons in %s are not imported yet: %v; %s. It is tried again until it succeeds, or the file is moved away",
			file, err, cmp.Or(hint.Of(err), "mend that"))
	}
	_ = os.Remove(s.pendingFile()) // or it is imported once more, which changes nothing
	return append([]string{fmt.Sprintf("imported %s into the personal store: %s", file, text.Count(len(brought.Changes), "change"))}, brought.Notices...), ""
}
