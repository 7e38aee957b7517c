package adopt

import (
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/slice"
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
		isFrequent := float64(u.documents) >= usualShare*float64(u.of)
		isUsual := inBlank[u.Key] || isFrequent && (u.documents > 1 || u.role != "" && u.of < minToGeneralise)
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
	known := slice.Keep(l.project.Templates, func(t catalog.Template) bool {
		return votes[t.Name] > 0 && t.Name != catalog.Native
	})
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
	others := l.usages // those that open none of its sections
	for i, s := range t.Sections {
		t.Sections[i].Expected = !s.Required && s.Name != catalog.StatusSection
		same := slice.Keep(l.usages, func(u *usage) bool { return opens(u, s) })
		isSame := func(heading string) bool { return document.HeadingKey(heading) == same[0].Key }
		if s.Required && len(same) == 1 && !slices.ContainsFunc(s.Headings, isSame) {
			t.Sections[i].Headings = slices.Concat([]string{same[0].Text}, s.Headings) // `new` writes it in the team's words
		}
		others = slice.Without(others, same)
	}
	for _, u := range others {
		if u.role != roleStatus {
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
	return slices.ContainsFunc(s.Headings, func(heading string) bool {
		return slices.Contains(u.Names, document.HeadingKey(heading))
	})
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
		isNeeded := i < len(builtIn.Sections) || s.Name == catalog.StatusSection
		if s.Expected || s.Required || isNeeded || slices.Contains(t.SubjectFrom, s.Name) {
			sections = append(sections, s)
		}
	}
	t.Sections = sections
	return t
}
