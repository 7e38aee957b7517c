package rules

import (
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/value"
)

const (
	tooManyHypotheses   analysis.Code = "TOO_MANY_HYPOTHESES"
	tooManyAlternatives analysis.Code = "TOO_MANY_ALTERNATIVES"
	tooManyRisks        analysis.Code = "TOO_MANY_RISKS"
	premortemTooLarge   analysis.Code = "PREMORTEM_TOO_LARGE"
	tooManyItems        analysis.Code = "TOO_MANY_ITEMS"
)

func init() {
	register(rule{
		code: tooManyHypotheses, run: countHypotheses,
		when:    "There are more hypotheses than the depth allows.",
		fix:     "keep those that could change the decision, or ask for a deeper frame",
		setting: "At depth deep, which allows five.",
		failing: soundHypothesis + `
- H2: Table 2 is scanned whole.
...
- H6: Table 6 is scanned whole.`,
		passing: soundHypothesis + "\n- H2: Lock waits cause most slow runs.",
	}, rule{
		code: tooManyAlternatives,
		when: "There are more than 50 alternatives.",
		fix:  "keep the ones that you would really consider",
		failing: `## Alternatives
- A1: Shard by column 1.
...
- A51: Shard by column 51.`,
		passing: soundAlternatives,
	}, rule{
		code: tooManyRisks,
		when: "There are more than 50 risks.",
		fix:  "keep the ones that could change the decision",
		failing: `## Second-order risks
- R1: Table 1 fails to copy.
...
- R51: Table 51 fails to copy.`,
		passing: soundRisk,
	}, rule{
		code: premortemTooLarge,
		when: "The premortem has more than 50 entries.",
		fix:  "tell the likeliest way to fail as one story",
		form: jsonMembers,
		failing: `"premortem": {"story": [
"Table 1 was lost.",
...
"Table 51 was lost.",
"We went back to MySQL."]}`,
		passing: `"premortem": {"story": "Three tables were lost, and we went back to MySQL."}`,
	}, rule{
		code: tooManyItems,
		when: "A section has more than 500 items.",
		fix:  "keep what bears on the decision, and link to the rest",
		failing: `## Facts
- F1: Report 1 takes over a minute.
...
- F501: Report 501 takes over a minute.`,
		passing: "## Facts\n- F1: 501 reports take over a minute.",
	})
}

// A limit is the size past which a section is not read, and the code that says so.
type limit struct {
	most int
	code analysis.Code
}

func limitOf(section string) limit {
	switch section {
	case analysis.Alternatives:
		return limit{analysis.MaxCompared, tooManyAlternatives}
	case analysis.SecondOrderRisks:
		return limit{analysis.MaxCompared, tooManyRisks}
	case analysis.Premortem:
		return limit{analysis.MaxCompared, premortemTooLarge}
	case analysis.Hypotheses:
		return limit{analysis.MaxItems, tooManyHypotheses}
	}
	return limit{analysis.MaxItems, tooManyItems}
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
		p.reportSection(tooManyHypotheses, analysis.Hypotheses, "there are %d hypotheses, and depth %s allows %d", n, p.frame.Depth, *most)
	}
}
