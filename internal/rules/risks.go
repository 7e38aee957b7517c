package rules

import (
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	secondOrderRepeatsFirst   analysis.Code = "SECOND_ORDER_REPEATS_FIRST"
	secondOrderSimilarToFirst analysis.Code = "SECOND_ORDER_SIMILAR_TO_FIRST"
	premortemCopiesRisks      analysis.Code = "PREMORTEM_COPIES_RISKS"
	premortemSimilarToRisks   analysis.Code = "PREMORTEM_SIMILAR_TO_RISKS"
)

func init() {
	register(rule{
		code: secondOrderRepeatsFirst, run: findCopiedEffects,
		yieldsTo: []analysis.Code{analysis.PlaceholderText},
		when:     "A second-order effect is the first-order effect again.",
		fix:      "ask \"and then what?\" of the first effect: who reacts, and what breaks next",
		failing:  unfinishedRisk + "\n  - Second-order effect: Card charges queue up until writes reopen.",
		passing:  soundRisk,
	}, rule{
		code: secondOrderSimilarToFirst, warns: true,
		when:    "A second-order effect is the first with little added.",
		fix:     "name what the first effect causes, not more of it",
		failing: unfinishedRisk + "\n  - Second-order effect: Card charges queue up overnight until writes reopen.",
		passing: soundRisk,
	}, rule{
		code: premortemCopiesRisks, run: findCopiedRisks,
		yieldsTo: []analysis.Code{analysis.PlaceholderText},
		when:     "The premortem is one of the risks again.",
		fix:      "tell of a failure that the listed risks would not have caught",
		failing: soundRisk + `

## Premortem
The cutover overruns its two-hour window.`,
		passing: soundRisk + "\n\n" + soundPremortem,
	}, rule{
		code: premortemSimilarToRisks, warns: true,
		when: "The premortem is one of the risks with little added.",
		fix:  "tell of a failure that the listed risks would not have caught",
		failing: soundRisk + `

## Premortem
The cutover overruns its two-hour window on Saturday.`,
		passing: soundRisk + "\n\n" + soundPremortem,
	})
}

func findCopiedEffects(p *pass) {
	for _, second := range p.unclaimedTexts(analysis.SecondOrderRisks, analysis.SecondOrderEffect) {
		reportCopy(p, second, second.item.entries[analysis.FirstOrderEffect], secondOrderRepeatsFirst, secondOrderSimilarToFirst)
	}
}

func findCopiedRisks(p *pass) {
	var risks []*entry
	for _, risk := range p.items[analysis.SecondOrderRisks] {
		texts := everyText(risk)
		risks = append(risks, texts[:min(len(texts), analysis.MaxCompared)]...)
	}
	for _, premortem := range p.items[analysis.Premortem] {
		for _, e := range everyText(premortem) {
			if p.isUnclaimed(e) {
				reportCopy(p, e, risks, premortemCopiesRisks, premortemSimilarToRisks)
			}
		}
	}
}

const (
	maxRatingWords = 2  // an optional field this short is a rating, such as "very high", which any item may share
	maxFieldName   = 60 // characters of an optional field's name that a message shows
)

// everyText returns the entries of an item, with the texts of its optional fields.
func everyText(it *item) []*entry {
	var all []*entry
	for _, f := range it.value.Fields {
		if slices.Contains(it.section.Fields, f.Name) {
			all = append(all, it.entries[f.Name]...)
		} else if idea := match.NewIdea(f.Value.Joined()); f.Name != it.section.IDField && idea.Size() > maxRatingWords {
			all = append(all, &entry{Value: joined(f.Value), item: it, field: text.Clip(f.Name, maxFieldName), idea: idea})
		}
	}
	return all
}
