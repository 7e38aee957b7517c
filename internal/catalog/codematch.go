package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/text"
)

// A Matcher is a trap with its patterns ready for use.
type Matcher struct {
	Trap                   *Trap
	Paths                  pattern.Paths
	Adds, Removes, Touches []*pattern.LinePattern
	Commands               []pattern.CommandPattern
}

// NewMatcher prepares a trap that was read without a fault.
func NewMatcher(t *Trap) *Matcher {
	return &Matcher{t, pattern.NewPaths(t.Paths), compileAll(t.Adds, pattern.NewLinePattern), compileAll(t.Removes, pattern.NewLinePattern),
		compileAll(t.Touches, pattern.NewLinePattern), compileAll(t.Commands, pattern.NewCommandPattern)}
}

func compileAll[T any](written []string, compile func(string) (T, error)) []T {
	patterns := make([]T, len(written))
	for i := range written {
		patterns[i], _ = compile(written[i]) // checked when the trap was read
	}
	return patterns
}

// ReadsLines reports whether the trap has a line pattern. One on code without any goes by paths alone.
func (m *Matcher) ReadsLines() bool { return m.Trap.hasLinePatterns() }

// OnCode returns the active traps that a change to files can set off.
func (c *Catalog) OnCode() []*Matcher {
	var matchers []*Matcher
	for _, f := range c.activeTraps() {
		if f.Trap.OnCode() {
			matchers = append(matchers, f.matcher())
		}
	}
	return matchers
}

// FireOnCommand returns the active traps that a shell command line sets off, the gravest first. Each Trigger is the pattern that matched.
func (c *Catalog) FireOnCommand(line string) []Firing {
	calls := pattern.CallsIn(line)
	var fired []Firing
	for _, f := range c.activeTraps() {
		if len(f.Trap.Commands) == 0 {
			continue
		}
		if pattern := f.matcher().CommandIn(calls); pattern != "" {
			fired = append(fired, Firing{Trap: f.Trap, Trigger: pattern})
		}
	}
	slices.SortFunc(fired, gravestFirst)
	return fired
}

// GravestFirst orders traps by severity, and then by id.
func GravestFirst(a, b *Trap) int {
	return cmp.Or(a.Severity.Rank()-b.Severity.Rank(), strings.Compare(a.ID, b.ID))
}

// CommandIn returns the first of the trap's commands that is among the calls, or "".
func (m *Matcher) CommandIn(calls []pattern.Call) string {
	for i, pattern := range m.Commands {
		if slices.ContainsFunc(calls, pattern.Matches) {
			return m.Trap.Commands[i]
		}
	}
	return ""
}

// setOffBy tries an example as a subject, as lines and as a command, and for a
// trap of paths alone as a path. It names what fired, or returns "".
func (m *Matcher) setOffBy(example string) string {
	t := m.Trap
	if trigger := t.firesOn(example); trigger != "" {
		return "trigger " + text.Quote(trigger)
	}
	written := slices.Concat(t.Adds, t.Removes, t.Touches)
	for i, pattern := range slices.Concat(m.Adds, m.Removes, m.Touches) {
		for line := range strings.SplitSeq(example, "\n") {
			if pattern.Matches(line, text.Lower(line)) {
				return "pattern " + text.Quote(written[i])
			}
		}
	}
	if len(t.Commands) > 0 {
		if command := m.CommandIn(pattern.CallsIn(example)); command != "" {
			return "command " + text.Quote(command)
		}
	}
	if t.namesFiles() && !m.ReadsLines() && m.Paths.Takes(example) {
		return "one of its paths"
	}
	return ""
}
