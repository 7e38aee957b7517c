package catalog

import (
	"cmp"
	"strings"

	"github.com/multidim-go/multidim/internal/value"
)

// A Lesson is what one learn adds to a context.
type Lesson struct {
	Context     string
	Description string
	Keywords    []string
	Axes        []Axis
	Traps       []TrapChange

	// Imported lifts the limits on a new context's name, which older stores did not have.
	Imported bool
}

// A TrapChange makes a trap or updates one. What it leaves out stays as it is.
type TrapChange struct {
	ID        string
	Statement string
	Question  string
	Triggers  []string
	Severity  Severity
	Source    string
	Active    *bool
	FiresOn   []string
	QuietOn   []string
	CodeKeys
}

// ReadLesson reads the arguments of a learn. Mistakes stay with the reader.
func ReadLesson(r *value.Reader) Lesson {
	l := Lesson{Description: strings.TrimSpace(r.String("description")), Keywords: r.Strings("keywords"), Axes: readAxes(r)}
	r.Objects("traps", func(r *value.Reader) {
		l.Traps = append(l.Traps, readTrapChange(r))
		r.Int("schema_version") // a trap copied from a frame has one
	})
	l.Context = r.Required("context")
	return l
}

func readTrapChange(r *value.Reader) TrapChange {
	return TrapChange{
		ID:        r.Filled("trap_id"),
		Statement: r.Filled("statement"),
		Question:  r.Filled("mandatory_question"),
		Triggers:  r.Strings("triggers"),
		Severity:  Severity(r.Choice("severity", string(High), string(Medium), string(Low))),
		Source:    r.Filled("source"),
		Active:    r.Bool("active"),
		FiresOn:   r.Strings("fires_on"),
		QuietOn:   r.Strings("quiet_on"),
		CodeKeys:  readCodeKeys(r),
	}
}

const (
	neverFires       = "is empty, so the trap would never fire"
	neverFiresRemedy = "give it triggers, paths, a line pattern or commands; to retire a trap, set active to false"
)

func (t *Trap) neverFires() bool { return len(t.Triggers)+len(t.Commands) == 0 && !t.OnCode() }

// missing names the fields that a new trap needs and the change lacks.
func (t TrapChange) missing() []string {
	var names []string
	if t.Statement == "" {
		names = append(names, "statement")
	}
	needsTriggers := len(t.Triggers)+len(t.Commands) == 0 && !t.OnCode()
	if t.Question == "" && (len(t.Triggers) > 0 || needsTriggers) {
		names = append(names, "mandatory_question")
	}
	if needsTriggers {
		names = append(names, "triggers")
	}
	return names
}

func (t TrapChange) applyTo(trap *Trap) {
	trap.Statement = cmp.Or(t.Statement, trap.Statement)
	trap.Question = cmp.Or(t.Question, trap.Question)
	trap.Severity = cmp.Or(t.Severity, trap.Severity)
	trap.Source = cmp.Or(t.Source, trap.Source)
	t.CodeKeys.applyTo(&trap.CodeKeys)
	if t.Triggers != nil {
		trap.Triggers = t.Triggers
	}
	if t.Active != nil {
		trap.Active = *t.Active
	}
	if t.FiresOn != nil {
		trap.FiresOn = t.FiresOn
	}
	if t.QuietOn != nil {
		trap.QuietOn = t.QuietOn
	}
}
