package adopt

import (
	"cmp"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/slice"
)

// derive makes a template of the usual headings. It reports false if none can be required.
func (l *learner) derive(name string) (catalog.Template, bool) {
	t := catalog.Template{Name: name}
	groups := l.groups()
	for _, group := range groups {
		t.Sections = append(t.Sections, l.sectionFor(t, group))
	}
	tried := l.try(t)
	// Require the sections that fail least first, as long as nine in ten documents pass.
	byFailures := slice.Keep(t.Sections, func(s catalog.TemplateSection) bool { return s.Required })
	slices.SortStableFunc(byFailures, func(a, b catalog.TemplateSection) int { return tried.failures(a) - tried.failures(b) })
	var required []catalog.TemplateSection
	for _, s := range byFailures {
		if tried.passes(append(slices.Clone(required), s)) {
			required = append(required, s)
		}
	}
	for i := range t.Sections {
		s := &t.Sections[i]
		s.Required = slices.ContainsFunc(required, func(r catalog.TemplateSection) bool { return r.Name == s.Name })
		s.Expected = !s.Required && s.Name != catalog.StatusSection
		if s.Required {
			s.Headings = append(s.Headings, l.otherWordsFor(groups[i])...)
		}
	}
	if len(required) == 0 {
		return t, false
	}
	// If no heading is known as the decision, any required section without a role may hold it.
	for i, s := range t.Sections {
		if s.Required && groups[i][0].role == "" {
			t.SubjectFrom = append(t.SubjectFrom, s.Name)
		}
	}
	if len(t.SubjectFrom) == 0 {
		t.SubjectFrom = []string{required[0].Name}
	}
	for _, wanted := range []role{roleDecision, roleSummary, roleDesign} {
		i := slices.IndexFunc(groups, func(group []*usage) bool {
			return group[0].role == wanted && documentsWith(group)*2 >= group[0].of
		})
		if i >= 0 {
			t.SubjectFrom = []string{t.Sections[i].Name}
			break
		}
	}
	return l.withoutNoise(t), true
}

// otherWords are what an author may well write in place of a heading with that role.
var otherWords = map[role][]string{
	roleFacts:        {"Context", "Problem", "Problem Statement", "Motivation", "Background"},
	roleDecision:     {"Decision"},
	roleSummary:      {"Summary", "Abstract", "Overview"},
	roleDesign:       {"Design", "Proposal", "Solution"},
	roleAlternatives: {"Alternatives", "Options"},
}

// otherWordsFor returns the English synonyms of a group's English heading that the team does not use for another section.
func (l *learner) otherWordsFor(group []*usage) []string {
	if meanings()[group[0].Key].role == "" {
		return nil
	}
	return slice.Keep(otherWords[group[0].role], func(heading string) bool {
		return !slices.ContainsFunc(slices.Concat(l.usages, group), func(u *usage) bool {
			return u.Key == document.HeadingKey(heading)
		})
	})
}

// groups gathers the headings that open one section, each with the most used first, in the order of the documents.
func (l *learner) groups() [][]*usage {
	var groups [][]*usage
	byUse := slices.Concat(l.usages, l.rare)
	slices.SortStableFunc(byUse, func(a, b *usage) int { return b.documents - a.documents })
	for _, u := range byUse {
		i := slices.IndexFunc(groups, func(group []*usage) bool {
			return u.role == roleStatus && group[0].role == roleStatus ||
				!slices.ContainsFunc(group, func(other *usage) bool { return !u.standsInFor(other) })
		})
		if i >= 0 {
			groups[i] = append(groups[i], u)
		} else if slices.Contains(l.usages, u) {
			groups = append(groups, []*usage{u})
		}
	}
	slices.SortStableFunc(groups, func(a, b []*usage) int { return cmp.Compare(a[0].place, b[0].place) })
	return groups
}

func documentsWith(group []*usage) (count int) {
	for _, u := range group {
		count += u.documents
	}
	return count
}

// sectionFor returns the section of a group of headings. It is required if most documents need it.
func (l *learner) sectionFor(t catalog.Template, group []*usage) catalog.TemplateSection {
	first := group[0]
	name := document.SectionName(first.Text)
	// These names make findings read as they do with a built-in template.
	if slices.Contains([]role{roleFacts, roleDecision, roleStatus}, first.role) && freeName(t, string(first.role)) == string(first.role) {
		name = string(first.role)
	}
	s := catalog.TemplateSection{Name: freeName(t, name)}
	for _, u := range group {
		s.Headings = append(s.Headings, u.Text)
	}
	inBlank := !slices.ContainsFunc(l.blanks, func(blank *file) bool {
		return !slices.ContainsFunc(group, func(u *usage) bool { return keysOf(blank)[u.Key] })
	})
	isMain := first.role.isMain() || first.role == "" && len(l.sample) >= minToGeneralise
	s.Required = inBlank && isMain && documentsWith(group)*2 > first.of && !first.isSubheading(l.usages)
	s.Expected = !s.Required && first.role != roleStatus
	return s
}
