package rules

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

func findMissingConclusion(p *pass) {
	for _, it := range p.items[analysis.Synthesis] {
		if it.first(analysis.Statement) == nil {
			p.reportItem(analysis.SynthesisWithoutStatement, it, "the synthesis has no statement")
		}
	}
}

func findMissingReferences(p *pass) {
	fix := `list the ids that it rests on in "references", such as ["H1", "A1"]`
	if p.analysis.AnswerHeading != nil {
		fix = "mention the ids that it rests on, such as H1 or A1; items without written ids count up from 1"
	}
	for _, it := range p.items[analysis.Synthesis] {
		if len(references(it)) == 0 {
			p.reportItem(analysis.SynthesisWithoutReferences, it, "the synthesis cites no item").Fix = fix
		}
	}
}

// references returns what the synthesis cites, in a list or with commas between.
func references(synthesis *item) []value.Value {
	list := synthesis.value.Get(analysis.References).Decoded(value.List)
	cited := slices.Clone(list.Items)
	if list.Kind == value.String {
		for id := range strings.SplitSeq(list.Text, ",") {
			cited = append(cited, value.Text(id, list.Line))
		}
	}
	return slices.DeleteFunc(cited, value.Value.Empty)
}

// idLike matches "A3", and the word before it where that makes a date of "Q3".
var idLike = text.LazyRegexp(`(?:\b((?i:in|by|until|before|after|of|for|during|from|through|to|early|late|next)) )?\b(([A-Z]{1,2})\d{1,2})\b`)

// findUnknownReferences rejects an unknown id that is cited, and warns of what only looks like one in the statement.
func findUnknownReferences(p *pass) {
	known, reported := p.citableIDs(), map[string]bool{}
	for _, it := range p.items[analysis.Synthesis] {
		for _, reference := range references(it) {
			id := text.Clip(reference.Text, maxID)
			if known[text.Fold(id)] || reported[id] || len(reported) >= analysis.MaxCompared {
				continue
			}
			reported[id] = true
			if reference.Line == 0 {
				reference = it.value
			}
			p.report(analysis.SynthesisReferencesUnknownID, analysis.Synthesis, id, reference, "the synthesis cites %s, which is the id of no complete item", text.Quote(id))
		}
		statement := it.first(analysis.Statement)
		if statement == nil {
			continue
		}
		for _, m := range idLike().FindAllStringSubmatch(statement.Text, analysis.MaxItems) {
			before, id, prefix := m[1], m[2], m[3]
			quarter := before != "" && prefix == "Q" && len(id) == 2 && id[1] <= '4'
			if known[text.Fold(id)] || reported[id] || !known[text.Fold(prefix)+"1"] || quarter {
				continue
			}
			reported[id] = true
			f := p.report(analysis.SynthesisReferencesUnknownID, analysis.Synthesis, id, statement.Value, "the synthesis mentions %s, and no item has that id", id)
			f.Verdict = analysis.Warning
		}
	}
}

// citableIDs returns, folded, the ids of the frame's lessons and of every item that has
// its text, even in a section that the depth did not ask for.
func (p *pass) citableIDs() map[string]bool {
	ids := map[string]bool{}
	for _, s := range analysis.Sections {
		for _, v := range p.members(s.Name) {
			if id := idOf(s, v); id != "" && !v.Get(s.Fields[0]).Empty() {
				ids[text.Fold(id)] = true
			}
		}
	}
	for _, l := range p.frame.Asked {
		ids[text.Fold(text.Clip(l.Lesson.ID, maxID))] = true
	}
	return ids
}
