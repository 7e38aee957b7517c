package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/value"
)

// asNative returns the parts of a native document, whose rules need every field under its label.
func (r retelling) asNative() (parts []*part) {
	ids := r.nativeIDs()
	references := slice.Map(r.references(), func(id string) string { return cmp.Or(ids[id], id) })
	for _, s := range analysis.Sections {
		p := &part{suits: []string{s.Name}, heading: s.Heading}
		switch s.Name {
		case analysis.TrapAnswers:
		case analysis.Synthesis:
			p.written = r.prose(r.entries(s.Name)...) + r.Paragraph("References: "+strings.Join(references, ", "))
		case analysis.Premortem:
			p.written = r.prose(r.entries(s.Name)...)
		default:
			for _, item := range r.items(s.Name) {
				p.written += r.nativeItem(s, item, ids[item.Get(s.IDField).Text])
			}
			p.written = asBlock(p.written)
		}
		parts = append(parts, p)
	}
	return append(parts, r.ownSections()...)
}

func (r retelling) references() (ids []string) {
	for _, item := range r.items(analysis.Synthesis) {
		for _, id := range item.Get(analysis.References).Decoded(value.List).Strings() {
			ids = append(ids, id.Text)
		}
	}
	return ids
}

// nativeIDs returns the id to write for each item that is cited. One that a native document could not read is counted anew.
func (r retelling) nativeIDs() map[string]string {
	ids := map[string]string{}
	for _, s := range analysis.Sections {
		for i, item := range r.items(s.Name) {
			id := item.Get(s.IDField).Text
			if s.IDPrefix == "" || r.citedID(s.Name, item) == "" && !slices.Contains(r.references(), id) {
				continue
			}
			ids[id] = id
			if writtenID().FindString(id) != id {
				ids[id] = fmt.Sprint(s.IDPrefix, i+1)
			}
		}
	}
	return ids
}

func (r retelling) nativeItem(s analysis.Section, item value.Value, id string) (written string) {
	depth := 1
	for _, field := range saying(s.Name, item) {
		if s.IsList() && depth == 1 {
			own := field.Value.Joined()
			if cited := r.citedID(s.Name, item); cited != "" && cited != id {
				own += " (" + cited + ")"
			}
			if id != "" {
				own = id + ": " + own
			}
			if item.Get(analysis.Primary).Text == "true" {
				own += " (primary)"
			}
			written, depth = r.Item(1, own), 2
			continue
		}
		for _, said := range scalars(field.Value) {
			written += r.Item(depth, analysis.Label(field.Name)+": "+said)
		}
	}
	return written
}
