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
	ignore := pattern.NewPaths(s.Ignore)
	return lesson.Watch{Scope: pattern.NewPaths(s.ScopeFromTop(folder)), Ignores: func(name string) bool {
		return len(s.Ignore) > 0 && ignore.Takes(name) || s.isStoreFile(folder, name)
	}}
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

// isStoreFile also knows the lessons and answers of the repository's other stores, which quote the very lines that they are about.
func (s Settings) isStoreFile(folder, name string) bool {
	if !strings.EqualFold(path.Ext(name), ".toml") {
		return false
	}
	usual := DefaultSettings()
	contexts := path.Base(path.Dir(path.Dir(path.Dir(name)))) // if it is a lesson
	isLesson := path.Base(path.Dir(name)) == lessonsFolder && (contexts == path.Base(s.Contexts) || contexts == usual.Contexts)
	isAnswer := source.Within(name, path.Join(folder, string(s.Answers))) || strings.Contains("/"+name, "/"+string(usual.Answers)+"/")
	return isLesson || isAnswer || source.Within(name, path.Join(folder, s.Contexts)) || path.Base(name) == SettingsFile
}
