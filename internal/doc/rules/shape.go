package rules

import (
	"fmt"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// findShapeFaults reports each required section that is absent, malformed or too large.
func findShapeFaults(p *pass) {
	for _, s := range p.frame.Sections() {
		switch v := p.section(s); {
		case s.Name == analysis.TrapAnswers:
		case v.Empty():
			reportMissing(p, s, v.Kind == value.Null)
		case v.Kind != kindOf(s):
			p.reportSection(analysis.SectionInvalidType, s.Name, "%s is %s, not %s", s.Name, v.Kind, kindOf(s)).Fix = "write it as " + p.shapeOf(s)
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
	if p.analysis.AnswerHeading == nil {
		fix = "add it as " + p.shapeOf(s)
		known := slice.Map(analysis.Sections, func(s analysis.Section) string { return s.Name })
		unknown := slice.Without(p.analysis.Sections.Names(), known)
		if slip := text.Closest(s.Name, unknown); slip != "" && absent {
			fix = fmt.Sprintf("rename %s to %s", text.Quote(slip), s.Name)
		}
	}
	p.reportSection(analysis.SectionMissing, s.Name, "%s is %s", s.Name, state).Fix = fix
}

func checkFields(p *pass, it *item) {
	for _, field := range it.section.Fields {
		if it.first(field) == nil {
			f := p.reportItem(analysis.SectionFieldsMissing, it, "%s has no text in %s", it.section.Name, field)
			f.Item, f.Fix = field, p.fieldFix(field)
		}
	}
}

func checkItem(p *pass, it *item, number int) {
	s, field := it.section, it.section.Fields[0]
	switch own := it.value.Get(field); {
	case it.value.Kind != value.Object:
		f := p.reportItem(analysis.SectionItemNotStructured, it, "%s of %s is %s, not an object", it.id, s.Name, it.value.Kind)
		f.Fix = "write the section as " + p.shapeOf(s)
	case !it.hasID:
		f := p.reportItem(analysis.ItemFieldsMissing, it, "%s of %s has no %s", it.id, s.Name, s.IDField)
		f.Fix = fmt.Sprintf("add %q, such as \"%s%d\"", s.IDField, s.IDPrefix, number)
	case own.Empty():
		p.reportItem(analysis.ItemFieldsMissing, it, "%s has no %s", it.id, field).Fix = "write its " + field + ". " + s.Note
	case it.hasOddStatement():
		p.reportItem(analysis.StatementNotText, it, "%s's statement is %s, not a string", it.id, own.Kind)
	case it.first(field) == nil:
		p.reportItem(analysis.ItemFieldsMissing, it, "%s's %s holds no text", it.id, field).Fix = "write it as a sentence"
	}
}

func (p *pass) shapeOf(s analysis.Section) string {
	if s.IsList() {
		return "a list of {" + strings.Join(p.frame.SectionSchemas[s.Name].ItemRequiredFields, ", ") + "}"
	}
	return "{" + strings.Join(s.Fields, ", ") + "}"
}
