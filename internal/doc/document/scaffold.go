package document

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
)

// sectionLevel is the level of a section's heading in a new document. The title has level 1.
const sectionLevel = 2

// A writer writes the parts of a document that people fill in.
type writer struct{ markup.Syntax }

// Scaffold returns a document to fill in, in the syntax of a file of that name; "" is
// Markdown. All its guidance is in comments, so it is rejected until someone has written something.
func Scaffold(name string, f *frame.Frame, t catalog.Template, h Habit) string {
	w := writer{syntaxOf(name).Like(h.like)}
	var written string
	if t.Name == catalog.Native {
		written = w.settings(f) + w.Heading(1, f.Subject) + w.axes(f) + w.nativeSections(f, t)
	} else {
		written = h.head(w, f.Subject) + w.proseSections(t, h) + w.lessons(t, f.Asked, h.sectionLevel())
	}
	return strings.TrimRight(written, "\n") + "\n"
}

// FromBlank returns a team's own unfilled template with a title, and with the date and
// the status of a record that is started today. name is the blank's.
func FromBlank(name, title, blank string, templates []catalog.Template, today time.Time) (string, error) {
	syntax := syntaxOf(name)
	parsed, err := syntax.Parse(blank)
	if err != nil {
		return "", err
	}
	o, lines := newOutline(parsed, templates), strings.Split(blank, "\n")
	if all := o.parting(); o.title == nil && len(all) > 1 && all[0].end == len(o.Blocks) {
		o.title = all[0].head // "Proposal: [Title]" opens no section, since all the others lie below it
	}
	for i := range o.headLength(lines) {
		lines[i], _ = startedOn(today, lines[i])
	}
	return syntax.Retitle(strings.Join(lines, "\n"), o.title, title), nil
}

func (w writer) settings(f *frame.Frame) string {
	settings := "depth: " + string(f.Depth)
	if f.Context.Forced() {
		settings += ", context: " + strconv.Quote(f.Context.Name)
	}
	return w.Metadata("multidim", "{"+settings+"}")
}

func (w writer) axes(f *frame.Frame) string {
	if len(f.Axes) == 0 {
		return ""
	}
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

// HeadingOf returns the heading of one of a design document's sections: as it stands there, or else as its template has it.
func (d *Document) HeadingOf(section string) string {
	if spans := d.page.spans[section]; len(spans) > 0 {
		return spans[0].bare
	}
	return cmp.Or(headingFor(d.page.template, section), section)
}

// headingFor returns the heading that a template writes for a section, or "" if it has no such section.
func headingFor(t catalog.Template, section string) string {
	sections := sectionsOf(t)
	if i := slices.IndexFunc(sections, func(s catalog.TemplateSection) bool { return s.Name == section }); i >= 0 {
		return sections[i].Headings[0]
	}
	return ""
}

func (w writer) proseSections(t catalog.Template, h Habit) (written string) {
	for _, s := range t.Sections {
		heading := w.Heading(h.sectionLevel(), cmp.Or(slice.MostFrequent(h.headings[s.Name]), s.Headings[0]))
		switch {
		case s.Name == catalog.StatusSection && h.hasStatus:
		case s.Name == catalog.StatusSection:
			written += heading + w.Paragraph(firstStatus)
		case s.Required || s.Prompt != "":
			written += heading + w.Comment(cmp.Or(s.Prompt, "Required."))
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
