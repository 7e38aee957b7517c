package document

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// What a team's heading may be for, beside the sections of an analysis. Where a built-in template has such a section, this is its name.
const (
	forDate         = "date"
	forSummary      = "summary"
	forGoals        = "goals"
	forDesign       = "design"
	forRationale    = "rationale"
	forConsequences = "consequences"
	forEveryRecord  = "every record" // such as a licence, so the blank's text stays
	forNothing      = "nothing"      // it only looks like one of the others
)

// purposes is a template that knows the headings of many teams, by what an analysis could say under each.
var purposes = []catalog.TemplateSection{
	{Name: catalog.StatusSection, Headings: []string{"Status"}},
	{Name: forDate, Headings: []string{"Date"}},
	{Name: forSummary, Headings: []string{"Summary", "Abstract", "Overview", "Introduction", "What", "TL;DR"}},
	{Name: analysis.Facts, Headings: []string{"Context", "Background", "Motivation", "Problem", "Problem Statement", "Why", "Issue"}},
	{Name: analysis.DecisionCriteria, Headings: []string{"Decision Drivers", "Criteria", "Forces", "Constraints"}},
	{Name: forGoals, Headings: []string{"Goals", "Objectives", "Requirements"}},
	{Name: analysis.Hypotheses, Headings: []string{"Assumptions", "Hypotheses"}},
	{Name: analysis.Alternatives, Headings: []string{"Alternatives", "Considered Options", "Options", "Rejected Ideas", "Other Approaches", "Possible Solutions"}},
	{Name: analysis.Synthesis, Headings: []string{"Decision", "Decision Outcome", "Chosen Option", "What Changes", "Conclusion"}},
	{Name: forDesign, Headings: []string{"Proposal", "Proposed Solution", "Proposed Change", "Solution", "Design", "Detailed Design", "Specification", "Explanation", "Approach", "How"}},
	{Name: forRationale, Headings: []string{"Rationale", "Justification"}},
	{Name: forConsequences, Headings: []string{"Consequences", "Negative Consequences", "Negative", "Cons", "Risks", "Drawbacks", "Downsides", "Trade-offs", "Implications", "Impact"}},
	{Name: analysis.OpenQuestions, Headings: []string{"Open Questions", "Unresolved Questions", "Open Issues"}},
	{Name: forEveryRecord, Headings: []string{"Copyright", "Copyright Waiver", "License", "Licence"}},
	{Name: forNothing, Headings: []string{"Non-Goals", "Positive Consequences", "Pros and Cons", "Pros and Cons of the Options", "Graduation Criteria", "Acceptance Criteria", "Success Criteria"}},
}

// trustsPartOf reports whether a heading that only holds a purpose's name is for that. "Rejected alternatives" is.
// "Security implications" is not, unless the record needs it, and "How we teach this" is never a design.
func (pg *page) trustsPartOf(sp span, purpose string) bool {
	isQuestion := sp.bestFit(namesOf("Why", "What", "How")) != noFit
	return purpose == analysis.Alternatives || pg.requires(pg.opened[sp.head].name) && !isQuestion
}

// A slot is a heading of a document that is still to be filled in.
type slot struct {
	span
	purpose  string
	required string // the name of its section, if the template requires that

	heading, prompt string // as they are written; the prompt ends at the next heading of any level
	filling         string
}

// slots returns the document's headings, each with what it is for.
func (pg *page) slots(lines []string) []*slot {
	known := map[*markup.Block]span{}
	for i, found := range pg.candidates(purposes, partial, true) {
		for _, sp := range found {
			if _, isTaken := known[sp.head]; !isTaken && (sp.fit > partial || pg.trustsPartOf(sp, purposes[i].Name)) {
				sp.name = purposes[i].Name
				known[sp.head] = sp
			}
		}
	}
	var slots []*slot
	headings := pg.parting()
	for i, sp := range headings {
		end := len(lines)
		if i+1 < len(headings) {
			end = headings[i+1].head.TopLine() - 1
		}
		s := &slot{span: sp, purpose: pg.purposeOf(known[sp.head], pg.opened[sp.head].name)}
		s.heading, s.prompt = asBlock(lines[sp.head.TopLine()-1:sp.head.EndLine]...), asBlock(lines[min(sp.head.EndLine, end):end]...)
		if optionalMark().MatchString(s.heading) {
			s.heading = pg.writer().Heading(sp.level, optionalMark().ReplaceAllString(sp.head.Text(), ""))
		}
		s.fit = max(known[sp.head].fit, pg.opened[sp.head].fit)
		if section := pg.opened[sp.head].name; pg.requires(section) {
			s.required = section
		}
		slots = append(slots, s)
	}
	return slots
}

// severalDesigns matches the headings whose plural makes them a list of options.
var severalDesigns = text.LazyRegexp(`(?i)(?:proposals|solutions|approaches)\W*$`)

// purposeOf weighs what a heading says against the name that the team's template gives its section, if it has one.
func (pg *page) purposeOf(known span, section string) string {
	isPurpose := func(p catalog.TemplateSection) bool { return p.Name == section }
	switch {
	case pg.template.Name == catalog.Native || section == analysis.TrapAnswers:
		return section
	case known.name == forDesign && severalDesigns().MatchString(known.bare):
		return analysis.Alternatives
	case known.fit > partial:
		return known.name
	case slices.ContainsFunc(purposes, isPurpose):
		return section
	case known.name == "" && slices.Equal(pg.template.SubjectFrom, []string{section}):
		return analysis.Synthesis
	}
	return known.name
}

// optionalMark is how a template's heading says whether it may be left out.
var optionalMark = text.LazyRegexp(`(?i)[\s*_]*(?:<!--|[(\[])\s*(?:optional|if (?:any|applicable)|required|mandatory)\b[^()\[\]]*?(?:-->|[)\]])`)

// asBlock joins lines, with one blank line below them. Of blank lines alone it makes nothing.
func asBlock(lines ...string) string {
	if joined := strings.Trim(strings.Join(lines, "\n"), "\n"); joined != "" {
		return joined + "\n\n"
	}
	return ""
}

// isKeptBy reports whether most of some records have the text that the blank has under a heading.
func (s *slot) isKeptBy(records []*Document) bool {
	fixed := text.OneLine(s.prompt)
	if fixed == "" || s.start >= s.end {
		return false
	}
	keeping := slice.Keep(records, func(d *Document) bool { return strings.Contains(text.OneLine(d.Source.Text), fixed) })
	return 2*len(keeping) > len(records)
}

// holds reports whether another heading lies below this one. One that was added has no place in the outline, and so holds none.
func (s *slot) holds(other *slot) bool { return s.start < other.start && other.start <= s.end }
