package catalog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// A Request is what one learn adds to a context.
type Request struct {
	Context     string
	Description string
	Keywords    []string
	Axes        []Axis
	Lessons     []lesson.Edit
	Reason      string // for the commit

	// Imported lifts the limits on a new context's name, which the Python server does not have.
	Imported bool

	piecemeal bool                // it is no error if every lesson is refused
	unread    []*value.FieldError // for each lesson, why it could not be read, or nil
}

// ReadRequest reads the arguments of a learn. Mistakes stay with the reader.
func ReadRequest(r *value.Reader) Request {
	request := readLayerRequest(r)
	r.Objects("traps", func(r *value.Reader) { request.Lessons = append(request.Lessons, readEdit(r)) })
	request.Context = r.Required("context")
	return request
}

// ReadPiecemeal is ReadRequest as the Python server's clients expect it: a faulty lesson is refused, and the rest goes ahead.
func ReadPiecemeal(r *value.Reader) Request {
	request, edits := readLayerRequest(r), map[int]lesson.Edit{}
	request.piecemeal = true
	request.unread = r.ObjectsApart("traps", func(i int, r *value.Reader) { edits[i] = readEdit(r) })
	for i, mistake := range request.unread {
		if mistake != nil {
			edits[i] = lesson.Edit{Lesson: &lesson.Lesson{}}
		}
		request.Lessons = append(request.Lessons, edits[i])
	}
	request.Context = r.Required("context")
	return request
}

func readLayerRequest(r *value.Reader) Request {
	return Request{Description: strings.TrimSpace(r.String("description")), Keywords: r.Strings("keywords"), Axes: readAxes(r),
		Reason: strings.TrimSpace(r.String("reason"))}
}

func readEdit(r *value.Reader) lesson.Edit {
	r.Int("schema_version") // a lesson copied from a frame has one
	return lesson.ReadEdit(r)
}

func (r Request) changesLayer() bool { return len(r.Keywords)+len(r.Axes)+len(r.Description) > 0 }

// An Outcome is what a request does to a catalog.
type Outcome struct {
	Context        string    `json:"context"`
	ContextCreated bool      `json:"context_created"`
	KeywordsAdded  int       `json:"keywords_added"`
	AxesAdded      int       `json:"axes_added"`
	AxesUpdated    int       `json:"axes_updated"`
	LessonsAdded   int       `json:"traps_added"`
	LessonsUpdated int       `json:"traps_updated"`
	LessonIDs      []string  `json:"trap_ids"`
	Refused        []Refusal `json:"traps_refused"`
	Notices        []string  `json:"notices"`

	// Files are all that hold what is learned, as they should now be, changed or not.
	Files []*File `json:"-"`
}

// A Refusal is a lesson that was not learned, and why.
type Refusal struct {
	Lesson string `json:"trap"`
	Reason string `json:"reason"`
}

// learning is one request being applied.
type learning struct {
	Outcome
	catalog *Catalog
	context *Context
	request Request
}

// Learn works out the files that hold what is learned. It changes nothing.
func (c *Catalog) Learn(request Request) (Outcome, error) {
	l := learning{catalog: c, request: request, context: c.byName[words.NameKey(request.Context)]}
	l.LessonIDs, l.Refused, l.Notices = []string{}, []Refusal{}, []string{}
	if l.context == nil {
		if err := l.createContext(); err != nil {
			return Outcome{}, err
		}
	}
	l.Context = l.context.Name
	var reasons []string
	for i, edit := range request.Lessons {
		var err error
		if i < len(request.unread) && request.unread[i] != nil {
			err = hint.Errorf("%w", request.unread[i]).Fix("%s", request.unread[i].Remedy)
		} else {
			err = l.learnLesson(edit)
		}
		if err == nil {
			continue
		}
		label := ""
		if named := cmp.Or(edit.ID, edit.Statement); named != "" {
			label = " " + text.Quote(named)
		}
		refusal := Refusal{fmt.Sprintf("traps[%d]%s", i, label), err.Error() + "; " + hint.Of(err)}
		l.Refused, reasons = append(l.Refused, refusal), append(reasons, refusal.Lesson+": "+refusal.Reason)
		if len(request.Lessons) == 1 && !request.piecemeal {
			return l.Outcome, fmt.Errorf("the lesson%s was refused: %w", label, err)
		}
	}
	switch allRefused := len(reasons) > 0 && len(reasons) == len(request.Lessons); {
	case allRefused && request.piecemeal && !request.changesLayer():
		l.ContextCreated = false // it would hold nothing
		return l.Outcome, nil
	case allRefused && !request.piecemeal:
		const maxListed = 20
		return l.Outcome, hint.Errorf("every lesson was refused, and nothing was written:\n%s", strings.Join(slice.First(reasons, maxListed), "\n")).
			Fix("mend them and learn again")
	}
	err := l.learnLayer()
	return l.Outcome, err
}

// refusalsInWords ends the remedy of an error that would otherwise hide the refusals.
func (l *learning) refusalsInWords() (said string) {
	for _, refusal := range slice.First(l.Refused, 1) {
		said += ". Besides, " + refusal.Lesson + " was refused: " + refusal.Reason
	}
	return said
}

func (l *learning) notice(format string, args ...any) {
	l.Notices = append(l.Notices, fmt.Sprintf(format, args...))
}

func (l *learning) createContext() error {
	name := norm.NFC.String(l.request.Context)
	if err := checkNewName(name); err != nil && !l.request.Imported {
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
	request, context := l.request, l.context
	var old Layer
	var data []byte
	name := path.Join(context.folder, ContextFile)
	if context.file != nil {
		old, data = *context.file.Layer, context.file.Data
	} else {
		old.Name = path.Base(context.folder)
	}
	layer := old
	layer.Name = context.Name
	if words.SameName(old.Name, context.Name) {
		layer.Name = old.Name
	}
	if request.Description != "" && request.Description != context.Description {
		layer.Description = request.Description
	}
	if err := l.learnKeywords(&layer); err != nil {
		return err
	}
	l.learnAxes(&layer)

	edited := writeLayer(data, old, layer)
	if edited == nil && l.ContextCreated && len(l.Files) == 0 {
		edited = []byte("keywords = []\n") // git keeps no empty folder
	}
	if edited == nil || !request.changesLayer() && context.file != nil {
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
	request := l.request
	if len(request.Keywords) > 0 && words.SameName(l.context.Name, Fallback) {
		if len(request.Lessons) == len(l.Refused) && len(request.Axes)+len(request.Description) == 0 {
			return hint.Errorf("keywords cannot be added to generic, which takes whatever matches nothing").
				Fix("learn them on another context, or on a new one%s", l.refusalsInWords())
		}
		l.notice("the keywords were ignored: generic takes whatever matches nothing")
		return nil
	}
	for _, keyword := range words.Tidy(request.Keywords) {
		if !slices.Contains(l.context.Keywords, keyword) {
			layer.Keywords = append(slices.Clip(layer.Keywords), keyword)
			l.KeywordsAdded++
		}
	}
	return nil
}

func (l *learning) learnAxes(layer *Layer) {
	for _, axis := range mergeAxes(nil, l.request.Axes) {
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
