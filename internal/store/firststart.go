package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// Two files beside the personal store carry the first import from one process to the next.
const (
	pendingName = "import-pending" // from the first try until one succeeds
	noticesName = "import-notices" // from then until someone is shown them: a server may end before its first call
)

func (s *Store) pendingFile() string { return filepath.Join(filepath.Dir(s.Root), pendingName) }

// ImportIsPending reports whether this is the personal store, and its first import has been tried and has not succeeded.
func (s *Store) ImportIsPending() bool {
	_, err := os.Lstat(s.pendingFile())
	return s.Personal && err == nil
}

// importOnFirstStart brings the Python server's lessons into a personal store that does not
// exist yet, and tries again until that succeeds. It returns what keeps it from that, or "".
func (s *Store) importOnFirstStart() (failure string) {
	file := filepath.Join(filepath.Dir(s.Root), "multidim", pythonStore)
	if _, err := os.Lstat(file); !s.Personal || errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	if _, err := s.Place(); !errors.Is(err, gitrepo.ErrNoRepository) && !s.ImportIsPending() {
		return ""
	}
	if s.ReadOnly {
		return fmt.Sprintf("%s was not imported, as this server is read-only; `multidim status --personal` imports it", file)
	}
	err := disk.Replace(filepath.Dir(s.Root), pendingName, nil)
	var brought Brought
	if err == nil {
		brought, err = s.Import(file)
	}
	if err != nil {
		return fmt.Sprintf("the lessons in %s are not imported yet: %v; %s. It is tried again until it succeeds, or the file is moved away",
			file, err, cmp.Or(hint.Of(err), "mend that"))
	}
	done := text.OneLine(fmt.Sprintf("imported %s into the personal store: %s", file, text.Count(len(brought.Changes), "change")))
	if disk.Replace(filepath.Dir(s.Root), noticesName, []byte(strings.Join(append([]string{done}, brought.Notices...), "\n"))) == nil {
		_ = os.Remove(s.pendingFile()) // or it is imported once more, which changes nothing
	}
	return ""
}

// takeImportNotices returns what the first import had to say, to the first who asks.
func (s *Store) takeImportNotices() []string {
	if !s.Personal || s.ReadOnly {
		return nil
	}
	file := filepath.Join(filepath.Dir(s.Root), noticesName)
	data, err := os.ReadFile(file)
	if err != nil || os.Remove(file) != nil {
		return nil
	}
	return strings.Split(string(data), "\n")
}
