package gitrepo

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/multidim-go/multidim/internal/hint"
)

// How long to wait for another multidim, and for git's own lock.
var ownWait, indexWait = 2 * time.Minute, 5 * time.Second

// indexMark is the content of an index.lock that is ours. git's holds an index, or nothing yet.
const indexMark = "multidim holds this lock. If multidim is not running, `multidim status` clears it.\n"

// own returns a path in multidim's folder of the git directory.
func (r *Repo) own(name string) string { return filepath.Join(r.gitDir, "multidim", name) }

// retry calls try until it succeeds, fails or the time is up.
func retry(wait time.Duration, try func() (bool, error)) (bool, error) {
	for deadline := time.Now().Add(wait); ; time.Sleep(time.Duration(500+rand.IntN(3000)) * time.Microsecond) {
		if done, err := try(); done || err != nil || time.Now().After(deadline) {
			return done, err
		}
	}
}

// A session is the holding of multidim's own lock. The system releases that
// lock when its holder dies, so whatever a session finds half done is abandoned.
type session struct {
	*Repo
	lock   *os.File
	config func() (config, error)
}

func (r *Repo) begin(wait time.Duration) (*session, error) {
	if err := os.MkdirAll(r.own(""), 0o777); err != nil {
		return nil, cannotWrite(r.gitDir, err)
	}
	f, err := os.OpenFile(r.own("lock"), os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return nil, cannotWrite(r.gitDir, err)
	}
	s := &session{Repo: r, lock: f, config: sync.OnceValues(r.config)}
	go s.config() //nolint:errcheck // started early; whoever needs it sees the error
	if held, err := retry(wait, func() (bool, error) { return tryLock(f) }); !held {
		_ = f.Close()
		if err != nil {
			return nil, cannotWrite(r.gitDir, err)
		}
		return nil, hint.Errorf("another multidim is writing to %s, and has not finished", r.Root).Fix("try again when it has")
	}
	settings, _ := s.config() // whoever needs more of it sees the error
	r.shared = settings.sharing()
	r.share(r.own("lock"))
	return s, nil
}

func (s *session) end() {
	unlock(s.lock)
	_ = s.lock.Close()
}

func (r *Repo) indexLock() string { return filepath.Join(r.gitDir, "index.lock") }

func (r *Repo) indexLockIsOurs() bool {
	info, err := os.Stat(r.indexLock())
	if err != nil || info.Size() != int64(len(indexMark)) {
		return false
	}
	content, _ := os.ReadFile(r.indexLock())
	return string(content) == indexMark
}

// lockIndex takes git's lock, which keeps the user's git from committing between our steps.
func (s *session) lockIndex() error {
	if s.indexLockIsOurs() {
		return nil
	}
	mark := s.own("mark")
	_ = os.Remove(mark)
	defer os.Remove(mark)
	if err := os.WriteFile(mark, []byte(indexMark), 0o666); err != nil {
		return cannotWrite(s.gitDir, err)
	}
	held, err := retry(indexWait, func() (bool, error) {
		err := os.Link(mark, s.indexLock()) // appears with its content, or not at all
		if err != nil && !errors.Is(err, fs.ErrExist) {
			err = createExclusive(s.indexLock(), indexMark) // a file system without links
		}
		if errors.Is(err, fs.ErrExist) {
			return false, nil
		}
		return err == nil, err
	})
	if err != nil {
		return cannotWrite(s.gitDir, err)
	} else if !held {
		return hint.Errorf("another git process holds %s", s.indexLock()).Fix("let it finish and try again; if none is running, delete that file")
	}
	return nil
}

func (s *session) unlockIndex() {
	if s.indexLockIsOurs() {
		_ = os.Remove(s.indexLock())
	}
}

func createExclusive(name, content string) error {
	f, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(name)
	}
	return err
}
