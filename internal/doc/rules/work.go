package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// maxID is how many characters of an id are compared and shown. No real one is longer.
const maxID = 200

// An item is one member of a list section, or an object section as a whole.
type item struct {
	section analysis.Section
	value   value.Value
	id      string // "item 2" if it has none
	hasID   bool
	anchor  string              // its text, if the author wrote no id
	entries map[string][]*entry // by field
}

// An entry is one text in a field of an item.
type entry struct {
	value.Value
	item      *item
	field     string
	idea      words.Idea
	substance substance.Result
	claimed   bool // a rule has reported it, or only the rule on its field may judge it
}

func newPass(f *frame.Frame, a analysis.Analysis) *pass {
	p := &pass{frame: f, analysis: a, items: map[string][]*item{}}
	p.classifier = substance.NewClassifier(f.Subject, f.Filler)
	for _, s := range f.Sections() {
		most, _ := limitOf(s.Name)
		switch v := p.section(s); {
		case s.Name == analysis.TrapAnswers || v.Empty() || v.Kind != kindOf(s) || sizeOf(s, v) > most:
			// The rules on lessons, on shapes and on sizes read such a section themselves.
		case s.IsList():
			for i, member := range p.members(s.Name) {
				p.add(newItem(s, i+1, member))
			}
		default:
			p.add(&item{section: s, value: v})
		}
	}
	return p
}

func kindOf(s analysis.Section) value.Kind {
	if s.IsList() {
		return value.List
	}
	return value.Object
}

// section returns s as it was written, whatever its shape.
func (p *pass) section(s analysis.Section) value.Value {
	return p.analysis.Sections.Get(s.Name).Decoded(kindOf(s))
}

// members returns what a list section holds, whether the frame requires it or not.
func (p *pass) members(section string) []value.Value {
	list := p.analysis.Sections.Get(section).Decoded(value.List)
	return slice.Map(list.Items, func(v value.Value) value.Value { return v.Decoded(value.Object) })
}

// objects returns the items of a section, less those that are no object.
func (p *pass) objects(section string) []*item {
	return slice.Keep(p.items[section], func(it *item) bool { return it.value.Kind == value.Object })
}

// idOf returns an item's id, which may be written as a number.
func idOf(s analysis.Section, v value.Value) string {
	if id := v.Get(s.IDField); id.Kind == value.String || id.Kind == value.Number {
		return text.Clip(id.Text, maxID)
	}
	return ""
}

func newItem(s analysis.Section, number int, v value.Value) *item {
	it := &item{section: s, value: v, id: idOf(s, v)}
	it.hasID = !text.Blank(it.id)
	if !it.hasID || v.Get(s.IDField).Counted {
		it.anchor = words.Key(cmp.Or(v.Get(s.Fields[0]).Joined(), v.Joined()))
	}
	if !it.hasID {
		it.id = fmt.Sprintf("item %d", number)
	}
	return it
}

func (p *pass) add(it *item) {
	it.entries = map[string][]*entry{}
	p.items[it.section.Name] = append(p.items[it.section.Name], it)
	for _, field := range it.section.Fields {
		if field == analysis.References || field == analysis.Statement && it.hasOddStatement() {
			continue
		}
		v := it.value.Get(field)
		texts := v.Strings()
		if it.section.IsList() && len(texts) > 1 {
			texts = []value.Value{joined(v)}
		}
		claimed := field == analysis.FalsificationTest || slices.Contains(effectFields, field) && v.Kind != value.String
		for _, s := range texts {
			e := &entry{s, it, field, words.NewIdea(s.Text), p.classifier.Classify(s.Text), claimed}
			it.entries[field] = append(it.entries[field], e)
			p.entries = append(p.entries, e)
		}
	}
}

// joined returns the strings of v as one text, on the lines of v.
func joined(v value.Value) value.Value {
	return value.Value{Kind: value.String, Text: v.Joined(), Line: v.Line, EndLine: v.EndLine}
}

// hasOddStatement reports whether the item is a hypothesis or an alternative whose statement is no string.
func (it *item) hasOddStatement() bool {
	compared := it.section.Name == analysis.Alternatives || it.section.Name == analysis.Hypotheses
	return compared && it.hasID && it.value.Get(analysis.Statement).Kind != value.String
}

// first returns the item's first text in a field, or nil.
func (it *item) first(field string) *entry {
	if entries := it.entries[field]; len(entries) > 0 {
		return entries[0]
	}
	return nil
}

// name is what a message calls the entry: "A2", "R1's second_order_effect", "premortem.story".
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
