package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// A page is a design document and the template that it is read through.
type page struct {
	*mapping
	syntax    markup.Syntax
	blank     Blank
	titleLine int
}

func (d *Document) readPage(name string, syntax markup.Syntax, o Options) *Fault {
	parsed, err := syntax.Parse(d.Source.Text)
	if err != nil {
		return syntaxFault(err)
	}
	asked, fault := d.readSettings(parsed.Metadata.Get("multidim"), o)
	if fault != nil {
		return fault
	}
	outline, pg := newOutline(parsed, o.Templates), &page{syntax: syntax, blank: o.Blank}
	pg.mapping = outline.through(cmp.Or(o.Template, asked), o.Templates)
	if pg.mapping == nil {
		pg.mapping, fault = outline.mapTo(fallbackTemplate(o.Templates)), noTemplateFits(outline, o.Templates)
	}
	titles := pg.titles()
	subject := subjectOf(titles, name)
	if len(titles) > 0 && !saysSomething(subject) {
		titles = append(titles, value.Text(titleInName(name), subject.Line)) // beside "ADR 7", only the file's name tells the topic
	}
	pg.titleLine = subject.Line
	d.page, d.Template, d.Status = pg, pg.template.Name, text.Clip(pg.status(), maxStatus)
	request := &d.Claim.Request
	request.Subject, request.SubjectLine, request.Text = strings.TrimSpace(subject.Text), subject.Line, pg.matched(titles)
	return fault
}

// fallbackTemplate reads a document that fits no template. It has no name and
// requires nothing, and knows every template's headings for the decision and the lessons.
func fallbackTemplate(templates []catalog.Template) catalog.Template {
	decision := catalog.TemplateSection{Name: analysis.Synthesis}
	lessons := catalog.TemplateSection{Name: analysis.TrapAnswers, Headings: []string{"Lessons"}}
	for _, t := range templates {
		for _, s := range t.Sections {
			if s.Name == lessons.Name {
				lessons.Headings = append(lessons.Headings, s.Headings...)
			} else if t.Tool == "" && !t.IsFree() && slices.Contains(t.SubjectFrom, s.Name) {
				decision.Headings = append(decision.Headings, s.Headings...)
			}
		}
	}
	return catalog.Template{SubjectFrom: []string{decision.Name}, Sections: []catalog.TemplateSection{decision, lessons}}
}

// readSettings reads the front matter's multidim key, and returns the template that it asks for.
func (d *Document) readSettings(v value.Value, o Options) (*catalog.Template, *Fault) {
	known, name, request := catalog.Settings{Templates: o.Templates}, "", &d.Claim.Request
	r := value.NewReader(value.Value{Fields: []value.Field{{Name: "multidim", Value: v}}}, false)
	r.Object("multidim", func(r *value.Reader) {
		request.Depth, request.Context = analysis.Depth(r.Choice("depth", analysis.Depths...)), r.String("context")
		name = r.Choice("template", known.TemplateNames()...)
		if name == "" && request.Depth != "" {
			name = catalog.Native // no other template has a depth
		}
	})
	if err := r.Close(); err != nil {
		return nil, unreadable(v.Line, "in the front matter, "+err.Error(), err.Remedy)
	}
	request.Depth = cmp.Or(request.Depth, analysis.Deep)
	if i := slices.IndexFunc(o.Templates, func(t catalog.Template) bool { return t.Name == name }); i >= 0 {
		return &o.Templates[i], nil
	}
	return nil, nil
}

func noTemplateFits(o *outline, templates []catalog.Template) *Fault {
	var headings, known []string
	for _, sp := range o.headings {
		if sp.level < runInLevel {
			headings = append(headings, text.Quote(sp.head.Text()))
		}
	}
	for _, t := range templates {
		var required []string
		for _, s := range t.Sections {
			if s.Required {
				required = append(required, s.Headings[0])
			}
		}
		if len(required) > 0 && t.Tool == "" {
			known = append(known, t.Name+" ("+text.OneLine(strings.Join(required, ", "))+")")
		}
	}
	f := analysis.NoTemplateFits.At(analysis.WholeDocument, "", 1, "no template fits the headings %s", text.List(headings, 4))
	if len(headings) == 0 {
		f.Message = "the document has no headings, so no template fits"
	}
	f.Fix += ". The templates: " + strings.Join(known, "; ")
	return &Fault{f}
}
