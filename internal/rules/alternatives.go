package rules

import (
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	alternativeDuplicatesPrimary     analysis.Code = "ALTERNATIVE_DUPLICATES_PRIMARY"
	alternativeSimilarToPrimary      analysis.Code = "ALTERNATIVE_SIMILAR_TO_PRIMARY"
	alternativeDuplicatesAlternative analysis.Code = "ALTERNATIVE_DUPLICATES_ALTERNATIVE"
	alternativesSimilar              analysis.Code = "ALTERNATIVES_SIMILAR"
	notEnoughAlternatives            analysis.Code = "NOT_ENOUGH_ALTERNATIVES"
)

func init() {
	register(rule{
		code: alternativeDuplicatesPrimary, run: findCopiedAlternatives,
		yieldsTo: []analysis.Code{analysis.PlaceholderText},
		when:     "An alternative is the primary hypothesis again.",
		fix:      "describe what you would do if the primary hypothesis were wrong",
		failing:  soundHypothesis + "\n\n" + oneAlternative + "\n- A2: Alternatively, PostgreSQL really brings the report latency under ten seconds.",
		passing:  soundHypothesis + "\n\n" + soundAlternatives,
	}, rule{
		code: alternativeSimilarToPrimary, warns: true,
		when:    "An alternative is the primary hypothesis with little added.",
		fix:     "make it differ in kind, not in detail",
		failing: soundHypothesis + "\n\n" + oneAlternative + "\n- A2: PostgreSQL brings weekday report latency under ten seconds.",
		passing: soundHypothesis + "\n\n" + soundAlternatives,
	}, rule{
		code:    alternativeDuplicatesAlternative,
		when:    "Two alternatives are the same idea.",
		fix:     "replace one of them with a different course",
		failing: soundAlternatives + "\n- A3: Run the finance queries in a warehouse!",
		passing: soundAlternatives + "\n- A3: Run finance queries in a spreadsheet.",
	}, rule{
		code: alternativesSimilar, warns: true,
		when:    "One alternative is another with little added.",
		fix:     "merge the two, or make one differ in kind",
		failing: oneAlternative + "\n- A2: Stay on MySQL and add a regional read replica.",
		passing: `## Alternatives
- A1: Move the reports to BigQuery.
- A2: Move the reports to Snowflake.`,
	}, rule{
		code: notEnoughAlternatives, run: countAlternatives,
		yieldsTo: []analysis.Code{analysis.PlaceholderText},
		when:     "There are fewer distinct alternatives than required.",
		fix:      "add a course that differs in kind; doing nothing counts",
		setting:  "At depth deep, which needs two.",
		failing:  oneAlternative,
		passing:  oneAlternative + "\n- A2: Do nothing.",
	})
}

func findCopiedAlternatives(p *pass) {
	var primary []*entry
	if h := p.primary(); h != nil {
		primary = h.entries[analysis.Statement]
	}
	options := p.unclaimedTexts(analysis.Alternatives, analysis.Statement)
	for i, option := range options {
		_, toEarlier := closest(option, options[:i])
		if _, toPrimary := closest(option, primary); toPrimary >= toEarlier {
			reportCopy(p, option, primary, alternativeDuplicatesPrimary, alternativeSimilarToPrimary)
		} else {
			reportCopy(p, option, options[:i], alternativeDuplicatesAlternative, alternativesSimilar)
		}
	}
}

// countAlternatives leaves out only the copies. An item with another fault counts, so that it is reported once.
func countAlternatives(p *pass) {
	options, ideas := p.unclaimedTexts(analysis.Alternatives, analysis.Statement), map[string]bool{}
	for _, option := range options {
		ideas[option.idea.Key] = true
	}
	distinct := len(p.items[analysis.Alternatives]) - len(options) + len(ideas)
	if need := p.frame.Constraints.MinAlternatives; distinct < need && len(p.objects(analysis.Alternatives)) > 0 {
		p.reportSection(notEnoughAlternatives, analysis.Alternatives, "only %s, and depth %s needs %d",
			text.Count(distinct, "distinct alternative"), p.frame.Depth, need)
	}
}

// closest returns the first of others that e is the same idea as, else the first that it is near.
func closest(e *entry, others []*entry) (best *entry, likeness match.Likeness) {
	for _, other := range others {
		if l := e.idea.Compare(other.idea); l > likeness {
			best, likeness = other, l
		}
	}
	return best, likeness
}

// reportCopy reports e if it is a copy or a near copy of one of others.
func reportCopy(p *pass, e *entry, others []*entry, same, near analysis.Code) {
	switch other, likeness := closest(e, others); likeness {
	case match.Same:
		p.reportText(same, e, "%s says the same as %s", e.name(), other.name())
	case match.Near:
		p.reportText(near, e, "%s says nearly the same as %s", e.name(), other.name())
	}
}
