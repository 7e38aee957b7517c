package analysis

import (
	"cmp"
	"slices"
)

// A Code names a kind of fault. Package rules defines them all.
type Code string

// The codes that packages other than rules raise or look for.
const (
	SectionMissing     Code = "SECTION_MISSING"
	TrapUnanswered     Code = "TRAP_UNANSWERED"
	PlaceholderText    Code = "PLACEHOLDER_TEXT"
	FrameTampered      Code = "FRAME_TAMPERED"
	FrameStale         Code = "FRAME_STALE"
	DocumentUnreadable Code = "DOCUMENT_UNREADABLE"
	NoTemplateFits     Code = "NO_TEMPLATE_FITS"
	DuplicateNumber    Code = "DUPLICATE_NUMBER"
	StoreInvalid       Code = "STORE_INVALID"
	StoreSuspect       Code = "STORE_SUSPECT"
)

// A Rule describes a code. Frames, findings, settings, `explain` and the manual all take their words from it.
type Rule struct {
	Code    Code    `json:"code"`
	Verdict Verdict `json:"verdict"`
	When    string  `json:"when"`
	Fix     string  `json:"fix"`
	Form    string  `json:"form"`              // what the examples are: markdown, json, document, trap or path
	Setting string  `json:"setting,omitempty"` // what the examples take for granted
	Failing string  `json:"failing"`
	Passing string  `json:"passing"`
}

// Rules lists every code in alphabetical order. Package rules fills it as the program starts.
var Rules []Rule

// Register adds a rule to Rules. It panics if the code is taken.
func Register(rule Rule) {
	i, taken := placeOf(rule.Code)
	if taken {
		panic("two rules have the code " + rule.Code)
	}
	Rules = slices.Insert(Rules, i, rule)
}

func placeOf(code Code) (int, bool) {
	return slices.BinarySearchFunc(Rules, code, func(r Rule, code Code) int { return cmp.Compare(r.Code, code) })
}

// RuleFor returns the row of a code.
func RuleFor(code Code) (Rule, bool) {
	if i, ok := placeOf(code); ok {
		return Rules[i], true
	}
	return Rule{}, false
}

// CodeNames lists the codes as strings.
func CodeNames() []string {
	names := make([]string, len(Rules))
	for i, r := range Rules {
		names[i] = string(r.Code)
	}
	return names
}
