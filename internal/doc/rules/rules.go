// Package rules judges an analysis against its frame. The same two always give
// the same findings: it does no I/O, and never asks whether a claim is true.
//
// A false rejection costs more than a miss, and one fault gets one code.
package rules

import (
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
)

// A rule finds the faults of one code, and of its close relatives. analysis.Rules says what people are told of each.
type rule struct {
	code analysis.Code

	// run judges an analysis in the frame's own sections, and runProse a document in a team's template.
	run, runProse func(*pass)

	// yieldsTo names more specific rules. This one leaves alone the texts that they report with reportText.
	yieldsTo []analysis.Code
}

var (
	standIns = []analysis.Code{analysis.PlaceholderText}
	copies   = append(standIns, analysis.AlternativeDuplicatesPrimary, analysis.SecondOrderRepeatsFirst, analysis.PremortemCopiesRisks)
)

// all lists the rules in the order of their findings: those on structure, and then those on wording.
var all = []rule{
	{code: analysis.SectionMissing, run: findShapeFaults, runProse: findHollowProse},
	{code: analysis.DuplicateID, run: findDuplicateIDs},
	{code: analysis.TooManyHypotheses, run: countHypotheses},
	{code: analysis.HypothesisNotFalsifiable, run: findUntestedHypotheses},
	{code: analysis.EffectMissing, run: findMissingEffects},
	{code: analysis.SynthesisWithoutStatement, run: findMissingConclusion},
	{code: analysis.SynthesisWithoutReferences, run: findMissingReferences},
	{code: analysis.SynthesisReferencesUnknownID, run: findUnknownReferences},
	{code: analysis.TrapUnanswered, run: findUnansweredLessons, runProse: findUnansweredLessons},
	{code: analysis.PlaceholderText, run: findPlaceholders},
	{code: analysis.AlternativeDuplicatesPrimary, run: findCopiedAlternatives, yieldsTo: standIns},
	{code: analysis.NotEnoughAlternatives, run: countAlternatives, yieldsTo: standIns},
	{code: analysis.SecondOrderRepeatsFirst, run: findCopiedEffects, yieldsTo: standIns},
	{code: analysis.PremortemCopiesRisks, run: findCopiedRisks, yieldsTo: standIns},
	{code: analysis.TextRepeated, run: findRepeats, yieldsTo: copies},
	{code: analysis.GenericDensityHigh, run: findFiller, yieldsTo: append(slices.Clip(copies), analysis.TextRepeated)},
	{code: analysis.OffSubject, run: findOffSubject},
}

// Judge returns every fault of a.
func Judge(f *frame.Frame, a analysis.Analysis) []analysis.Finding { return judge(all, f, a) }

// judge runs the rules in the given order, which does not change the result.
func judge(order []rule, f *frame.Frame, a analysis.Analysis) []analysis.Finding {
	j := judgment{work: readWork(f, a), faults: map[analysis.Code][]*fault{}}
	for _, r := range order {
		j.faultsOf(r)
	}
	var findings []analysis.Finding
	for _, r := range all {
		for _, fault := range j.faults[r.code] {
			findings = append(findings, fault.Finding)
		}
	}
	return f.Policy.Apply(findings)
}

// A judgment holds what each rule has found in one analysis.
type judgment struct {
	work   *work
	faults map[analysis.Code][]*fault
}

// faultsOf runs r at most once, after the rules that it yields to.
func (j judgment) faultsOf(r rule) []*fault {
	run := r.run
	if j.work.analysis.Prose != nil {
		run = r.runProse
	}
	if faults, done := j.faults[r.code]; done || run == nil {
		return faults
	}
	p := &pass{work: j.work, yielded: map[*entry]bool{}}
	for _, other := range all {
		if !slices.Contains(r.yieldsTo, other.code) {
			continue
		}
		for _, f := range j.faultsOf(other) {
			// A code that the team has switched off must not hide the text from the other rules.
			if !j.work.frame.Policy.IsOff(f.Code) {
				p.yielded[f.entry] = true
			}
		}
	}
	run(p)
	j.faults[r.code] = p.faults
	return p.faults
}
