package rules

import (
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// closest returns the first of others that e is the same idea as, else the first that it is near.
func closest(e *entry, others []*entry) (*entry, match.Likeness) {
	var best *entry
	likeness := match.Different
	for _, other := range others {
		if l := e.Idea().Compare(other.Idea()); l > likeness {
			best, likeness = other, l
		}
	}
	return best, likeness
}

// compare faults e if it is a copy or a near copy of one of others.
func (t *trial) compare(e *entry, others []*entry, same, near analysis.Code) {
	switch other, likeness := closest(e, others); likeness {
	case match.Same:
		t.fault(same, e, "%s says the same as %s", e.name(), other.name())
	case match.Near:
		t.fault(near, e, "%s says nearly the same as %s", e.name(), other.name())
	}
}

func alternatives(t *trial) {
	items := t.sections[analysis.Alternatives]
	options := t.sound(analysis.Alternatives, analysis.Statement)
	var primary []*entry
	if h := t.primary(); h != nil {
		primary = h.entries[analysis.Statement]
	}
	// An item with a fault of its own still counts, so that it is reported once.
	distinct := len(t.analysis.Sections.Get(analysis.Alternatives).Decoded(value.List).Items)
	for i, option := range options {
		_, toEarlier := closest(option, options[:i])
		_, toPrimary := closest(option, primary)
		if toEarlier == match.Same {
			distinct--
		}
		if toPrimary >= toEarlier {
			t.compare(option, primary, analysis.AlternativeDuplicatesPrimary, analysis.AlternativeSimilarToPrimary)
		} else {
			t.compare(option, options[:i], analysis.AlternativeDuplicatesAlternative, analysis.AlternativesSimilar)
		}
	}
	if need := t.frame.Constraints.MinAlternatives; len(items) > 0 && distinct < need {
		t.faultSection(analysis.NotEnoughAlternatives, analysis.Alternatives, "only %s, and depth %s needs %d",
			text.Count(distinct, "distinct alternative"), t.frame.Depth, need)
	}
}

func secondOrder(t *trial) {
	for _, second := range t.sound(analysis.SecondOrderRisks, analysis.SecondOrderEffect) {
		t.compare(second, second.item.entries[analysis.FirstOrderEffect], analysis.SecondOrderRepeatsFirst, analysis.SecondOrderSimilarToFirst)
	}
}

// everyText returns the entries of an item, with the texts of its optional fields.
func everyText(it *item) []*entry {
	var all []*entry
	for _, f := range it.value.Fields {
		if slices.Contains(it.section.Fields, f.Name) {
			all = append(all, it.entries[f.Name]...)
		} else if s := f.Value.Joined(); f.Name != it.section.IDField && match.NewIdea(s).Size() > 2 { // not an enum
			all = append(all, &entry{item: it, field: text.Clip(f.Name, 60), text: s, line: f.Value.Line})
		}
	}
	return all
}

func premortem(t *trial) {
	var risks []*entry
	for _, risk := range t.sections[analysis.SecondOrderRisks] {
		texts := everyText(risk)
		risks = append(risks, texts[:min(len(texts), analysis.MaxCompared)]...)
	}
	for _, it := range t.sections[analysis.Premortem] {
		for _, e := range everyText(it) {
			if !e.faulted {
				t.compare(e, risks, analysis.PremortemCopiesRisks, analysis.PremortemSimilarToRisks)
			}
		}
	}
}

// repeats finds text pasted from elsewhere in the analysis, or from the frame.
func repeats(t *trial) {
	given := map[string]string{match.Key(t.frame.Subject): "the subject"}
	for _, question := range t.frame.MandatoryQuestions {
		given[match.Key(question)] = "one of the frame's questions"
	}
	written := map[string][]*entry{}
	for _, e := range t.entries {
		if e.faulted || e.field == analysis.Focus || t.weigh(e).Hollow() {
			continue // a focus is meant to name what came before
		}
		key := e.Idea().Key
		if what, ok := given[key]; ok && (e.item.section.Name != analysis.Synthesis || t.frame.SubjectIsQuestion() || what != "the subject") {
			t.fault(analysis.TextRepeated, e, "%s is %s again", e.name(), what)
		} else if i := slices.IndexFunc(written[key], func(earlier *entry) bool { return !mayEcho(e, earlier) }); i >= 0 {
			t.fault(analysis.TextRepeated, e, "%s is %s again", e.name(), written[key][i].name())
		} else {
			written[key] = append(written[key], e)
		}
	}
}

// mayEcho lists the repeats that honest work has: a conclusion is one of the
// alternatives, and two risks can end in the same harm or set each other off.
func mayEcho(e, earlier *entry) bool {
	switch e.item.section.Name {
	case analysis.Synthesis:
		return earlier.item.section.Name == analysis.Alternatives
	case analysis.SecondOrderRisks:
		sameSection := earlier.item.section.Name == analysis.SecondOrderRisks && earlier.item != e.item
		return sameSection && (e.field != earlier.field || e.field != e.item.section.Fields[0])
	}
	return false
}
