package document

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// Blank holds the sentences of a team's unfilled template, by their idea.
type Blank map[string]bool

// ReadBlank reads an unfilled template.
func ReadBlank(data []byte) (Blank, error) {
	source, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	_, body, err := splitFrontMatter(source.Text)
	if err != nil {
		body = source.Text // a template's front matter is often full of gaps
	}
	blocks, err := parseBlocks(body)
	blank := Blank{}
	for _, b := range blocks {
		for _, sentence := range text.Sentences(flowed(b.text()) + "\n" + flowed(b.raw)) {
			blank[match.Key(sentence)] = true
		}
	}
	return blank, err
}

// flowed joins the lines of a paragraph.
func flowed(s string) string { return strings.ReplaceAll(s, "\n", " ") }

// without returns s less the sentences that are left from the template.
func (blank Blank) without(s string) string {
	if s = flowed(s); len(blank) == 0 {
		return s
	}
	return strings.Join(slices.DeleteFunc(text.Sentences(s), func(sentence string) bool { return blank[match.Key(sentence)] }), " ")
}

func (m *markdown) prose(s catalog.TemplateSection) analysis.Prose {
	p := analysis.Prose{Section: s.Name, Headings: s.Headings, MinItems: s.MinItems, Line: m.titleLine}
	spans := m.spans[s.Name]
	if len(spans) > 0 {
		p.Heading, p.Line = text.Clip(strings.TrimSuffix(spans[0].head.text(), spans[0].rest), 60), spans[0].head.line
	}
	p.Paragraphs = func(yield func(analysis.Paragraph) bool) {
		for _, sp := range spans {
			blocks := m.content(sp)
			// A decision may be written as its section's only subheading.
			headingCounts := len(blocks) == 1 && s.Name == analysis.Synthesis && !readTitle(blocks[0].text()).isAftermath()
			for _, b := range slices.Insert(blocks, 0, &block{plain: &sp.rest}) {
				if (b.kind != heading || headingCounts) && !yield(m.paragraph(b)) {
					return
				}
			}
		}
	}
	p.Items = func() (most []value.Value) {
		for _, sp := range spans {
			if s.MinItems == 0 && s.Name != analysis.Alternatives {
				break
			}
			if items := m.items(m.content(sp), s.MinItems > 0); len(items) > len(most) {
				most = items
			}
		}
		return most
	}
	return p
}

func (m *markdown) paragraph(b *block) analysis.Paragraph {
	shown := b.raw
	if b.kind != exhibit {
		shown = b.text()
	}
	switch own := m.blank.without(shown); {
	case text.Blank(own) && !text.Blank(shown):
		return analysis.Paragraph{Leftover: true}
	case b.isCode() || b.hasImage():
		return analysis.Paragraph{Exhibit: true}
	default:
		return analysis.Paragraph{Text: own}
	}
}

// argument is a list item that weighs an option and is none.
var argument = text.LazyRegexp(`(?i)^\W*(good|bad|neutral|pros?|cons?|advantages?|disadvantages?)\b\s*(,|:|$|because)`)

// items returns the longest run of things of one kind that a section lists:
// subheadings, list items or table rows, and failing those its lines.
func (m *markdown) items(blocks []*block, anyKind bool) []value.Value {
	var subheadings, bullets, rows, lines []value.Value
	for i, b := range blocks {
		item := value.Text(m.blank.without(b.text()), b.line)
		// "Option 1" over a paragraph is an option; over nothing it is a label.
		if (b.kind == heading || b.opens) && i+1 < len(blocks) && blocks[i+1].kind != heading && (b.kind == heading || !blocks[i+1].opens || blocks[i+1].depth > b.depth) {
			if below := blocks[i+1].text(); !argument().MatchString(below) || len(below) > 40 {
				item.Text += "\n" + m.blank.without(below)
			}
		}
		switch {
		case item.Empty() || argument().MatchString(item.Text):
		case b.kind == heading:
			subheadings = append(subheadings, item)
		case !anyKind:
		case b.opens:
			bullets = append(bullets, item)
		case b.kind == row:
			rows = append(rows, item)
		case b.kind == paragraph && b.depth == 0 && !strings.HasSuffix(item.Text, ":"):
			lines = append(lines, item)
			for _, line := range strings.Split(b.text(), "\n")[1:] {
				if enumerated().MatchString(line) {
					lines = append(lines, value.Text(line, b.line))
				}
			}
		}
	}
	most := slices.MaxFunc([][]value.Value{subheadings, bullets, rows}, func(a, b []value.Value) int { return len(a) - len(b) })
	if len(most) == 0 {
		return lines
	}
	return most
}

// enumerated is a line that starts an item without Markdown's help: "b) …", "Option 2: …", "• …".
var enumerated = text.LazyRegexp(`^(?:\(?\w[.):]\s|\pL+ \w[.):]|[•‣◦–—])`)
