package document

import (
	"math"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	runInLevel    = markup.CaptionLevel + 1 // of a paragraph whose label serves as a heading
	maxRunInLabel = 60                      // a longer label is a sentence
)

// A span is a heading and the blocks under it.
type span struct {
	title
	head       *markup.Block
	afterLabel func() string // what follows the label, in a block that serves as a heading
	level      int
	start, end int    // the positions of the first block under it, and of the first past it
	name       string // of the section or the lesson that it belongs to, once that is known
	fit        fit    // how well its heading answers to that section
	naming     naming // and by which of its names
}

// An outline is a document and the span of each of its headings.
type outline struct {
	markup.Document
	headings []span
	title    *markup.Block   // the first heading, unless it opens a section of some template
	stems    map[string]bool // of all names of all headings, once a template has asked
}

// mayOpenWith reports whether any heading has this word. Most of a template's names can be dropped by their first.
func (o *outline) mayOpenWith(stem string) bool {
	if o.stems == nil {
		o.stems = map[string]bool{}
		for i := range o.headings {
			t := &o.headings[i].title
			for _, name := range slices.Concat([][]string{t.whole}, t.asides, t.english) {
				for _, stem := range name {
					o.stems[stem] = true
				}
			}
		}
	}
	return o.stems[stem]
}

func newOutline(parsed markup.Document, templates []catalog.Template) *outline {
	o := &outline{Document: parsed}
	var open []int // the headings whose end is not found yet
	for i, b := range o.Blocks {
		sp := span{head: b, level: b.Level, start: i + 1, end: len(o.Blocks)}
		if b.Kind == markup.Heading {
			for len(open) > 0 && o.headings[open[len(open)-1]].level >= sp.level {
				o.headings[open[len(open)-1]].end = i
				open = open[:len(open)-1]
			}
			sp.title = readTitle(b.Text())
			open, o.headings = append(open, len(o.headings)), append(o.headings, sp)
		} else if o.isRunIn(i) {
			sp.title, sp.level, sp.afterLabel = readTitle(b.Label), runInLevel, b.AfterLabel
			o.headings = append(o.headings, sp)
		}
	}
	for i := range o.headings {
		sp := &o.headings[i]
		if sp.head.FoldEnd > 0 {
			closed, _ := slices.BinarySearchFunc(o.Blocks, sp.head.FoldEnd, startsFrom)
			sp.end = max(sp.end, closed)
		}
	}
	first := slices.IndexFunc(o.headings, func(sp span) bool { return sp.level < runInLevel })
	if first >= 0 && !opensSection(o.headings[first], templates) {
		o.title = o.headings[first].head
	}
	return o
}

// startsFrom compares a block's first line with another line.
func startsFrom(b *markup.Block, line int) int { return b.Line - line }

// isRunIn reports whether a paragraph may serve as a heading. One without a colon
// directly below a heading is that section's content, as "Proposed" under "Status" is.
func (o *outline) isRunIn(i int) bool {
	b := o.Blocks[i]
	if b.Depth > 0 || len(b.Label) < 2 || len(b.Label) > maxRunInLabel {
		return false
	}
	return i <= 1 || o.Blocks[i-1].Kind != markup.Heading || strings.Contains(b.Text(), ":")
}

func opensSection(sp span, templates []catalog.Template) bool {
	isExact := func(s catalog.TemplateSection) bool { return sp.bestFit(namesOf(s.Headings...)) == exact }
	for _, t := range templates {
		if t.Tool == "" && !t.IsFree() && slices.ContainsFunc(sectionsOf(t), isExact) {
			return true
		}
	}
	return strings.Contains(text.Fold(sp.head.Text()), "table of contents")
}

// lineBelow returns the line of the first block past a span, or a line past the end of the file.
func (o *outline) lineBelow(sp span) int {
	if sp.end == len(o.Blocks) {
		return math.MaxInt32
	}
	return o.Blocks[sp.end].Line
}

// lastLine returns the last line of a span's last block.
func (o *outline) lastLine(sp span) int { return o.Blocks[sp.end-1].EndLine }

// A mapping is a document as one template sees it.
type mapping struct {
	*outline
	template catalog.Template
	spans    map[string][]span      // by section, in order
	fits     map[string]fit         // the best of each section's spans
	opened   map[*markup.Block]span // by each heading that opens a section
	points   int                    // its score, once it has competed
}

// common are the sections that every template has, beside any headings that it gives them itself.
var common = []catalog.TemplateSection{
	{Name: analysis.TrapAnswers, Headings: []string{"Lessons", "Trap answers"}},
	{Name: catalog.StatusSection, Headings: []string{"Status"}},
}

func sectionsOf(t catalog.Template) []catalog.TemplateSection {
	sections := slices.Clone(t.Sections)
	for _, c := range common {
		if i := slices.IndexFunc(sections, func(s catalog.TemplateSection) bool { return s.Name == c.Name }); i >= 0 {
			sections[i].Headings = slices.Concat(sections[i].Headings, c.Headings)
		} else {
			sections = append(sections, c)
		}
	}
	return sections
}

// candidates returns the spans that may be each section. A heading goes to the
// sections that it fits best, so "Decision Drivers" is not taken for the decision.
func (o *outline) candidates(sections []catalog.TemplateSection, least fit, translate bool) [][]span {
	found, names, fits := make([][]span, len(sections)), make([][][]string, len(sections)), make([]fit, len(sections))
	for i, s := range sections {
		names[i] = slices.DeleteFunc(namesOf(s.Headings...), func(name []string) bool {
			return len(name) == 0 || !o.mayOpenWith(name[0])
		})
	}
	next := len(o.Blocks) // the position of the next heading, where a run-in section ends
	for _, sp := range slices.Backward(o.headings) {
		for i := range sections {
			fits[i] = sp.bestFit(names[i])
		}
		if slices.Max(fits) <= partial && len(sp.asides)+len(sp.english) > 0 {
			sp.naming = sp.fitOtherNames(names, fits, translate)
		}
		sp.fit = slices.Max(fits)
		if sp.level == runInLevel {
			if sp.fit < exact {
				continue
			}
			sp.end, sp.rest = next, sp.afterLabel()
		}
		next = sp.start - 1
		for i := range sections {
			if fits[i] == sp.fit && sp.fit >= least && (sp.fit == exact || sp.head != o.title) {
				found[i] = append(found[i], sp)
			}
		}
	}
	for _, spans := range found {
		slices.Reverse(spans)
	}
	return found
}

// A standing is how sure it is that a span is its section. Only the surest spans of a section count.
type standing int

const (
	loose   standing = iota // a paragraph's label, a caption, or a heading that only holds the name
	renamed                 // a heading's second name or translation
	proper
)

func (sp span) standing() standing {
	switch {
	case sp.fit <= partial || sp.level > markup.MaxLevel:
		return loose
	case sp.naming != ownName:
		return renamed
	}
	return proper
}

// mapTo finds the spans of each of a template's sections.
func (o *outline) mapTo(t catalog.Template) *mapping {
	m := &mapping{outline: o, template: t, spans: map[string][]span{}, fits: map[string]fit{}, opened: map[*markup.Block]span{}}
	sections, least := sectionsOf(t), partial
	if t.Name == catalog.Native {
		least = joined
	}
	for i, found := range slices.Backward(o.candidates(sections, least, t.BuiltIn)) {
		best, last := loose, span{end: -1}
		for _, sp := range found {
			best = max(best, sp.standing())
		}
		for _, sp := range found {
			// A loose match, or a paragraph, serves only where there is no proper heading,
			// or directly below an empty one, as a subheading at the wrong level does.
			belowEmpty := last.start == last.end && last.end == sp.start-1
			if sp.start <= last.end || sp.standing() < best && !belowEmpty {
				continue
			}
			sp.name = sections[i].Name
			m.spans[sp.name] = append(m.spans[sp.name], sp)
			m.fits[sp.name] = max(m.fits[sp.name], sp.fit)
			m.opened[sp.head], last = sp, sp
		}
	}
	m.takeInOptions()
	return m
}

// under returns what lies under a heading, subsections included, less those
// that are the lessons or another required section: each must stand on its own.
func (m *mapping) under(sp span) []*markup.Block {
	var blocks []*markup.Block
	for i := sp.start; i < sp.end; {
		b := m.Blocks[i]
		other := m.opened[b]
		isRequired := b.Kind == markup.Heading && m.fits[other.name] > partial && m.requires(other.name)
		if other.name == analysis.TrapAnswers || isRequired {
			i = other.end
			continue
		}
		blocks = append(blocks, b)
		i++
	}
	return blocks
}

// content is what lies under a heading, after any content of the heading itself.
func (m *mapping) content(sp span) []*markup.Block {
	if sp.rest == "" {
		return m.under(sp)
	}
	return slices.Insert(m.under(sp), 0, markup.Plain(sp.rest, sp.head.Line, sp.head.EndLine))
}

// section returns the template's section of that name, or the zero value.
func (m *mapping) section(name string) catalog.TemplateSection {
	s, _ := slice.Find(m.template.Sections, func(s catalog.TemplateSection) bool { return s.Name == name })
	return s
}

func (m *mapping) requires(name string) bool { return m.section(name).Required }
