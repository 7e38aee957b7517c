package catalog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// An Outcome is what a lesson does to a catalog.
type Outcome struct {
	Context        string        `json:"context"`
	ContextCreated bool          `json:"context_created"`
	KeywordsAdded  int           `json:"keywords_added"`
	AxesAdded      int           `json:"axes_added"`
	AxesUpdated    int           `json:"axes_updated"`
	TrapsAdded     int           `json:"traps_added"`
	TrapsUpdated   int           `json:"traps_updated"`
	TrapIDs        []string      `json:"trap_ids"`
	Refused        []RefusedTrap `json:"traps_refused"`
	Notices        []string      `json:"notices"`

	// Files are all that hold the lesson, as they should now be, changed or not.
	Files []*File `json:"-"`
}

// A RefusedTrap is a trap that was not learned, and why.
type RefusedTrap struct {
	Trap   string `json:"trap"`
	Reason string `json:"reason"`
}

// learning is one lesson being applied.
type learning struct {
	Outcome
	catalog *Catalog
	context *Context
	lesson  Lesson
}

// Learn works out the files that hold the lesson. It changes nothing.
func (c *Catalog) Learn(lesson Lesson) (Outcome, error) {
	l := learning{catalog: c, lesson: lesson, context: c.byName[nameKey(lesson.Context)]}
	l.TrapIDs, l.Refused, l.Notices = []string{}, []RefusedTrap{}, []string{}
	if l.context == nil {
		if err := l.createContext(); err != nil {
			return Outcome{}, err
		}
	}
	l.Context = l.context.Name
	var reasons []string
	for i, change := range lesson.Traps {
		if err := l.learnTrap(change); err != nil {
			name := fmt.Sprintf("traps[%d]", i)
			if label := cmp.Or(change.ID, change.Statement); label != "" {
				name += " " + text.Quote(label)
			}
			l.Refused = append(l.Refused, RefusedTrap{name, err.Error() + "; " + hint.Of(err)})
			if len(lesson.Traps) == 1 {
				return l.Outcome, hint.Errorf("%s was refused: %w", name, err).Fix("%s", hint.Of(err))
			}
			reasons = append(reasons, name+": "+l.Refused[len(l.Refused)-1].Reason)
		}
	}
	if n := len(lesson.Traps); n > 0 && len(l.Refused) == n {
		return l.Outcome, hint.Errorf("every trap was refused, and nothing was written:\n%s", strings.Join(reasons[:min(n, 20)], "\n")).
			Fix("mend them and learn again")
	}
	err := l.learnLayer()
	return l.Outcome, err
}

func (l *learning) notice(format string, args ...any) {
	l.Notices = append(l.Notices, fmt.Sprintf(format, args...))
}

func (l *learning) createContext() error {
	name := norm.NFC.String(l.lesson.Context)
	if err := checkNewName(name); err != nil && !l.lesson.Imported {
		return err
	}
	for _, old := range l.catalog.contextNames() {
		if gap := len(old) - len(name); len(name) > 3 && gap*gap <= 4 && oneSlipApart(name, old) {
			l.notice("the new context %s is one typo away from %s; if you meant that one, revert this commit and learn again", text.Quote(name), text.Quote(old))
			break
		}
	}
	l.context = &Context{Name: name, folder: l.catalog.FolderFor(name)}
	if other := l.catalog.byFolder[l.context.folder]; other != nil {
		l.context = other // its folder goes by that name
		return nil
	}
	l.ContextCreated = true
	return nil
}

// oneSlipApart allows one wrong, missing or extra letter, or two letters swapped.
func oneSlipApart(a, b string) bool {
	d := text.Distance(a, b)
	return d <= 1 || d == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(text.Fold(a)))), slices.Sorted(slices.Values([]rune(text.Fold(b)))))
}

// keep notes a file as it should be, after reading it back to prove that it is valid.
func (l *learning) keep(name string, data []byte) (*File, error) {
	f := ParseFile(l.catalog.Settings.Contexts, name, data)
	if f.Problem != nil {
		return nil, hint.Errorf("%s would not be valid: %s", name, f.Problem.Message).Fix("%s", f.Problem.Fix)
	}
	l.Files = append(slices.DeleteFunc(l.Files, func(old *File) bool { return old.Path == name }), f)
	return f, nil
}

// vacant refuses a path that a file holds which the lesson did not find by name.
func (l *learning) vacant(name string) error {
	switch f := l.catalog.File(name); {
	case f == nil:
		return nil
	case f.Problem != nil:
		return hint.Errorf("%w", f.Problem).Fix("mend that file first: %s", f.Problem.Fix)
	}
	return hint.Errorf("%s already holds something else", name).Fix("choose another name")
}

func (l *learning) learnLayer() error {
	lesson, context := l.lesson, l.context
	var old Layer
	var data []byte
	name := path.Join(context.folder, contextFileName)
	if context.file != nil {
		old, data = *context.file.Layer, context.file.Data
	} else {
		old.Name = path.Base(context.folder)
	}
	layer := old
	layer.Name = context.Name
	if SameName(old.Name, context.Name) {
		layer.Name = old.Name
	}
	if lesson.Description != "" && lesson.Description != context.Description {
		layer.Description = lesson.Description
	}
	if err := l.learnKeywords(&layer); err != nil {
		return err
	}
	l.learnAxes(&layer)

	edited := writeLayer(data, old, layer)
	if edited == nil && l.ContextCreated && len(l.Files) == 0 {
		edited = []byte("keywords = []\n") // git keeps no empty folder
	}
	if edited == nil || len(lesson.Keywords)+len(lesson.Axes)+len(lesson.Description) == 0 && context.file != nil {
		return nil
	}
	if context.file == nil {
		if err := l.vacant(name); err != nil {
			return err
		}
	}
	_, err := l.keep(name, edited)
	return err
}

func (l *learning) learnKeywords(layer *Layer) error {
	lesson := l.lesson
	if len(lesson.Keywords) > 0 && SameName(l.context.Name, Fallback) {
		if len(lesson.Traps)+len(lesson.Axes)+len(lesson.Description) == 0 {
			return hint.Errorf("keywords cannot be added to generic, which takes whatever matches nothing").
				Fix("learn them on another context, or on a new one")
		}
		l.notice("the keywords were ignored: generic takes whatever matches nothing")
		return nil
	}
	for _, keyword := range tidyKeys(lesson.Keywords) {
		if !slices.Contains(l.context.Keywords, keyword) {
			layer.Keywords = append(slices.Clip(layer.Keywords), keyword)
			l.KeywordsAdded++
		}
	}
	return nil
}

func (l *learning) learnAxes(layer *Layer) {
	for _, axis := range mergeAxes(nil, l.lesson.Axes) {
		i := axisIndex(l.context.Axes, axis.Name)
		if i < 0 {
			l.AxesAdded++
		} else if known := l.context.Axes[i]; sameAxis(mergeAxes([]Axis{known}, []Axis{axis})[0], known) {
			continue
		} else {
			axis.Name = known.Name
			l.AxesUpdated++
		}
		layer.Axes = mergeAxes(layer.Axes, []Axis{axis})
	}
}

func sameAxis(a, b Axis) bool {
	return a.Question == b.Question && slices.Equal(a.Sublenses, b.Sublenses)
}
