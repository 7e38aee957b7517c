// Package disk holds the one way in which multidim reads a file of the user's,
// and the one way in which it writes one: whole or not at all. A write never
// follows a link out of the given folder.
package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
)

// TempPrefix starts the name of a file that is being written. Only a killed process leaves one behind.
const TempPrefix = ".multidim-tmp"

// ErrReadOnly is returned for a file that its owner has protected from edits.
var ErrReadOnly = errors.New("the file is read-only")

// Create writes a new file below dir, and its folders. If the name is taken, the error is fs.ErrExist.
func Create(dir, name string, data []byte) error {
	return withCopy(dir, name, data, func(root *os.Root, temp string) error {
		err := root.Link(temp, name)
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// The file system has no hard links.
		if _, err := root.Lstat(name); err == nil {
			return fs.ErrExist
		}
		return root.Rename(temp, name)
	})
}

// Replace writes a file below dir as a checkout would, whether or not it exists. It keeps the file's mode.
func Replace(dir, name string, data []byte) error {
	return withCopy(dir, name, data, func(root *os.Root, temp string) error { return root.Rename(temp, name) })
}

// Remove deletes a file below dir if it is there and, as git does, the folders that this leaves empty.
func Remove(dir, name string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for folder := path.Dir(name); folder != "." && root.Remove(folder) == nil; {
		folder = path.Dir(folder)
	}
	return nil
}

// RemoveLeftovers deletes the temporary files that a killed process left in a folder below dir.
func RemoveLeftovers(dir, folder string) {
	entries, _ := fs.ReadDir(os.DirFS(dir), folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), TempPrefix) {
			_ = Remove(dir, path.Join(folder, entry.Name())) // one that stays shows in `git status`
		}
	}
}

// Edit changes a file below dir as an editor would: it refuses a read-only
// file, and keeps the mode, the owner and the hard links of any other.
func Edit(dir, name string, data []byte) error {
	return withCopy(dir, name, data, func(root *os.Root, temp string) error {
		info, err := root.Stat(name)
		if err != nil {
			return err
		}
		if info.Mode().Perm()&0o222 == 0 {
			return ErrReadOnly
		}
		if canStandIn(root, temp, info) {
			return root.Rename(temp, name)
		}
		return overwrite(root, name, data, info.Size())
	})
}

// overwrite is for a file that a renamed copy could not stand in for. What is
// new at the end goes first, so that a full disk leaves the old content whole.
func overwrite(root *os.Root, name string, data []byte, oldSize int64) error {
	f, err := root.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	kept := min(oldSize, int64(len(data)))
	if _, err := f.WriteAt(data[kept:], kept); err != nil {
		return errors.Join(err, f.Truncate(oldSize), f.Close())
	}
	_, err = f.WriteAt(data[:kept], 0)
	return errors.Join(err, f.Truncate(int64(len(data))), f.Close())
}

// withCopy writes data beside name, in name's mode if it exists, and lets install put it in place.
func withCopy(dir, name string, data []byte, install func(root *os.Root, temp string) error) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	temp := path.Join(path.Dir(name), TempPrefix+strings.ToLower(rand.Text()[:8]))
	defer func() { _ = root.Remove(temp) }() // gone already, if it was renamed
	mode := fs.FileMode(0o666)
	old, statErr := root.Stat(name)
	if statErr == nil {
		mode = old.Mode().Perm()
	}
	if err := root.WriteFile(temp, data, mode); err != nil {
		return err
	}
	if statErr == nil {
		_ = root.Chmod(temp, mode) // past the umask; some file systems have no modes
	}
	return install(root, temp)
}
