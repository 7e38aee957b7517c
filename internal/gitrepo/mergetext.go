package gitrepo

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"github.com/multidim-go/multidim/internal/disk"
)

// MergeText merges two versions of a text that began as old. It writes nothing to the repository, and runs no
// merge driver. clean is false for a conflict, for a binary file, and wherever git cannot be asked.
func (r *Repo) MergeText(old, one, other []byte) (merged []byte, clean bool) {
	dir, remove, err := disk.Scratch(os.TempDir())
	if err != nil {
		return nil, false
	}
	defer remove()
	args := []string{"merge-file", "--stdout", "--quiet"}
	for i, version := range [][]byte{one, old, other} {
		name := filepath.Join(dir, strconv.Itoa(i))
		args, err = append(args, name), errors.Join(err, os.WriteFile(name, withLF(version), 0o600))
	}
	out, runErr := r.run(call{args: args})
	return []byte(out), err == nil && runErr == nil
}
