package catalog

import (
	"path"
	"strings"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
)

// Watch says in which files the lessons of a store fire. The store lies in folder, from the top of its repository.
func (s Settings) Watch(folder string) lesson.Watch {
	isStoreFile := func(name string) bool { return s.IsStoreFile(folder, name) }
	return lesson.Watch{Scope: pattern.NewPaths(s.ScopeFromTop(folder)), Ignore: s.Ignore, IsStoreFile: isStoreFile}
}

// In returns the settings as they apply to the store whose folder is files. Below another store, the scope is by default that folder.
func (s Settings) In(files *source.Tree) Settings {
	if len(s.Scope) == 0 && len(StoresAbove(files)) > 0 {
		s.Scope = []string{"."}
	}
	return s
}

// StoresAbove returns the folders of the stores that lie above files in its repository, the nearest first.
func StoresAbove(files *source.Tree) (folders []string) {
	for folder := files.FromTop("."); folder != "."; {
		folder = path.Dir(folder)
		if _, err := files.Top().Lstat(path.Join(folder, SettingsFile)); err == nil {
			folders = append(folders, folder)
		}
	}
	return folders
}

// ScopeFromTop returns the scope of the store in folder as patterns from the top of the repository.
func (s Settings) ScopeFromTop(folder string) []string {
	return slice.Map(s.Scope, func(written string) string {
		name, negated := strings.CutPrefix(written, "!")
		if name == "." || strings.HasPrefix(name, "./") {
			name = path.Join(folder, name)
		}
		if negated {
			return "!/" + name
		}
		return "/" + name // a folder is named from the top, even without a slash
	})
}

// IsStoreFile also knows the lessons and answers of the repository's other stores, which quote the very lines that they are about.
func (s Settings) IsStoreFile(folder, name string) bool {
	if !strings.EqualFold(path.Ext(name), ".toml") {
		return path.Base(name) == LockFile
	}
	usual := DefaultSettings()
	contexts := path.Base(path.Dir(path.Dir(path.Dir(name)))) // if it is a lesson
	isLesson := path.Base(path.Dir(name)) == lessonsFolder && (contexts == path.Base(s.Contexts) || contexts == usual.Contexts)
	isAnswer := source.Within(name, path.Join(folder, string(s.Answers))) || strings.Contains("/"+name, "/"+string(usual.Answers)+"/")
	return isLesson || isAnswer || source.Within(name, path.Join(folder, s.Contexts)) || path.Base(name) == SettingsFile
}
