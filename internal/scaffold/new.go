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
	Today  time.Time
}

// Started is a document that New wrote.
type Started struct {
	Path     string   `json:"path"`
	Template string   `json:"template"`
	Traps    []string `json:"trap_ids"`
	Judged   bool     `json:"judged"` // the store's paths take it

	history.Applying // its lessons with their last answers, and the related decisions
}

// project adds the steps of starting a document to a check.Project.
type project struct{ *check.Project }

// New writes a document to fill in.
func New(o check.Options, d Draft) (Started, error) {
	asked := o.Template
	o.Template = "" // the records that are there are read as they are
	opened, err := check.Open(o)
	if err != nil {
		return Started{}, err
	}
	defer opened.Files.Close()
	p := project{opened}
	if text.Blank(d.Title) {
		return Started{}, hint.Errorf("the title is blank").Fix("say in a few words what is to be decided")
	}
	if what := text.SecretIn(d.Title); what != "" {
		return Started{}, hint.Errorf("the title holds %s; nothing was written", what).Fix("take it out, and try again")
	}
	folder, err := p.folderFor(d)
	if err != nil {
		return Started{}, err
	}
	at, err := p.placeAt(folder)
	if err != nil {
		return Started{}, err
	}
	name, number := p.nextName(at, d)
	table := p.Selection.TableFor(name)
	template, err := p.templateFor(asked, d, table, p.likeRecords(at, name), name)
	if err != nil {
		return Started{}, err
	}
	blank := p.readBlank(table)
	request := frame.Request{Subject: p.numbered(text.OneLine(d.Title), number, at, blank), Depth: cmp.Or(d.Depth, analysis.Deep)}
	if !request.Depth.AtLeast(table.MinDepth) {
		request.Depth = table.MinDepth
	}
	f, err := frame.Build(p.Catalog, request)
	if err != nil {
		return Started{}, err
	}
	content := []byte(document.Scaffold(name, f, withPrompts(template)))
	if own := p.fromBlank(f, name, fillGaps(blank, number, d.Today), template); own != nil {
		content = own
	}
	started := Started{Path: p.Shown(name), Template: template.Name, Judged: p.Selection.Takes(name)}
	started.Traps = slice.Map(f.Asked, func(asked lesson.Firing) string { return asked.Lesson.ID })
	started.Applying = history.ForNewDocument(p.Project, d.Title, f.Asked)
	return started, p.create(name, content)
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
func (p project) likeRecords(at place, name string) (names []string) {
	created := p.Selection.RecordOf(name)
	for _, r := range at.recent() {
		if r.Inner == "" || r.Inner == created.Inner || strings.HasPrefix(r.Inner, r.Own) {
			names = append(names, r.Name)
		}
	}
	return names
}

func (p project) templateFor(asked string, d Draft, table catalog.Documents, siblings []string, name string) (catalog.Template, error) {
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
	var votes []string
	for _, sibling := range append(siblings, table.Blank) {
		if doc := p.readSibling(sibling); doc != nil {
			votes = append(votes, doc.Template)
		}
	}
	return p.Catalog.Settings.Template(cmp.Or(asked, table.Template, mostFrequent(votes), toolTemplate(name), catalog.Native))
}

// toolTemplate returns the template that a tool for coding agents writes under that name, or "".
func toolTemplate(name string) string {
	for _, tool := range []struct{ pattern, template string }{
		{"**/openspec/changes/*/proposal.md", "openspec"},
		{"**/.kiro/specs/*/requirements.md", "kiro-requirements"},
		{"**/.kiro/specs/*/design.md", "kiro"},
		{"**/specs/*/spec.md", "spec-kit"},
	} {
		if records.Matches([]string{tool.pattern}, name) {
			return tool.template
		}
	}
	return ""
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
func (p project) fromBlank(f *frame.Frame, name, blank string, template catalog.Template) []byte {
	if blank == "" {
		return nil
	}
	content, err := document.FromBlank(name, f, blank, p.Templates)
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
