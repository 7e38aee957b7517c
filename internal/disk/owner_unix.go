//go:build unix

package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// canStandIn gives temp the owner of the old file, and reports whether renaming it over that file loses nothing.
func canStandIn(root *os.Root, temp string, old fs.FileInfo) bool {
	stat, ok := old.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink == 1 && root.Chown(temp, int(stat.Uid), int(stat.Gid)) == nil
}
