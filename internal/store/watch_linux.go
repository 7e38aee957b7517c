package store

import (
	"encoding/binary"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// A watcher has the kernel queue the paths that change. The queue is read when
// a reply is due, so it needs no goroutine and cannot lag behind a finished write.
// A nil watcher knows nothing, and its owner looks at every file.
type watcher struct {
	fd      int
	folders map[int32]string
	top     os.FileInfo
	failed  bool
}

// localDisks are the file systems on which every change passes through this kernel.
var localDisks = []uint32{unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC,
	unix.F2FS_SUPER_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, 0x2fc12fc1 /* ZFS */}

func newWatcher(root, dir string) *watcher {
	var disk unix.Statfs_t
	top, err := os.Stat(filepath.Join(root, dir))
	if err != nil || unix.Statfs(filepath.Join(root, dir), &disk) != nil || !slices.Contains(localDisks, uint32(disk.Type)) {
		return nil
	}
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	return &watcher{fd: fd, folders: map[int32]string{}, top: top}
}

func (w *watcher) close() { _ = unix.Close(w.fd) }

func (w *watcher) add(root, folder string) {
	if w == nil {
		return
	}
	const events = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_MOVE | unix.IN_DELETE_SELF
	id, err := unix.InotifyAddWatch(w.fd, filepath.Join(root, folder), events)
	w.folders[int32(id)], w.failed = folder, w.failed || err != nil
}

// changes returns the paths that changed since it was last called, if that is known.
func (w *watcher) changes(root, dir string) (paths []string, known bool) {
	if w == nil || w.failed {
		return nil, false
	}
	if top, err := os.Stat(filepath.Join(root, dir)); err != nil || !os.SameFile(top, w.top) {
		return nil, false
	}
	buffer := make([]byte, 4096)
	for {
		n, err := unix.Read(w.fd, buffer)
		if err != nil {
			slices.Sort(paths)
			paths = slices.Compact(paths)
			return paths, err == unix.EAGAIN && len(paths) < 200 //nolint:errorlint // a bare errno
		}
		for event := buffer[:n]; len(event) > 0; {
			folder, mask := w.folders[int32(binary.NativeEndian.Uint32(event))], binary.NativeEndian.Uint32(event[4:])
			end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(event[12:]))
			name := strings.TrimRight(string(event[unix.SizeofInotifyEvent:end]), "\x00")
			event = event[end:]
			if mask&unix.IN_Q_OVERFLOW != 0 || mask&unix.IN_DELETE_SELF != 0 && folder == dir {
				return nil, false
			}
			if name != "" && name[0] != '.' {
				paths = append(paths, path.Join(folder, name))
			}
		}
	}
}
