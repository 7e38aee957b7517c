//go:build unix

package disk

import "golang.org/x/sys/unix"

// StampsAreSure says that no program can edit a file and put its stamp back.
const StampsAreSure = true

// StampOf looks at what a path leads to.
func StampOf(path string) Stamp {
	var info unix.Stat_t
	if unix.Stat(path, &info) != nil {
		return Stamp{}
	}
	return Stamp{Inode: info.Ino, Size: info.Size, Modified: info.Mtim.Nano(), Changed: info.Ctim.Nano()}
}

// CanWriteIn reports whether a file could be made in a folder, without making one.
func CanWriteIn(folder string) bool { return unix.Access(folder+"/", unix.W_OK) == nil }
