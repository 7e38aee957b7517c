package disk

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/multidim-go/multidim/internal/interrupt"
)

// TempPrefix starts the name of a file or folder that is being written. Only a
// killed process leaves one behind, and the next write in that folder removes it.
const TempPrefix = ".multidim-tmp"

func tempName() string { return TempPrefix + strings.ToLower(rand.Text()[:8]) }

// Scratch makes a private folder in parent, for work that must not outlast the process.
func Scratch(parent string) (dir string, remove func(), err error) {
	defer interrupt.Hold()()
	release := useFolder(parent, ".")
	dir = filepath.Join(parent, tempName())
	if err := os.Mkdir(dir, 0o700); err != nil {
		release()
		return "", nil, err
	}
	removeAll := func() { _ = os.RemoveAll(dir) } // the next run clears what stays
	forget := interrupt.OnExit(removeAll)
	return dir, func() {
		removeAll()
		forget()
		release()
	}, nil
}

// RemoveLeftovers deletes what a killed process was writing in a folder below dir.
// The caller must know that nobody is writing there now.
func RemoveLeftovers(dir, folder string) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return
	}
	defer root.Close()
	entries, _ := fs.ReadDir(root.FS(), folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), TempPrefix) {
			_ = root.RemoveAll(path.Join(folder, entry.Name())) // one that stays shows in `git status`
		}
	}
}

// swept holds the folders that this process has cleared, so that many writes in one folder list it once.
var swept sync.Map

// sweepWait is how long a writer waits for another process to clear the folder.
const sweepWait = time.Second

// useFolder clears a folder of leftovers, and keeps other processes from doing so until release is called.
// Writers share a lock on the folder, so whoever gets it alone knows that what it finds there is abandoned.
func useFolder(dir, folder string) (release func()) {
	f, err := os.OpenInRoot(dir, folder)
	if err != nil {
		return func() {} // it does not exist yet
	}
	if _, done := swept.Load(f.Name()); !done {
		if alone, _ := TryLock(f); alone {
			swept.Store(f.Name(), true)
			RemoveLeftovers(dir, folder)
		}
	}
	_, _ = Retry(sweepWait, func() (bool, error) { return tryShare(f) }) // without locks nobody sweeps either
	return func() { _ = f.Close() }
}
