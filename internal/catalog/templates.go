package catalog

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

const (
	// Auto picks the template whose headings fit a document best.
	Auto = "auto"

	// Native is the template whose sections are the frame's own.
	Native = "native"

	// StatusSection is the section of a template that holds a document's status.
	StatusSection = "status"
)

// A Template maps the headings of a kind of document to sections.
type Template struct {
	Name        string
	SubjectFrom []string // sections that traps are matched on, beside the title
	Sections    []TemplateSection
	BuiltIn     bool
}

// A TemplateSection is one section of a template.
type TemplateSection struct {
	Name     string
	Headings []string // `new` writes the first
	Required bool
	MinItems int
	Prompt   string // what `new` says belongs there

	line int
}

//go:embed templates.toml
var templatesFile []byte

var builtInTemplates = sync.OnceValue(func() []Template {
	var templates []Template
	if problem := read("templates.toml", templatesFile, func(r *value.Reader) { templates = readTemplates(r) }); problem != nil {
		panic(problem) // the file is part of the binary
	}
	for i := range templates {
		templates[i].BuiltIn = true
	}
	return templates
})

func readTemplates(r *value.Reader) []Template {
	var templates []Template
	r.Object("templates", func(all *value.Reader) {
		for _, name := range all.Names() {
			all.Object(name, func(r *value.Reader) { templates = append(templates, readTemplate(r, name)) })
			if name == Auto {
				all.Fail(name, "is a reserved name", "give the template another name")
			}
		}
	})
	return templates
}

func readTemplate(r *value.Reader, name string) Template {
	t := Template{Name: name, SubjectFrom: r.Strings("subject_from")}
	var names []string
	r.Object("sections", func(all *value.Reader) {
		names = all.Names()
		for _, name := range names {
			all.Object(name, func(r *value.Reader) {
				required := r.Bool("required")
				s := TemplateSection{Name: name, Required: required != nil && *required, MinItems: r.Int("min_items"), Prompt: r.String("prompt")}
				s.Headings = r.Strings("headings")
				if len(s.Headings) == 0 {
					r.Missing("headings")
				}
				s.line = all.Value(name, value.Object).Line
				t.Sections = append(t.Sections, s)
			})
		}
	})
	slices.SortStableFunc(t.Sections, func(a, b TemplateSection) int { return a.line - b.line })
	if name != Native && !slices.ContainsFunc(t.Sections, func(s TemplateSection) bool { return s.Required }) {
		r.Fail("sections", "has no required section, so every document would pass", "set required = true on at least one")
	}
	for _, from := range t.SubjectFrom {
		if !slices.Contains(names, from) {
			r.Fail("subject_from", "names no section of this template: "+text.Quote(from), text.Suggest(from, names))
		}
	}
	if t.SubjectFrom == nil {
		t.SubjectFrom = []string{analysis.Synthesis}
	}
	return t
}

// AllTemplates returns the team's templates, then the built-in ones that they do not replace.
func (s Settings) AllTemplates() []Template {
	all := slices.Clone(s.Templates)
	for _, t := range builtInTemplates() {
		if !slices.ContainsFunc(s.Templates, func(own Template) bool { return own.Name == t.Name }) {
			all = append(all, t)
		}
	}
	return all
}

// TemplateNames lists what a setting or a flag may name.
func (s Settings) TemplateNames() []string {
	names := []string{Auto}
	for _, t := range s.AllTemplates() {
		names = append(names, t.Name)
	}
	return names
}

// Template returns the template of that name, in any case.
func (s Settings) Template(name string) (Template, error) {
	for _, t := range s.AllTemplates() {
		if SameName(t.Name, name) {
			return t, nil
		}
	}
	return Template{}, hint.Errorf("template %s is not known", text.Quote(name)).Fix("%s", text.Suggest(name, s.TemplateNames()))
}
