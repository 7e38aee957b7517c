package disk

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"
)

// Append adds a line to a private log, which several processes may write at once. It never waits, even if the name is a pipe.
func Append(dir, name string, line []byte) error {
	f, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_APPEND|syscall.O_NONBLOCK, Private)
	if err != nil {
		return err
	}
	_, err = f.Write(line)
	return cmp.Or(err, f.Close())
}
