package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// MaxFileSize is the size past which a store file is refused.
const MaxFileSize = 256 << 10

const (
	contextFileName = "context.toml"
	trapsFolder     = "traps"
)

// Severity says how hard an unanswered trap counts.
type Severity string

const (
	High   Severity = "high"
	Medium Severity = "medium"
	Low    Severity = "low" // only warns
)

// Rank orders severities, gravest first.
func (s Severity) Rank() int {
	switch s {
	case High:
		return 0
	case Medium:
		return 1
	}
	return 2
}

// A Trap is a lesson: what happened, and what to ask whenever it could recur.
type Trap struct {
	ID        string   `json:"trap_id"`
	Statement string   `json:"statement"`
	Question  string   `json:"mandatory_question"`
	Triggers  []string `json:"triggers"`
	Severity  Severity `json:"severity"`
	Source    string   `json:"source,omitempty"`
	Active    bool     `json:"active"`
	FiresOn   []string `json:"fires_on,omitempty"`
	QuietOn   []string `json:"quiet_on,omitempty"`
	CodeKeys
}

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
// catalogs can share it. One of Trap, Layer and Problem is set.
type File struct {
	Path    string // from the store's root, with slashes
	Data    []byte
	Trap    *Trap
	Layer   *Layer
	Problem *Problem
	ReadErr error // if the problem is that it could not be read

	folder   string          // of its context
	id       string          // the trap's, as ids compare
	patterns []words.Pattern // of its triggers
	idea     func() words.Idea
	matcher  func() *Matcher
}

// A Problem is a fault in a store file.
type Problem struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

func (p *Problem) Error() string {
	return fmt.Sprintf("%s:%d: %s", text.OneLine(p.Path), p.Line, p.Message)
}

func broken(name, message, fix string) *File {
	return &File{Path: name, Problem: &Problem{name, 1, message, fix}}
}

// ParseFile reads the file at name, which lies below the folder dir.
func ParseFile(dir, name string, data []byte) *File {
	f := &File{Path: name, Data: data}
	parts := strings.Split(strings.TrimPrefix(name, dir+"/"), "/")
	f.folder = path.Join(dir, parts[0])
	switch {
	case len(parts) == 2 && parts[1] == contextFileName:
		layer := Layer{Name: norm.NFC.String(parts[0])}
		f.Problem = read(name, data, layer.read)
		if f.Problem == nil {
			f.Layer = &layer
		}
	case len(parts) == 3 && parts[1] == trapsFolder:
		trap := Trap{ID: norm.NFC.String(strings.TrimSuffix(parts[2], path.Ext(name)))}
		f.Problem = read(name, data, trap.read)
		if f.Problem == nil {
			f.setTrap(&trap)
		}
	default:
		f.Problem = &Problem{name, 1, "this file is neither a context nor a trap, so nothing would read it",
			fmt.Sprintf("move it to %s/<context>/context.toml or %[1]s/<context>/traps/<id>.toml", dir)}
	}
	return f
}

func (f *File) setTrap(trap *Trap) {
	f.Trap, f.id = trap, nameKey(trap.ID)
	f.idea = sync.OnceValue(func() words.Idea { return words.NewIdea(trap.Statement) })
	f.matcher = sync.OnceValue(func() *Matcher { return NewMatcher(trap) })
	f.patterns = make([]words.Pattern, len(trap.Triggers))
	for i, trigger := range trap.Triggers {
		f.patterns[i] = words.Compile(trigger)
	}
}

// read takes a store file from bytes to fields, and places any fault on its line.
func read(name string, data []byte, fields func(*value.Reader)) *Problem {
	if len(data) > MaxFileSize {
		return &Problem{name, 1, "the file is larger than 256 KiB", "shorten it; a lesson is a few sentences"}
	}
	source, err := text.Decode(data)
	if err != nil {
		return &Problem{name, 1, err.Error(), "save it as UTF-8 text"}
	}
	parse := value.ParseTOML
	if strings.Contains(source.Text, "sections") {
		parse = value.ParseTOMLWithLines // a template's sections keep their order
	}
	parsed, err := parse(source.Text)
	if syntax, ok := errors.AsType[*value.SyntaxError](err); ok {
		return &Problem{name, syntax.Line, syntax.Reason, "mend that line"}
	}
	r := value.NewReader(parsed, false)
	fields(r)
	if err := r.Close(); err != nil {
		if err.Reason == value.NotKnown {
			err.Remedy += " (a newer multidim may know it)"
		}
		return &Problem{name, value.TOMLLine(source.Text, err.Path...), err.Error(), err.Remedy}
	}
	return nil
}

func (t *Trap) read(r *value.Reader) {
	t.Severity, t.Active, t.Triggers = Medium, true, []string{}
	change := readTrapChange(r)
	change.applyTo(t)
	if change.ID != "" {
		t.ID = change.ID
	}
	if change.Triggers != nil && t.neverFires() {
		r.Fail("triggers", neverFires, neverFiresRemedy)
	}
	for _, name := range change.missing() {
		r.Missing(name)
	}
	t.Question = cmp.Or(t.Question, DefaultQuestion)
}

func (l *Layer) read(r *value.Reader) {
	l.Name = cmp.Or(r.Filled("name"), l.Name)
	l.Description = strings.TrimSpace(r.String("description"))
	l.Keywords = r.Strings("keywords")
	l.Axes = readAxes(r)
	if replace := r.Bool("replace"); replace != nil {
		l.Replace = *replace
	}
}

func readAxes(r *value.Reader) []Axis {
	var axes []Axis
	r.Objects("axes", func(r *value.Reader) {
		question, sublenses := strings.TrimSpace(r.String("question")), r.Strings("sublenses")
		axes = append(axes, Axis{r.Required("name"), question, sublenses})
	})
	return axes
}
