package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/value"
)

// A pass is one rule's run over the work. The report methods return the fault, so that the rule can give it a remedy of its own.
type pass struct {
	*work
	yielded map[*entry]bool
	faults  []*fault
}

// A fault is a finding while the rules run. One that reportText made claims its entry from the rules that yield to this one.
type fault struct {
	analysis.Finding
	entry *entry
}

// isUnclaimed reports whether the rule may judge e: no more specific rule does.
func (p *pass) isUnclaimed(e *entry) bool { return !e.reserved && !p.yielded[e] }

// unclaimedTexts returns the entries of one field, across a section, that the rule may judge.
// The names of sections and fields are in analysis.Sections.
func (p *pass) unclaimedTexts(section, field string) []*entry {
	if s, _ := analysis.SectionNamed(section); !slices.Contains(s.Fields, field) {
		panic(fmt.Sprintf("a rule asks for field %q of section %q, which has %q", field, section, s.Fields)) // the rule's own examples find this
	}
	return slices.DeleteFunc(slices.Clone(p.entries), func(e *entry) bool {
		return e.item.section.Name != section || e.field != field || !p.isUnclaimed(e)
	})
}

// report adds a fault that takes up the lines of at.
func (p *pass) report(code analysis.Code, section, item string, at value.Value, format string, args ...any) *fault {
	f := &fault{Finding: code.At(section, item, at.Line, format, args...)}
	f.EndLine = at.EndLine
	p.faults = append(p.faults, f)
	return f
}

func (p *pass) reportSection(code analysis.Code, section, format string, args ...any) *fault {
	at := p.analysis.Sections.Get(section)
	at.Line = cmp.Or(at.Line, p.analysis.Sections.Line)
	return p.report(code, section, "", at, format, args...)
}

func (p *pass) reportItem(code analysis.Code, it *item, format string, args ...any) *fault {
	f := p.report(code, it.section.Name, it.id, it.value, format, args...)
	f.Anchor = it.anchor
	return f
}

func (p *pass) reportText(code analysis.Code, e *entry, format string, args ...any) *fault {
	f := p.reportItem(code, e.item, format, args...)
	f.entry = e
	if e.Line > 0 {
		f.Line, f.EndLine = e.Line, e.EndLine
	}
	if !e.item.section.IsList() {
		f.Item = e.field
	}
	return f
}

func (p *pass) reportProse(code analysis.Code, s analysis.Prose, format string, args ...any) *fault {
	return p.report(code, s.Section, "", value.Value{Line: s.Line, EndLine: s.EndLine}, format, args...)
}

// fieldFix says how to add a field, in the analysis's own format.
func (p *pass) fieldFix(field string) string {
	if p.analysis.Markdown {
		return fmt.Sprintf("add a line %q with its text", "- "+analysis.Label(field)+":")
	}
	return fmt.Sprintf("add %q with its text", field)
}
