package document

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/markup"
	"github.com/multidim-go/multidim/internal/match"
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
	subject := pg.subject(name)
	pg.titleLine = subject.Line
	d.page, d.Template, d.Status = pg, pg.template.Name, text.Clip(pg.status(), maxStatus)
	request := &d.Claim.Request
	request.Subject, request.SubjectLine, request.Passages = strings.TrimSpace(subject.Text), subject.Line, pg.passages()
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

// subject is the title in the metadata, else the title heading, else the file's name.
func (pg *page) subject(fileName string) value.Value {
	if title := pg.Metadata.Get("title"); !text.Blank(title.Text) {
		return title
	}
	if pg.title != nil && !text.Blank(pg.title.Text()) {
		return value.Text(pg.title.Text(), pg.title.Line)
	}
	base := strings.TrimSuffix(path.Base(fileName), path.Ext(fileName))
	if dir := path.Base(path.Dir(fileName)); dir != "." && (strings.EqualFold(base, "readme") || strings.EqualFold(base, "index")) {
		base = dir
	}
	if title := strings.NewReplacer("-", " ", "_", " ").Replace(base); !text.Blank(title) {
		return value.Text(title, 1)
	}
	return value.Text("untitled", 1)
}

// passages returns the text that lessons are matched on: the title heading and the decision.
func (pg *page) passages() (passages []analysis.Passage) {
	blocks := pg.decision()
	if (pg.template.Name == "" || pg.template.IsFree()) && len(blocks) == 0 {
		blocks = pg.under(span{end: len(pg.Blocks)}) // any sentence may be the decision
	} else if pg.title != nil {
		blocks = slices.Insert(blocks, 0, pg.title)
	}
	for _, b := range blocks {
		if b.Kind != markup.Code {
			passages = append(passages, analysis.Passage{Text: b.Text(), Line: b.Line})
		}
	}
	return passages
}

// decision returns the prose of the decision or summary, less the subsections
// on its aftermath, which would mostly add noise.
func (pg *page) decision() (blocks []*markup.Block) {
	for _, name := range pg.template.SubjectFrom {
		for _, sp := range pg.spans[name] {
			var aftermath *markup.Block // the heading of the subsection that is being left out
			for _, b := range pg.content(sp) {
				if b.Kind == markup.Heading && (aftermath == nil || b.Level <= aftermath.Level) {
					aftermath = nil
					if isAftermath(b) {
						aftermath = b
					}
				}
				if aftermath == nil && b.Kind != markup.Code {
					blocks = append(blocks, b)
				}
			}
		}
	}
	return blocks
}

const (
	maxStatus = 100 // characters; a status is a word or two, and perhaps a date
	topBlocks = 15  // a "Status:" line further down is about something else
)

var (
	statusLine  = text.LazyRegexp(`(?im)^[^\pL\n]*status[\s]*[:|][ \t|]*(.+)$`)
	statusBadge = text.LazyRegexp(`(?i)/badge/status-([\pL_%0-9]+)`)
)

// status looks in the metadata, then under a Status heading, then at the top.
func (pg *page) status() string {
	if status := pg.Metadata.Get("status").Joined(); status != "" {
		return status
	}
	blocks, sections := pg.Blocks[:min(len(pg.Blocks), topBlocks)], pg.spans[catalog.StatusSection]
	if len(sections) > 0 {
		blocks = pg.content(sections[0])
	}
	for _, b := range blocks {
		if b.Kind == markup.Code {
			continue
		}
		if found := statusBadge().FindStringSubmatch(strings.Join(b.Images, " ")); found != nil {
			return strings.NewReplacer("_", " ", "%20", " ").Replace(found[1])
		}
		if strings.Contains(text.Lower(b.Text()), "status") { // far quicker than the pattern
			if found := statusLine().FindStringSubmatch(b.Text()); found != nil {
				return found[1]
			}
		}
		if len(sections) > 0 && !text.Blank(b.Text()) {
			return b.Text()
		}
	}
	return ""
}

var emojiName = text.LazyRegexp(`:[a-z0-9_+-]+:`)

// HasStatus reports whether the document's status is one of these. "Draft 2"
// is a draft; "Draft, then accepted" is not.
func (d *Document) HasStatus(statuses []string) bool {
	have := " " + strings.Join(match.Stems(emojiName().ReplaceAllString(d.Status, " ")), " ") + " "
	for _, status := range statuses {
		rest, ok := strings.CutPrefix(have, " "+strings.Join(match.Stems(status), " ")+" ")
		if ok && !strings.Contains(" "+rest, " accept ") && !strings.Contains(" "+rest, " approv ") {
			return true
		}
	}
	return false
}

func (pg *page) analysis(f *frame.Frame) analysis.Analysis {
	a := analysis.Analysis{Sections: value.Value{Kind: value.Object, Line: pg.titleLine}, Markdown: true}
	a.Sections.Set(analysis.TrapAnswers, pg.answers(f))
	if pg.template.Name == catalog.Native {
		pg.readNative(&a.Sections, f)
		return a
	}
	a.Prose = pg.sections()
	return a
}
