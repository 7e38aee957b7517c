package catalog

import (
	"cmp"
	_ "embed"
	"slices"
	"sync"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

const (
	// Auto picks the template whose headings fit a document best.
	Auto = "auto"

	// Native is the template whose sections are the frame's own.
	Native = "native"

	// Free is the template that requires no heading: the document as a whole must have content.
	Free = "free"

	// StatusSection is the section of a template that holds a document's status.
	StatusSection = "status"
)

// A Template maps the headings of a kind of document to sections.
type Template struct {
	Name        string
	SubjectFrom []string // sections that lessons are matched on, beside the title
	Sections    []TemplateSection
	BuiltIn     bool
	Tool        string // that writes such documents, for a built-in template of one

	adjusted bool // it is a built-in template with a team's changes
}

// IsAdjusted reports whether this is a built-in template that a table of multidim.toml changes.
func (t Template) IsAdjusted() bool { return t.adjusted }

// IsFree reports whether this is the built-in free template, and not a team's own of that name.
func (t Template) IsFree() bool { return t.BuiltIn && t.Name == Free }

// A TemplateSection is one section of a template.
type TemplateSection struct {
	Name     string
	Headings []string // `new` writes the first
	Required bool
	Expected bool // it may be absent or say "None", and warns if it is left unfinished
	MinItems int
	Prompt   string // what `new` says belongs there

	line int
}

//go:embed templates.toml
var templatesFile []byte

var builtInTemplates = sync.OnceValue(func() []Template {
	var templates []Template
	problem := value.ReadFile("templates.toml", templatesFile, func(r *value.Reader) {
		templates = readEachTemplate(r, func(r *value.Reader, name string) Template {
			t := Template{Name: name, BuiltIn: true, Tool: r.String("tool")}
			t.read(r)
			return t
		})
	})
	if problem != nil {
		panic(problem) // the file is part of the binary
	}
	return templates
})

func readTemplates(r *value.Reader) []Template { return readEachTemplate(r, readTeamTemplate) }

func readEachTemplate(r *value.Reader, readOne func(r *value.Reader, name string) Template) []Template {
	var templates []Template
	r.Object("templates", func(all *value.Reader) {
		for _, name := range all.Names() {
			all.Object(name, func(r *value.Reader) { templates = append(templates, readOne(r, name)) })
			if name == Auto {
				all.Fail(name, "is a reserved name", "give the template another name")
			}
		}
	})
	return templates
}

// readTeamTemplate reads a table of multidim.toml. One with a built-in's name
// replaces that template if it is whole, and otherwise changes only what it gives.
func readTeamTemplate(r *value.Reader, name string) Template {
	t := Template{Name: name}
	builtIn := builtInTemplates()
	if i := slices.IndexFunc(builtIn, func(b Template) bool { return b.Name == name }); i >= 0 && !isWhole(r.Value("sections", value.Object), name) {
		t = builtIn[i]
		t.Sections, t.adjusted = slices.Clone(t.Sections), true
	}
	t.read(r)
	if name != Native && !t.IsFree() && !slices.ContainsFunc(t.Sections, func(s TemplateSection) bool { return s.Required }) {
		r.Fail("sections", "has no required section, so every document would pass", `set required = true on at least one, or use template = "free"`)
	}
	return t
}

// isWhole reports whether sections make a template by themselves: each has its headings, and one is required.
func isWhole(sections value.Value, name string) bool {
	required := false
	for _, s := range sections.Fields {
		if s.Value.Get("headings").Kind == value.Null {
			return false
		}
		required = required || s.Value.Get("required").Text == "true"
	}
	return required || name == Native && len(sections.Fields) > 0
}

// read sets what a table gives, and keeps the rest of t.
func (t *Template) read(r *value.Reader) {
	if from := r.Strings("subject_from"); from != nil {
		t.SubjectFrom = from
	}
	inherited := len(t.Sections)
	r.Object("sections", func(all *value.Reader) {
		for _, name := range all.Names() {
			i := slices.IndexFunc(t.Sections, func(s TemplateSection) bool { return s.Name == name })
			if i < 0 {
				i = len(t.Sections)
				t.Sections = append(t.Sections, TemplateSection{Name: name, line: all.Value(name, value.Object).Line})
			}
			all.Object(name, t.Sections[i].read)
		}
	})
	t.Sections = slices.DeleteFunc(t.Sections, func(s TemplateSection) bool { return len(s.Headings) == 0 })
	slices.SortStableFunc(t.Sections[min(inherited, len(t.Sections)):], func(a, b TemplateSection) int { return a.line - b.line })
	names := slice.Map(t.Sections, func(s TemplateSection) string { return s.Name })
	for _, from := range t.SubjectFrom {
		if !slices.Contains(names, from) {
			r.Fail("subject_from", "names no section of this template: "+text.Quote(from), text.Suggest(from, names))
		}
	}
	if t.SubjectFrom == nil {
		t.SubjectFrom = []string{analysis.Synthesis}
	}
}

// read sets what a table gives, and keeps the rest of s.
func (s *TemplateSection) read(r *value.Reader) {
	required, expected := r.Bool("required"), r.Bool("expected")
	if expected != nil {
		s.Expected, s.Required = *expected, s.Required && !*expected
	}
	if required != nil {
		s.Required = *required
	}
	if s.Required && s.Expected {
		r.Fail("expected", "cannot be true beside required = true", "keep one of the two")
	}
	if items := r.Int("min_items"); r.Has("min_items") {
		s.MinItems = items
	}
	s.Prompt = cmp.Or(r.String("prompt"), s.Prompt)
	if headings := r.Strings("headings"); headings != nil {
		s.Headings = headings
	}
	if len(s.Headings) == 0 {
		r.Missing("headings")
	}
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
	return append([]string{Auto}, slice.Map(s.AllTemplates(), func(t Template) string { return t.Name })...)
}

// Template returns the template of that name, in any case.
func (s Settings) Template(name string) (Template, error) {
	for _, t := range s.AllTemplates() {
		if words.SameName(t.Name, name) {
			return t, nil
		}
	}
	return Template{}, hint.Errorf("template %s is not known", text.Quote(name)).Fix("%s", text.Suggest(name, s.TemplateNames()))
}
