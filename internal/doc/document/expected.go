package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// sections returns all that the template asks something of. It is never nil: the frame's sections do not apply.
func (pg *page) sections() []analysis.Prose {
	sections := []analysis.Prose{}
	expects := slices.ContainsFunc(pg.template.Sections, func(s catalog.TemplateSection) bool { return s.Expected })
	for _, s := range pg.template.Sections {
		if s.Required {
			sections = append(sections, pg.prose(s))
		}
		if !expects || !s.Required && !s.Expected {
			continue
		}
		for _, sp := range pg.spans[s.Name] {
			// Each heading is judged alone, so that full Goals do not hide unfinished Non-Goals.
			if sp.fit > partial && (s.Expected || len(pg.spans[s.Name]) > 1) {
				sections = append(sections, pg.expected(s.Name, sp, pg.Blocks[sp.start:sp.end]))
			}
		}
	}
	if pg.template.IsFree() {
		sections = append(sections, pg.freeSections()...)
	} else if expects {
		sections = append(sections, pg.shortSubsections()...)
	}
	return sections
}

// shortSubsections returns the subsections of required and expected sections that hold
// one short paragraph, which may be a TBD. The template does not know them, so empty ones are left alone.
func (pg *page) shortSubsections() (sections []analysis.Prose) {
	within := 0 // the end of the section that the heading lies in
	for _, sp := range pg.headings {
		own, isKnown := pg.opened[sp.head]
		switch {
		case isKnown && pg.asksFor(own.name):
			within = max(within, own.end)
		case !isKnown && sp.start <= within && sp.level < runInLevel && sp.end == sp.start+1:
			if b := pg.Blocks[sp.start]; b.Kind == markup.Paragraph && b.Line == b.EndLine && len(b.Text()) <= maxShortLine {
				sections = append(sections, pg.expected(SectionName(sp.head.Text()), sp, pg.Blocks[sp.start:sp.end]))
			}
		}
	}
	return sections
}

func (pg *page) asksFor(name string) bool { return pg.requires(name) || pg.section(name).Expected }

// expected returns a heading and blocks below it as a section that warns if it is unfinished.
func (pg *page) expected(name string, sp span, blocks []*markup.Block) analysis.Prose {
	p := analysis.Prose{Demand: analysis.Expected, Section: name, Line: sp.head.Line, EndLine: sp.head.EndLine}
	p.Heading = text.Clip(strings.TrimSuffix(sp.head.Text(), sp.rest), maxQuotedHeading)
	if len(blocks) > 0 {
		p.EndLine = blocks[len(blocks)-1].EndLine
	}
	if sp.rest != "" && sp.fit > partial {
		blocks = slices.Concat([]*markup.Block{markup.Plain(sp.rest, sp.head.Line, sp.head.EndLine)}, blocks)
	}
	p.Paragraphs = func(yield func(analysis.Paragraph) bool) { pg.yieldParagraphs(blocks, name, yield) }
	return p
}

// maxNameWords is how many words of a heading name its section in a finding.
const maxNameWords = 6

// SectionName turns a heading into the name of a section, such as "open_questions".
func SectionName(heading string) string {
	return cmp.Or(strings.ReplaceAll(words.Slug(heading, maxNameWords, false), "-", "_"), "section")
}

// freeSections returns the whole document, and the text under each heading up to the next.
func (pg *page) freeSections() []analysis.Prose {
	var sections []analysis.Prose
	headings := slice.Keep(pg.headings, func(sp span) bool { return sp.level != runInLevel && sp.head != pg.title })
	top := len(pg.Blocks)
	if len(headings) > 0 {
		top = headings[0].start - 1
	}
	body := slices.DeleteFunc(slices.Clone(pg.Blocks[:top]), isFields)
	skipTo := 0 // the end of the status or of the lessons, which are not the document's content
	for i, sp := range headings {
		own := pg.opened[sp.head]
		if own.fit > partial && (own.name == analysis.TrapAnswers || own.name == catalog.StatusSection && sp.level > 1) {
			skipTo = max(skipTo, sp.end)
		}
		end := sp.end
		if i+1 < len(headings) {
			end = headings[i+1].start - 1
		}
		if sp.start <= skipTo {
			continue
		}
		body = append(body, pg.Blocks[sp.start:end]...)
		isJudged := own.fit > partial && pg.asksFor(own.name)
		if !isJudged && (end > sp.start || end == sp.end && sp.rest == "") { // a heading over subheadings needs no text of its own
			sp.rest = ""
			sections = append(sections, pg.expected(SectionName(sp.head.Text()), sp, pg.Blocks[sp.start:end]))
		}
	}
	whole := analysis.Prose{Demand: analysis.Whole, Section: analysis.WholeDocument, Line: pg.titleLine}
	whole.Paragraphs = func(yield func(analysis.Paragraph) bool) { pg.yieldParagraphs(body, "", yield) }
	return append(sections, whole)
}

// isFields reports whether a block only holds short fields such as "Author: Kim", as the head of a document does.
func isFields(b *markup.Block) bool {
	return !slices.ContainsFunc(strings.Split(b.Text(), "\n"), func(line string) bool {
		return len(line) > maxShortLine || !labelled().MatchString(line)
	})
}
