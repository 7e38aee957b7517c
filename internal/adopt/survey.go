package adopt

import (
	"slices"
	"strings"
	"sync"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A role is what a heading is for. Where a built-in template has such a section, the role has its name.
type role string

const (
	roleFacts        role = analysis.Facts
	roleDecision     role = analysis.Synthesis
	roleSummary      role = "summary"
	roleRationale    role = "rationale"
	roleGoals        role = "goals"
	roleDesign       role = "design"
	roleAlternatives role = analysis.Alternatives
	roleConsequences role = "consequences"
	roleStatus       role = catalog.StatusSection
	roleLessons      role = analysis.TrapAnswers
	roleAppendix     role = "appendix" // a document is whole without it
	roleBoilerplate  role = "boilerplate"
)

// A meaning is a heading's role, and whether it is telling: manuals and tutorials seldom have it.
type meaning struct {
	role    role
	telling bool
}

// meanings holds the usual headings by their keys. Package document knows them in other languages.
var meanings = sync.OnceValue(func() map[string]meaning {
	all := map[string]meaning{}
	for _, row := range []struct {
		role           role
		telling, other string
	}{
		{roleFacts, "Motivation, Problem Statement, Context and Problem Statement", "Context, Background, Problem, Why"},
		{roleDecision, "Decision, Decision Outcome, Chosen Option, What Changes", "Conclusion"},
		{roleSummary, "Abstract", "Summary, Overview, Introduction, What, TL;DR"},
		{roleRationale, "Rationale, Decision Drivers", ""},
		{roleGoals, "Non-Goals", "Goals, Requirements, Objectives, Scope"},
		{roleDesign, "Proposal, Proposed Solution, Proposed Design, Proposed Change, Detailed Design, Design Details, High-Level Design", "Design, Specification, Solution, Approach, How, Architecture, Implementation"},
		{roleAlternatives, "Alternatives Considered, Considered Alternatives, Considered Options, Options Considered, Rejected Ideas", "Alternatives"},
		{roleConsequences, "Consequences, Drawbacks, Risks and Mitigations", "Risks, Trade-offs, Impact"},
		{roleStatus, "", "Status"},
		{roleLessons, "", "Lessons, Trap answers"},
		{roleAppendix, "", "Related, See also, More Information, Notes, Appendix, Open Questions, Unresolved Questions, Future Work, " +
			"Changelog, Change Log, History, Implementation History, Revision History, Reviews, Reviewers, Acknowledgements, Acknowledgments"},
		{roleBoilerplate, "", "References, Links, Copyright, Copyright Waiver, License, Licence, Table of Contents, Contents, TOC, Footnotes, Date, Author, Deciders, Title, Metadata"},
	} {
		for heading := range strings.SplitSeq(row.other, ",") {
			all[document.HeadingKey(heading)] = meaning{role: row.role}
		}
		for heading := range strings.SplitSeq(row.telling, ",") {
			all[document.HeadingKey(heading)] = meaning{role: row.role, telling: true}
		}
	}
	delete(all, "")
	return all
})

func meaningOf(h document.Heading) meaning {
	for _, name := range h.Names {
		if m, ok := meanings()[name]; ok {
			return m
		}
	}
	return meaning{}
}

// isMain reports whether a section with this role is part of a document's argument.
func (r role) isMain() bool {
	return !slices.Contains([]role{"", roleStatus, roleLessons, roleAppendix, roleBoilerplate}, r)
}

// A file is what one reading of a possible document showed.
type file struct {
	name     string
	headings []document.Heading
	template string // that auto picks, or ""
	fault    string // why it cannot be read, or ""
	stub     bool   // it only points to where the document has moved
	numbered bool   // its name, or that of its own folder, has a number or a date

	// argues is set if its headings are those of a design document, and hints if any of them is.
	argues, hints bool
}

// minRoles is how many different roles make an argument, if one of their headings is telling.
const minRoles = 2

// maxStub is the most bytes in a file that is only some front matter and a link.
const maxStub = 600

var address = text.LazyRegexp(`https?://|\]\(`)

// survey reads the named files with the given rules.
func survey(p *check.Project, rules *check.Rules, names []string) []*file {
	return parallel.Map(len(names), func(i int) *file {
		f := &file{name: names[i]}
		_, f.numbered = f.numbering()
		data, err := p.Read(f.name)
		if err != nil {
			f.fault = err.Error()
			return f
		}
		doc, fault := rules.Parse(f.name, data)
		if fault != nil && fault.Code != analysis.NoTemplateFits {
			f.fault = fault.Message
			return f
		}
		f.headings, f.template = doc.Headings(), doc.Template
		f.stub = len(data) <= maxStub && len(f.headings) == 0 && f.template == "" && address().MatchString(doc.Source.Text)
		roles, telling := map[role]bool{}, false
		for _, h := range f.headings {
			if m := meaningOf(h); m.role.isMain() {
				roles[m.role], telling = true, telling || m.telling
			}
		}
		f.hints = len(roles) > 0 || f.template != ""
		// A record may have labels in place of headings, which only its template sees.
		isRecord := slices.Contains([]string{catalog.Native, "nygard", "madr"}, f.template)
		f.argues = len(roles) >= minRoles && telling || isRecord && (telling || len(roles) == 0)
		return f
	})
}

// numbering reads the record's name. Any word before the number may mark a series, as in "eip-20".
func (f *file) numbering() (records.Numbering, bool) {
	if n, ok := records.NumberingOf(records.NameOf(f.name)); ok {
		return n, true
	}
	n, ok := records.NumberingOf(strings.ToUpper(records.NameOf(f.name)))
	n.Prefix = strings.ToLower(n.Prefix)
	return n, ok && strings.Count(n.Prefix, "-")+strings.Count(n.Prefix, "_") == 1
}

// share returns the part of the files, from 0 to 1, of which something holds. Stubs do not count.
func share(files []*file, holds func(*file) bool) float64 {
	files = slice.Keep(files, func(f *file) bool { return !f.stub })
	if len(files) == 0 {
		return 0
	}
	return float64(len(slice.Keep(files, holds))) / float64(len(files))
}

func argues(f *file) bool     { return f.argues }
func isStub(f *file) bool     { return f.stub }
func isNumbered(f *file) bool { return f.numbered }
func isIndex(f *file) bool    { return records.IsIndex(f.name) }

// mayBeRecord is a weaker test than argues, for a file in a folder whose name promises records.
func mayBeRecord(f *file) bool { return f.argues || f.numbered }
