// Package rules judges an analysis against its frame. The same two always give
// the same findings: it does no I/O, and never asks whether a claim is true.
//
// A false rejection costs more than a miss, and one fault gets one code: a text
// that one rule has faulted is left alone by the rules after it.
package rules

import (
	"cmp"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/value"
)

// The rules, most specific first.
var (
	nativeRules = []func(*trial){
		shapes, uniqueIDs, hypothesisCount, falsification, effects, synthesis, trapAnswers,
		spareTerseNotes, placeholders, alternatives, secondOrder, premortem, repeats, filler, offSubject,
	}
	proseRules = []func(*trial){proseSections, trapAnswers}
)

// Judge returns every fault of a.
func Judge(f *frame.Frame, a analysis.Analysis) []analysis.Finding {
	t := &trial{frame: f, analysis: a, classifier: substance.NewClassifier(f.Subject, f.Filler), sections: map[string][]*item{}}
	rules := nativeRules
	if a.Prose != nil {
		rules = proseRules
	}
	for _, rule := range rules {
		rule(t)
	}
	return f.Policy.Apply(t.findings)
}

// A trial is the judging of one analysis.
type trial struct {
	frame      *frame.Frame
	analysis   analysis.Analysis
	classifier substance.Classifier
	findings   []analysis.Finding

	sections map[string][]*item // the required sections that have the right shape
	ids      map[string]bool    // of complete items, folded
	entries  []*entry           // every text of a required field, in order
}

// An item is one member of a list section, or an object section as a whole.
type item struct {
	section analysis.Section
	value   value.Value
	id      string
	anchor  string
	entries map[string][]*entry // by field
}

// An entry is one text in a field of an item.
type entry struct {
	item    *item
	field   string
	text    string
	line    int
	faulted bool

	idea      *match.Idea
	substance *substance.Result
}

// first returns the item's first text in a field, or nil.
func (it *item) first(field string) *entry {
	if entries := it.entries[field]; len(entries) > 0 {
		return entries[0]
	}
	return nil
}

// name is what a message calls the entry: "A2", "R1's second_order_effect", "story".
func (e *entry) name() string {
	switch it := e.item; {
	case !it.section.IsList():
		return it.section.Name + "." + e.field
	case e.field == it.section.Fields[0]:
		return it.id
	default:
		return it.id + "'s " + e.field
	}
}

func (e *entry) Idea() match.Idea {
	if e.idea == nil {
		e.idea = new(match.NewIdea(e.text))
	}
	return *e.idea
}

func (t *trial) weigh(e *entry) substance.Result {
	if e.substance == nil {
		e.substance = new(t.classifier.Classify(e.text))
	}
	return *e.substance
}

// sound returns the entries of a field, across a section, that no rule has faulted.
func (t *trial) sound(section, field string) []*entry {
	var entries []*entry
	for _, it := range t.sections[section] {
		entries = append(entries, it.entries[field]...)
	}
	return slices.DeleteFunc(entries, func(e *entry) bool { return e.faulted })
}

func (t *trial) add(f analysis.Finding) *analysis.Finding {
	t.findings = append(t.findings, f)
	return &t.findings[len(t.findings)-1]
}

func (t *trial) faultSection(code analysis.Code, section string, format string, args ...any) *analysis.Finding {
	line := cmp.Or(t.analysis.Sections.Get(section).Line, t.analysis.Sections.Line)
	return t.add(code.At(section, "", line, format, args...))
}

func (t *trial) faultItem(code analysis.Code, it *item, format string, args ...any) *analysis.Finding {
	f := code.At(it.section.Name, it.id, it.value.Line, format, args...)
	f.Anchor = it.anchor
	return t.add(f)
}

func (t *trial) fault(code analysis.Code, e *entry, format string, args ...any) *analysis.Finding {
	f := t.faultItem(code, e.item, format, args...)
	if f.Line = cmp.Or(e.line, f.Line); !e.item.section.IsList() {
		f.Item = e.field
	}
	// A code that the team has switched off must not shield the text from the other rules.
	e.faulted = t.frame.Policy[code] != analysis.Accept
	return f
}
