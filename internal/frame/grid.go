package frame

import (
	"fmt"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/text"
)

// Grid writes the frame as text to think with. It holds all that is needed to
// write an analysis and have it validated.
func (f *Frame) Grid() string {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	line("SUBJECT: %s", text.OneLine(f.Subject))
	line("CONTEXT: %s", text.OneLine(f.Context.Name))
	line("WHY: %s", text.OneLine(f.Context.Explanation))
	line("DEPTH: %s", f.Depth)

	line("\nAXES")
	for i, axis := range f.Axes {
		line("%d. %s", i+1, axis.Line())
		if f.Depth.AtLeast(analysis.Deep) {
			for _, lens := range axis.Sublenses {
				line("   - %s", text.OneLine(lens))
			}
		}
	}
	if len(f.Sent) > 0 {
		line("\nLEARNED TRAPS (each question must be answered)")
	}
	for _, asked := range f.Asked {
		t := asked.Lesson
		line("- %s (%s, fired on %s): %s", text.OneLine(t.ID), t.Severity, text.Quote(asked.Places[0].Text), text.OneLine(t.Incident()))
		line("  Question: %s", text.OneLine(t.Question))
		if guidance := t.Guidance(); guidance != "" {
			line("  %s", text.OneLine(guidance))
		}
	}
	if f.TrapsOmitted > 0 {
		line("%d more matched and are not asked; their triggers may be too broad.", f.TrapsOmitted)
	}

	line("\nCROSS-TALK\nWhere does the answer on one axis pull against another? What did no axis look at?")
	if f.Depth == analysis.Full {
		line("\nTARGETED RECURSION\nTake the one point that matters most through the axes again, once.")
	}
	line("\nSYNTHESIS\nConclude, and name what the conclusion rests on.")

	line("\nTO VALIDATE, as frame %s, write these sections:", f.ID)
	for _, s := range f.Sections() {
		schema := f.SectionSchemas[s.Name]
		if s.IsList() {
			line("  %s: [{%s}]%s", s.Name, strings.Join(schema.ItemRequiredFields, ", "), f.Bounds(s.Name))
		} else {
			line("  %s: {%s}", s.Name, strings.Join(schema.RequiredFields, ", "))
		}
	}
	return b.String()
}

// Bounds says in a few words what the depth asks of a section, or returns "".
func (f *Frame) Bounds(section string) string {
	switch c := f.Constraints; {
	case section == analysis.Alternatives:
		return fmt.Sprintf(" (at least %d)", c.MinAlternatives)
	case section != analysis.Hypotheses:
		return ""
	case c.MaxHypotheses == nil:
		return " (each needs a test)"
	case c.FalsificationScope == analysis.ScopePrimary:
		return fmt.Sprintf(" (at most %d; only the primary one needs a test)", *c.MaxHypotheses)
	default:
		return fmt.Sprintf(" (at most %d)", *c.MaxHypotheses)
	}
}
