package document

import (
	"slices"
	"strings"
	"sync"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/text"
)

// runInLevel is the level of a paragraph that serves as a heading.
const runInLevel = 7

// A mark is a heading, or a paragraph that may serve as one.
type mark struct {
	title
	at    int // its block
	end   int // the block after what lies under it
	level int
}

// A span is the part of a document under one heading.
type span struct {
	head   *block
	level  int
	rest   string // content in the heading itself
	blocks []*block
	end    int // the block after it
}

// An outline is a document's blocks, and the headings among them.
type outline struct {
	blocks []*block
	marks  []*mark
}

func newOutline(blocks []*block) *outline {
	o := &outline{blocks: blocks}
	var open []*mark
	for i, b := range blocks {
		m := &mark{at: i, end: len(blocks), level: b.level}
		if b.kind == heading {
			m.title = readTitle(b.text())
		} else if t, ok := runInTitle(b); ok && !answersHeading(blocks, i) {
			m.title, m.level = t, runInLevel
			o.marks = append(o.marks, m)
			continue
		} else {
			continue
		}
		for len(open) > 0 && open[len(open)-1].level >= m.level {
			open[len(open)-1].end, open = i, open[:len(open)-1]
		}
		open, o.marks = append(open, m), append(o.marks, m)
	}
	return o
}

// answersHeading reports whether a paragraph opens a section's content, as "Proposed" under "Status" does.
func answersHeading(blocks []*block, i int) bool {
	return i > 1 && blocks[i-1].kind == heading && !strings.Contains(blocks[i].raw, ":")
}

var headingStems sync.Map // of templates' headings, which every document is compared with

func namesOf(headings []string) [][]string {
	names := make([][]string, len(headings))
	for i, h := range headings {
		stems, ok := headingStems.Load(h)
		if !ok {
			stems, _ = headingStems.LoadOrStore(h, stemsOf(h))
		}
		names[i] = stems.([]string)
	}
	return names
}

func (t title) bestFit(names [][]string) fit {
	best := noFit
	for _, name := range names {
		if len(name) > 0 && slices.Contains(t.whole, name[0]) {
			best = max(best, t.fit(name))
		}
	}
	return best
}

func bestFit(t title, headings []string) fit { return t.bestFit(namesOf(headings)) }

// A mapping is a document as one template sees it.
type mapping struct {
	template catalog.Template
	spans    map[string][]span
	fits     map[string]fit
	claimed  map[*block]string // the section that each heading opens
}

// common are the sections that every template has, unless it names their headings itself.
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

// mapTo finds each section's headings. A heading goes to the sections that it
// fits best, so "Decision Drivers" is not taken for the decision.
func (o *outline) mapTo(t catalog.Template, titleBlock *block) *mapping {
	m := &mapping{t, map[string][]span{}, map[string]fit{}, map[*block]string{}}
	sections := sectionsOf(t)
	type candidate struct {
		*mark
		fit fit
	}
	candidates := map[string][]candidate{}
	var stops []int // where a run-in section ends
	names, fits := make([][][]string, len(sections)), make([]fit, len(sections))
	for i, s := range sections {
		names[i] = namesOf(s.Headings)
	}
	for _, mark := range o.marks {
		for i := range sections {
			fits[i] = mark.bestFit(names[i])
		}
		best := slices.Max(fits)
		if best < exact && (o.blocks[mark.at] == titleBlock || mark.level == runInLevel) {
			best = noFit
		}
		if best != noFit || mark.level < runInLevel {
			stops = append(stops, mark.at)
		}
		for i, s := range sections {
			if best != noFit && fits[i] == best && (best > partial || t.Name != catalog.Native) {
				candidates[s.Name] = append(candidates[s.Name], candidate{mark, best})
			}
		}
	}
	for name, found := range candidates {
		// A loose match, or a paragraph, serves only where there is no proper heading,
		// or directly below an empty one, as a subheading at the wrong level does.
		isProper := func(c candidate) bool { return c.fit > partial && c.level < runInLevel }
		hasProper := slices.ContainsFunc(found, isProper)
		for _, c := range found {
			spans := m.spans[name]
			continues := len(spans) > 0 && spans[len(spans)-1].end == c.at && len(spans[len(spans)-1].blocks) == 0
			if hasProper && !isProper(c) && !continues || len(spans) > 0 && c.at < spans[len(spans)-1].end {
				continue
			}
			end := c.end
			if next, _ := slices.BinarySearch(stops, c.at+1); c.level == runInLevel && next < len(stops) {
				end = stops[next]
			}
			rest := c.rest
			if c.level == runInLevel {
				rest = strings.TrimSpace(o.blocks[c.at].inline.plain(rest))
			}
			m.spans[name] = append(spans, span{o.blocks[c.at], c.level, rest, o.blocks[c.at+1 : end], end})
			m.fits[name] = max(m.fits[name], c.fit)
		}
	}
	for _, s := range slices.Backward(sections) {
		for _, sp := range m.spans[s.Name] {
			m.claimed[sp.head] = s.Name
		}
	}
	return m
}

// content returns what lies under a heading, subsections included, less those
// that are the lessons or another required section: each must stand on its own.
func (m *mapping) content(sp span) []*block {
	var blocks []*block
	for i := 0; i < len(sp.blocks); i++ {
		b := sp.blocks[i]
		if name := m.claimed[b]; name == analysis.TrapAnswers || b.kind == heading && m.fits[name] > partial && m.requires(name) {
			others := m.spans[name]
			at, _ := slices.BinarySearchFunc(others, b.line, func(other span, line int) int { return other.head.line - line })
			i += len(others[at].blocks)
		} else if b.kind != comment {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

func (m *mapping) requires(name string) bool {
	return slices.ContainsFunc(m.template.Sections, func(s catalog.TemplateSection) bool { return s.Name == name && s.Required })
}

// score says how much of the document the template explains, or 0 if too little.
// A template whose required headings are all there beats any that lacks one,
// unless the document bears every mark of that other: a KEP without risks is no RFC.
func (m *mapping) score() int {
	if m.template.Name == catalog.Native {
		return m.nativeScore()
	}
	var score, required, found, sure, optional, marks int
	for _, s := range m.template.Sections {
		switch f := m.fits[s.Name]; {
		case s.Required:
			if required, score = required+1, score+4*int(f); f != noFit {
				found++
			}
			if f > partial {
				sure++
			}
			if spans := m.spans[s.Name]; f == exact && bestFit(readTitle(spans[0].head.text()), s.Headings[:1]) == exact {
				score++ // under the template's own name for it
			}
		case s.Name != catalog.StatusSection:
			if optional++; f > partial {
				marks++
			}
		}
	}
	if sure+marks < min(2, required) && (found < required || sure == 0) || found == 0 {
		return 0
	}
	if score += 4 * marks; !m.template.BuiltIn {
		score += 6 // a team that describes its template means it
	}
	switch {
	case marks == optional && marks > 3:
		score += 120
	case found == required && sure >= required-1:
		score += 100
	}
	return score
}

// nativeScore counts the headings that no other template has, unlike "Alternatives" and "Risks".
func (m *mapping) nativeScore() int {
	own := 0
	for _, name := range []string{analysis.Facts, analysis.Hypotheses, analysis.CrossTalk, analysis.Premortem, analysis.Synthesis} {
		own += min(1, len(m.spans[name]))
	}
	if own < 2 {
		return 0
	}
	return own * 60
}

// choose returns the template that fits best, or nil.
func (o *outline) choose(templates []catalog.Template, titleBlock *block) *mapping {
	var best *mapping
	bestScore := 0
	for _, t := range templates {
		m := o.mapTo(t, titleBlock)
		if score := m.score(); score > bestScore {
			best, bestScore = m, score
		}
	}
	return best
}

// titleBlock returns the first heading, unless it opens a section of some template.
func (o *outline) titleBlock(templates []catalog.Template) *block {
	i := slices.IndexFunc(o.marks, func(m *mark) bool { return m.level < runInLevel })
	if i < 0 {
		return nil
	}
	first := o.marks[i]
	if isSectionTitle(first.title, templates) || strings.Contains(text.Fold(o.blocks[first.at].text()), "table of contents") {
		return nil
	}
	return o.blocks[first.at]
}

func isSectionTitle(t title, templates []catalog.Template) bool {
	for _, template := range templates {
		for _, s := range sectionsOf(template) {
			if bestFit(t, s.Headings) == exact {
				return true
			}
		}
	}
	return false
}
