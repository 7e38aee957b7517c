package rules

import (
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/value"
)

const (
	effectMissing analysis.Code = "EFFECT_MISSING"
	effectNotText analysis.Code = "EFFECT_NOT_TEXT"
)

func init() {
	register(rule{
		code: effectMissing, run: findMissingEffects,
		when:    "A risk lacks its first-order or second-order effect.",
		fix:     "say what the risk causes at once, and what that causes in turn",
		failing: unfinishedRisk,
		passing: soundRisk,
	}, rule{
		code: effectNotText,
		when: "An effect of a risk is not a string.",
		fix:  "write the effect as one string",
		form: jsonMembers,
		failing: `"second_order_risks": [{"risk_id": "R1", "risk": "The cutover overruns.",
  "first_order_effect": "Charges queue up.", "second_order_effect": ["Support volume doubles."]}]`,
		passing: `"second_order_risks": [{"risk_id": "R1", "risk": "The cutover overruns.",
  "first_order_effect": "Charges queue up.", "second_order_effect": "Support volume doubles."}]`,
	})
}

var effectFields = []string{analysis.FirstOrderEffect, analysis.SecondOrderEffect}

func findMissingEffects(p *pass) {
	for _, risk := range p.objects(analysis.SecondOrderRisks) {
		for _, field := range effectFields {
			if effect := risk.value.Get(field); effect.Empty() {
				f := p.reportItem(effectMissing, risk, "%s has no %s", risk.id, field)
				f.Fix = p.fieldFix(field) + ": " + f.Fix
			} else if effect.Kind != value.String {
				p.reportItem(effectNotText, risk, "%s's %s is %s, not a string", risk.id, field, effect.Kind)
			}
		}
	}
}
