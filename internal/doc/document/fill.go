package document

import (
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// A part is something that an analysis says, and where in a record it belongs.
type part struct {
	written string
	suits   []string // the purposes of the headings that it goes under, the best first
	serves  []string // and of those that it fills only if they are required
	heading string   // its own, where the record has none for it; with "" it is then left out
	isNote  bool     // records seldom have it, so its own heading goes into one closing section with the others

	answers []answered // of the Lessons section, whose subheadings depend on its level
}

// Filled returns a freshly started document with an analysis written into it. Each part goes under the heading
// that is meant for it, or else under one of its own. A heading that gets nothing is dropped, unless it is required,
// or the earlier records keep its text as it is.
func (d *Document) Filled(sections value.Value, c *catalog.Catalog, earlier []*Document, today time.Time) string {
	pg, lines := d.page, strings.Split(d.Source.Text, "\n")
	f := &filler{writer: pg.writer(), slots: pg.slots(lines)}
	for _, s := range f.slots {
		if s.purpose == "" && s.required == "" && s.isKeptBy(earlier) {
			s.purpose = forEveryRecord
		}
	}
	r := newRetelling(f.writer, sections)
	var parts []*part
	if pg.template.Name == catalog.Native {
		parts = r.asNative()
	} else {
		parts = r.asProse(f.has(analysis.Synthesis, forDesign))
	}
	parts = slice.Keep(parts, func(p *part) bool { return p.written != "" })
	if answers := r.answers(c); len(answers) > 0 {
		heading := headingFor(pg.template, analysis.TrapAnswers)
		parts = append(parts, &part{suits: []string{analysis.TrapAnswers}, heading: heading, answers: answers})
	}
	parts = append(parts,
		&part{written: f.Paragraph(openStatusIn(d.Status + "," + firstStatus)), suits: []string{catalog.StatusSection}},
		&part{written: f.Paragraph(today.Format(time.DateOnly)), suits: []string{forDate}})
	_, level := pg.placeOfLessons()
	f.place(parts, level)
	return strings.TrimRight(pg.keptHead(lines)+f.body(), "\n") + "\n"
}

// keptHead returns what stands above the first section, less any paragraph that says that this is a template.
func (pg *page) keptHead(lines []string) string {
	head := slices.Clone(lines[:pg.headLength(lines)])
	for _, b := range slices.Backward(pg.Blocks) {
		if b.Kind == markup.Paragraph && b.EndLine <= len(head) && !isFields(b) && strings.Contains(text.Lower(b.Text()), "template") {
			head = slices.Delete(head, b.Line-1, b.EndLine)
		}
	}
	return asBlock(head...)
}

// A filler puts the parts of an analysis under the headings of a document.
type filler struct {
	writer
	slots []*slot
}

func (f *filler) has(purposes ...string) bool {
	return slices.ContainsFunc(f.slots, func(s *slot) bool { return slices.Contains(purposes, s.purpose) })
}

// place fills the slots, the required ones first. The parts that are left become new sections of that level.
func (f *filler) place(parts []*part, level int) {
	placed := map[*part]bool{}
	take := func(p *part, purposes []string, onlyRequired bool) {
		if placed[p] {
			return
		}
		if s := f.freeSlot(purposes, onlyRequired); s != nil {
			placed[p], s.filling = true, f.contentOf(p, s.level)
		}
	}
	for _, p := range parts {
		take(p, p.suits, true)
	}
	for _, p := range parts {
		take(p, p.serves, true)
	}
	for _, p := range parts {
		take(p, p.suits, false)
	}
	notes := &part{suits: []string{forNothing}, heading: "Notes from the analysis"}
	for _, p := range parts {
		switch {
		case placed[p] || p.heading == "":
		case p.isNote:
			notes.written += f.Heading(level+1, p.heading) + p.written
		default:
			f.addSlot(p, level)
		}
	}
	if notes.written != "" {
		f.addSlot(notes, level)
	}
}

// addSlot gives a part a section of its own. The context goes before the record's argument, and any other part after it.
func (f *filler) addSlot(p *part, level int) {
	added := &slot{purpose: p.suits[0], heading: f.Heading(level, p.heading), filling: f.contentOf(p, level)}
	at := slices.IndexFunc(f.slots, func(s *slot) bool {
		if added.purpose == analysis.Facts {
			return !slices.Contains([]string{catalog.StatusSection, forDate, forSummary}, s.purpose)
		}
		return s.level <= level && s.purpose == forEveryRecord
	})
	if at < 0 {
		at = len(f.slots)
	}
	f.slots = slices.Insert(f.slots, at, added)
}

func (f *filler) contentOf(p *part, level int) string {
	written := p.written
	for _, a := range p.answers {
		written += f.Heading(level+1, a.heading) + a.written
	}
	return written
}

// freeSlot returns the empty heading that best answers to the first purpose that has one, or nil.
func (f *filler) freeSlot(purposes []string, onlyRequired bool) *slot {
	for _, purpose := range purposes {
		var best *slot
		for _, s := range f.slots {
			if s.purpose != purpose || f.isAnswered(s) {
				continue
			}
			// Risks go under "Negative", and not under the "Consequences" above it.
			isNarrower := best != nil && purpose == forConsequences && best.holds(s) && s.fit == exact
			if isNarrower || (s.required != "" || !onlyRequired) && (best == nil || s.fit > best.fit) {
				best = s
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}

// isAnswered reports whether a heading has been filled, or one for the same purpose below it.
func (f *filler) isAnswered(s *slot) bool {
	return slices.ContainsFunc(f.slots, func(other *slot) bool {
		return other.filling != "" && (other == s || s.holds(other) && other.purpose == s.purpose)
	})
}

// body writes the headings that are filled or required, and those above them.
func (f *filler) body() (written string) {
	var unfilled *slot // the last required heading that got nothing. It keeps its prompt, subheadings and all
	for _, s := range f.slots {
		below := slice.Keep(f.slots, s.holds)
		switch {
		case s.filling != "" || slices.ContainsFunc(below, func(b *slot) bool { return b.filling != "" }):
			written += s.heading + s.filling
		case s.purpose == forEveryRecord || unfilled != nil && unfilled.holds(s):
			written += s.heading + s.prompt
		case f.lacks(s.required):
			written, unfilled = written+s.heading+s.prompt, s
		case slices.ContainsFunc(below, func(b *slot) bool { return f.lacks(b.required) }):
			written += s.heading
		}
	}
	return written
}

// lacks reports whether a required section has got nothing, under any of its headings.
func (f *filler) lacks(section string) bool {
	return section != "" && !slices.ContainsFunc(f.slots, func(s *slot) bool { return s.required == section && s.filling != "" })
}
