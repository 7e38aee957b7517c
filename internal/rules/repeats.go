package rules

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/match"
)

const textRepeated analysis.Code = "TEXT_REPEATED"

func init() {
	register(rule{
		code: textRepeated, run: findRepeats,
		yieldsTo: []analysis.Code{analysis.PlaceholderText, alternativeDuplicatesPrimary, secondOrderRepeatsFirst, premortemCopiesRisks},
		when:     "An item is another item, the subject or one of the frame's questions again.",
		fix:      "write what belongs in this section, or remove the item",
		failing: soundFact + `

## Decision criteria
- K1: The revenue report takes 41 seconds at p95.`,
		passing: soundFact + `

## Decision criteria
- K1: The revenue report takes under ten seconds at p95.`,
	})
}

// findRepeats finds text pasted from elsewhere in the analysis, or from the frame.
func findRepeats(p *pass) {
	subject, questions := match.Key(p.frame.Subject), map[string]bool{}
	for _, question := range p.frame.MandatoryQuestions {
		questions[match.Key(question)] = true
	}
	// A conclusion may repeat a subject that proposes something, but not one that asks.
	subjectConcludes := !strings.ContainsAny(p.frame.Subject, "?？")
	written := map[string][]*entry{}
	for _, e := range p.entries {
		if !p.isUnclaimed(e) || e.field == analysis.Focus || e.substance.Hollow() {
			continue // a focus is meant to name what came before
		}
		key := e.idea.Key
		switch i := slices.IndexFunc(written[key], func(earlier *entry) bool { return !mayEcho(e, earlier) }); {
		case questions[key]:
			p.reportText(textRepeated, e, "%s is one of the frame's questions again", e.name())
		case key == subject && (e.item.section.Name != analysis.Synthesis || !subjectConcludes):
			p.reportText(textRepeated, e, "%s is the subject again", e.name())
		case i >= 0:
			p.reportText(textRepeated, e, "%s is %s again", e.name(), written[key][i].name())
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
