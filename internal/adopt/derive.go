package adopt

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/document"
	"github.com/multidim-go/multidim/internal/parallel"
)

const (
	// oneIn says how many documents may fail what is required: one in ten.
	oneIn = 10

	// usualShare of the documents must have a heading for it to be expected, if the blank does not have it.
	usualShare = 0.2

	// minToGeneralise is how many documents show a habit. In fewer, only a heading with a known role is required.
	minToGeneralise = 5

	maxExpected = 40 // keeps multidim.toml readable
)

// A learner works out the template of one collection, by trying templates on its recent documents.
type learner struct {
	project *check.Project
	sample  []*file
	blank   *file
	blanks  []*file  // that one, and those for other sorts of the same kind of document
	usages  []*usage // of the usual headings
	rare    []*usage // of the others
}

func newLearner(p *check.Project, c *collection, blanks []*file) *learner {
	l := &learner{project: p, sample: recent(c.files)}
	all := usagesOf(l.sample)
	l.blanks = blanksFor(c, all, blanks)
	var inBlank map[string]bool
	if len(l.blanks) > 0 {
		l.blank = l.blanks[0]
		inBlank = keysOf(l.blank)
		if len(l.sample) == 0 {
			all = usagesOf([]*file{l.blank})
		}
	}
	for _, u := range all {
		isUsual := inBlank[u.Key] || float64(u.documents) >= usualShare*float64(u.of) && (u.documents > 1 || u.role != "" && u.of < minToGeneralise)
		switch {
		case u.role == roleBoilerplate || u.role == roleLessons:
		case isUsual:
			l.usages = append(l.usages, u)
		default:
			l.rare = append(l.rare, u)
		}
	}
	return l
}

// learn returns the collection's template: one that is known and fits, with the usual headings
// that it lacks, else a new one of that name, else free. Native documents need none, and get auto.
func (l *learner) learn(tool, name string) catalog.Template {
	votes := map[string]int{tool: len(l.sample) + 1}
	for _, f := range l.judgedFiles() {
		votes[f.template]++
	}
	if votes[catalog.Native]*2 > len(l.sample) {
		return catalog.Template{Name: catalog.Auto}
	}
	known := check.Keep(l.project.Templates, func(t catalog.Template) bool { return votes[t.Name] > 0 && t.Name != catalog.Native })
	slices.SortStableFunc(known, func(a, b catalog.Template) int { return votes[b.Name] - votes[a.Name] })
	for _, t := range known {
		if t.BuiltIn && !t.IsAdjusted() {
			t = l.withExpected(t)
		}
		if l.try(t).passes(t.Sections) {
			return t
		}
	}
	if t, ok := l.derive(name); ok {
		return t
	}
	free, _ := catalog.DefaultSettings().Template(catalog.Free)
	return free
}

// judgedFiles are those that show which template is in use: the sample, or before the first document the blank.
func (l *learner) judgedFiles() []*file {
	if len(l.sample) == 0 && l.blank != nil {
		return []*file{l.blank}
	}
	return l.sample
}

// alsoUsual are headings that belong to a built-in template, though auto does not go by them.
var alsoUsual = map[string][]string{"madr": {"Consequences", "Confirmation"}, "nygard": {"Alternatives"}}

// withExpected returns a built-in template that expects its optional sections, and the team's other usual headings.
func (l *learner) withExpected(t catalog.Template) catalog.Template {
	t.Sections = slices.Clone(t.Sections)
	covered := map[*usage]bool{}
	for i, s := range t.Sections {
		t.Sections[i].Expected = !s.Required && s.Name != catalog.StatusSection
		same := check.Keep(l.usages, func(u *usage) bool { return opens(u, s) })
		isTranslation := func(u *usage) bool {
			return !slices.ContainsFunc(s.Headings, func(heading string) bool { return document.HeadingKey(heading) == u.Key })
		}
		if s.Required && len(same) == 1 && isTranslation(same[0]) {
			t.Sections[i].Headings = slices.Concat([]string{same[0].Text}, s.Headings) // `new` writes it in the team's words
		}
		for _, u := range same {
			// Where a required section has several headings, each is also expected to be finished.
			covered[u] = covered[u] || !s.Required || len(same) == 1 || isTranslation(u)
		}
	}
	for _, u := range l.usages {
		if !covered[u] && u.role != roleStatus {
			t.Sections = append(t.Sections, expect(t, u.Text))
		}
	}
	for _, heading := range alsoUsual[t.Name] {
		if !slices.ContainsFunc(l.usages, func(u *usage) bool { return slices.Contains(u.Names, document.HeadingKey(heading)) }) {
			t.Sections = append(t.Sections, expect(t, heading))
		}
	}
	return l.withoutNoise(t)
}

// opens reports whether a heading is one of a section's.
func opens(u *usage, s catalog.TemplateSection) bool {
	return slices.ContainsFunc(s.Headings, func(heading string) bool { return slices.Contains(u.Names, document.HeadingKey(heading)) })
}

// expect returns an expected section for a heading, with a name that is free in t.
func expect(t catalog.Template, heading string) catalog.TemplateSection {
	return catalog.TemplateSection{Name: freeName(t, document.SectionName(heading)), Headings: []string{heading}, Expected: true}
}

func freeName(t catalog.Template, wanted string) string {
	name := wanted
	for n := 2; slices.ContainsFunc(t.Sections, func(s catalog.TemplateSection) bool { return s.Name == name }); n++ {
		name = fmt.Sprint(wanted, "_", n)
	}
	return name
}

// withoutNoise stops expecting the sections that most of their documents leave as the
// blank has them, such as a checklist, and those past the limit. A warning on each would be noise.
func (l *learner) withoutNoise(t catalog.Template) catalog.Template {
	tried, kept := l.try(t), 0
	builtIn, _ := catalog.DefaultSettings().Template(t.Name)
	var sections []catalog.TemplateSection
	for i, s := range t.Sections {
		if s.Expected {
			hollow := len(tried.hollow[s.Name])
			s.Expected = kept < maxExpected && (hollow <= 1 || hollow*2 <= len(tried.present[s.Name]))
			kept++
		}
		if s.Expected || s.Required || i < len(builtIn.Sections) || s.Name == catalog.StatusSection || slices.Contains(t.SubjectFrom, s.Name) {
			sections = append(sections, s)
		}
	}
	t.Sections = sections
	return t
}

// derive makes a template of the usual headings. It reports false if none can be required.
func (l *learner) derive(name string) (catalog.Template, bool) {
	t := catalog.Template{Name: name}
	groups := l.groups()
	for _, group := range groups {
		t.Sections = append(t.Sections, l.sectionFor(t, group))
	}
	tried := l.try(t)
	// The best kept come first, so that together they still let nine in ten pass.
	byFailures := check.Keep(t.Sections, func(s catalog.TemplateSection) bool { return s.Required })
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
	t.SubjectFrom = []string{required[0].Name}
	for _, wanted := range []role{roleDecision, roleSummary, roleDesign} {
		if i := slices.IndexFunc(groups, func(group []*usage) bool { return group[0].role == wanted && documentsWith(group)*2 >= group[0].of }); i >= 0 {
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
	return check.Keep(otherWords[group[0].role], func(heading string) bool {
		return !slices.ContainsFunc(slices.Concat(l.usages, group), func(u *usage) bool { return u.Key == document.HeadingKey(heading) })
	})
}

// groups gathers the headings that open one section, each with the most used first, in the order of the documents.
func (l *learner) groups() [][]*usage {
	var groups [][]*usage
	byUse := slices.Concat(l.usages, l.rare)
	slices.SortStableFunc(byUse, func(a, b *usage) int { return b.documents - a.documents })
	for _, u := range byUse {
		i := slices.IndexFunc(groups, func(group []*usage) bool {
			return u.role == roleStatus && group[0].role == roleStatus || !slices.ContainsFunc(group, func(other *usage) bool { return !u.standsInFor(other) })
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

// sectionFor returns the section of a group of headings. It is required if it may be.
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
			if tried.present[f.Section][i] {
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
