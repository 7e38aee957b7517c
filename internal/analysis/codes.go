package analysis

import "github.com/multidim-go/multidim/internal/slice"

// A Code names a kind of fault.
type Code string

// The codes. Each has a row in Rules.
const (
	AlternativesSimilar              Code = "ALTERNATIVES_SIMILAR"
	AlternativeDuplicatesAlternative Code = "ALTERNATIVE_DUPLICATES_ALTERNATIVE"
	AlternativeDuplicatesPrimary     Code = "ALTERNATIVE_DUPLICATES_PRIMARY"
	AlternativeSimilarToPrimary      Code = "ALTERNATIVE_SIMILAR_TO_PRIMARY"
	AnswerUnused                     Code = "ANSWER_UNUSED"
	DocumentUnreadable               Code = "DOCUMENT_UNREADABLE"
	DuplicateID                      Code = "DUPLICATE_ID"
	DuplicateNumber                  Code = "DUPLICATE_NUMBER"
	EffectMissing                    Code = "EFFECT_MISSING"
	EffectNotText                    Code = "EFFECT_NOT_TEXT"
	FrameStale                       Code = "FRAME_STALE"
	FrameTampered                    Code = "FRAME_TAMPERED"
	GenericDensityHigh               Code = "GENERIC_DENSITY_HIGH"
	GenericPhrasePresent             Code = "GENERIC_PHRASE_PRESENT"
	HypothesisNotFalsifiable         Code = "HYPOTHESIS_NOT_FALSIFIABLE"
	ItemFieldsMissing                Code = "ITEM_FIELDS_MISSING"
	NotEnoughAlternatives            Code = "NOT_ENOUGH_ALTERNATIVES"
	NoTemplateFits                   Code = "NO_TEMPLATE_FITS"
	OffSubject                       Code = "OFF_SUBJECT"
	PlaceholderText                  Code = "PLACEHOLDER_TEXT"
	PremortemCopiesRisks             Code = "PREMORTEM_COPIES_RISKS"
	PremortemSimilarToRisks          Code = "PREMORTEM_SIMILAR_TO_RISKS"
	PremortemTooLarge                Code = "PREMORTEM_TOO_LARGE"
	SecondOrderRepeatsFirst          Code = "SECOND_ORDER_REPEATS_FIRST"
	SecondOrderSimilarToFirst        Code = "SECOND_ORDER_SIMILAR_TO_FIRST"
	SectionFieldsMissing             Code = "SECTION_FIELDS_MISSING"
	SectionInvalidType               Code = "SECTION_INVALID_TYPE"
	SectionItemNotStructured         Code = "SECTION_ITEM_NOT_STRUCTURED"
	SectionMissing                   Code = "SECTION_MISSING"
	StatementNotText                 Code = "STATEMENT_NOT_TEXT"
	StoreInvalid                     Code = "STORE_INVALID"
	StoreSuspect                     Code = "STORE_SUSPECT"
	SynthesisReferencesUnknownID     Code = "SYNTHESIS_REFERENCES_UNKNOWN_ID"
	SynthesisWithoutReferences       Code = "SYNTHESIS_WITHOUT_REFERENCES"
	SynthesisWithoutStatement        Code = "SYNTHESIS_WITHOUT_STATEMENT"
	TextRepeated                     Code = "TEXT_REPEATED"
	TooManyAlternatives              Code = "TOO_MANY_ALTERNATIVES"
	TooManyHypotheses                Code = "TOO_MANY_HYPOTHESES"
	TooManyItems                     Code = "TOO_MANY_ITEMS"
	TooManyRisks                     Code = "TOO_MANY_RISKS"
	TrapRepeated                     Code = "TRAP_REPEATED"
	TrapUnanswered                   Code = "TRAP_UNANSWERED"
)

// A Rule describes a code. Frames, findings, settings, `explain` and the manual all take their words from it.
type Rule struct {
	Code    Code    `json:"code"`
	Verdict Verdict `json:"verdict"`
	When    string  `json:"when"`
	Fix     string  `json:"fix"`
	Form    string  `json:"form"`              // what the examples are: markdown, json, document, trap, answer, code or path
	Setting string  `json:"setting,omitempty"` // what the examples take for granted
	Failing string  `json:"failing"`
	Passing string  `json:"passing"`
}

// RuleFor returns the row of a code.
func RuleFor(code Code) (Rule, bool) {
	return slice.Find(Rules, func(r Rule) bool { return r.Code == code })
}

// CodeNames lists the codes as strings.
func CodeNames() []string { return slice.Map(Rules, func(r Rule) string { return string(r.Code) }) }
