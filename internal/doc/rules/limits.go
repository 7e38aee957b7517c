package rules

import (
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/value"
)

// A limit is the size past which a section is not read, and the code that says so.
type limit struct {
	most int
	code analysis.Code
}

func limitOf(section string) limit {
	switch section {
	case analysis.Alternatives:
		return limit{analysis.MaxCompared, analysis.TooManyAlternatives}
	case analysis.SecondOrderRisks:
		return limit{analysis.MaxCompared, analysis.TooManyRisks}
	case analysis.Premortem:
		return limit{analysis.MaxCompared, analysis.PremortemTooLarge}
	case analysis.Hypotheses:
		return limit{analysis.MaxItems, analysis.TooManyHypotheses}
	}
	return limit{analysis.MaxItems, analysis.TooManyItems}
}

// sizeOf counts a list's items, or an object's texts. The synthesis may cite any number of ids.
func sizeOf(s analysis.Section, v value.Value) int {
	if s.IsList() || s.Name == analysis.Synthesis {
		return len(v.Items)
	}
	return len(v.Strings())
}

func checkSize(p *pass, section string, size int) {
	if l := limitOf(section); size > l.most {
		p.reportSection(l.code, section, "%s has %d entries, and the limit is %d", section, size, l.most)
	}
}

func countHypotheses(p *pass) {
	if n, most := len(p.objects(analysis.Hypotheses)), p.frame.Constraints.MaxHypotheses; most != nil && n > *most {
		p.reportSection(analysis.TooManyHypotheses, analysis.Hypotheses, "there are %d hypotheses, and depth %s allows %d", n, p.frame.Depth, *most)
	}
}
