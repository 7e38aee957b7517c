package rules

import (
	"cmp"
	"fmt"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/value"
)

// A pass is one judging of an analysis, which is read once for all the rules.
type pass struct {
	frame      *frame.Frame
	analysis   analysis.Analysis
	classifier substance.Classifier

	items    map[string][]*item // of each required section that has the right shape and size
	entries  []*entry           // every text of a required field, in order
	findings []analysis.Finding
}

// unclaimedTexts returns the entries of one field, across a section, that no earlier rule has claimed.
func (p *pass) unclaimedTexts(section, field string) []*entry {
	return slice.Keep(p.entries, func(e *entry) bool {
		return e.item.section.Name == section && e.field == field && !e.claimed
	})
}

// A fault is a finding that its rule is still writing.
type fault = analysis.Finding

// report adds a finding that takes up the lines of at. The rule may change it, until it reports the next.
func (p *pass) report(code analysis.Code, section, item string, at value.Value, format string, args ...any) *fault {
	f := code.At(section, item, at.Line, format, args...)
	f.EndLine = at.EndLine
	p.findings = append(p.findings, f)
	return &p.findings[len(p.findings)-1]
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

// reportText also claims the entry from later rules, unless the team has switched the code off.
func (p *pass) reportText(code analysis.Code, e *entry, format string, args ...any) *fault {
	f := p.reportItem(code, e.item, format, args...)
	e.claimed = e.claimed || !p.frame.Policy.IsOff(code)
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
	if p.analysis.AnswerHeading != nil {
		return fmt.Sprintf("add a line %q with its text", "- "+analysis.Label(field)+":")
	}
	return fmt.Sprintf("add %q with its text", field)
}
