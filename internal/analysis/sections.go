// Package analysis is the vocabulary that every other part shares: depths,
// sections, codes, the analysis itself and the finding. It judges nothing and
// does no I/O.
package analysis

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// The names of the sections.
const (
	Facts              = "facts"
	Hypotheses         = "hypotheses"
	Alternatives       = "alternatives"
	HiddenDependencies = "hidden_dependencies"
	SecondOrderRisks   = "second_order_risks"
	Contradictions     = "contradictions"
	OpenQuestions      = "open_questions"
	DecisionCriteria   = "decision_criteria"
	CrossTalk          = "cross_talk"
	Premortem          = "premortem"
	TargetedRecursion  = "targeted_recursion"
	TrapAnswers        = "trap_answers"
	Synthesis          = "synthesis"

	// WholeDocument is the section of a finding that concerns no single one.
	WholeDocument = "document"
)

// The fields that rules and readers name.
const (
	Statement         = "statement"
	FalsificationTest = "falsification_test"
	Primary           = "primary"
	FirstOrderEffect  = "first_order_effect"
	SecondOrderEffect = "second_order_effect"
	Mitigation        = "mitigation"
	Focus             = "focus"
	References        = "references"
	TrapID            = "trap_id"
	Answer            = "answer"
)

// Limits on the size of a section.
const (
	MaxCompared = 50  // alternatives, risks and premortem entries, which are compared in pairs
	MaxItems    = 500 // any other section
)

// A Section is one part of an analysis: a list of items, or a single object.
type Section struct {
	Name     string
	Heading  string   // in a native document
	From     Depth    // the least depth that requires it; "" if no depth does
	IDField  string   // "" for an object
	IDPrefix string   // of the ids that a document's items get when they have none
	Fields   []string // required; an item's own text comes first
	Note     string   // what belongs there
}

// IsList reports whether the section is a list of items.
func (s Section) IsList() bool { return s.IDField != "" }

// Sections lists every section, in the order of an analysis.
var Sections = []Section{
	{Facts, "Facts", Core, "fact_id", "F", []string{Statement},
		"What is known and could be checked: measurements, dates, constraints."},
	{Hypotheses, "Hypotheses", Core, "hypothesis_id", "H", []string{Statement, FalsificationTest},
		"What you believe but have not shown. The first is the primary one, unless another is marked primary. A falsification test says what to observe and which result would prove the hypothesis wrong."},
	{Alternatives, "Alternatives", Core, "alternative_id", "A", []string{Statement},
		"Other courses or explanations, each a different idea from the primary hypothesis and from the others. Doing nothing counts."},
	{HiddenDependencies, "Hidden dependencies", Deep, "dependency_id", "D", []string{"dependency"},
		"What the plan relies on without saying so."},
	{SecondOrderRisks, "Second-order risks", Deep, "risk_id", "R", []string{"risk", FirstOrderEffect, SecondOrderEffect},
		"A risk, what it causes at once, and what that causes in turn. A mitigation is optional."},
	{Contradictions, "Contradictions", Deep, "contradiction_id", "C", []string{"contradiction"},
		"Facts or demands that cannot all hold. If you found none, say what you compared."},
	{OpenQuestions, "Open questions", Deep, "question_id", "Q", []string{"question"},
		"What you still do not know, and whose answer could change the outcome."},
	{DecisionCriteria, "Decision criteria", Deep, "criterion_id", "K", []string{"criterion"},
		"What decides between the alternatives, stated so that one of them could fail it."},
	{CrossTalk, "Cross-talk", Core, "", "", []string{"tensions", "blind_spots"},
		"Where the answer on one axis pulls against another, and what no axis looked at."},
	{Premortem, "Premortem", Deep, "", "", []string{"story"},
		"It is six months later and this failed. Tell how, by a route that the risks do not list."},
	{TargetedRecursion, "Targeted recursion", Full, "", "", []string{Focus, "sub_analysis"},
		"The one point that matters most, taken through the axes again."},
	{TrapAnswers, "Lessons", "", TrapID, "", []string{Answer},
		`One answer for each learned trap, with the facts of this case. "Does not apply, because ..." is an answer; a bare yes or no is not.`},
	{Synthesis, "Synthesis", Core, "", "", []string{Statement, References},
		"The conclusion, and the ids of the items or traps that it rests on."},
}

// SectionNamed returns the section with that name.
func SectionNamed(name string) (Section, bool) {
	return slice.Find(Sections, func(s Section) bool { return s.Name == name })
}

// Label is the name of a field as a document writes it: "First-order effect".
func Label(field string) string {
	label := strings.NewReplacer("_order", "-order", "sub_", "sub-", "_", " ", "tensions", "tension", "spots", "spot").Replace(field)
	return strings.ToUpper(label[:1]) + label[1:]
}

// Depth is how much a frame asks for.
type Depth string

const (
	Core Depth = "core"
	Deep Depth = "deep"
	Full Depth = "full"
)

// Depths lists the depths, least first.
var Depths = []string{string(Core), string(Deep), string(Full)}

// ParseDepth reads a depth in any case. A blank one is Deep.
func ParseDepth(s string) (Depth, error) {
	name := strings.ToLower(strings.TrimSpace(s))
	if name == "" {
		return Deep, nil
	}
	if !slices.Contains(Depths, name) {
		return "", hint.Errorf("depth %s is not known", text.Quote(s)).Fix("use core, deep or full")
	}
	return Depth(name), nil
}

// AtLeast reports whether d asks for all that other does.
func (d Depth) AtLeast(other Depth) bool {
	return slices.Index(Depths, string(d)) >= slices.Index(Depths, string(other))
}

// Scope says which hypotheses need a falsification test.
type Scope string

const (
	ScopeNone    Scope = "none"
	ScopePrimary Scope = "primary"
	ScopeEach    Scope = "each"
)

// Constraints are the bounds of one depth.
type Constraints struct {
	MaxHypotheses      *int  `json:"max_hypotheses"`
	MinAlternatives    int   `json:"min_alternatives"`
	PremortemRequired  bool  `json:"premortem_required"`
	FalsificationScope Scope `json:"falsification_scope"`
}

// Constraints returns the bounds of d.
func (d Depth) Constraints() Constraints {
	switch d {
	case Core:
		return Constraints{new(2), 1, false, ScopeNone}
	case Deep:
		return Constraints{new(5), 2, true, ScopePrimary}
	}
	return Constraints{nil, 2, true, ScopeEach}
}

// Rounds is how often a caller should validate before it asks a person.
func (d Depth) Rounds() int { return slices.Index(Depths, string(d)) + 1 }
