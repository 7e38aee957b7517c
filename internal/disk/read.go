package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// ErrTooLarge is what ReadAtMost returns for a file past the limit.
var ErrTooLarge = errors.New("larger")

// ReadAtMost returns a whole file, or ErrTooLarge. It never returns a part of one.
func ReadAtMost(fsys fs.FS, name string, limit int64) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return ReadAll(f, limit)
}

// ReadAll is ReadAtMost for a stream.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		size := fmt.Sprint(limit>>10, " KiB")
		if limit >= 1<<20 {
			size = fmt.Sprint(limit>>20, " MiB")
		}
		return nil, fmt.Errorf("the file is %w than %s", ErrTooLarge, size)
	}
	return data, err
}

// Reason words a failure to read or write a file, for a message that names the file already.
func Reason(err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "there is no such file"
	}
	return err.Error()
}
