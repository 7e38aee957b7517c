// Package rules judges an analysis against its frame. The same two always give
// the same findings: it does no I/O, and never asks whether a claim is true.
//
// A false rejection costs more than a miss, and one fault gets one code.
package rules

import (
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
)

// A rule finds the faults of one code, and of its close relatives. analysis.Rules says what people are told of each.
type rule func(*pass)

// nativeRules judge an analysis in the frame's own sections: first its structure, and then its wording.
// A rule leaves alone the texts that an earlier one has reported, so the more specific rule comes first.
var nativeRules = []rule{
	findShapeFaults,
	findDuplicateIDs,
	countHypotheses,
	findUntestedHypotheses,
	findMissingEffects,
	findMissingConclusion,
	findMissingReferences,
	findUnknownReferences,
	findUnansweredLessons,
	findPlaceholders,
	findCopiedAlternatives,
	findCopiedEffects,
	findCopiedRisks,
	findRepeats,
	findFiller,
	findOffSubject,
}

// proseRules judge a document in a team's own template. There, a section need only be present and say something.
var proseRules = []rule{findHollowRequired, findUnfinished, findUnansweredLessons}

// Judge returns every fault of a, in the order of the rules.
func Judge(f *frame.Frame, a analysis.Analysis) []analysis.Finding {
	p, rules := newPass(f, a), nativeRules
	if a.Prose != nil {
		rules = proseRules
	}
	for _, run := range rules {
		run(p)
	}
	return f.Policy.Apply(p.findings)
}
