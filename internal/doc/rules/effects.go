package rules

import (
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/value"
)

var effectFields = []string{analysis.FirstOrderEffect, analysis.SecondOrderEffect}

func findMissingEffects(p *pass) {
	for _, risk := range p.objects(analysis.SecondOrderRisks) {
		for _, field := range effectFields {
			if effect := risk.value.Get(field); effect.Empty() {
				f := p.reportItem(analysis.EffectMissing, risk, "%s has no %s", risk.id, field)
				f.Fix = p.fieldFix(field) + ": " + f.Fix
			} else if effect.Kind != value.String {
				p.reportItem(analysis.EffectNotText, risk, "%s's %s is %s, not a string", risk.id, field, effect.Kind)
			}
		}
	}
}
