package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/doc/markup"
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

const (
	maxLabelsInLine = 20 // more than any section has fields

	// maxField is the size past which a field gathers no more text. It is copied
	// as it grows, and what it holds by then has long settled its verdict.
	maxField = 20_000
)

// A piece is a block of a native section, or the part of one from a label or an id on.
type piece struct {
	field         string // that its label names
	text          string
	line, endLine int
	block         *markup.Block
	first         bool // of its block
}

func (pg *page) pieces(section string) (pieces []piece) {
	for _, sp := range pg.spans[section] {
		for _, b := range pg.content(sp) {
			whole := piece{line: b.Line, endLine: b.EndLine, block: b, first: true}
			if isCode(b) {
				whole.text = asCodeSpan(b)
			} else if b.Kind == markup.Heading || b.Depth < 2 {
				whole.field = labels[section][squeeze.Replace(text.Fold(b.Text()))]
			}
			if whole.text != "" || whole.field != "" {
				pieces = append(pieces, whole)
				continue
			}
			for i, line := range strings.Split(b.Text(), "\n") {
				for _, p := range split(piece{text: line, line: b.Line + i, endLine: b.Line + i, block: b, first: i == 0}, labels[section]) {
					if p.first || p.field != "" || startsWithID(p) {
						pieces = append(pieces, p)
					} else if last := &pieces[len(pieces)-1]; len(last.text) < maxField { // a wrapped line
						last.text, last.endLine = strings.TrimSpace(last.text+" "+p.text), p.endLine
					}
				}
			}
		}
	}
	return pieces
}

// split cuts a line at each of the section's labels.
func split(p piece, labels map[string]string) []piece {
	var pieces []piece
	line, start := p.text, 0
	for _, m := range labelAt().FindAllStringSubmatchIndex(line, maxLabelsInLine) {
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
		v = value.Text(p.text, p.line)
	case len(v.Text) >= maxField:
	case v.Text == "":
		v.Text = p.text
	case p.first:
		v.Text += "\n" + p.text
	default:
		v.Text += " " + p.text
	}
	v.ExtendTo(p.endLine)
	return v
}

func (pg *page) readNative(sections *value.Value, f *frame.Frame) {
	for _, s := range analysis.Sections {
		if spans := pg.spans[s.Name]; len(spans) > 0 && s.Name != analysis.TrapAnswers {
			read := readObject
			if s.IsList() {
				read = readList
			}
			v := read(s, pg.pieces(s.Name))
			v.Line = spans[0].head.Line
			v.ExtendTo(pg.lastLine(spans[0]))
			pg.dropLeftovers(&v)
			sections.Set(s.Name, v)
		}
	}
	ids := countIDs(sections)
	for _, fired := range f.Asked {
		ids[fired.Lesson.ID] = true
	}
	if synthesis := sections.Get(analysis.Synthesis); !synthesis.Empty() {
		synthesis.Set(analysis.References, references(synthesis, ids))
		sections.Set(analysis.Synthesis, synthesis)
	}
}

func startsWithID(p piece) bool {
	m := writtenID().FindStringSubmatch(p.text)
	return m != nil && strings.Contains(m[3], ":") && p.block.Depth == 0
}

func (pg *page) dropLeftovers(v *value.Value) {
	if v.Kind == value.String && len(pg.blank) > 0 && strings.Contains(v.Text, " ") {
		v.Text = pg.blank.without(v.Text)
	}
	for i := range v.Items {
		pg.dropLeftovers(&v.Items[i])
	}
	for i := range v.Fields {
		pg.dropLeftovers(&v.Fields[i].Value)
	}
}

// opensItem picks what the section's items are: subheadings that carry ids,
// else list items, else subheadings, else paragraphs or rows.
func opensItem(pieces []piece) func(piece) bool {
	kinds := []func(piece) bool{
		func(p piece) bool {
			return p.block.Kind == markup.Heading && p.field == "" && writtenID().MatchString(p.text)
		},
		func(p piece) bool { return p.block.Kind == markup.Paragraph && p.field == "" && startsWithID(p) },
		func(p piece) bool { return p.first && p.block.OpensItem && p.block.Depth == 1 && p.field == "" },
		func(p piece) bool { return p.block.Kind == markup.Heading && p.field == "" },
		func(p piece) bool { return p.block.Kind == markup.Row && p.first },
	}
	for _, kind := range kinds {
		if slices.ContainsFunc(pieces, kind) {
			return kind
		}
	}
	return func(p piece) bool { return p.first && p.field == "" && p.block.Kind != markup.Code }
}

func readList(s analysis.Section, pieces []piece) value.Value {
	list, opens, field := value.Value{Kind: value.List}, opensItem(pieces), ""
	for _, p := range pieces {
		ownLabel := p.field == s.Fields[0] && p.first && p.block.Depth == 1
		if opens(p) || ownLabel && (len(list.Items) == 0 || !list.Items[len(list.Items)-1].Get(p.field).Empty()) {
			list.Items, field = append(list.Items, newItem(s, &p)), s.Fields[0]
		} else if len(list.Items) == 0 || p.block.Kind == markup.Heading && p.field == "" {
			continue // an introduction, or a subheading that groups items
		}
		field = cmp.Or(p.field, field)
		item := &list.Items[len(list.Items)-1]
		item.ExtendTo(p.endLine)
		if field == analysis.Primary {
			p.text = fmt.Sprint(slices.Contains([]string{"true", "yes"}, strings.Trim(text.Fold(p.text), ".")))
		}
		item.Set(field, extend(item.Get(field), p))
	}
	return list
}

// newItem takes the id, if there is one, off the start of p.
func newItem(s analysis.Section, p *piece) value.Value {
	item := value.Value{Kind: value.Object, Line: p.line}
	if p.block.Kind == markup.Row {
		p.text = strings.Replace(p.text, " | ", ": ", 1)
	}
	m := writtenID().FindStringSubmatch(p.text)
	// "S3 holds the exports" starts with no id; "F1 The report…" does, and so does a bold "X1".
	if m != nil && (strings.TrimSpace(m[3]) != "" || strings.TrimRight(m[1], "0123456789") == s.IDPrefix && s.IDPrefix != "Q" ||
		p.block.BoldLead == m[1] || m[0] == p.text || m[2] != "") {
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
		if p.field == "" && (field == analysis.Focus || field == analysis.References) && !old.Empty() && !p.block.OpensItem {
			field = s.Fields[1-slices.Index(s.Fields, field)] // these take one paragraph; the next is the other field's
		}
		field = cmp.Or(p.field, field)
		old = object.Get(field)
		switch {
		case p.text == "" || p.block.Kind == markup.Heading && p.field == "":
		case s.Name == analysis.CrossTalk:
			old.Kind, old.Line = value.List, cmp.Or(old.Line, p.line)
			old.Items = append(old.Items, extend(value.Value{}, p))
			old.ExtendTo(p.endLine)
			object.Set(field, old)
		default:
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
			n = max(n, i+1)
			for ids[fmt.Sprint(s.IDPrefix, n)] {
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
