package frame

import (
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
)

// A SectionSchema tells the shape of one section.
type SectionSchema struct {
	Type               string   `json:"type"`
	ItemRequiredFields []string `json:"item_required_fields,omitempty"`
	RequiredFields     []string `json:"required_fields,omitempty"`
	Note               string   `json:"note,omitempty"`
}

// A Rule tells the author of something that validation will enforce.
type Rule struct {
	Rule   string         `json:"rule"`
	Detail string         `json:"detail"`
	Scope  analysis.Scope `json:"scope,omitempty"`
}

// HostHints is advice to the agent that fills in the frame.
type HostHints struct {
	Optional bool     `json:"optional"`
	Note     string   `json:"note"`
	Hints    []string `json:"hints"`
}

var hostHints = HostHints{true, "Advice only: validation does not depend on it.", []string{
	"Look things up before you write: read the code, the data and the history that the questions point to.",
	"The axes are for thinking. Put what they turn up into the sections; do not answer them one by one.",
	"To validate, send only {subject, depth, frame_id} as the frame, and context if you forced one.",
	"After a rejection, redo only the sections that were rejected.",
}}

var fillerExamples = []string{"it depends on the context", "a balanced approach", "various factors to consider", "time will tell"}

func (f *Frame) schemaOf(s analysis.Section) SectionSchema {
	if !s.IsList() {
		return SectionSchema{Type: "object", RequiredFields: s.Fields, Note: s.Note}
	}
	fields := append([]string{s.IDField}, s.Fields...)
	if s.Name == analysis.Hypotheses && f.Constraints.FalsificationScope == analysis.ScopeNone {
		fields = slices.DeleteFunc(fields, func(name string) bool { return name == analysis.FalsificationTest })
	}
	return SectionSchema{Type: "list of objects", ItemRequiredFields: fields, Note: s.Note}
}

// published lists the rules that a frame announces, under the names that
// clients know, with the section that brings each and the code that describes it.
// The list and the wording of its rules are part of every frame's hash, so a new rule stays off it.
var published = []struct {
	name, section string
	code          analysis.Code
}{
	{"SECTION_MISSING", analysis.Facts, "SECTION_MISSING"},
	{"ALTERNATIVE_DUPLICATES_PRIMARY", analysis.Alternatives, "ALTERNATIVE_DUPLICATES_PRIMARY"},
	{"SYNTHESIS_REFERENCES", analysis.Synthesis, "SYNTHESIS_WITHOUT_REFERENCES"},
	{"GENERIC_DENSITY", analysis.Facts, "GENERIC_DENSITY_HIGH"},
	{"FALSIFICATION_REQUIRED", analysis.Premortem, "HYPOTHESIS_NOT_FALSIFIABLE"},
	{"SECOND_ORDER_SIMILAR_TO_FIRST", analysis.SecondOrderRisks, "SECOND_ORDER_SIMILAR_TO_FIRST"},
	{"PREMORTEM_COPIES_RISKS", analysis.Premortem, "PREMORTEM_COPIES_RISKS"},
	{"PLACEHOLDER_TEXT", analysis.Facts, "PLACEHOLDER_TEXT"},
	{"TEXT_REPEATED", analysis.Facts, "TEXT_REPEATED"},
	{"TRAP_UNANSWERED", analysis.TrapAnswers, "TRAP_UNANSWERED"},
}

func (f *Frame) rules() []Rule {
	var rules []Rule
	for _, p := range published {
		if !slices.Contains(f.RequiredSections, p.section) {
			continue
		}
		row, _ := analysis.RuleFor(p.code)
		rule := Rule{Rule: p.name, Detail: string(row.Verdict) + " when: " + row.When}
		if p.name == "FALSIFICATION_REQUIRED" {
			rule.Scope = f.Constraints.FalsificationScope
		}
		rules = append(rules, rule)
	}
	return rules
}
