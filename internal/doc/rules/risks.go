package rules

import (
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

func findCopiedEffects(p *pass) {
	for _, second := range p.unclaimedTexts(analysis.SecondOrderRisks, analysis.SecondOrderEffect) {
		reportCopy(p, second, second.item.entries[analysis.FirstOrderEffect], analysis.SecondOrderRepeatsFirst, analysis.SecondOrderSimilarToFirst)
	}
}

func findCopiedRisks(p *pass) {
	var risks []*entry
	for _, risk := range p.items[analysis.SecondOrderRisks] {
		risks = append(risks, slice.First(everyText(risk), analysis.MaxCompared)...)
	}
	for _, premortem := range p.items[analysis.Premortem] {
		for _, e := range everyText(premortem) {
			if !e.claimed {
				reportCopy(p, e, risks, analysis.PremortemCopiesRisks, analysis.PremortemSimilarToRisks)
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
		} else if idea := words.NewIdea(f.Value.Joined()); f.Name != it.section.IDField && idea.Size() > maxRatingWords {
			all = append(all, &entry{Value: joined(f.Value), item: it, field: text.Clip(f.Name, maxFieldName), idea: idea})
		}
	}
	return all
}
