package adopt

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// findDocuments finds the documents that no table of the store's settings holds to a template yet, and learns theirs.
func findDocuments(s *store.Store) (*discovery, error) {
	p, err := check.Open(check.Options{Store: s, Dir: s.Root})
	if err != nil {
		return nil, err
	}
	defer p.Files.Close()
	names, err := p.List(".")
	if err != nil {
		return nil, err
	}
	names = slice.Keep(names, func(name string) bool { return !records.IsVendored(name) })
	d, settings := &discovery{}, p.Catalog.Settings
	d.readADRDirs(p, names)
	readable := slice.Keep(names, func(name string) bool {
		return markup.SyntaxOf(name) != nil && (records.MayBeRecord(name) || records.IsIndex(name) || mayBeBlank(name))
	})
	var files []*file
	for _, f := range survey(p, plainRules(p, settings.Templates, catalog.Documents{}), readable) {
		if mayBeBlank(f.name) {
			d.blanks = append(d.blanks, f)
		} else if !records.IsTemplate(f.name) {
			files = append(files, f)
		}
	}
	own := ownCollections(settings.Documents, files)
	d.find(slice.Keep(files, func(f *file) bool { return !isSpokenFor(settings.Documents, f.name) }))
	d.collections = slice.Keep(d.collections, func(c *collection) bool {
		return len(c.files) > 0 || !isSpokenFor(settings.Documents, path.Join(c.home, "0001-any.md"))
	})
	d.collections = slices.Concat(own, d.collections)
	for _, c := range d.collections {
		d.learn(p, c, d.blanks)
	}
	d.noteWhatIsUnread(names)
	return d, nil
}

func (d *discovery) readADRDirs(p *check.Project, names []string) {
	for _, name := range names {
		if !slices.Contains(records.ADRDirFiles, path.Base(name)) {
			continue
		}
		if folder := records.ADRDir(p.Files, path.Dir(name)); folder == "" {
			d.notice("%s names no folder inside the store, and was passed over", name)
		} else if folder != "." {
			d.adrDirs = append(d.adrDirs, folder)
		}
	}
}

// isCatchAll reports whether a table is the one that init puts last, to keep the default paths, and is still as it was.
func isCatchAll(table catalog.Documents) bool {
	return slices.Contains(table.Paths, records.Defaults.Paths[0]) &&
		slices.ContainsFunc(table.Paths, func(p string) bool { return strings.HasPrefix(p, "**/{adr,") }) &&
		table.Template == "" && table.Blank == "" && table.MinDepth == "" && table.LenientStatuses == nil
}

// isSpokenFor reports whether people have said what becomes of a file: a table of theirs takes it, or leaves it out.
func isSpokenFor(tables []catalog.Documents, name string) bool {
	return slices.ContainsFunc(tables, func(table catalog.Documents) bool {
		return records.Matches(table.Paths, name) &&
			(!isCatchAll(table) || records.Matches(table.Exclude, name) && !records.IsIndex(name))
	})
}

// ownCollections returns the documents of each table that people wrote without naming a template.
func ownCollections(tables []catalog.Documents, files []*file) (collections []*collection) {
	for i, table := range tables {
		c := &collection{Documents: table, own: i + 1}
		c.files = slice.Keep(files, func(f *file) bool {
			return records.Selection(tables[:i+1]).Takes(f.name) && !records.Selection(tables[:i]).Takes(f.name)
		})
		if table.Template != "" || isCatchAll(table) || len(c.files) == 0 {
			continue
		}
		c.home = path.Dir(c.files[0].name)
		for c.home != "." && slices.ContainsFunc(c.files, func(f *file) bool { return !strings.HasPrefix(f.name, c.home+"/") }) {
			c.home = path.Dir(c.home)
		}
		collections = append(collections, c)
	}
	return collections
}

// learn gives a collection its blank and its template.
func (d *discovery) learn(p *check.Project, c *collection, blanks []*file) {
	if c.Blank != "" {
		blanks = survey(p, plainRules(p, nil, catalog.Documents{}), []string{c.Blank})
	}
	l := newLearner(p, c, blanks)
	if l.blank != nil {
		c.Blank = l.blank.name
		c.files = slices.DeleteFunc(c.files, func(f *file) bool { return f.name == c.Blank })
	}
	if len(l.judgedFiles()) == 0 {
		return // there is nothing to learn from yet
	}
	t := l.learn(c.tool, d.nameFor(p, c))
	if t.Name == catalog.Auto {
		return
	}
	c.Template = t.Name
	i := slices.IndexFunc(d.templates, func(other catalog.Template) bool { return other.Name == t.Name })
	if i < 0 {
		d.templates = append(d.templates, t)
		return
	}
	// Two collections share a built-in template, and so the sections that it expects.
	shared := &d.templates[i]
	for _, s := range t.Sections {
		if !slices.ContainsFunc(shared.Sections, func(other catalog.TemplateSection) bool { return slices.Equal(other.Headings, s.Headings) }) {
			s.Name = freeName(*shared, s.Name)
			shared.Sections = append(shared.Sections, s)
		}
	}
}

// nameFor returns a name for a collection's own template that no other has, such as "our-proposals".
func (d *discovery) nameFor(p *check.Project, c *collection) string {
	const maxWords = 3
	wanted := "our-" + words.Slug(path.Base(c.home), maxWords, false)
	if c.kind != "" {
		wanted = "our-" + words.Slug(c.kind, maxWords, false)
	}
	if wanted == "our-" {
		wanted = "ours"
	}
	name, all := wanted, slices.Concat(p.Templates, d.templates)
	hasName := func(t catalog.Template) bool { return words.SameName(t.Name, name) }
	for n := 2; slices.ContainsFunc(all, hasName); n++ {
		name = fmt.Sprint(wanted, "-", n)
	}
	return name
}

// otherFormats are the kinds of file that records come in, and that cannot be read.
var otherFormats = []string{".txt", ".org", ".html", ".tex", ".typ", ".doc", ".docx", ".odt", ".pdf", ".wiki", ".mediawiki"}

// noteWhatIsUnread names the documents that could not be read, and the folders whose records are in another format.
func (d *discovery) noteWhatIsUnread(names []string) {
	for _, c := range d.collections {
		if stubs := slice.Keep(c.files, isStub); len(stubs) > 0 && c.Template != catalog.Free {
			d.notice("%s would fail for being only a link, such as %s; list those under `exclude`",
				text.Count(len(stubs), "file"), stubs[0].name)
		}
		if unread := slice.Keep(c.files, func(f *file) bool { return f.fault != "" }); len(unread) > 0 {
			d.notice("%s in %s cannot be read, such as %s: %s",
				text.Count(len(unread), "document"), c.home, unread[0].name, unread[0].fault)
		}
	}
	examples := map[string]string{}
	for _, name := range names {
		folder := path.Dir(name)
		isUnread := slices.Contains(otherFormats, strings.ToLower(path.Ext(name))) && records.IsHome(path.Base(folder))
		isFound := func(c *collection) bool { return c.home == folder && len(c.files) > 0 }
		if isUnread && !slices.ContainsFunc(d.collections, isFound) {
			examples[folder] = path.Base(name)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(examples)) {
		d.notice("%s may hold records, such as %s, but only Markdown, AsciiDoc and reStructuredText can be read",
			folder, examples[folder])
	}
}
