package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// shapes checks that each required section is there and well formed, and
// gathers the items and texts that the other rules read.
func shapes(t *trial) {
	for _, s := range t.frame.Sections() {
		want := value.Object
		if s.IsList() {
			want = value.List
		}
		switch v := t.analysis.Sections.Get(s.Name).Decoded(want); {
		case s.Name == analysis.TrapAnswers:
		case v.Empty():
			t.missing(s, v)
		case v.Kind != want:
			t.faultSection(analysis.SectionInvalidType, s.Name, "%s is %s, not %s", s.Name, v.Kind, want).Fix = "write it as " + t.shapeOf(s)
		case !s.IsList():
			t.readObject(s, v)
		case t.withinLimit(s, len(v.Items)):
			for i, value := range v.Items {
				t.readItem(s, i, value)
			}
		}
	}
}

func (t *trial) missing(s analysis.Section, v value.Value) {
	state := "empty"
	if v.Kind == value.Null {
		state = "missing"
	}
	f := t.faultSection(analysis.SectionMissing, s.Name, "%s is %s", s.Name, state)
	switch {
	case !t.analysis.Markdown:
		f.Fix = "add it as " + t.shapeOf(s)
		if slip := text.Closest(s.Name, t.unknownSections()); slip != "" && v.Kind == value.Null {
			f.Fix = fmt.Sprintf("rename %s to %s", text.Quote(slip), s.Name)
		}
	case v.Kind == value.Null:
		f.Fix = fmt.Sprintf("add a %q heading. %s", s.Heading, s.Note)
	default:
		f.Fix = "fill it in. " + s.Note
	}
}

func (t *trial) unknownSections() []string {
	return slices.DeleteFunc(t.analysis.Sections.Names(), func(name string) bool {
		_, known := analysis.SectionNamed(name)
		return known
	})
}

func (t *trial) shapeOf(s analysis.Section) string {
	if schema := t.frame.SectionSchemas[s.Name]; s.IsList() {
		return "a list of {" + strings.Join(schema.ItemRequiredFields, ", ") + "}"
	}
	return "{" + strings.Join(s.Fields, ", ") + "}"
}

// fieldFix says how to add a field, in the analysis's own format.
func (t *trial) fieldFix(field string) string {
	if t.analysis.Markdown {
		return fmt.Sprintf("add a line %q with its text", "- "+analysis.Label(field)+":")
	}
	return fmt.Sprintf("add %q with its text", field)
}

func (t *trial) withinLimit(s analysis.Section, n int) bool {
	code, limit := analysis.TooManyItems, analysis.MaxItems
	switch s.Name {
	case analysis.Alternatives:
		code, limit = analysis.TooManyAlternatives, analysis.MaxCompared
	case analysis.SecondOrderRisks:
		code, limit = analysis.TooManyRisks, analysis.MaxCompared
	case analysis.Premortem:
		code, limit = analysis.PremortemTooLarge, analysis.MaxCompared
	case analysis.Hypotheses:
		code = analysis.TooManyHypotheses
	}
	if n > limit {
		t.faultSection(code, s.Name, "%s has %d entries, and the limit is %d", s.Name, n, limit)
	}
	return n <= limit
}

func (t *trial) keep(it *item) {
	it.entries = map[string][]*entry{}
	for _, field := range it.section.Fields {
		v := it.value.Get(field)
		texts := v.Strings()
		if field == analysis.References {
			continue
		} else if it.section.IsList() && len(texts) > 1 {
			texts = []value.Value{value.Text(v.Joined(), v.Line)}
		}
		for _, s := range texts {
			e := &entry{item: it, field: field, text: s.Text, line: s.Line}
			it.entries[field], t.entries = append(it.entries[field], e), append(t.entries, e)
		}
	}
	t.sections[it.section.Name] = append(t.sections[it.section.Name], it)
}

func (t *trial) readObject(s analysis.Section, v value.Value) {
	if s.Name != analysis.Synthesis && !t.withinLimit(s, len(v.Strings())) {
		return
	}
	it := &item{section: s, value: v}
	t.keep(it)
	for _, field := range s.Fields {
		if s.Name != analysis.Synthesis && it.first(field) == nil {
			f := t.faultItem(analysis.SectionFieldsMissing, it, "%s has no text in %s", s.Name, field)
			f.Item, f.Fix = field, t.fieldFix(field)
		}
	}
}

// idOf returns an item's id, which may be written as a number.
func idOf(s analysis.Section, v value.Value) string {
	if id := v.Get(s.IDField); id.Kind == value.String || id.Kind == value.Number {
		return text.Clip(id.Text, 200)
	}
	return ""
}

func (t *trial) readItem(s analysis.Section, i int, v value.Value) {
	v = v.Decoded(value.Object)
	own := v.Get(s.Fields[0])
	it := &item{section: s, value: v, id: idOf(s, v)}
	hasID := !text.Blank(it.id)
	if !hasID || v.Get(s.IDField).Counted {
		it.anchor = match.Key(cmp.Or(own.Joined(), v.Joined()))
	}
	if !hasID {
		it.id = fmt.Sprintf("item %d", i+1)
	}
	switch {
	case v.Kind != value.Object:
		t.faultItem(analysis.SectionItemNotStructured, it, "%s of %s is %s, not an object", it.id, s.Name, v.Kind).Fix = "write the section as " + t.shapeOf(s)
		return
	case !hasID:
		t.faultItem(analysis.ItemFieldsMissing, it, "%s of %s has no %s", it.id, s.Name, s.IDField).Fix = fmt.Sprintf("add %q, such as \"%s%d\"", s.IDField, s.IDPrefix, i+1)
	case own.Empty():
		t.faultItem(analysis.ItemFieldsMissing, it, "%s has no %s", it.id, s.Fields[0]).Fix = "write its " + s.Fields[0] + ". " + s.Note
	case own.Kind != value.String && (s.Name == analysis.Alternatives || s.Name == analysis.Hypotheses):
		t.faultItem(analysis.StatementNotText, it, "%s's statement is %s, not a string", it.id, own.Kind)
		it.value.Fields = slices.DeleteFunc(slices.Clone(v.Fields), func(f value.Field) bool { return f.Name == analysis.Statement })
	case len(own.Strings()) == 0:
		t.faultItem(analysis.ItemFieldsMissing, it, "%s's %s holds no text", it.id, s.Fields[0]).Fix = "write it as a sentence"
	}
	t.keep(it)
}

// uniqueIDs also collects the ids that a synthesis may cite, which include
// those of sections that the depth did not ask for.
func uniqueIDs(t *trial) {
	t.ids = map[string]bool{}
	first := map[string]string{}
	for _, s := range analysis.Sections {
		if !s.IsList() || s.Name == analysis.TrapAnswers {
			continue
		}
		items := t.analysis.Sections.Get(s.Name).Decoded(value.List).Items
		for _, v := range items {
			v = v.Decoded(value.Object)
			id := idOf(s, v)
			if id == "" {
				continue
			}
			if !v.Get(s.Fields[0]).Empty() {
				t.ids[text.Fold(id)] = true
			}
			if section, used := first[id]; used && len(items) <= analysis.MaxItems {
				t.add(analysis.DuplicateID.At(s.Name, id, v.Line, "the id %s is already used in %s", id, section))
			} else {
				first[id] = s.Name
			}
		}
	}
	for _, trap := range t.frame.Traps {
		t.ids[text.Fold(text.Clip(trap.ID, 200))] = true
	}
	for _, answer := range t.answers() {
		if !answer.Get(analysis.Answer).Empty() {
			t.ids[text.Fold(text.Clip(answer.Get(analysis.TrapID).Text, 200))] = true
		}
	}
}

func effects(t *trial) {
	for _, risk := range t.sections[analysis.SecondOrderRisks] {
		for _, field := range []string{analysis.FirstOrderEffect, analysis.SecondOrderEffect} {
			if effect := risk.value.Get(field); effect.Empty() {
				f := t.faultItem(analysis.EffectMissing, risk, "%s has no %s", risk.id, field)
				f.Fix = t.fieldFix(field) + ": " + f.Fix
			} else if effect.Kind != value.String {
				t.faultItem(analysis.EffectNotText, risk, "%s's %s is %s, not a string", risk.id, field, effect.Kind)
				for _, e := range risk.entries[field] {
					e.faulted = true
				}
			}
		}
	}
}
