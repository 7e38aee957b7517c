package rules

import (
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

func findCopiedAlternatives(p *pass) {
	var primary []*entry
	if h := p.primary(); h != nil {
		primary = h.entries[analysis.Statement]
	}
	options := p.unclaimedTexts(analysis.Alternatives, analysis.Statement)
	for i, option := range options {
		_, toEarlier := closest(option, options[:i])
		if _, toPrimary := closest(option, primary); toPrimary >= toEarlier {
			reportCopy(p, option, primary, analysis.AlternativeDuplicatesPrimary, analysis.AlternativeSimilarToPrimary)
		} else {
			reportCopy(p, option, options[:i], analysis.AlternativeDuplicatesAlternative, analysis.AlternativesSimilar)
		}
	}
	countAlternatives(p, options)
}

// countAlternatives leaves out only the copies. An item with another fault counts, so that it is reported once.
func countAlternatives(p *pass, options []*entry) {
	ideas := map[string]bool{}
	for _, option := range options {
		ideas[option.idea.Key] = true
	}
	distinct := len(p.items[analysis.Alternatives]) - len(options) + len(ideas)
	if need := p.frame.Constraints.MinAlternatives; distinct < need && len(p.objects(analysis.Alternatives)) > 0 {
		p.reportSection(analysis.NotEnoughAlternatives, analysis.Alternatives, "only %s, and depth %s needs %d",
			text.Count(distinct, "distinct alternative"), p.frame.Depth, need)
	}
}

// closest returns the first of others that e is the same idea as, else the first that it is near.
func closest(e *entry, others []*entry) (best *entry, likeness words.Likeness) {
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
	case words.Same:
		p.reportText(same, e, "%s says the same as %s", e.name(), other.name())
	case words.Near:
		p.reportText(near, e, "%s says nearly the same as %s", e.name(), other.name())
	}
}
