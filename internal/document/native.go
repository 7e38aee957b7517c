package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// labels are the ways that a document names a field, folded and without spaces or hyphens.
var labels = map[string]map[string]string{
	analysis.Hypotheses: {
		"falsificationtest": analysis.FalsificationTest, "falsification": analysis.FalsificationTest, "test": analysis.FalsificationTest,
		"primary": analysis.Primary, "statement": analysis.Statement,
	},
	analysis.SecondOrderRisks: {
		"firstordereffect": analysis.FirstOrderEffect, "firstorder": analysis.FirstOrderEffect,
		"secondordereffect": analysis.SecondOrderEffect, "secondorder": analysis.SecondOrderEffect,
		"mitigation": analysis.Mitigation, "risk": "risk",
	},
	analysis.CrossTalk:         {"tension": "tensions", "tensions": "tensions", "blindspot": "blind_spots", "blindspots": "blind_spots"},
	analysis.Premortem:         {"story": "story"},
	analysis.TargetedRecursion: {"focus": analysis.Focus, "subanalysis": "sub_analysis", "analysis": "sub_analysis"},
	analysis.Synthesis:         {"statement": analysis.Statement, "references": analysis.References, "reference": analysis.References},
}

var (
	labelAt   = text.LazyRegexp(`(?:^|[.;?] +)(\pL[\pL _‐-]{2,24}?) ?[:：]`)
	squeeze   = strings.NewReplacer(" ", "", "-", "", "_", "")
	writtenID = text.LazyRegexp(`^[(\[` + "`" + `]?([A-Z]{1,3}-?\d{1,3})[)\]` + "`" + `]?\s*((?i:\(primary\)))?(\s*[:：.)](?:\s+|$)|\s*：|\s+[-–—]\s+|\s+|$)`)
	word      = text.LazyRegexp(`[\pL\d]+(?:[-_][\pL\d]+)*`)
)

// A piece is a line of a native section, or the part of one from a label on.
type piece struct {
	field string // that its label names
	text  string
	line  int
	block *block
	first bool // of its block
}

func (m *markdown) pieces(section string) []piece {
	var pieces []piece
	for _, sp := range m.spans[section] {
		blocks := m.content(sp)
		if sp.rest != "" {
			blocks = slices.Insert(blocks, 0, &block{plain: &sp.rest, line: sp.head.line})
		}
		for _, b := range blocks {
			if b.isCode() {
				pieces = append(pieces, piece{"", b.asCode(), b.line, b, true})
				continue
			}
			if field := labels[section][squeeze.Replace(text.Fold(b.text()))]; field != "" && (b.kind == heading || b.depth < 2) {
				pieces = append(pieces, piece{field, "", b.line, b, true})
				continue
			}
			for i, line := range strings.Split(b.text(), "\n") {
				pieces = append(pieces, split(piece{"", line, b.line + i, b, i == 0}, labels[section])...)
			}
		}
	}
	return pieces
}

// split cuts a line at each of the section's labels.
func split(p piece, labels map[string]string) []piece {
	var pieces []piece
	line, start := p.text, 0
	for _, m := range labelAt().FindAllStringSubmatchIndex(line, 20) {
		field := labels[squeeze.Replace(text.Fold(line[m[2]:m[3]]))]
		if field == "" {
			continue
		}
		if m[2] > 0 {
			p.text = strings.TrimSpace(line[start:m[2]])
			pieces, p.first = append(pieces, p), false
		}
		p.field, start = field, m[1]
	}
	p.text = strings.TrimSpace(line[start:])
	return append(pieces, p)
}

// extend adds a piece to a text: a new block on a new line, a wrapped line after a space.
func extend(v value.Value, p piece) value.Value {
	switch {
	case v.Kind == value.Null:
		return value.Text(p.text, p.line)
	case v.Text == "":
		v.Text = p.text
	case p.first:
		v.Text += "\n" + p.text
	default:
		v.Text += " " + p.text
	}
	return v
}

// maxField is the size past which a field gathers no more blocks. It is copied
// as it grows, and what it holds by then has long settled its verdict.
const maxField = 20_000

func (m *markdown) readNative(sections *value.Value, f *frame.Frame) {
	for _, s := range analysis.Sections {
		if spans := m.spans[s.Name]; len(spans) > 0 && s.Name != analysis.TrapAnswers {
			pieces, read := m.pieces(s.Name), readObject
			if s.IsList() {
				read = readList
			}
			v := read(s, merged(pieces))
			v.Line = spans[0].head.line
			m.dropLeftovers(&v)
			sections.Set(s.Name, v)
		}
	}
	ids := countIDs(sections)
	for _, trap := range f.Traps {
		ids[trap.ID] = true
	}
	if synthesis := sections.Get(analysis.Synthesis); !synthesis.Empty() {
		synthesis.Set(analysis.References, references(synthesis, ids))
		sections.Set(analysis.Synthesis, synthesis)
	}
}

// merged joins each run of wrapped lines, so that building a field stays linear.
func merged(pieces []piece) []piece {
	var out []piece
	for i := 0; i < len(pieces); {
		p, parts := pieces[i], []string{pieces[i].text}
		for i++; i < len(pieces) && !pieces[i].first && pieces[i].field == "" && !startsWithID(pieces[i]); i++ {
			parts = append(parts, pieces[i].text)
		}
		p.text = strings.TrimSpace(strings.Join(parts, " "))
		out = append(out, p)
	}
	return out
}

func startsWithID(p piece) bool {
	m := writtenID().FindStringSubmatch(p.text)
	return m != nil && strings.Contains(m[3], ":") && p.block.depth == 0
}

func (m *markdown) dropLeftovers(v *value.Value) {
	if v.Kind == value.String && len(m.blank) > 0 && strings.Contains(v.Text, " ") {
		v.Text = m.blank.without(v.Text)
	}
	for i := range v.Items {
		m.dropLeftovers(&v.Items[i])
	}
	for i := range v.Fields {
		m.dropLeftovers(&v.Fields[i].Value)
	}
}

// opensItem picks what the section's items are: subheadings that carry ids,
// else list items, else subheadings, else paragraphs or rows.
func opensItem(pieces []piece) func(piece) bool {
	kinds := []func(piece) bool{
		func(p piece) bool { return p.block.kind == heading && p.field == "" && writtenID().MatchString(p.text) },
		func(p piece) bool { return p.block.kind == paragraph && p.field == "" && startsWithID(p) },
		func(p piece) bool { return p.first && p.block.opens && p.block.depth == 1 && p.field == "" },
		func(p piece) bool { return p.block.kind == heading && p.field == "" },
		func(p piece) bool { return p.block.kind == row && p.first },
	}
	for _, kind := range kinds {
		if slices.ContainsFunc(pieces, kind) {
			return kind
		}
	}
	return func(p piece) bool { return p.first && p.field == "" && p.block.kind != exhibit }
}

func readList(s analysis.Section, pieces []piece) value.Value {
	list, opens, field := value.Value{Kind: value.List}, opensItem(pieces), ""
	for _, p := range pieces {
		ownLabel := p.field == s.Fields[0] && p.first && p.block.depth == 1
		if opens(p) || ownLabel && (len(list.Items) == 0 || !list.Items[len(list.Items)-1].Get(p.field).Empty()) {
			list.Items, field = append(list.Items, newItem(s, &p)), s.Fields[0]
		} else if len(list.Items) == 0 || p.block.kind == heading && p.field == "" {
			continue // an introduction, or a subheading that groups items
		}
		field = cmp.Or(p.field, field)
		item := &list.Items[len(list.Items)-1]
		if field == analysis.Primary {
			p.text = fmt.Sprint(slices.Contains([]string{"true", "yes"}, strings.Trim(text.Fold(p.text), ".")))
		}
		if old := item.Get(field); len(old.Text) < maxField {
			item.Set(field, extend(old, p))
		}
	}
	return list
}

// newItem takes the id, if there is one, off the start of p.
func newItem(s analysis.Section, p *piece) value.Value {
	item := value.Value{Kind: value.Object, Line: p.line}
	if p.block.kind == row {
		p.text = strings.Replace(p.text, " | ", ": ", 1)
	}
	m := writtenID().FindStringSubmatch(p.text)
	// "S3 holds the exports" starts with no id; "F1 The report…" and "**X1** …" do.
	if m != nil && (strings.TrimSpace(m[3]) != "" || strings.TrimRight(m[1], "0123456789") == s.IDPrefix && s.IDPrefix != "Q" ||
		strings.HasPrefix(p.block.raw, "**"+m[1]+"**") || m[0] == p.text || m[2] != "") {
		item.Set(s.IDField, value.Text(m[1], p.line))
		p.text = p.text[len(m[0]):]
	}
	for _, marker := range []string{"(primary)", "(Primary)"} {
		if m != nil && m[2] != "" || strings.Contains(p.text, marker) {
			item.Set(analysis.Primary, value.Text("true", p.line))
			p.text = strings.TrimSpace(strings.Replace(p.text, marker, "", 1))
		}
	}
	return item
}

func readObject(s analysis.Section, pieces []piece) value.Value {
	object, field := value.Value{Kind: value.Object}, s.Fields[0]
	for _, p := range pieces {
		old := object.Get(field)
		if p.field == "" && (field == analysis.Focus || field == analysis.References) && !old.Empty() && !p.block.opens {
			field = s.Fields[1-slices.Index(s.Fields, field)] // these take one paragraph; the next is the other field's
		}
		field = cmp.Or(p.field, field)
		switch old = object.Get(field); {
		case p.text == "" || p.block.kind == heading && p.field == "":
		case s.Name == analysis.CrossTalk:
			old.Kind, old.Line, old.Items = value.List, cmp.Or(old.Line, p.line), append(old.Items, value.Text(p.text, p.line))
			object.Set(field, old)
		case len(old.Text) < maxField:
			object.Set(field, extend(old, p))
		}
	}
	return object
}

// countIDs gives the items without an id the number of their place, or the
// next that is free, and returns every id.
func countIDs(sections *value.Value) map[string]bool {
	ids := map[string]bool{}
	for _, s := range analysis.Sections {
		for _, item := range sections.Get(s.Name).Items {
			if id := item.Get(s.IDField).Text; id != "" {
				ids[id] = true
			}
		}
	}
	for _, s := range analysis.Sections {
		items, n := sections.Get(s.Name).Items, 0
		for i := range items {
			if items[i].Get(s.IDField).Kind != value.Null {
				continue
			}
			for n = max(n, i+1); ids[fmt.Sprint(s.IDPrefix, n)]; {
				n++
			}
			ids[fmt.Sprint(s.IDPrefix, n)] = true
			items[i].Set(s.IDField, value.Value{Kind: value.String, Text: fmt.Sprint(s.IDPrefix, n), Counted: true})
		}
	}
	return ids
}

// references returns what a References line lists, and the ids that the statement mentions.
func references(synthesis value.Value, ids map[string]bool) value.Value {
	list := value.Value{Kind: value.List}
	for _, field := range []string{analysis.References, analysis.Statement} {
		v := synthesis.Get(field)
		for _, w := range word().FindAllString(v.Text, -1) {
			if ids[w] || field == analysis.References && writtenID().MatchString(w) {
				list.Items = append(list.Items, value.Text(w, v.Line))
			}
		}
	}
	return list
}
