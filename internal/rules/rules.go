// Package rules judges an analysis against its frame. The same two always give
// the same findings: it does no I/O, and never asks whether a claim is true.
//
// Each rule registers itself from a file that holds its code, wording, examples
// and function. A false rejection costs more than a miss, and one fault gets one code.
package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
)

// A rule is one code: what people are told of it, and how it is found.
type rule struct {
	code      analysis.Code
	warns     bool   // it does not reject
	when, fix string // a sentence, and a remedy in lower case

	// Two examples, which a test runs. A line of three dots stands for the lines that count up between its neighbours.
	form             string // one of the forms below
	setting          string // a sentence on what else the examples assume, if anything
	failing, passing string

	// run judges an analysis in the frame's own sections, and runProse a document in a team's
	// template. A rule has neither if a related rule's function, or another package, reports its code.
	run, runProse func(*pass)

	// yieldsTo names more specific rules. A text that they report with reportText is claimed, and this rule leaves it alone.
	yieldsTo []analysis.Code
}

// The forms of an example.
const (
	nativeSections = "markdown" // sections of an otherwise sound native document; the default
	jsonMembers    = "json"     // members of an otherwise sound analysis file
	wholeDocument  = "document" // a Markdown file
	trapFile       = "trap"     // a trap's file
	addedPath      = "path"     // of a sound record that a change adds
)

var registered []rule

func register(rules ...rule) {
	for _, r := range rules {
		verdict := analysis.Reject
		if r.warns {
			verdict = analysis.Warning
		}
		analysis.Register(analysis.Rule{Code: r.code, Verdict: verdict, When: r.when, Fix: r.fix,
			Form: cmp.Or(r.form, nativeSections), Setting: r.setting, Failing: r.failing, Passing: r.passing})
	}
	registered = append(registered, rules...)
}

// listingOrder puts the findings on structure before those on wording. It decides
// nothing else, and the findings of a rule that it does not name come last.
var listingOrder = []analysis.Code{
	analysis.SectionMissing, duplicateID, tooManyHypotheses, hypothesisNotFalsifiable, effectMissing,
	synthesisWithoutStatement, synthesisWithoutReferences, synthesisReferencesUnknownID, analysis.TrapUnanswered,
	analysis.PlaceholderText, alternativeDuplicatesPrimary, notEnoughAlternatives, secondOrderRepeatsFirst,
	premortemCopiesRisks, textRepeated, genericDensityHigh,
}

// Judge returns every fault of a.
func Judge(f *frame.Frame, a analysis.Analysis) []analysis.Finding {
	return judge(registered, f, a)
}

func judge(rules []rule, f *frame.Frame, a analysis.Analysis) []analysis.Finding {
	j := judgment{work: readWork(f, a), rules: rules, faults: map[analysis.Code][]*fault{}}
	for _, r := range rules {
		j.faultsOf(r)
	}
	var findings []analysis.Finding
	for _, code := range slices.Concat(listingOrder, slices.Sorted(maps.Keys(j.faults))) {
		for _, fault := range j.faults[code] {
			findings = append(findings, fault.Finding)
		}
		delete(j.faults, code)
	}
	return f.Policy.Apply(findings)
}

// A judgment holds what each rule has found in one analysis.
type judgment struct {
	work   *work
	rules  []rule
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
	for _, other := range j.rules {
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
