package source

import (
	"errors"
	"io"
	"io/fs"
)

// named is a file under the name that it was asked for, which may be a link's.
type named struct {
	fs.FileInfo
	name string
}

func (n named) Name() string { return n.name }

type openFile struct {
	io.ReadCloser
	info fs.FileInfo
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }

type openFolder struct {
	info fs.FileInfo
	rest []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openFolder) Read([]byte) (int, error)   { return 0, errors.New("it is a folder") }
func (f *openFolder) Close() error               { return nil }

func (f *openFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.rest) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.rest) {
		n = len(f.rest)
	}
	list := f.rest[:n]
	f.rest = f.rest[n:]
	return list, nil
}
