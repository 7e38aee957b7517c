package adopt

import (
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/parallel"
)

// A trial is how the sample fares under one template: by section, the documents that have it, and those in which it is faulted.
type trial struct {
	size            int
	present, hollow map[string]map[int]bool
}

func (l *learner) try(t catalog.Template) trial {
	table := catalog.Documents{Paths: []string{"**"}, Template: t.Name}
	if l.blank != nil {
		table.Blank = l.blank.name
	}
	rules := plainRules(l.project, []catalog.Template{t}, table)
	judged := parallel.Map(len(l.sample), func(i int) check.Judgment {
		data, _ := l.project.Read(l.sample[i].name) // the survey has read it
		return rules.JudgeData(l.sample[i].name, data)
	})
	tried := trial{size: len(judged), present: map[string]map[int]bool{}, hollow: map[string]map[int]bool{}}
	for _, s := range t.Sections {
		tried.present[s.Name], tried.hollow[s.Name] = map[int]bool{}, map[int]bool{}
	}
	for i, j := range judged {
		for _, s := range j.Analysis.Prose {
			if s.Heading != "" && s.Demand != analysis.Whole && tried.present[s.Section] != nil {
				tried.present[s.Section][i] = true
			}
		}
		for _, f := range j.Findings {
			isRequired := slices.ContainsFunc(t.Sections, func(s catalog.TemplateSection) bool {
				return s.Name == f.Section && s.Required
			})
			if tried.present[f.Section][i] && isRequired == (f.Verdict == analysis.Reject) {
				tried.hollow[f.Section][i] = true
			}
		}
	}
	return tried
}

// plainRules judge by these templates and this table alone, without the team's lessons and without its policy.
func plainRules(p *check.Project, templates []catalog.Template, table catalog.Documents) *check.Rules {
	settings := catalog.DefaultSettings()
	settings.Filler, settings.Templates, settings.Documents = p.Catalog.Settings.Filler, templates, []catalog.Documents{table}
	rules, _ := check.NewRules(catalog.New(settings, nil), p.Files, "") // it fails only on a template that is named here
	return rules
}

func (t trial) failures(s catalog.TemplateSection) int {
	return t.size - len(t.present[s.Name]) + len(t.hollow[s.Name])
}

// passes reports whether nine in ten documents fill in all the required ones of these sections. However
// few there are, one that has the headings and leaves them hollow is the fault of that document.
func (t trial) passes(sections []catalog.TemplateSection) bool {
	failing, lacking := 0, 0
	for i := range t.size {
		if slices.ContainsFunc(sections, func(s catalog.TemplateSection) bool { return s.Required && !t.present[s.Name][i] }) {
			lacking++
		} else if slices.ContainsFunc(sections, func(s catalog.TemplateSection) bool { return s.Required && t.hollow[s.Name][i] }) {
			failing++
		}
	}
	return (failing+lacking)*oneIn <= t.size || lacking == 0 && failing == 1
}
