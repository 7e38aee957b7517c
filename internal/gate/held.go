package gate

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/lesson"
)

// Held is what a hook last held for one lesson in one worktree. An answer that finds no code to cover is about that.
type Held struct {
	Command string       // as it may be shown
	Since   gitrepo.Hash // where the work began that held a stop
}

// HeldFolder is the folder of the user's cache that remembers it.
const HeldFolder = "held"

func heldFile(root string, l *lesson.Lesson) (dir, name string, err error) {
	dir, err = disk.Cache(HeldFolder)
	return dir, disk.NameFor(root, l.ID), err
}

// Remember notes what was held for a lesson of the store at root. If that fails, an answer must name it.
func (h Held) Remember(root string, l *lesson.Lesson) {
	data, _ := json.Marshal(h) // only strings
	if dir, name, err := heldFile(root, l); err == nil && os.MkdirAll(dir, 0o700) == nil {
		_ = disk.Replace(dir, name, data)
	}
}

func lastHeld(root string, l *lesson.Lesson) (h Held) {
	dir, name, dirErr := heldFile(root, l)
	if data, err := os.ReadFile(filepath.Join(dir, name)); cmp.Or(dirErr, err) == nil {
		_ = json.Unmarshal(data, &h) // what cannot be read was not held
	}
	return h
}
