package document

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// Blank holds the sentences of a team's unfilled template, by their idea.
type Blank map[string]bool

// ReadBlank reads an unfilled template. Its name decides the syntax.
func ReadBlank(name string, data []byte) (Blank, error) {
	source, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	parsed, err := syntaxOf(name).Parse(source.Text)
	if len(parsed.Blocks) == 0 && err != nil { // with blocks, the fault is in the front matter, which is often full of gaps
		return nil, err
	}
	blank := Blank{}
	for _, b := range parsed.Blocks {
		for _, sentence := range text.Sentences(flowed(b.Text())) {
			blank[words.Key(sentence)] = true
		}
	}
	return blank, nil
}

// flowed joins the lines of a paragraph.
func flowed(s string) string { return strings.ReplaceAll(s, "\n", " ") }

// without returns s less the sentences that are left from the template.
func (blank Blank) without(s string) string {
	if len(blank) == 0 {
		return flowed(s)
	}
	isLeftover := func(sentence string) bool { return blank[words.Key(sentence)] }
	return strings.Join(slices.DeleteFunc(text.Sentences(flowed(s)), isLeftover), " ")
}

const (
	maxQuotedHeading = 60  // characters of a heading that a finding repeats
	maxStandIn       = 500 // a larger code block is taken for code without being read
	maxBareArgument  = 40  // a longer "Good, because…" below an option says enough to give it content
)

// isCode reports whether b is a code block with a line that is no stand-in such
// as TBD. The test is narrow, since "make" or "{a: b}" is hollow only as prose.
func isCode(b *markup.Block) bool {
	if b.Kind != markup.Code || len(b.Text()) > maxStandIn {
		return b.Kind == markup.Code
	}
	return slices.ContainsFunc(strings.Split(b.Text(), "\n"), func(line string) bool {
		bare := strings.Trim(line, "<>[]{}/*.…?- ")
		found := substance.Classifier{}.Classify(bare)
		return bare != "" && found.StandIn != substance.Deferral && (found.StandIn != substance.BareWord || !found.Blank)
	})
}

// asCodeSpan returns a code block in backticks, which the rules take for something specific.
func asCodeSpan(b *markup.Block) string {
	return "`" + flowed(strings.ReplaceAll(b.Text(), "`", "'")) + "`"
}

// valueOf returns text that takes up the lines of a block.
func valueOf(s string, b *markup.Block) value.Value {
	v := value.Text(s, b.Line)
	v.ExtendTo(b.EndLine)
	return v
}

func (pg *page) prose(s catalog.TemplateSection) analysis.Prose {
	p := analysis.Prose{Section: s.Name, Headings: s.Headings, MinItems: s.MinItems, Line: pg.titleLine}
	spans := pg.spans[s.Name]
	if len(spans) > 0 {
		p.Heading = text.Clip(strings.TrimSuffix(spans[0].head.Text(), spans[0].rest), maxQuotedHeading)
		p.Line, p.EndLine = spans[0].head.Line, pg.lastLine(spans[0])
	}
	p.Paragraphs = func(yield func(analysis.Paragraph) bool) {
		for _, sp := range spans {
			if !pg.yieldParagraphs(pg.content(sp), s.Name, yield) {
				return
			}
		}
	}
	p.Items = func() (most []value.Value) {
		if s.MinItems == 0 && s.Name != analysis.Alternatives {
			return nil
		}
		for _, sp := range spans {
			if items := pg.items(pg.under(sp), s.MinItems > 0); len(items) > len(most) {
				most = items
			}
		}
		return most
	}
	return p
}

// yieldParagraphs gives out what the blocks of a section say, and reports whether more is wanted.
func (pg *page) yieldParagraphs(blocks []*markup.Block, section string, yield func(analysis.Paragraph) bool) bool {
	for i, b := range blocks {
		// A decision may be written as its section's only subheading.
		if b.Kind == markup.Heading && (len(blocks) > 1 || section != analysis.Synthesis || isAftermath(b)) {
			continue
		}
		if !yield(pg.paragraph(b, withoutIdleLabels(blocks, i, section))) {
			return false
		}
	}
	return true
}

// paragraph reads a block. said is its text without idle labels.
func (pg *page) paragraph(b *markup.Block, said string) analysis.Paragraph {
	switch own := pg.blank.without(said); {
	case text.Blank(own) && !text.Blank(said):
		return analysis.Paragraph{Leftover: true, Dismisses: substance.Dismisses(said)}
	case isCode(b) || len(b.Images) > 0:
		return analysis.Paragraph{Exhibit: true}
	default:
		return analysis.Paragraph{Text: own}
	}
}

// argument is a list item that weighs an option and is none.
var argument = text.LazyRegexp(`(?i)^\W*(good|bad|neutral|pros?|cons?|advantages?|disadvantages?)\b\s*(,|:|$|because)`)

// items returns the longest run of things of one kind that a section lists:
// subheadings, list items or table rows, and failing those its lines.
func (pg *page) items(blocks []*markup.Block, anyKind bool) []value.Value {
	var subheadings, bullets, rows, lines []value.Value
	for i, b := range blocks {
		item := valueOf(pg.blank.without(b.Text()), b)
		// "Option 1" over a paragraph is an option; over nothing it is a label.
		if i+1 < len(blocks) && describes(blocks[i+1], b) {
			item.Text += "\n" + pg.blank.without(blocks[i+1].Text())
			item.ExtendTo(blocks[i+1].EndLine)
		}
		switch {
		case item.Empty() || argument().MatchString(item.Text):
		case b.Kind == markup.Heading:
			subheadings = append(subheadings, item)
		case !anyKind:
		case b.OpensItem:
			bullets = append(bullets, item)
		case b.Kind == markup.Row:
			rows = append(rows, item)
		case b.Kind == markup.Paragraph && b.Depth == 0 && !strings.HasSuffix(item.Text, ":"):
			lines = append(lines, item)
			for _, line := range furtherItems(b.Text()) {
				lines = append(lines, value.Text(line, b.Line))
			}
		}
	}
	most := slices.MaxFunc([][]value.Value{subheadings, bullets, rows}, func(a, b []value.Value) int {
		return len(a) - len(b)
	})
	if len(most) == 0 {
		return lines
	}
	return most
}

// describes reports whether a block goes on about the subheading or list item above it.
func describes(b, above *markup.Block) bool {
	isUnder := above.Kind == markup.Heading || above.OpensItem && (!b.OpensItem || b.Depth > above.Depth)
	return isUnder && b.Kind != markup.Heading && (len(b.Text()) > maxBareArgument || !argument().MatchString(b.Text()))
}
