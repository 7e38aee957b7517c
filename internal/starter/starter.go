// Package starter holds the starter packs: ready-made lessons on well-known
// mistakes, laid out like the contexts folder of any store. A pack is read only
// when it is asked for. This package writes nothing.
package starter

import (
	"cmp"
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/share"
	"github.com/multidim-go/multidim/internal/text"
)

const folder = "packs"

//go:embed packs
var files embed.FS

// Names lists the packs. Each is one context of that name.
var Names = []string{"sql", "terraform", "kubernetes", "actions", "shell"}

// Choose returns the packs that were asked for, in any case, each once and in the order of Names.
func Choose(asked []string) ([]string, error) {
	if len(asked) == 0 {
		asked = []string{""}
	}
	chosen := map[string]bool{}
	for _, written := range asked {
		name := strings.ToLower(strings.TrimSpace(written))
		if !slices.Contains(Names, name) {
			return nil, hint.Errorf("there is no starter pack %s", text.Quote(written)).Fix("the packs are %s", strings.Join(Names, ", "))
		}
		chosen[name] = true
	}
	return slices.DeleteFunc(slices.Clone(Names), func(name string) bool { return !chosen[name] }), nil
}

// Address is what a lock calls a pack.
func Address(name string) string { return "starter:" + name }

// IsAddress reports whether a source is a pack.
func IsAddress(url string) bool { return strings.HasPrefix(url, Address("")) }

// Catalog returns one of Names as a store.
func Catalog(name string) *catalog.Catalog {
	return catalog.New(catalog.Settings{Contexts: folder}, Read(name))
}

// unlocked is the lock that a store would have, had it taken every pack when `add` wrote no lock. It must never change.
//
//go:embed unlocked.lock
var unlocked []byte

// BeforeLocks returns a pack as it is in a store that took it without a lock.
func BeforeLocks(name string) *share.Taken {
	lock, _ := share.ParseLock(unlocked) // a test holds it to be sound
	return cmp.Or(lock.Source(Address(name)), &share.Taken{})
}

// Read returns the files of one of Names: its context, and then its lessons.
func Read(name string) []*catalog.File {
	var pack []*catalog.File
	// Embedded files are always readable, and a test holds them to be sound.
	_ = catalog.Walk(files, folder, path.Join(folder, name), func(file string, entry fs.DirEntry) {
		if !entry.IsDir() {
			pack = append(pack, catalog.ReadFile(files, folder, file, entry.Type()))
		}
	})
	return pack
}
