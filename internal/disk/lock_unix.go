//go:build unix

package disk

import (
	"errors"
	"os"
	"syscall"
)

// TryLock takes a lock that belongs to the open file, so a child that inherits
// the file keeps it after we are killed.
func TryLock(f *os.File) (bool, error) { return flock(f, syscall.LOCK_EX) }

// tryShare takes a lock that others may hold too, and that keeps TryLock out.
func tryShare(f *os.File) (bool, error) { return flock(f, syscall.LOCK_SH) }

func flock(f *os.File, kind int) (bool, error) {
	err := syscall.Flock(int(f.Fd()), kind|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) || errors.Is(err, syscall.EINTR) {
		return false, nil
	}
	return err == nil, err
}

// Unlock releases the lock, also for the children that have the file.
func Unlock(f *os.File) { _ = syscall.Flock(int(f.Fd()), syscall.LOCK_UN) }
