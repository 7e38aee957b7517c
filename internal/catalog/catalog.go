// Package catalog holds what a store knows: contexts, lessons and settings, read
// from an fs.FS and laid over the built-in contexts. It matches subjects, and
// works out the files that a lesson changes. It never writes and knows no git.
package catalog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// A Context is a kind of subject, with the axes to think along and its lessons.
type Context struct {
	Name        string           `json:"name"`
	Description string           `json:"description"`
	Keywords    []string         `json:"keywords"`
	Axes        []Axis           `json:"axes"`
	Lessons     []*lesson.Lesson `json:"traps"`
	BuiltIn     bool             `json:"built_in"`

	folder string
	file   *File // its context.toml, if the store has one
}

// Folder is where the context's files lie, from the store's root.
func (c *Context) Folder() string { return c.folder }

// A Catalog is a store at one moment. It never changes.
type Catalog struct {
	Settings Settings
	Contexts []*Context // in the order that settles ties
	Problems []*value.Problem

	files    []*File // by path
	byName   map[string]*Context
	byFolder map[string]*Context
	byID     map[string]*File
	keywords func() *words.Index[keyword]
	lessons  func() *lesson.Set
}

// New lays files over the built-in contexts.
func New(settings Settings, files []*File) *Catalog {
	c := &Catalog{
		Settings: settings, files: files,
		byName: map[string]*Context{}, byFolder: map[string]*Context{}, byID: make(map[string]*File, len(files)),
	}
	if !slices.IsSortedFunc(files, byPath) {
		c.files = slices.SortedFunc(slices.Values(files), byPath)
	}
	for _, layer := range builtIns() {
		context := c.contextIn(path.Join(settings.Contexts, layer.Name), layer.Name)
		context.BuiltIn = true
		context.lay(layer)
	}
	for _, f := range c.files {
		if f.Layer != nil {
			c.addLayer(f)
		}
	}
	for _, f := range c.files {
		if f.Lesson != nil {
			c.addLesson(f)
		} else if f.Problem != nil {
			c.Problems = append(c.Problems, f.Problem)
		}
	}
	own := c.Contexts[len(builtInOrder):]
	slices.SortFunc(own, func(a, b *Context) int { return strings.Compare(a.Name, b.Name) })
	c.Contexts = slices.Concat(own, c.Contexts[:len(builtInOrder)])
	c.keywords = sync.OnceValue(c.indexKeywords)
	c.lessons = sync.OnceValue(func() *lesson.Set { return SetOf(c.Active()) })
	return c
}

func byPath(a, b *File) int { return strings.Compare(a.Path, b.Path) }

func (c *Catalog) contextIn(folder, name string) *Context {
	context := c.byName[words.NameKey(name)]
	if context == nil {
		context = &Context{Name: name, Keywords: []string{}, Axes: []Axis{}, Lessons: []*lesson.Lesson{}, folder: folder}
		c.byName[words.NameKey(name)] = context
		c.Contexts = append(c.Contexts, context)
	}
	c.byFolder[folder] = context
	return context
}

func (c *Catalog) addLayer(f *File) {
	context := c.contextIn(f.folder, f.Layer.Name)
	if context.file != nil {
		c.Problems = append(c.Problems, f.ProblemAt("name",
			fmt.Sprintf("context %s is already described in %s", text.Quote(context.Name), text.OneLine(context.file.Path)),
			"join the two folders, or rename one"))
		return
	}
	context.file, context.folder = f, f.folder
	context.lay(f.Layer)
}

func (c *Catalog) addLesson(f *File) {
	context := c.byFolder[f.folder]
	if context == nil {
		context = c.contextIn(f.folder, norm.NFC.String(path.Base(f.folder)))
	}
	if first := c.byID[f.id]; first != nil {
		c.Problems = append(c.Problems, f.ProblemAt("trap_id",
			fmt.Sprintf("lesson id %s is already used by %s", text.Quote(f.Lesson.ID), text.OneLine(first.Path)),
			"rename one of them; an id is unique in the whole store"))
		return
	}
	c.byID[f.id] = f
	context.Lessons = append(context.Lessons, f.Lesson)
}

func (c *Context) lay(layer *Layer) {
	if layer.Replace {
		c.Description, c.Keywords, c.Axes = "", []string{}, []Axis{}
	}
	c.Description = cmp.Or(layer.Description, c.Description)
	if !words.SameName(c.Name, Fallback) {
		c.Keywords = words.Tidy(slices.Concat(c.Keywords, layer.Keywords))
	}
	c.Axes = mergeAxes(c.Axes, layer.Axes)
}

func axisIndex(axes []Axis, name string) int {
	return slices.IndexFunc(axes, func(a Axis) bool { return words.SameName(a.Name, name) })
}

// mergeAxes lays over on axes by name. What an axis leaves out is kept.
func mergeAxes(axes, over []Axis) []Axis {
	axes = slices.Clone(axes)
	for _, axis := range over {
		i := axisIndex(axes, axis.Name)
		if i < 0 {
			axes = append(axes, axis)
			continue
		}
		axes[i].Question = cmp.Or(axis.Question, axes[i].Question)
		if axis.Sublenses != nil {
			axes[i].Sublenses = axis.Sublenses
		}
	}
	return axes
}

// AxesOf returns the axes of a context. One that has none borrows those of the built-in context that the subject would otherwise get.
func (c *Catalog) AxesOf(context *Context, subject string) []Axis {
	axes := context.Axes
	if len(axes) == 0 {
		builtIn, _ := c.routeFrom(len(c.Contexts)-len(builtInOrder), subject)
		axes = builtIn.Axes
	}
	if len(axes) == 0 { // the team has emptied that one
		axes = c.byName[Fallback].Axes
	}
	return withLists(axes)
}

// withLists gives every axis a list of sub-lenses, which JSON would otherwise show as null.
func withLists(axes []Axis) []Axis {
	axes = append([]Axis{}, axes...)
	for i := range axes {
		axes[i].Sublenses = append([]string{}, axes[i].Sublenses...)
	}
	return axes
}

// Context returns the context of that name, in any case.
func (c *Catalog) Context(name string) (*Context, error) {
	if context := c.byName[words.NameKey(name)]; context != nil {
		return context, nil
	}
	return nil, hint.Errorf("context %s is not known", text.Quote(name)).Fix("%s", text.Suggest(name, c.contextNames()))
}

func (c *Catalog) contextNames() []string {
	return slice.Map(c.Contexts, func(context *Context) string { return context.Name })
}

// LessonFile returns the file of the lesson with that id, or nil.
func (c *Catalog) LessonFile(id string) *File { return c.byID[words.NameKey(id)] }

// LessonSaying returns the file of the lesson whose statement is the same idea, or nil.
func (c *Catalog) LessonSaying(statement string) *File {
	if statement == "" {
		return nil
	}
	return c.Ideas()[words.Key(statement)]
}

// Ideas returns the store's lessons by the same-idea key of their statements.
func (c *Catalog) Ideas() map[string]*File {
	ideas := make(map[string]*File, len(c.byID))
	for _, f := range slices.Backward(c.files) {
		if f.Lesson != nil {
			ideas[f.idea().Key] = f
		}
	}
	return ideas
}

// Active returns the files of the lessons that are asked. Two that have one id both are.
func (c *Catalog) Active() []*File {
	return slice.Keep(c.files, func(f *File) bool { return f.Lesson != nil && f.Lesson.Active })
}

// Lessons returns those lessons as a set, which watches every file.
func (c *Catalog) Lessons() *lesson.Set { return c.lessons() }

// SetOf returns the lessons of some files as a set.
func SetOf(files []*File) *lesson.Set {
	return lesson.NewSet(slice.Map(files, func(f *File) *lesson.Lesson { return f.Lesson })...)
}

// LessonCount is the number of lessons, retired ones included.
func (c *Catalog) LessonCount() int { return len(c.byID) }

// Files returns the store's files by path. The caller must not change the list.
func (c *Catalog) Files() []*File { return c.files }

// File returns the file at name, or nil.
func (c *Catalog) File(name string) *File {
	if i, ok := slices.BinarySearchFunc(c.files, &File{Path: name}, byPath); ok {
		return c.files[i]
	}
	return nil
}

// ContextOf returns the context that a sound file belongs to.
func (c *Catalog) ContextOf(f *File) *Context { return c.byFolder[f.folder] }

// With returns the catalog with these files added or replaced.
func (c *Catalog) With(changed []*File) *Catalog {
	if len(changed) == 0 {
		return c
	}
	files := slices.Grow(slices.Clone(c.files), len(changed))
	for _, f := range changed {
		if i, ok := slices.BinarySearchFunc(files, f, byPath); ok {
			files[i] = f
		} else {
			files = slices.Insert(files, i, f)
		}
	}
	return New(c.Settings, files)
}
