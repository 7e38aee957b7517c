package rules

import (
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/value"
)

// limitOf returns the size past which a section is not read, and the code that says so.
func limitOf(section string) (most int, code analysis.Code) {
	switch section {
	case analysis.Alternatives:
		return analysis.MaxCompared, analysis.TooManyAlternatives
	case analysis.SecondOrderRisks:
		return analysis.MaxCompared, analysis.TooManyRisks
	case analysis.Premortem:
		return analysis.MaxCompared, analysis.PremortemTooLarge
	case analysis.Hypotheses:
		return analysis.MaxItems, analysis.TooManyHypotheses
	}
	return analysis.MaxItems, analysis.TooManyItems
}

// sizeOf counts a list's items, or an object's texts. The synthesis may cite any number of ids.
func sizeOf(s analysis.Section, v value.Value) int {
	if s.IsList() || s.Name == analysis.Synthesis {
		return len(v.Items)
	}
	return len(v.Strings())
}

func checkSize(p *pass, section string, size int) {
	if most, code := limitOf(section); size > most {
		p.reportSection(code, section, "%s has %d entries, and the limit is %d", section, size, most)
	}
}

func countHypotheses(p *pass) {
	if n, most := len(p.objects(analysis.Hypotheses)), p.frame.Constraints.MaxHypotheses; most != nil && n > *most {
		p.reportSection(analysis.TooManyHypotheses, analysis.Hypotheses, "there are %d hypotheses, and depth %s allows %d", n, p.frame.Depth, *most)
	}
}
