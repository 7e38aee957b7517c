// Package scaffold starts a new document where check will look for it, in the
// numbering and the template of the documents that are already there.
package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/document"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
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
	all, err := p.Documents(nil)
	if err != nil {
		return Started{}, err
	}
	folder := p.folderFor(d, check.Keep(all, check.IsMarkdown))
	siblings := check.Keep(all, func(name string) bool { return check.IsMarkdown(name) && folderOfRecord(name) == folder })
	name, number := p.nextName(folder, siblings, d)
	table := p.Selection.TableFor(name)
	template, err := p.templateFor(asked, d, table, siblings)
	if err != nil {
		return Started{}, err
	}
	request := frame.Request{Subject: p.numbered(text.OneLine(d.Title), number, siblings), Depth: cmp.Or(d.Depth, analysis.Deep)}
	if !request.Depth.AtLeast(table.MinDepth) {
		request.Depth = table.MinDepth
	}
	f, err := frame.Build(p.Catalog, request)
	if err != nil {
		return Started{}, err
	}
	content := []byte(document.Scaffold(name, f, template))
	if own := p.fromBlank(f, name, table, template); own != nil {
		content = own
	}
	started := Started{Path: p.Shown(name), Template: template.Name, Traps: []string{}, Judged: p.Selection.Takes(name)}
	for _, trap := range f.Traps {
		started.Traps = append(started.Traps, trap.ID)
	}
	return started, p.create(name, content)
}

// folderOfRecord is the folder that a record lies in, or whose numbered subfolder it is the README of.
func folderOfRecord(name string) string {
	if check.IsIndex(name) {
		return path.Dir(path.Dir(name))
	}
	return path.Dir(name)
}

func mostFrequent(counts map[string]int) string {
	best := ""
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if counts[key] > counts[best] {
			best = key
		}
	}
	return best
}

func (p project) folderFor(d Draft, documents []string) string {
	if d.Folder != "" {
		return p.NameOf(d.Folder)
	}
	if here := p.NameOf("."); here != "." && p.Selection.Takes(path.Join(here, "0001-new.md")) {
		return here
	}
	counts := map[string]int{}
	for _, name := range documents {
		counts[folderOfRecord(name)]++
	}
	candidates := []string{mostFrequent(counts)}
	for _, pattern := range p.Selection.Patterns() {
		base, _ := doublestar.SplitPattern(pattern)
		candidates = append(candidates, base, pattern)
	}
	for _, folder := range []string{"docs/adr", "doc/adr", "adr", "docs/design"} {
		if info, err := p.Files.Stat(folder); err == nil && info.IsDir() {
			candidates = append(candidates, folder)
		}
	}
	for i, folder := range candidates {
		if folder != "" && (i == 0 || !strings.ContainsAny(folder, "*?{") && p.Selection.Takes(path.Join(folder, "0001-new.md"))) {
			return folder
		}
	}
	return "docs/decisions"
}

// nextName continues the folder's numbering, or its dates.
func (p project) nextName(folder string, siblings []string, d Draft) (name string, number int) {
	numbering := regexp.MustCompile(`^(\pL{0,8}[-_]?)(?:(20\d\d(-?)[01]\d-?[0-3]\d)|(\d{1,6}))([-_. ])`)
	prefix, width, separator, date := "", 4, "-", ""
	entries, _ := os.ReadDir(p.OnDisk(folder))
	for _, entry := range entries {
		m := numbering.FindStringSubmatch(entry.Name())
		if m == nil {
			continue
		}
		if n, _ := strconv.Atoi(m[4]); m[2] != "" {
			prefix, separator, date = m[1], m[5], d.Today.Format("2006"+m[3]+"01"+m[3]+"02")
		} else if n >= number {
			prefix, width, separator, number = m[1], len(m[4]), m[5], n
		}
	}
	name = cmp.Or(match.Slug(d.Title, 12, false), "untitled")
	if separator == "." || separator == " " {
		separator = "-"
	}
	number++
	if date != "" {
		name, number = prefix+date+separator+name, 0
	} else if number > 1 || len(siblings) == 0 {
		name = fmt.Sprintf("%s%0*d%s%s", prefix, width, number, separator, name)
	}
	if len(siblings) > 0 && check.IsIndex(siblings[0]) {
		return path.Join(folder, name, path.Base(siblings[0])), number
	}
	return path.Join(folder, name+".md"), number
}

func (p project) readSibling(name string) *document.Document {
	data, _ := p.Read(name)
	if doc, fault := p.Parse(name, data); fault == nil {
		return doc
	}
	return nil
}

// numbered puts the number before the title, if the last record has its own there.
func (p project) numbered(title string, number int, siblings []string) string {
	if len(siblings) == 0 || number < 2 {
		return title
	}
	if last := p.readSibling(siblings[len(siblings)-1]); last != nil {
		if m := regexp.MustCompile(`^([A-Z]{0,5}[- ]?)(\d+)([.:] | [-–] )`).FindStringSubmatch(last.Claim.Request.Subject); m != nil {
			return fmt.Sprintf("%s%0*d%s%s", m[1], len(m[2]), number, m[3], title)
		}
	}
	return title
}

// recentRecords is how many of the last records vote on the template, so that a team's change of habit shows soon.
const recentRecords = 15

func (p project) templateFor(asked string, d Draft, table catalog.Documents, siblings []string) (catalog.Template, error) {
	if asked == catalog.Auto {
		asked = ""
	}
	if asked == "" && d.Depth != "" {
		asked = catalog.Native // no other template has a depth
	}
	if _, err := p.Catalog.Settings.Template(asked); asked != "" && err != nil {
		return catalog.Template{}, err
	}
	if asked != "" && table.Template != "" && !catalog.SameName(asked, table.Template) {
		return catalog.Template{}, hint.Errorf("documents in that folder are judged as %s, not %s", table.Template, asked).
			Fix("leave out --template and --depth, or name another folder with --dir")
	}
	counts := map[string]int{}
	for _, name := range append(slices.Clone(siblings[max(0, len(siblings)-recentRecords):]), table.Blank) {
		if doc := p.readSibling(name); doc != nil {
			counts[doc.Template]++
		}
	}
	return p.Catalog.Settings.Template(cmp.Or(asked, table.Template, mostFrequent(counts), catalog.Native))
}

// fromBlank returns the document made from the team's own blank, if that is in the wanted template.
func (p project) fromBlank(f *frame.Frame, name string, table catalog.Documents, template catalog.Template) []byte {
	blank, err := p.Read(table.Blank)
	if err != nil {
		return nil
	}
	content, err := document.FromBlank(table.Blank, f, blank, p.Templates)
	if err != nil {
		return nil
	}
	doc, fault := p.Parse(name, []byte(content))
	if fault != nil || doc.Template != template.Name {
		return nil
	}
	if len(f.Traps) == 0 {
		return []byte(content)
	}
	return doc.WithQuestions(f.Traps)
}

func (p project) create(name string, content []byte) error {
	if !fs.ValidPath(name) {
		return hint.Errorf("%s is outside the store's folder, where no check would find it", p.Shown(name)).Fix("name a folder below %s", p.Files.Dir)
	}
	err := disk.Create(p.Files.Dir, name, content)
	if errors.Is(err, fs.ErrExist) {
		return hint.Errorf("%s already exists", p.Shown(name)).Fix("edit it, or choose another title")
	} else if err != nil {
		return hint.Errorf("cannot write %s: %s", p.Shown(name), disk.Reason(err)).Fix("check that the disk has room and that you may write there")
	}
	return nil
}
