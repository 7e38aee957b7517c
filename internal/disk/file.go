package disk

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A File is what lies at a path of a checkout, in a form that can be put there again.
type File struct {
	Data []byte      // of a link, its target; nil if there is no file
	Mode fs.FileMode // zero keeps the mode of the file that is there
}

// Look returns the file or link at a path below dir. As for git, a folder is no file, and neither is what lies behind a link.
func Look(dir, name string) (File, error) {
	at, mode := dir, fs.ModeDir
	for part := range strings.SplitSeq(name, "/") {
		if !mode.IsDir() {
			return File{}, nil
		}
		at = filepath.Join(at, part)
		info, err := os.Lstat(at)
		if errors.Is(err, fs.ErrNotExist) {
			return File{}, nil
		} else if err != nil {
			return File{}, err
		}
		mode = info.Mode()
	}
	switch {
	case mode&fs.ModeSymlink != 0:
		target, err := os.Readlink(at)
		return File{[]byte(target), fs.ModeSymlink}, err
	case mode.IsRegular():
		data, err := os.ReadFile(at)
		return File{data, mode.Perm()}, err
	}
	return File{}, nil
}

// InTheWay lists the files below dir that must go before a file can lie at name: at that path, below it, or above it.
func InTheWay(dir, name string) (files []string) {
	at := ""
	for part := range strings.SplitSeq(name, "/") {
		at = path.Join(at, part)
		if info, err := os.Lstat(filepath.Join(dir, at)); err != nil {
			return nil
		} else if !info.IsDir() {
			return []string{at}
		}
	}
	_ = fs.WalkDir(os.DirFS(dir), name, func(below string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			files = append(files, below)
		}
		return nil
	})
	return files
}

// Put makes a path below dir hold f, in one step. As for git, a folder without files gives way.
func Put(dir, name string, f File) error {
	if f.Data == nil {
		return Remove(dir, name)
	}
	return withCopy(dir, name, f, func(root *os.Root, temp string) error {
		if info, err := root.Lstat(name); err == nil && info.IsDir() && len(InTheWay(dir, name)) == 0 {
			_ = root.RemoveAll(name) // the rename reports a failure
		}
		return root.Rename(temp, name)
	})
}
