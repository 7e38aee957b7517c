// Package disk holds the one way in which multidim reads a file of the user's,
// and the one way in which it writes one: whole or not at all. A write never
// follows a link out of the given folder, and an interrupt waits for it.
package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"

	"github.com/multidim-go/multidim/internal/interrupt"
)

var (
	// ErrReadOnly is returned for a file that its owner has protected from edits.
	ErrReadOnly = errors.New("the file is read-only")

	// ErrChanged is returned for a file that another program saved after it was read.
	ErrChanged = errors.New("another program changed the file meanwhile")
)

// The permissions of a new file, before the umask.
const (
	Shared  fs.FileMode = 0o666
	Private fs.FileMode = 0o600
)

// Create writes a new file below dir, and its folders. If the name is taken, the error is fs.ErrExist.
func Create(dir, name string, data []byte, mode fs.FileMode) error {
	defer useFolder(dir, path.Dir(name))()
	return withCopy(dir, name, File{data, mode}, func(root *os.Root, temp string) error {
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

// Replace writes a file below dir, whether or not it exists. It keeps the file's mode.
func Replace(dir, name string, data []byte) error {
	return withCopy(dir, name, File{Data: data}, func(root *os.Root, temp string) error { return root.Rename(temp, name) })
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
	removeEmpty(root, path.Dir(name), ".")
	return nil
}

// RemoveEmptyFolders removes a folder below dir if it is empty, and those above it that this leaves empty.
func RemoveEmptyFolders(dir, folder string) {
	if root, err := os.OpenRoot(dir); err == nil {
		defer root.Close()
		removeEmpty(root, folder, ".")
	}
}

// removeEmpty removes a folder and those above it, as long as they are empty and lie below top.
func removeEmpty(root *os.Root, folder, top string) {
	for ; folder != top; folder = path.Dir(folder) {
		info, err := root.Lstat(folder)
		if err == nil && (!info.IsDir() || root.Remove(folder) != nil) {
			return
		}
	}
}

// Edit changes a file below dir, which was read as old, as an editor would. It refuses a file that
// is read-only or has changed since, and keeps the mode, the owner and the hard links of any other.
func Edit(dir, name string, old, data []byte) error {
	defer useFolder(dir, path.Dir(name))()
	return withCopy(dir, name, File{Data: data}, func(root *os.Root, temp string) error {
		info, err := root.Stat(name)
		if errors.Is(err, fs.ErrNotExist) {
			return ErrChanged
		} else if err != nil {
			return err
		}
		if info.Mode().Perm()&0o222 == 0 {
			return ErrReadOnly
		}
		renames := canStandIn(root, temp, info)
		if !stillHolds(root, name, info, old) {
			return ErrChanged
		}
		if renames {
			return root.Rename(temp, name)
		}
		return overwrite(root, name, data, info.Size())
	})
}

// stillHolds is the last look before a file is replaced. Reading a large file
// takes time, so it ends on a look at the file's identity, which takes none.
func stillHolds(root *os.Root, name string, seen fs.FileInfo, old []byte) bool {
	if data, err := root.ReadFile(name); err != nil || !bytes.Equal(data, old) {
		return false
	}
	now, err := root.Stat(name)
	return err == nil && os.SameFile(now, seen) && now.Size() == seen.Size() && now.ModTime().Equal(seen.ModTime())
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

// withCopy writes f beside name, and lets install put it in place. A failure leaves no file and no folder behind.
func withCopy(dir, name string, f File, install func(root *os.Root, temp string) error) error {
	defer interrupt.Hold()()
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	folder := path.Dir(name)
	defer removeEmpty(root, folder, nearestFolder(root, folder))
	if err := root.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	temp := path.Join(folder, tempName())
	defer func() { _ = root.Remove(temp) }() // gone already, if it was renamed
	if err := writeCopy(root, temp, name, f); err != nil {
		return err
	}
	return install(root, temp)
}

// nearestFolder returns the first of a folder and those above it that exists.
func nearestFolder(root *os.Root, folder string) string {
	if _, err := root.Lstat(folder); !errors.Is(err, fs.ErrNotExist) || folder == "." {
		return folder
	}
	return nearestFolder(root, path.Dir(folder))
}

// writeCopy writes f at temp. Without a mode of its own, f gets that of the file which it is to replace.
func writeCopy(root *os.Root, temp, replaced string, f File) error {
	if f.Mode&fs.ModeSymlink != 0 {
		return root.Symlink(string(f.Data), temp)
	}
	if f.Mode != 0 {
		return root.WriteFile(temp, f.Data, f.Mode)
	}
	old, err := root.Stat(replaced)
	if err != nil {
		return root.WriteFile(temp, f.Data, Shared)
	}
	if err := root.WriteFile(temp, f.Data, old.Mode().Perm()); err != nil {
		return err
	}
	_ = root.Chmod(temp, old.Mode().Perm()) // past the umask; some file systems have no modes
	return nil
}
