package rules

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// idLike matches "A3", and the word before it where that makes a date of "Q3".
var idLike = text.LazyRegexp(`(?:\b((?i:in|by|until|before|after|of|for|during|from|through|to|early|late|next)) )?\b(([A-Z]{1,2})\d{1,2})\b`)

func synthesis(t *trial) {
	for _, it := range t.sections[analysis.Synthesis] {
		statement := it.first(analysis.Statement)
		if statement == nil {
			t.faultItem(analysis.SynthesisWithoutStatement, it, "the synthesis has no statement")
		}
		unknown := t.references(it)
		if statement != nil {
			t.mentions(statement, unknown)
		}
	}
}

// references checks the ids that the synthesis cites, and returns those that it faulted.
func (t *trial) references(it *item) (unknown []string) {
	list := it.value.Get(analysis.References).Decoded(value.List)
	cited := list.Items
	if list.Kind == value.String {
		for id := range strings.SplitSeq(list.Text, ",") {
			cited = append(cited, value.Text(id, list.Line))
		}
	}
	cited = slices.DeleteFunc(slices.Clone(cited), value.Value.Empty)
	if len(cited) == 0 {
		f := t.faultItem(analysis.SynthesisWithoutReferences, it, "the synthesis cites no item")
		if f.Fix = `list the ids that it rests on in "references", such as ["H1", "A1"]`; t.analysis.Markdown {
			f.Fix = "mention the ids that it rests on, such as H1 or A1; items without written ids count up from 1"
		}
	}
	for _, reference := range cited {
		id := text.Clip(reference.Text, 200)
		if !t.ids[text.Fold(id)] && len(unknown) < analysis.MaxCompared && !slices.Contains(unknown, id) {
			unknown = append(unknown, id)
			f := t.faultItem(analysis.SynthesisReferencesUnknownID, it, "the synthesis cites %s, which is the id of no complete item", text.Quote(id))
			if f.Item = id; reference.Line > 0 {
				f.Line = reference.Line
			}
		}
	}
	return unknown
}

// mentions warns of what looks like one of the analysis's own ids and is none.
func (t *trial) mentions(statement *entry, reported []string) {
	for _, m := range idLike().FindAllStringSubmatch(statement.text, analysis.MaxItems) {
		before, id, prefix := m[1], m[2], m[3]
		quarter := before != "" && prefix == "Q" && len(id) == 2 && id[1] <= '4'
		if t.ids[text.Fold(id)] || !t.ids[text.Fold(prefix)+"1"] || quarter || slices.Contains(reported, id) {
			continue
		}
		reported = append(reported, id)
		f := t.add(analysis.SynthesisReferencesUnknownID.At(analysis.Synthesis, id, statement.line, "the synthesis mentions %s, and no item has that id", id))
		f.Verdict = analysis.Warning
	}
}
