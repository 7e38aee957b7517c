package lesson

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/text"
)

// A Fault is a key that loads, and does not do what its author meant.
type Fault struct{ Key, Message, Fix string }

// FailedExamples tries the lesson on its fires_on and quiet_on.
func (l *Lesson) FailedExamples() (failed []Fault) {
	kind, narrow := "trigger", `narrow the trigger to a phrase, or to one word form with "=" before it`
	if l.OnCode() || len(l.Commands) > 0 {
		kind, narrow = "trigger or pattern", "narrow it, or change the example"
	}
	for _, example := range l.FiresOn {
		if l.setOffBy(example) == "" {
			failed = append(failed, Fault{"fires_on", "no " + kind + " fires on " + text.Quote(example),
				"add a " + kind + " that fits it, or change the example"})
		}
	}
	for _, example := range l.QuietOn {
		if cause := l.setOffBy(example); cause != "" {
			failed = append(failed, Fault{"quiet_on", cause + " fires on " + text.Quote(example), narrow})
		}
	}
	return failed
}

// setOffBy tries an example as a subject, as lines and as a command, and for a
// lesson of paths alone as a path. It names what fired, or returns "".
func (l *Lesson) setOffBy(example string) string {
	alone, compiled := NewSet(l), l.patterns()
	if fired := alone.OnProse(Subject(example)); len(fired) > 0 {
		return "trigger " + text.Quote(fired[0].Places[0].Text)
	}
	written := slices.Concat(l.Adds, l.Removes, l.Touches)
	for i, p := range slices.Concat(compiled.adds, compiled.removes, compiled.touches) {
		for line := range strings.SplitSeq(example, "\n") {
			if p.Matches(line, text.Lower(line)) {
				return "pattern " + text.Quote(written[i])
			}
		}
	}
	if fired := alone.OnCommand(pattern.ReadScript(example)); len(fired) > 0 {
		return "command " + text.Quote(fired[0].Places[0].Text)
	}
	if l.NamesFiles() && !l.ReadsLines() && l.Takes(example) {
		return "one of its paths"
	}
	return ""
}
