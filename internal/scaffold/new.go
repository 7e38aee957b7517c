// Package scaffold starts a new document where check will look for it, in the
// numbering and the template of the documents that are already there.
package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// A Draft is a document to be started.
type Draft struct {
	Title  string
	Depth  analysis.Depth // "" follows the folder
	Folder string         // "" is where the documents are
	From   string         // the file of an analysis to write into it, or ""
	Today  time.Time
}

// Started is a document that New wrote.
type Started struct {
	Path     string   `json:"path"`
	Template string   `json:"template"`
	Traps    []string `json:"trap_ids"`
	Judged   bool     `json:"judged"`            // the store's paths take it
	ToFill   []string `json:"to_fill,omitempty"` // the headings that an analysis had nothing for

	history.Applying // its lessons with their last answers, and the related decisions
}

// project adds the steps of starting a document to a check.Project.
type project struct {
	*check.Project
	asked string // the template that the user named, or ""
}

func open(o check.Options) (project, error) {
	asked := o.Template
	o.Template = "" // the records that are there are read as they are
	opened, err := check.Open(o)
	return project{opened, asked}, err
}

// A sheet is a new document that is not written to its file yet.
type sheet struct {
	name, template string
	content        []byte
	asked          []lesson.Firing // the lessons that it leaves to answer
	toFill         []string
	earlier        []*document.Document // the latest records of its kind
}

// New writes a document to fill in, or the record of an analysis. If that analysis is rejected, the error is a *Rejection.
func New(o check.Options, d Draft) (Started, error) {
	p, err := open(o)
	if err != nil {
		return Started{}, err
	}
	defer p.Files.Close()
	var s sheet
	if d.From == "" {
		s, err = p.start(d, nil)
	} else {
		s, err = p.retellFile(&d)
	}
	if err != nil {
		return Started{}, err
	}
	started := Started{Path: p.Shown(s.name), Template: s.template, Judged: p.Selection.Takes(s.name), ToFill: s.toFill}
	started.Traps = slice.Map(s.asked, func(asked lesson.Firing) string { return asked.Lesson.ID })
	started.Applying = history.ForNewDocument(p.Project, d.Title, s.asked, p.NameOf(d.From))
	return started, p.create(s.name, s.content)
}

// start makes the folder's next document, with nothing filled in. If an analysis is to go into it, told is what that answers.
func (p project) start(d Draft, told *frame.Request) (sheet, error) {
	if text.Blank(d.Title) {
		return sheet{}, hint.Errorf("the title is blank").Fix("say in a few words what is to be decided")
	}
	if what := text.SecretIn(d.Title); what != "" {
		return sheet{}, hint.Errorf("the title holds %s; nothing was written", what).Fix("take it out, and try again")
	}
	folder, err := p.folderFor(d)
	if err != nil {
		return sheet{}, err
	}
	at, err := p.placeAt(folder)
	if err != nil {
		return sheet{}, err
	}
	name, number := p.nextName(at, d)
	table, siblings := p.Selection.TableFor(name), p.likeRecords(at, name)
	template, err := p.templateFor(d, table, siblings, name)
	if err != nil {
		return sheet{}, err
	}
	blank := p.readBlank(table)
	request := frame.Request{Subject: p.numbered(text.OneLine(d.Title), number, at, blank), Depth: cmp.Or(d.Depth, analysis.Deep)}
	if told != nil {
		request.Depth, request.Context = told.Depth, told.Context
	}
	if !request.Depth.AtLeast(table.MinDepth) {
		request.Depth = table.MinDepth
	}
	f, err := frame.Build(p.Catalog, request)
	if err != nil {
		return sheet{}, err
	}
	if told != nil {
		f.Axes = nil // the thinking is done
	}
	content := p.fromBlank(f, name, fillGaps(blank, number, d.Today), template, d.Today)
	if content == nil {
		alike := slice.Keep(siblings, func(doc *document.Document) bool { return doc.Template == template.Name })
		content = []byte(document.Scaffold(name, f, withPrompts(template), document.HabitOf(alike, d.Today)))
	}
	return sheet{name: name, template: template.Name, content: content, asked: f.Asked, earlier: siblings}, nil
}

func (p project) readSibling(name string) *document.Document {
	data, _ := p.Read(name)
	if doc, fault := p.Parse(name, data); fault == nil {
		return doc
	}
	return nil
}

// readBlank returns the text of the table's blank template, or "". Check reports one that cannot be read.
func (p project) readBlank(table catalog.Documents) string {
	data, _ := p.Read(table.Blank)
	blank, _ := text.Decode(data)
	return blank.Text
}

var numberInTitle = text.LazyRegexp(`^((?:[A-Z]{1,5}[- ]?){0,3})(\d+)([.:] | [-–—] )`)

// numbered puts the number before the title, if the last record has its own there or the blank template says so.
func (p project) numbered(title string, number int, at place, blank string) string {
	if number == 0 {
		return title
	}
	earlier := slice.Keep(at.siblings, func(r records.Record) bool { return numberOf(r) > 0 && numberOf(r) < number })
	if len(earlier) > 0 {
		if last := p.readSibling(earlier[len(earlier)-1].Name); last != nil {
			if m := numberInTitle().FindStringSubmatch(last.Claim.Request.Subject); m != nil {
				return fmt.Sprintf("%s%0*d%s%s", m[1], len(m[2]), number, m[3], title)
			}
		}
	}
	if m := numberedTitle().FindStringSubmatch(blank); m != nil {
		return fmt.Sprintf("%s%d%s%s", m[1], number, m[2], title)
	}
	return title
}

// likeRecords returns the latest documents of the new one's kind: beside a proposal lie a design and tasks, in other templates.
func (p project) likeRecords(at place, name string) (like []*document.Document) {
	created := p.Selection.RecordOf(name)
	for _, r := range at.recent() {
		if r.Inner != "" && r.Inner != created.Inner && !strings.HasPrefix(r.Inner, r.Own) {
			continue
		}
		if doc := p.readSibling(r.Name); doc != nil {
			like = append(like, doc)
		}
	}
	return like
}

func (p project) templateFor(d Draft, table catalog.Documents, siblings []*document.Document, name string) (catalog.Template, error) {
	asked := p.asked
	if asked == catalog.Auto {
		asked = ""
	}
	if asked == "" && d.Depth != "" {
		asked = catalog.Native // no other template has a depth
	}
	if _, err := p.Catalog.Settings.Template(asked); asked != "" && err != nil {
		return catalog.Template{}, err
	}
	if asked != "" && table.Template != "" && !words.SameName(asked, table.Template) {
		return catalog.Template{}, hint.Errorf("documents in that folder are judged as %s, not %s", table.Template, asked).
			Fix("leave out --template and --depth, or name another folder with --dir")
	}
	votes := slice.Map(siblings, func(doc *document.Document) string { return doc.Template })
	if blank := p.readSibling(table.Blank); blank != nil {
		votes = append(votes, blank.Template)
	}
	return p.Catalog.Settings.Template(cmp.Or(asked, table.Template, slice.MostFrequent(votes), records.ToolTemplate(name), catalog.Native))
}

// withPrompts gives a prompt to the sections that a new document should have, and that would be left out without one.
func withPrompts(t catalog.Template) catalog.Template {
	t.Sections = slices.Clone(t.Sections)
	for i, s := range t.Sections {
		switch {
		case s.Prompt != "" || s.Required || s.Name == analysis.TrapAnswers:
		case s.Expected:
			t.Sections[i].Prompt = "Fill this in, or write None."
		case t.IsFree() && slices.Contains(t.SubjectFrom, s.Name):
			t.Sections[i].Prompt = "What will you do, and why that? Add any sections that you need."
		}
	}
	return t
}

// fromBlank returns the document made from the team's own blank, if that is in the wanted template.
func (p project) fromBlank(f *frame.Frame, name, blank string, template catalog.Template, today time.Time) []byte {
	if blank == "" {
		return nil
	}
	content, err := document.FromBlank(name, f.Subject, blank, p.Templates, today)
	if err != nil {
		return nil
	}
	doc, fault := p.Parse(name, []byte(content))
	if fault != nil || doc.Template != template.Name {
		return nil
	}
	if len(f.Sent) == 0 {
		return []byte(content)
	}
	return doc.WithQuestions(f.Asked)
}

func (p project) create(name string, content []byte) error {
	if !fs.ValidPath(name) {
		return hint.Errorf("%s is outside the store's folder, where no check would find it", p.Shown(name)).Fix("name a folder below %s", p.Files.Dir)
	}
	err := disk.Create(p.Files.Dir, name, content, disk.Shared)
	if errors.Is(err, fs.ErrExist) {
		return hint.Errorf("%s already exists", p.Shown(name)).Fix("edit it, or choose another title")
	} else if err != nil {
		return hint.Errorf("cannot write %s: %s", p.Shown(name), disk.Reason(err)).Fix("check that the disk has room and that you may write there")
	}
	return nil
}
