package rules

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/words"
)

// findRepeats finds text pasted from elsewhere in the analysis, or from the frame.
func findRepeats(p *pass) {
	subject, questions := words.Key(p.frame.Subject), map[string]bool{}
	for _, question := range p.frame.MandatoryQuestions {
		questions[words.Key(question)] = true
	}
	// A conclusion may repeat a subject that proposes something, but not one that asks.
	subjectConcludes := !strings.ContainsAny(p.frame.Subject, "?？")
	written := map[string][]*entry{}
	for _, e := range p.entries {
		if e.claimed || e.field == analysis.Focus || e.substance.Hollow() {
			continue // a focus is meant to name what came before
		}
		key := e.idea.Key
		switch i := slices.IndexFunc(written[key], func(earlier *entry) bool { return !mayEcho(e, earlier) }); {
		case questions[key]:
			p.reportText(analysis.TextRepeated, e, "%s is one of the frame's questions again", e.name())
		case key == subject && (e.item.section.Name != analysis.Synthesis || !subjectConcludes):
			p.reportText(analysis.TextRepeated, e, "%s is the subject again", e.name())
		case i >= 0:
			p.reportText(analysis.TextRepeated, e, "%s is %s again", e.name(), written[key][i].name())
		default:
			written[key] = append(written[key], e)
		}
	}
}

// mayEcho lists the repeats that honest work has: a conclusion is one of the
// alternatives, and two risks can end in the same harm or set each other off.
func mayEcho(e, earlier *entry) bool {
	switch e.item.section.Name {
	case analysis.Synthesis:
		return earlier.item.section.Name == analysis.Alternatives
	case analysis.SecondOrderRisks:
		otherRisk := earlier.item.section.Name == analysis.SecondOrderRisks && earlier.item != e.item
		return otherRisk && (e.field != earlier.field || e.field != e.item.section.Fields[0])
	}
	return false
}
