package rules

import (
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
)

// primary returns the hypothesis marked as such, else the first, else nil.
func (t *trial) primary() *item {
	hypotheses := t.sections[analysis.Hypotheses]
	for _, h := range hypotheses {
		if h.value.Get(analysis.Primary).Text == "true" {
			return h
		}
	}
	if len(hypotheses) == 0 {
		return nil
	}
	return hypotheses[0]
}

func hypothesisCount(t *trial) {
	if n, limit := len(t.sections[analysis.Hypotheses]), t.frame.Constraints.MaxHypotheses; limit != nil && n > *limit {
		t.faultSection(analysis.TooManyHypotheses, analysis.Hypotheses, "there are %d hypotheses, and depth %s allows %d", n, t.frame.Depth, *limit)
	}
}

func falsification(t *trial) {
	scope, primary := t.frame.Constraints.FalsificationScope, t.primary()
	for _, h := range t.sections[analysis.Hypotheses] {
		test := h.first(analysis.FalsificationTest)
		fix := "say what you would measure, and which result would prove " + h.id + " wrong"
		switch {
		case scope == analysis.ScopeNone || scope == analysis.ScopePrimary && h != primary:
		case test == nil:
			t.faultItem(analysis.HypothesisNotFalsifiable, h, "%s has no falsification test", h.id).Fix = t.fieldFix(analysis.FalsificationTest) + ": " + fix
		default:
			if fault := t.testFault(test, h.first(analysis.Statement)); fault != "" {
				t.fault(analysis.HypothesisNotFalsifiable, test, "%s's test %s", h.id, fault).Fix = fix
			} else if weight := t.weigh(test); len(weight.Vague) == weight.Content {
				t.fault(analysis.GenericPhrasePresent, test, "%s's test says little that is specific: %s", h.id, text.Quote(test.text)).Fix = fix
			}
		}
		if test != nil {
			test.faulted = true // no other rule reads a test: two hypotheses may well share one
		}
	}
}

func (t *trial) testFault(test, hypothesis *entry) string {
	terms := substance.TermsOf(test.text)
	if t.weigh(test).Hollow() || !terms.Specific && !terms.Figure {
		return "names nothing to observe"
	}
	if hypothesis == nil {
		return ""
	}
	if test.Idea().Compare(hypothesis.Idea()) == match.Same {
		return "is the hypothesis again"
	}
	// "Check that PostgreSQL works" has specific words, but only borrowed ones.
	// A threshold or a denial makes an observation of them.
	claim := substance.TermsOf(hypothesis.text)
	borrowed := terms.Shared(claim, substance.TermsOf(t.frame.Subject)) == len(terms.Stems)
	if terms.English && borrowed && !terms.Figure && terms.Negated == claim.Negated {
		return "names nothing to observe"
	}
	return ""
}
