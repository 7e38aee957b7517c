package analysis

import "slices"

// A Code names a kind of fault.
type Code string

const (
	SectionMissing                   Code = "SECTION_MISSING"
	SectionInvalidType               Code = "SECTION_INVALID_TYPE"
	SectionItemNotStructured         Code = "SECTION_ITEM_NOT_STRUCTURED"
	ItemFieldsMissing                Code = "ITEM_FIELDS_MISSING"
	SectionFieldsMissing             Code = "SECTION_FIELDS_MISSING"
	DuplicateID                      Code = "DUPLICATE_ID"
	TooManyHypotheses                Code = "TOO_MANY_HYPOTHESES"
	NotEnoughAlternatives            Code = "NOT_ENOUGH_ALTERNATIVES"
	TooManyAlternatives              Code = "TOO_MANY_ALTERNATIVES"
	TooManyRisks                     Code = "TOO_MANY_RISKS"
	PremortemTooLarge                Code = "PREMORTEM_TOO_LARGE"
	TooManyItems                     Code = "TOO_MANY_ITEMS"
	HypothesisNotFalsifiable         Code = "HYPOTHESIS_NOT_FALSIFIABLE"
	StatementNotText                 Code = "STATEMENT_NOT_TEXT"
	EffectNotText                    Code = "EFFECT_NOT_TEXT"
	EffectMissing                    Code = "EFFECT_MISSING"
	AlternativeDuplicatesPrimary     Code = "ALTERNATIVE_DUPLICATES_PRIMARY"
	AlternativeDuplicatesAlternative Code = "ALTERNATIVE_DUPLICATES_ALTERNATIVE"
	SecondOrderRepeatsFirst          Code = "SECOND_ORDER_REPEATS_FIRST"
	PremortemCopiesRisks             Code = "PREMORTEM_COPIES_RISKS"
	SynthesisWithoutStatement        Code = "SYNTHESIS_WITHOUT_STATEMENT"
	SynthesisWithoutReferences       Code = "SYNTHESIS_WITHOUT_REFERENCES"
	SynthesisReferencesUnknownID     Code = "SYNTHESIS_REFERENCES_UNKNOWN_ID"
	GenericDensityHigh               Code = "GENERIC_DENSITY_HIGH"
	TrapUnanswered                   Code = "TRAP_UNANSWERED"
	PlaceholderText                  Code = "PLACEHOLDER_TEXT"
	TextRepeated                     Code = "TEXT_REPEATED"
	FrameTampered                    Code = "FRAME_TAMPERED"
	DocumentUnreadable               Code = "DOCUMENT_UNREADABLE"
	NoTemplateFits                   Code = "NO_TEMPLATE_FITS"
	StoreInvalid                     Code = "STORE_INVALID"
	AlternativeSimilarToPrimary      Code = "ALTERNATIVE_SIMILAR_TO_PRIMARY"
	AlternativesSimilar              Code = "ALTERNATIVES_SIMILAR"
	SecondOrderSimilarToFirst        Code = "SECOND_ORDER_SIMILAR_TO_FIRST"
	PremortemSimilarToRisks          Code = "PREMORTEM_SIMILAR_TO_RISKS"
	GenericPhrasePresent             Code = "GENERIC_PHRASE_PRESENT"
	OffSubject                       Code = "OFF_SUBJECT"
	FrameStale                       Code = "FRAME_STALE"
	StoreSuspect                     Code = "STORE_SUSPECT"
)

// A Rule describes a code. Frames, findings, `explain` and the manual all
// take their words from these rows.
type Rule struct {
	Code    Code    `json:"code"`
	Verdict Verdict `json:"verdict"`
	When    string  `json:"when"`
	Fix     string  `json:"fix"`
}

// Rules lists every code.
var Rules = []Rule{
	{SectionMissing, Reject, "A required section is absent or empty.",
		"add the section and fill it in"},
	{SectionInvalidType, Reject, "A section has the wrong shape.",
		"give the section the shape that section_schemas describes"},
	{SectionItemNotStructured, Reject, "An item of a list is not an object.",
		"write each item as an object with its id and its text"},
	{ItemFieldsMissing, Reject, "An item lacks its id or its text.",
		"give the item an id and its text"},
	{SectionFieldsMissing, Reject, "A section lacks a required field.",
		"add the field and fill it in"},
	{DuplicateID, Reject, "An id is used twice.",
		"give each item an id of its own"},
	{TooManyHypotheses, Reject, "There are more hypotheses than the depth allows.",
		"keep those that could change the decision, or ask for a deeper frame"},
	{NotEnoughAlternatives, Reject, "There are fewer distinct alternatives than required.",
		"add a course that differs in kind; doing nothing counts"},
	{TooManyAlternatives, Reject, "There are more than 50 alternatives.",
		"keep the ones that you would really consider"},
	{TooManyRisks, Reject, "There are more than 50 risks.",
		"keep the ones that could change the decision"},
	{PremortemTooLarge, Reject, "The premortem has more than 50 entries.",
		"tell the likeliest way to fail as one story"},
	{TooManyItems, Reject, "A section has more than 500 items.",
		"keep what bears on the decision, and link to the rest"},
	{HypothesisNotFalsifiable, Reject, "A hypothesis that needs a test has none, or one that names nothing to observe.",
		"say what you would measure, and which result would prove the hypothesis wrong"},
	{StatementNotText, Reject, "A statement is not a string.",
		"write the statement as one string"},
	{EffectNotText, Reject, "An effect of a risk is not a string.",
		"write the effect as one string"},
	{EffectMissing, Reject, "A risk lacks its first-order or second-order effect.",
		"say what the risk causes at once, and what that causes in turn"},
	{AlternativeDuplicatesPrimary, Reject, "An alternative is the primary hypothesis again.",
		"describe what you would do if the primary hypothesis were wrong"},
	{AlternativeDuplicatesAlternative, Reject, "Two alternatives are the same idea.",
		"replace one of them with a different course"},
	{SecondOrderRepeatsFirst, Reject, "A second-order effect is the first-order effect again.",
		"ask \"and then what?\" of the first effect: who reacts, and what breaks next"},
	{PremortemCopiesRisks, Reject, "The premortem is one of the risks again.",
		"tell of a failure that the listed risks would not have caught"},
	{SynthesisWithoutStatement, Reject, "The synthesis states no conclusion.",
		"say what you conclude or decide"},
	{SynthesisWithoutReferences, Reject, "The synthesis cites no item.",
		"cite the ids of the items that the conclusion rests on"},
	{SynthesisReferencesUnknownID, Reject, "The synthesis cites an id that no complete item or trap has. In its prose, that only warns.",
		"cite an id that exists, or add the item"},
	{GenericDensityHigh, Reject, "Over half of a section's sentences are filler.",
		"replace the filler with what is true of this case only: a name, a number, a date"},
	{TrapUnanswered, Reject, "A lesson's question has no real answer. For a trap of low severity, that only warns.",
		"answer with the facts of this case, or write \"Does not apply, because ...\""},
	{PlaceholderText, Reject, "A required field holds a stand-in: TBD, a label, a pointer elsewhere, a bare None, punctuation or template text.",
		"write the content here; if there is none, say why"},
	{TextRepeated, Reject, "An item is another item, the subject or one of the frame's questions again.",
		"write what belongs in this section, or remove the item"},
	{FrameTampered, Reject, "The whole frame in an analysis file does not match its own hash.",
		"replace the frame with {subject, depth}, or with a new one from `multidim analyze --format json`"},
	{DocumentUnreadable, Reject, "A file is not text, has broken syntax or front matter, or is past a limit.",
		"mend the file, or exclude it under [[documents]] in multidim.toml"},
	{NoTemplateFits, Reject, "The headings of a document fit no template.",
		"use a template's headings, describe your own under [templates] in multidim.toml, or exclude the file under [[documents]]"},
	{StoreInvalid, Reject, "A file of the store is broken, or a trap fails its own examples.",
		"mend the file; `multidim lint` checks it"},
	{AlternativeSimilarToPrimary, Warning, "An alternative is the primary hypothesis with little added.",
		"make it differ in kind, not in detail"},
	{AlternativesSimilar, Warning, "One alternative is another with little added.",
		"merge the two, or make one differ in kind"},
	{SecondOrderSimilarToFirst, Warning, "A second-order effect is the first with little added.",
		"name what the first effect causes, not more of it"},
	{PremortemSimilarToRisks, Warning, "The premortem is one of the risks with little added.",
		"tell of a failure that the listed risks would not have caught"},
	{GenericPhrasePresent, Warning, "A section has some filler, in half of its sentences or fewer, or is mostly vague.",
		"cut the sentence, or make it specific"},
	{OffSubject, Warning, "The analysis shares no content word with its subject.",
		"check that the analysis belongs to this subject, and name what it is about"},
	{FrameStale, Warning, "The frame in an analysis file is outdated, so today's frame was used.",
		"replace the frame with {subject, depth}, which never goes stale"},
	{StoreSuspect, Warning, "Two lessons are nearly the same, or a trigger reaches many documents.",
		"merge the lessons, or narrow the trigger"},
}

// RuleFor returns the row of a code.
func RuleFor(code Code) (Rule, bool) {
	i := slices.IndexFunc(Rules, func(r Rule) bool { return r.Code == code })
	if i < 0 {
		return Rule{}, false
	}
	return Rules[i], true
}

// CodeNames lists the codes as strings.
func CodeNames() []string {
	names := make([]string, len(Rules))
	for i, r := range Rules {
		names[i] = string(r.Code)
	}
	return names
}
