package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

const (
	sectionInvalidType       analysis.Code = "SECTION_INVALID_TYPE"
	sectionFieldsMissing     analysis.Code = "SECTION_FIELDS_MISSING"
	sectionItemNotStructured analysis.Code = "SECTION_ITEM_NOT_STRUCTURED"
	itemFieldsMissing        analysis.Code = "ITEM_FIELDS_MISSING"
	statementNotText         analysis.Code = "STATEMENT_NOT_TEXT"
)

func init() {
	register(rule{
		code: analysis.SectionMissing, run: findShapeFaults, runProse: findHollowProse,
		when:    "A required section is absent or empty.",
		fix:     "add the section and fill it in",
		failing: "## Facts\n<!-- What is known? -->",
		passing: soundFact,
	}, rule{
		code:    sectionInvalidType,
		when:    "A section has the wrong shape.",
		fix:     "give the section the shape that section_schemas describes",
		form:    jsonMembers,
		failing: `"facts": "The report takes 41 seconds."`,
		passing: soundFactJSON,
	}, rule{
		code:    sectionFieldsMissing,
		when:    "A section lacks a required field.",
		fix:     "add the field and fill it in",
		failing: "## Cross-talk\n- Tension: The speed of H1 needs an outage that finance forbids.",
		passing: soundCrossTalk,
	}, rule{
		code:    sectionItemNotStructured,
		when:    "An item of a list is not an object.",
		fix:     "write each item as an object with its id and its text",
		form:    jsonMembers,
		failing: `"facts": ["The report takes 41 seconds."]`,
		passing: soundFactJSON,
	}, rule{
		code:    itemFieldsMissing,
		when:    "An item lacks its id or its text.",
		fix:     "give the item an id and its text",
		form:    jsonMembers,
		failing: `"facts": [{"statement": "The report takes 41 seconds."}]`,
		passing: soundFactJSON,
	}, rule{
		code: statementNotText,
		when: "A statement is not a string.",
		fix:  "write the statement as one string",
		form: jsonMembers,
		failing: `"alternatives": [{"alternative_id": "A1", "statement": "Add a read replica."},
  {"alternative_id": "A2", "statement": 3}]`,
		passing: `"alternatives": [{"alternative_id": "A1", "statement": "Add a read replica."},
  {"alternative_id": "A2", "statement": "Split billing over 3 shards."}]`,
	})
}

// findShapeFaults reports each required section that is absent, malformed or too large.
func findShapeFaults(p *pass) {
	for _, s := range p.frame.Sections() {
		switch v := p.section(s); {
		case s.Name == analysis.TrapAnswers:
		case v.Empty():
			reportMissing(p, s, v.Kind == value.Null)
		case v.Kind != kindOf(s):
			p.reportSection(sectionInvalidType, s.Name, "%s is %s, not %s", s.Name, v.Kind, kindOf(s)).Fix = "write it as " + p.shapeOf(s)
		default:
			checkSize(p, s.Name, sizeOf(s, v))
		}
		for i, it := range p.items[s.Name] {
			if s.IsList() {
				checkItem(p, it, i+1)
			} else if s.Name != analysis.Synthesis { // whose fields have rules of their own
				checkFields(p, it)
			}
		}
	}
}

func reportMissing(p *pass, s analysis.Section, absent bool) {
	state, fix := "empty", "fill it in. "+s.Note
	if absent {
		state, fix = "missing", fmt.Sprintf("add a %q heading. %s", s.Heading, s.Note)
	}
	if !p.analysis.Markdown {
		fix = "add it as " + p.shapeOf(s)
		unknown := slices.DeleteFunc(p.analysis.Sections.Names(), func(name string) bool {
			_, known := analysis.SectionNamed(name)
			return known
		})
		if slip := text.Closest(s.Name, unknown); slip != "" && absent {
			fix = fmt.Sprintf("rename %s to %s", text.Quote(slip), s.Name)
		}
	}
	p.reportSection(analysis.SectionMissing, s.Name, "%s is %s", s.Name, state).Fix = fix
}

func checkFields(p *pass, it *item) {
	for _, field := range it.section.Fields {
		if it.first(field) == nil {
			f := p.reportItem(sectionFieldsMissing, it, "%s has no text in %s", it.section.Name, field)
			f.Item, f.Fix = field, p.fieldFix(field)
		}
	}
}

func checkItem(p *pass, it *item, number int) {
	s, field := it.section, it.section.Fields[0]
	switch own := it.value.Get(field); {
	case it.value.Kind != value.Object:
		f := p.reportItem(sectionItemNotStructured, it, "%s of %s is %s, not an object", it.id, s.Name, it.value.Kind)
		f.Fix = "write the section as " + p.shapeOf(s)
	case !it.hasID:
		f := p.reportItem(itemFieldsMissing, it, "%s of %s has no %s", it.id, s.Name, s.IDField)
		f.Fix = fmt.Sprintf("add %q, such as \"%s%d\"", s.IDField, s.IDPrefix, number)
	case own.Empty():
		p.reportItem(itemFieldsMissing, it, "%s has no %s", it.id, field).Fix = "write its " + field + ". " + s.Note
	case it.hasOddStatement():
		p.reportItem(statementNotText, it, "%s's statement is %s, not a string", it.id, own.Kind)
	case it.first(field) == nil:
		p.reportItem(itemFieldsMissing, it, "%s's %s holds no text", it.id, field).Fix = "write it as a sentence"
	}
}

func (w *work) shapeOf(s analysis.Section) string {
	if s.IsList() {
		return "a list of {" + strings.Join(w.frame.SectionSchemas[s.Name].ItemRequiredFields, ", ") + "}"
	}
	return "{" + strings.Join(s.Fields, ", ") + "}"
}
