package gitrepo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
)

// How long to wait for another multidim, and for git's own lock.
var ownWait, indexWait = 2 * time.Minute, 5 * time.Second

// indexMark is the content of an index.lock that is ours. git's holds an index, or nothing yet.
const indexMark = "multidim holds this lock. If multidim is not running, `multidim status` clears it.\n"

// own returns a path in multidim's folder of the git directory.
func (r *Repo) own(name string) string { return filepath.Join(r.gitDir, "multidim", name) }

// A session is the holding of multidim's own lock. The system releases that
// lock when its holder dies, so whatever a session finds half done is abandoned.
type session struct {
	*Repo
	lock       *os.File
	readConfig func() (config, error)

	indexReplaced time.Time // when this session last put an index in place
}

// settings returns the user's git settings. Nothing is published before readConfig's error has been checked.
func (s *session) settings() config {
	settings, _ := s.readConfig()
	return settings
}

// begin takes multidim's lock, and waits that long for another holder.
func (r *Repo) begin(wait time.Duration) (*session, error) {
	_ = os.MkdirAll(r.own(""), 0o777) // the next step reports a failure
	f, err := os.OpenFile(r.own("lock"), os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return nil, cannotWrite(r.gitDir, err)
	}
	if held, err := disk.Retry(wait, func() (bool, error) { return disk.TryLock(f) }); !held {
		_ = f.Close()
		if err != nil {
			return nil, cannotWrite(r.gitDir, err)
		}
		return nil, hint.Errorf("another multidim is writing to %s, and has not finished", r.Root).Fix("try again when it has")
	}
	s := &session{Repo: r, lock: f, readConfig: sync.OnceValues(r.config)}
	r.sharing = sync.OnceValue(func() fs.FileMode { return s.settings().sharing() })
	go s.settings() // git reads them while the commit is planned
	return s, nil
}

func (s *session) end() {
	s.share(s.own("lock")) // also waits for the git that reads the settings
	disk.Unlock(s.lock)
	_ = s.lock.Close()
}

func (r *Repo) indexLock() string { return filepath.Join(r.gitDir, "index.lock") }

func (r *Repo) indexLockIsOurs() bool {
	info, err := os.Stat(r.indexLock())
	return err == nil && info.Size() == int64(len(indexMark)) && readTrimmed(r.indexLock()) == strings.TrimSpace(indexMark)
}

// lockIndex takes git's lock, which keeps the user's git from committing between our steps.
func (s *session) lockIndex() error {
	if s.indexLockIsOurs() {
		return nil
	}
	mark := s.own("mark")
	defer os.Remove(mark)
	if err := disk.Replace(s.own(""), "mark", []byte(indexMark)); err != nil {
		return cannotWrite(s.gitDir, err)
	}
	held, err := disk.Retry(indexWait, func() (bool, error) {
		err := os.Link(mark, s.indexLock()) // appears with its content, or not at all
		if err != nil && !errors.Is(err, fs.ErrExist) {
			err = writeTo(s.indexLock(), os.O_EXCL, indexMark) // a file system without links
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

// unlockIndex releases git's lock. `git commit` reads the index before it locks, and then writes back
// what it read. So the lock stays until one that read the index which we replaced has met it, and failed.
func (s *session) unlockIndex() {
	if s.indexLockIsOurs() {
		time.Sleep(time.Until(s.indexReplaced.Add(s.readingTime())))
		_ = os.Remove(s.indexLock())
	}
}

// readingTime is a generous guess at how long `git commit` takes from reading
// the index to locking it. In between it looks at every tracked file.
func (r *Repo) readingTime() time.Duration {
	const (
		least, most   = 20 * time.Millisecond, 2 * time.Second
		perFile       = 10 * time.Microsecond
		bytesPerEntry = 80
	)
	info, err := os.Stat(r.indexFile())
	if err != nil {
		return least
	}
	return min(least+perFile*time.Duration(info.Size()/bytesPerEntry), most)
}

// writeTo writes one of git's own files: with os.O_EXCL a lock, and with os.O_APPEND a log.
func writeTo(name string, flag int, content string) error {
	_ = os.MkdirAll(filepath.Dir(name), 0o777) // the next step reports a failure
	f, err := os.OpenFile(name, os.O_CREATE|os.O_WRONLY|flag, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	err = errors.Join(err, f.Close())
	if err != nil && flag == os.O_EXCL {
		_ = os.Remove(name) // a lock that we did not get must not stay
	}
	return err
}
