package rules

import (
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
)

// primary returns the hypothesis marked as such, else the first, else nil.
func (p *pass) primary() *item {
	hypotheses := p.objects(analysis.Hypotheses)
	if len(hypotheses) == 0 {
		return nil
	}
	marked := slices.IndexFunc(hypotheses, func(h *item) bool { return h.value.Get(analysis.Primary).Text == "true" })
	return hypotheses[max(0, marked)]
}

func findUntestedHypotheses(p *pass) {
	scope, primary := p.frame.Constraints.FalsificationScope, p.primary()
	for _, h := range p.objects(analysis.Hypotheses) {
		if scope == analysis.ScopeNone || scope == analysis.ScopePrimary && h != primary {
			continue
		}
		test := h.first(analysis.FalsificationTest)
		fix := "say what you would measure, and which result would prove " + h.id + " wrong"
		if test == nil {
			p.reportItem(analysis.HypothesisNotFalsifiable, h, "%s has no falsification test", h.id).Fix = p.fieldFix(analysis.FalsificationTest) + ": " + fix
		} else if why := whyNoTest(test, h.first(analysis.Statement), p.frame.Subject); why != "" {
			p.reportText(analysis.HypothesisNotFalsifiable, test, "%s's test %s", h.id, why).Fix = fix
		} else if len(test.substance.Vague) == test.substance.Content {
			p.reportText(analysis.GenericPhrasePresent, test, "%s's test says little that is specific: %s", h.id, text.Quote(test.Text)).Fix = fix
		}
	}
}

func whyNoTest(test, hypothesis *entry, subject string) string {
	const nothingToObserve = "names nothing to observe"
	terms := substance.TermsOf(test.Text)
	switch {
	case test.substance.Hollow() || !terms.Specific && !terms.Figure:
		return nothingToObserve
	case hypothesis == nil:
		return ""
	case test.idea.Key == hypothesis.idea.Key:
		return "is the hypothesis again"
	}
	// Words borrowed from the hypothesis make an observation only with a threshold or a denial.
	claim := substance.TermsOf(hypothesis.Text)
	borrowed := terms.Shared(claim, substance.TermsOf(subject)) == len(terms.Stems)
	if terms.English && borrowed && !terms.Figure && terms.Negated == claim.Negated {
		return nothingToObserve
	}
	return ""
}
