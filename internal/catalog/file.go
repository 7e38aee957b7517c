package catalog

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

const (
	// ContextFile describes a context, in its folder.
	ContextFile   = "context.toml"
	lessonsFolder = "traps"
)

// An Axis is one direction from which to look at a subject.
type Axis struct {
	Name      string   `json:"name"`
	Question  string   `json:"question"`
	Sublenses []string `json:"sublenses"`
}

// Line is the axis as it is shown: its name, and its question if it has one.
func (a Axis) Line() string { return strings.TrimSuffix(text.OneLine(a.Name+": "+a.Question), ":") }

// A Layer is what one context.toml says. It lies over the built-in context of
// the same name, if there is one.
type Layer struct {
	Name        string
	Description string
	Keywords    []string
	Axes        []Axis
	Replace     bool
}

// A File is one file of the contexts folder, parsed. It never changes, so
// catalogs can share it. One of Lesson, Layer and Problem is set.
type File struct {
	Path    string // from the store's root, with slashes
	Data    []byte
	Lesson  *lesson.Lesson
	Layer   *Layer
	Problem *value.Problem
	ReadErr error // if the problem is that it could not be read

	folder string // of its context
	id     string // the lesson's, as ids compare
	idea   func() words.Idea
}

// Idea is the same for two lessons whose statements are the same idea.
func (f *File) Idea() string { return f.idea().Key }

// PathIn returns where a file lies in its context's folder.
func PathIn(folder, name string, isContextFile bool) string {
	if isContextFile {
		return path.Join(folder, name)
	}
	return path.Join(folder, lessonsFolder, name)
}

// ParseFile reads the file at name, which lies below the folder dir.
func ParseFile(dir, name string, data []byte) *File {
	parts := strings.Split(strings.TrimPrefix(name, dir+"/"), "/")
	f := &File{Path: name, Data: data, folder: path.Join(dir, parts[0])}
	switch {
	case len(parts) == 2 && parts[1] == ContextFile:
		f.Layer = &Layer{Name: norm.NFC.String(parts[0])}
		f.Problem = value.ReadFile(name, data, f.Layer.read)
	case len(parts) == 3 && parts[1] == lessonsFolder:
		f.Problem = value.ReadFile(name, data, func(r *value.Reader) {
			f.Lesson = lesson.Read(r, norm.NFC.String(strings.TrimSuffix(parts[2], path.Ext(name))))
			f.id = words.NameKey(f.Lesson.ID)
			f.idea = sync.OnceValue(func() words.Idea { return words.NewIdea(f.Lesson.Statement) })
		})
	default:
		f.Problem = value.NewProblem(name, "this file is neither a context nor a lesson, so nothing would read it",
			fmt.Sprintf("move it to %s/<context>/context.toml or %[1]s/<context>/traps/<id>.toml", dir))
	}
	if f.Problem != nil {
		f.Lesson, f.Layer = nil, nil
	}
	return f
}

func (l *Layer) read(r *value.Reader) {
	l.Name = cmp.Or(r.Filled("name"), l.Name)
	l.Description = strings.TrimSpace(r.String("description"))
	l.Keywords = r.Strings("keywords")
	l.Axes = readAxes(r)
	l.Replace = r.IsTrue("replace")
}

func readAxes(r *value.Reader) []Axis {
	var axes []Axis
	r.Objects("axes", func(r *value.Reader) {
		question, sublenses := strings.TrimSpace(r.String("question")), r.Strings("sublenses")
		axes = append(axes, Axis{r.Required("name"), question, sublenses})
	})
	return axes
}
