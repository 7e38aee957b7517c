package document

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/lesson"
)

// sectionLevel is the level of a section's heading in a new document. The title has level 1.
const sectionLevel = 2

// A writer writes the parts of a document that people fill in.
type writer struct{ markup.Syntax }

// Scaffold returns a document to fill in, in the syntax of a file of that name; "" is
// Markdown. All its guidance is in comments, so it is rejected until someone has written something.
func Scaffold(name string, f *frame.Frame, t catalog.Template) string {
	w := writer{syntaxOf(name)}
	written := w.Heading(1, f.Subject) + w.axes(f)
	if t.Name == catalog.Native {
		written = w.settings(f) + written + w.nativeSections(f, t)
	} else {
		written += w.proseSections(t) + w.lessons(t, f.Asked, sectionLevel)
	}
	return strings.TrimRight(written, "\n") + "\n"
}

// FromBlank returns a team's own unfilled template with the frame's subject as
// its title, and the questions to think with below that. name is the blank's.
func FromBlank(name string, f *frame.Frame, blank string, templates []catalog.Template) (string, error) {
	w := writer{syntaxOf(name)}
	parsed, err := w.Parse(blank)
	if err != nil {
		return "", err
	}
	return w.Retitle(blank, newOutline(parsed, templates).title, f.Subject, w.axes(f)), nil
}

func (w writer) settings(f *frame.Frame) string {
	settings := "depth: " + string(f.Depth)
	if f.Context.Forced() {
		settings += ", context: " + strconv.Quote(f.Context.Name)
	}
	return w.Metadata("multidim", "{"+settings+"}")
}

func (w writer) axes(f *frame.Frame) string {
	lines := []string{"Questions to think with (context: " + f.Context.Name + "). Put what they turn up into the sections.", ""}
	for i, axis := range f.Axes {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, axis.Line()))
	}
	return w.Comment(append(lines, "", "Write the decision, then run `multidim check`: its words may bring more lessons.")...)
}

func (w writer) questions(asked []lesson.Firing, level int) (written string) {
	for _, fired := range asked {
		t := fired.Lesson
		written += w.Heading(level, t.ID+": "+t.Question) + w.Comment(strings.TrimSpace("Why this is asked: "+t.Incident()+" "+t.Guidance()))
	}
	return written
}

func (w writer) lessons(t catalog.Template, asked []lesson.Firing, level int) string {
	if len(asked) == 0 {
		return ""
	}
	return w.Heading(level, headingFor(t, analysis.TrapAnswers)) + w.questions(asked, level+1)
}

// headingFor returns the heading that a template writes for a section, or "" if it has no such section.
func headingFor(t catalog.Template, section string) string {
	sections := sectionsOf(t)
	if i := slices.IndexFunc(sections, func(s catalog.TemplateSection) bool { return s.Name == section }); i >= 0 {
		return sections[i].Headings[0]
	}
	return ""
}

func (w writer) proseSections(t catalog.Template) (written string) {
	for _, s := range t.Sections {
		if s.Name == catalog.StatusSection {
			written += w.Heading(sectionLevel, s.Headings[0]) + "Proposed\n\n"
		} else if s.Required || s.Prompt != "" {
			written += w.Heading(sectionLevel, s.Headings[0]) + w.Comment(cmp.Or(s.Prompt, "Required."))
		}
	}
	return written
}

func (w writer) nativeSections(f *frame.Frame, t catalog.Template) (written string) {
	for _, s := range f.Sections() {
		if s.Name == analysis.TrapAnswers {
			written += w.lessons(t, f.Asked, sectionLevel)
			continue
		}
		if s.Name == analysis.Synthesis {
			s.Note = "The conclusion. Mention the ids that it rests on, such as H1 or A1."
		}
		written += w.Heading(sectionLevel, cmp.Or(headingFor(t, s.Name), s.Heading)) + w.Comment(s.Note+f.Bounds(s.Name)) + w.emptyItems(f, s)
	}
	return written
}

// emptyItems writes the ids and the labels of a native section.
func (w writer) emptyItems(f *frame.Frame, s analysis.Section) (written string) {
	fields, depth := s.Fields, 1
	if s.IsList() {
		written = w.Item(1, s.IDPrefix+"1:")
		for n := 2; s.Name == analysis.Alternatives && n <= f.Constraints.MinAlternatives; n++ {
			written += w.Item(1, fmt.Sprint(s.IDPrefix, n, ":"))
		}
		fields, depth = f.SectionSchemas[s.Name].ItemRequiredFields[2:], 2 // the id and the first field are the item's own line
	} else if len(fields) == 1 || s.Name == analysis.Synthesis {
		return ""
	}
	for _, field := range fields {
		written += w.Item(depth, analysis.Label(field)+":")
	}
	return written + "\n"
}
