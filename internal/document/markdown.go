package document

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// markdown is a document and the template that it is read through.
type markdown struct {
	*outline
	*mapping
	blank     Blank
	titleLine int
}

func (d *Document) readMarkdown(name string, o Options) *Fault {
	matter, body, err := splitFrontMatter(d.Source.Text)
	if err != nil {
		return syntaxFault(err)
	}
	asked, fault := d.readSettings(matterField(matter, "multidim"), o)
	if fault != nil {
		return fault
	}
	blocks, err := parseBlocks(body)
	if err != nil {
		return syntaxFault(err)
	}
	m := &markdown{outline: newOutline(blocks), blank: o.Blank}
	head := m.titleBlock(o.Templates)
	if named := cmp.Or(o.Template, asked); named != nil {
		m.mapping = m.mapTo(*named, head)
	} else {
		m.mapping = m.choose(o.Templates, head)
	}
	if m.mapping == nil {
		m.mapping, fault = m.mapTo(fallbackTemplate(o.Templates), head), noTemplateFits(m.outline, o.Templates)
	}
	d.markdown, d.Template = m, m.template.Name
	d.Status = m.status(matter, m.spans[catalog.StatusSection])

	r := &d.Claim.Request
	title := matterField(matter, "title")
	switch {
	case !text.Blank(title.Text):
		r.Subject, r.SubjectLine = title.Text, title.Line
	case head != nil && !text.Blank(head.text()):
		r.Subject, r.SubjectLine = head.text(), head.line
	default:
		r.Subject, r.SubjectLine = titleFromName(name), 1
	}
	if r.Subject, m.titleLine = strings.TrimSpace(r.Subject), r.SubjectLine; head != nil {
		r.Passages = append(r.Passages, analysis.Passage{Text: head.text(), Line: head.line})
	}
	r.Passages = append(r.Passages, m.passages()...)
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
			} else if slices.Contains(t.SubjectFrom, s.Name) {
				decision.Headings = append(decision.Headings, s.Headings...)
			}
		}
	}
	return catalog.Template{SubjectFrom: []string{decision.Name}, Sections: []catalog.TemplateSection{decision, lessons}}
}

// readSettings reads the front matter's multidim key, and returns the template that it asks for.
func (d *Document) readSettings(v value.Value, o Options) (*catalog.Template, *Fault) {
	names := []string{catalog.Auto}
	for _, t := range o.Templates {
		names = append(names, t.Name)
	}
	name, request := "", &d.Claim.Request
	r := value.NewReader(value.Value{Fields: []value.Field{{Name: "multidim", Value: v}}}, false)
	r.Object("multidim", func(r *value.Reader) {
		request.Depth, request.Context = analysis.Depth(r.Choice("depth", analysis.Depths...)), r.String("context")
		if name = r.Choice("template", names...); name == "" && request.Depth != "" {
			name = catalog.Native // no other template has a depth
		}
	})
	if err := r.Close(); err != nil {
		return nil, unreadable(v.Line, "in the front matter, "+err.Error(), err.Remedy)
	}
	request.Depth = cmp.Or(request.Depth, analysis.Deep)
	for _, t := range o.Templates {
		if t.Name == name {
			return &t, nil
		}
	}
	return nil, nil
}

func noTemplateFits(o *outline, templates []catalog.Template) *Fault {
	var headings, known []string
	for _, m := range o.marks {
		if m.level < runInLevel {
			headings = append(headings, text.Quote(o.blocks[m.at].text()))
		}
	}
	for _, t := range templates {
		var required []string
		for _, s := range t.Sections {
			if s.Required {
				required = append(required, s.Headings[0])
			}
		}
		if len(required) > 0 {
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

func titleFromName(name string) string {
	base := strings.TrimSuffix(path.Base(name), path.Ext(name))
	if dir := path.Base(path.Dir(name)); dir != "." && (strings.EqualFold(base, "readme") || strings.EqualFold(base, "index")) {
		base = dir
	}
	if title := strings.TrimSpace(strings.NewReplacer("-", " ", "_", " ").Replace(base)); !text.Blank(title) {
		return title
	}
	return "untitled"
}

// passages returns the decision or summary. Where it has subsections, those on
// consequences and the like would mostly add noise, so only the opening counts.
func (m *markdown) passages() []analysis.Passage {
	var passages []analysis.Passage
	for _, name := range m.template.SubjectFrom {
		for _, sp := range m.spans[name] {
			passages = append(passages, analysis.Passage{Text: sp.rest, Line: sp.head.line})
			skipBelow := 0
			for _, b := range m.content(sp) {
				if b.kind == heading && (skipBelow == 0 || b.level <= skipBelow) {
					skipBelow = 0
					if readTitle(b.text()).isAftermath() {
						skipBelow = b.level
					}
				}
				if skipBelow == 0 && b.kind != exhibit {
					passages = append(passages, analysis.Passage{Text: b.text(), Line: b.line})
				}
			}
		}
	}
	if m.template.Name != "" || slices.ContainsFunc(passages, func(p analysis.Passage) bool { return !text.Blank(p.Text) }) {
		return passages
	}
	// With neither a template nor a decision, any sentence may be the decision.
	for _, b := range m.content(span{blocks: m.blocks}) {
		if b.kind != exhibit {
			passages = append(passages, analysis.Passage{Text: b.text(), Line: b.line})
		}
	}
	return passages
}

var (
	statusLine  = text.LazyRegexp(`(?im)^[^\pL\n]*status[\s]*[:|][ \t|]*(.+)$`)
	statusBadge = text.LazyRegexp(`(?i)/badge/status-([\pL_%0-9]+)`)
)

// status looks in the front matter, then under a Status heading, then at the top.
func (m *markdown) status(matter value.Value, spans []span) string {
	if status := matterField(matter, "status").Joined(); status != "" {
		return text.Clip(status, 100)
	}
	top := m.blocks[:min(len(m.blocks), 15)]
	if len(spans) > 0 {
		if spans[0].rest != "" {
			return text.Clip(spans[0].rest, 100)
		}
		top = spans[0].blocks
	}
	for _, b := range top {
		if b.kind == exhibit || b.kind == comment {
			continue
		}
		if found := statusBadge().FindStringSubmatch(b.raw); found != nil {
			return strings.NewReplacer("_", " ", "%20", " ").Replace(found[1])
		}
		if found := statusLine().FindStringSubmatch(b.text()); found != nil {
			return text.Clip(found[1], 100)
		}
		if len(spans) > 0 && !text.Blank(b.text()) {
			return text.Clip(b.text(), 100)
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

func (m *markdown) analysis(f *frame.Frame) analysis.Analysis {
	a := analysis.Analysis{Sections: value.Value{Kind: value.Object, Line: m.titleLine}, Markdown: true}
	a.Sections.Set(analysis.TrapAnswers, m.answers(f))
	if m.template.Name == catalog.Native {
		m.readNative(&a.Sections, f)
		return a
	}
	a.Prose = []analysis.Prose{} // not nil, even if nothing is required: the frame's sections do not apply
	for _, s := range m.template.Sections {
		if s.Required {
			a.Prose = append(a.Prose, m.prose(s))
		}
	}
	return a
}
