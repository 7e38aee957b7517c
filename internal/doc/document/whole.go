package document

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// Whole returns the sections of an analysis with what the rules have no use for, and a record must not lose.
// In a native document those are links, the layout of longer texts, answers that were not asked for, and headings of the author's own.
func (d *Document) Whole(a analysis.Analysis) value.Value {
	pg, sections := d.page, a.Sections
	if pg == nil {
		return sections
	}
	for _, s := range analysis.Sections {
		v, spans := sections.Get(s.Name), pg.spans[s.Name]
		switch {
		case len(spans) == 0:
			continue
		case s.Name == analysis.TrapAnswers:
			v = d.allAnswers(spans[0], v)
		case s.Name == analysis.Synthesis || s.Name == analysis.Premortem:
			v.Set(s.Fields[0], value.Text(d.typed(pg.blocksOf(spans)), v.Line))
		default:
			pg.addAddresses(&v)
		}
		sections.Set(s.Name, v)
	}
	d.addOwnSections(&sections)
	return sections
}

// onlyReferences is the line of ids in a synthesis, which the analysis has as a field already.
var onlyReferences = text.LazyRegexp(`(?m)^References?:(?: [A-Z]{1,3}-?\d+[,.]?)+$`)

func (pg *page) blocksOf(spans []span) (blocks []*markup.Block) {
	for _, sp := range spans {
		blocks = append(blocks, pg.content(sp)...)
	}
	return blocks
}

// typed writes blocks as an author would type them into a JSON string.
func (d *Document) typed(blocks []*markup.Block) string {
	var written []string
	var header *markup.Block
	for _, b := range blocks {
		said := withAddresses(flowed(onlyReferences().ReplaceAllString(b.Text(), "")), b)
		switch {
		case b.Kind == markup.Code:
			said = "```\n" + d.codeOf(b) + "\n```"
		case b.Kind == markup.Heading:
			said = "**" + said + "**"
		case b.Kind == markup.Row && b.Header != nil && b.Header != header:
			said, header = b.Header.Text()+"\n- "+said, b.Header
		case b.OpensItem || b.Kind == markup.Row:
			said = "- " + said
		}
		written = append(written, said)
	}
	return strings.ReplaceAll(strings.Join(written, "\n\n"), "\n\n- ", "\n- ")
}

// codeOf returns a block of code with its indentation, which its Text lacks.
func (d *Document) codeOf(b *markup.Block) string {
	code := strings.Split(b.Text(), "\n")
	written := slice.Keep(strings.Split(d.Source.Text, "\n")[b.Line-1:b.EndLine], func(line string) bool {
		return slices.Contains(code, strings.TrimSpace(line))
	})
	if len(written) != len(code) {
		return b.Text() // it lies in a quotation, whose marks are not the code's
	}
	return strings.Join(written, "\n")
}

// withAddresses adds to a block's text where its links lead.
func withAddresses(said string, b *markup.Block) string {
	if addresses := b.Addresses(); len(addresses) > 0 {
		return said + " (" + strings.Join(addresses, ", ") + ")"
	}
	return said
}

// addAddresses gives each text within v the addresses of the links in the blocks that end with it.
func (pg *page) addAddresses(v *value.Value) {
	for i := range v.Items {
		pg.addAddresses(&v.Items[i])
	}
	for i, field := range v.Fields {
		if !strings.HasSuffix(field.Name, "_id") && field.Name != analysis.Primary {
			pg.addAddresses(&v.Fields[i].Value)
		}
	}
	if v.Kind != value.String {
		return
	}
	for _, b := range pg.Blocks {
		if v.Line <= b.EndLine && b.EndLine <= max(v.Line, v.EndLine) {
			v.Text = withAddresses(v.Text, b)
		}
	}
}

// allAnswers returns an answer for each subheading of the Lessons section. asked are those that name a lesson of the frame.
func (d *Document) allAnswers(section span, asked value.Value) value.Value {
	pg := d.page
	all, end := value.Value{Kind: value.List}, 0
	for _, sp := range pg.parting() {
		if sp.start <= max(section.start, end) || sp.start > section.end {
			continue
		}
		item := value.Value{Kind: value.Object}
		item.Set(analysis.TrapID, value.Text(sp.head.Text(), 0))
		if at := slices.IndexFunc(asked.Items, func(answer value.Value) bool { return answer.Line == sp.head.Line }); at >= 0 {
			item.Set(analysis.TrapID, asked.Items[at].Get(analysis.TrapID))
		}
		item.Set(analysis.Answer, value.Text(d.typed(pg.Blocks[sp.start:sp.end]), 0))
		all.Items, end = append(all.Items, item), sp.end
	}
	return all
}

// addOwnSections adds what stands above the first section, and under each heading that lies in none of the template's.
func (d *Document) addOwnSections(sections *value.Value) {
	pg := d.page
	add := func(heading string, blocks []*markup.Block) {
		if said := d.typed(blocks); !text.Blank(said) {
			sections.Set(heading, value.Text(strings.TrimSpace(sections.Get(heading).Text+"\n\n"+said), 0))
		}
	}
	headings, end := pg.parting(), 0
	if len(headings) > 0 {
		add("Introduction", slice.Keep(pg.Blocks[:headings[0].start-1], func(b *markup.Block) bool { return b != pg.title }))
	}
	for _, sp := range headings {
		if sp.start <= end {
			continue
		}
		end = sp.end
		if name := pg.opened[sp.head].name; name == "" {
			add(sp.head.Text(), pg.Blocks[sp.start:sp.end])
		}
	}
}
