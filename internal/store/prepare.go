package store

import (
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/text"
)

// preparation is what Prepare has to say.
type preparation struct {
	mu            sync.Mutex // held throughout, so that no call reads the store during its first import
	unsaid        []string
	importFailure string
}

// Prepare does the writes that come before any use of a store. It clears up after a multidim that was killed,
// puts back what git has dropped, and imports the Python server's store. Reading a store writes nothing else.
func (s *Store) Prepare() {
	p := &s.preparation
	p.mu.Lock()
	defer p.mu.Unlock()
	if place, err := s.Place(); err == nil && !s.ReadOnly {
		p.unsaid = append(p.unsaid, Recover(place.Repo)...)
	}
	if personal := PersonalIfAny(); personal != nil && !s.ReadOnly {
		personal.keepPrivate()
	}
	p.importFailure = s.importOnFirstStart()
}

// Notices returns what Prepare has done since the last call, and what it still cannot do.
func (s *Store) Notices() []string {
	p := &s.preparation
	p.mu.Lock()
	defer p.mu.Unlock()
	notices := slices.Concat(p.unsaid, s.takeImportNotices())
	p.unsaid = nil
	if p.importFailure != "" {
		notices = append(notices, p.importFailure)
	}
	return notices
}

// Recover settles what a killed multidim or a racing `git commit` left in a repository, and returns what the user should know of that.
func Recover(repo *gitrepo.Repo) (notices []string) {
	restored, _ := repo.Recover() // a failure here is reported by the next write
	if len(restored) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("git's index had lost what multidim committed to %s, as it can when `git commit` runs at the same moment; "+
		"it is back in the index, so your next commit keeps it", text.List(restored, namesInASentence))}
}

// keepPrivate closes the personal store to other accounts. Access that the user has given to a group alone stays.
func (s *Store) keepPrivate() {
	const others = 0o007
	if info, err := os.Stat(s.Root); err == nil && info.Mode()&others != 0 {
		_ = os.Chmod(s.Root, privateFolder) // some file systems have no modes
	}
}

const privateFolder = 0o700
