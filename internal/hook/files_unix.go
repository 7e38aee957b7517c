//go:build unix

package hook

import "golang.org/x/sys/unix"

// stampOf returns the zero stamp for a path that cannot be looked at.
func stampOf(path string) stamp {
	var info unix.Stat_t
	if unix.Stat(path, &info) != nil {
		return stamp{}
	}
	return stamp{Inode: info.Ino, Size: info.Size, Modified: info.Mtim.Nano(), Changed: info.Ctim.Nano()}
}

// canWriteIn reports whether a file could be made in a folder, without making one.
func canWriteIn(folder string) bool { return unix.Access(folder+"/", unix.W_OK) == nil }
