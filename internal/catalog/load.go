package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	builtin "github.com/multidim-go/multidim/contexts"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/value"
)

// Load reads the store at the root of fsys. Broken files become Problems of
// the catalog; broken settings are an error, since they say where the rest is.
func Load(fsys fs.FS) (*Catalog, error) {
	settings, err := LoadSettings(fsys)
	if err != nil {
		return nil, err
	}
	files, err := ReadFiles(fsys, settings.Contexts, nil)
	return New(settings, files), err
}

// ReadFiles reads every store file below dir. If known is not nil, it may offer a file that was parsed before.
func ReadFiles(fsys fs.FS, dir string, known func(name string) *File) ([]*File, error) {
	var names []string
	var modes []fs.FileMode
	err := Walk(fsys, dir, dir, func(name string, entry fs.DirEntry) {
		if !entry.IsDir() {
			names, modes = append(names, name), append(modes, entry.Type())
		}
	})
	return parallel.Map(len(names), func(i int) *File {
		if known != nil && modes[i].IsRegular() {
			if f := known(names[i]); f != nil {
				return f
			}
		}
		return ReadFile(fsys, dir, names[i], modes[i])
	}), err
}

// Walk calls visit for each folder and store file from one path of the
// contexts folder dir downwards. A folder comes before it is listed.
func Walk(fsys fs.FS, dir, from string, visit func(name string, entry fs.DirEntry)) error {
	return fs.WalkDir(fsys, from, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case entry != nil && errors.As(err, new(*fs.PathError)):
			visit(name, unlisted{entry})
		case err != nil:
			return hint.Errorf("the store's folder %s cannot be read: %w", name, err).Fix("make it an ordinary, readable folder inside the store")
		case entry.IsDir() && name != dir && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() || Concerns(dir, name, entry.Type()):
			visit(name, entry)
		}
		return nil
	})
}

// unlisted is a folder that cannot be listed. It is visited as a file too, so that it is named as broken.
type unlisted struct{ fs.DirEntry }

func (unlisted) IsDir() bool { return false }

// Concerns reports whether a path is a store file of the contexts folder dir,
// or a link that may stand for a folder of them. Editors' hidden copies are not.
func Concerns(dir, name string, mode fs.FileMode) bool {
	below, ok := strings.CutPrefix(name, dir+"/")
	ext := path.Ext(name)
	return ok && !strings.Contains("/"+below, "/.") && (strings.EqualFold(ext, ".toml") || mode&fs.ModeSymlink != 0 && ext == "")
}

func broken(name, message, fix string, readErr error) *File {
	return &File{Path: name, Problem: value.NewProblem(name, message, fix), ReadErr: readErr}
}

// ReadFile reads one entry that Walk found.
func ReadFile(fsys fs.FS, dir, name string, mode fs.FileMode) *File {
	if mode.IsDir() {
		_, err := fs.ReadDir(fsys, name)
		return broken(name, fmt.Sprintf("the lessons in this folder cannot be read: %v", errors.Unwrap(err)),
			"check its permissions; for a submodule, run `git submodule update --init`, or check out with `submodules: true`", err)
	}
	if !mode.IsRegular() {
		return broken(name, "this is a link or a special file, which a store does not follow",
			"replace it with the file itself; `multidim add` copies contexts from another store", nil)
	}
	data, err := disk.ReadAtMost(fsys, name, value.MaxFileSize)
	if errors.Is(err, disk.ErrTooLarge) {
		return broken(name, err.Error(), "shorten it; a lesson is a few sentences", nil)
	} else if err != nil {
		return broken(name, "the file cannot be read: "+err.Error(), "check its permissions", err)
	}
	return ParseFile(dir, name, data)
}

// Fallback is the context of a subject that matches no other.
const Fallback = "generic"

// builtInOrder settles ties between the built-in contexts.
var builtInOrder = []string{"decision", "code_review", "technical_writing", Fallback}

var builtIns = sync.OnceValue(func() []*Layer {
	layers := make([]*Layer, len(builtInOrder))
	for i, name := range builtInOrder {
		f := ReadFile(builtin.Files, ".", path.Join(name, ContextFile), 0)
		if f.Problem != nil {
			panic(f.Problem) // the files are part of the binary
		}
		layers[i] = f.Layer
	}
	return layers
})
