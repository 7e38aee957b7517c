package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A collection is documents of one kind, and the [[documents]] table that takes them.
type collection struct {
	catalog.Documents
	home  string // the folder that holds them
	files []*file
	kind  string // what each is called, if they all have one name, such as "design"
	tool  string // the template of the tool whose convention they follow
	own   int    // the place of its table among those that people wrote, from 1; 0 if it is new
}

// aside is a folder of samples, of a tool's own files, or of an older version of a site.
var aside = text.LazyRegexp(`(?i)(?:^|/)(?:\.github|\.gitlab|\.specify|\.kiro|openspec|\.[a-z]+/(?:commands|agents|rules|prompts)|skills|(?:__)?fixtures(?:__)?|examples?|samples?|versioned_docs)/`)

// The shares of a folder's files that make it a home of records.
const (
	fewFiles  = 1.0 / 4 // where its name or its numbers promise records already
	halfFiles = 1.0 / 2
	mostFiles = 2.0 / 3
	nearlyAll = 0.8
)

// A discovery is what init has learned of a repository's documents.
type discovery struct {
	adrDirs     []string // the folders that .adr-dir and its like name
	blanks      []*file
	collections []*collection
	templates   []catalog.Template // that the collections name, each once
	notices     []string
}

func (d *discovery) notice(format string, args ...any) {
	d.notices = append(d.notices, fmt.Sprintf(format, args...))
}

// find makes collections of the files: by a tool's convention, by the name of a folder, and by content.
func (d *discovery) find(files []*file) {
	files = slice.Keep(d.takeConventions(files), func(f *file) bool {
		home := d.namedHome(f.name)
		return (records.Selection{records.Defaults}).Takes(f.name) || !aside().MatchString(cmp.Or(home, path.Dir(f.name))+"/")
	})
	homes, others := map[string][]*file{}, []*file{}
	for _, f := range files {
		if home := d.namedHome(f.name); home != "" {
			homes[home] = append(homes[home], f)
		} else {
			others = append(others, f)
		}
	}
	for _, home := range d.adrDirs {
		homes[home] = slices.Clip(homes[home]) // it is a home while it is still empty
	}
	for _, blank := range d.blanks {
		if home := path.Dir(blank.name); records.IsHome(path.Base(home)) && !aside().MatchString(home+"/") {
			homes[home] = slices.Clip(homes[home])
		}
	}
	for _, home := range slices.Sorted(maps.Keys(homes)) {
		if d.holdsRecords(home, homes[home]) {
			d.addHome(home, homes[home], true)
		} else {
			others = append(others, homes[home]...)
		}
	}
	d.findByContent(others)
	d.joinStages()
	// The first table that takes a file rules it, so a tool's and an inner folder's come first.
	slices.SortStableFunc(d.collections, func(a, b *collection) int { return b.rank() - a.rank() })
}

// joinStages makes one collection of folders such as accepted and implemented.
func (d *discovery) joinStages() {
	byParent := map[string]*collection{}
	d.collections = slices.DeleteFunc(d.collections, func(c *collection) bool {
		if !records.IsStage(path.Base(c.home)) || !c.RecordsOnly || c.kind != "" {
			return false
		}
		first := byParent[path.Dir(c.home)]
		if first == nil {
			byParent[path.Dir(c.home)] = c
			return false
		}
		first.home = path.Dir(c.home)
		first.Paths = append(first.Paths, c.Paths...)
		first.Exclude = append(first.Exclude, c.Exclude...)
		first.files = append(first.files, c.files...)
		return true
	})
}

func (c *collection) rank() int {
	const aboveAnyDepth = 1000
	switch {
	case c.tool != "":
		return aboveAnyDepth
	case c.home == ".":
		return -1
	}
	return strings.Count(c.home, "/")
}

// takeConventions makes a collection of what each tool keeps, and returns the files that lie elsewhere.
func (d *discovery) takeConventions(files []*file) []*file {
	var claimed []string
	for _, convention := range records.Conventions {
		byHome := map[string][]*file{}
		for _, f := range files {
			above, _, ok := strings.Cut("/"+f.name, "/"+convention.Folder+"/")
			home := path.Join(strings.TrimPrefix(above, "/"), convention.Folder)
			if ok && !aside().MatchString(above+"/") && records.Matches([]string{records.Escape(home) + "/" + convention.Pattern}, f.name) {
				byHome[home] = append(byHome[home], f)
			}
		}
		for _, home := range slices.Sorted(maps.Keys(byHome)) {
			c := &collection{home: home, files: byHome[home], tool: convention.Template, kind: strings.TrimSuffix(path.Base(convention.Pattern), ".md")}
			c.Paths = []string{records.Escape(home) + "/" + convention.Pattern}
			d.collections = append(d.collections, c)
			for _, f := range c.files {
				claimed = append(claimed, path.Dir(f.name)+"/")
			}
		}
	}
	return slice.Keep(files, func(f *file) bool {
		return !slices.ContainsFunc(claimed, func(folder string) bool { return strings.HasPrefix(f.name, folder) })
	})
}

// namedHome returns the nearest folder above a file whose name promises records, or "".
// A record's own folder, such as 0007-api-design, promises nothing.
func (d *discovery) namedHome(name string) string {
	likely := ""
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		base := path.Base(folder)
		n, numbered := records.NumberingOf(base)
		switch {
		case slices.Contains(d.adrDirs, folder):
			return folder
		case numbered && (n.Width > 2 || n.DateLayout != ""):
		case records.IsHome(base):
			return folder
		case records.IsStage(base) && likely == "":
			likely = folder
		case records.MayBeHome(base) && (likely == "" || !strings.EqualFold(path.Base(likely), "plans") && !strings.EqualFold(path.Base(likely), "specs")):
			likely = folder
		}
	}
	return likely
}

// holdsRecords reports whether a folder that is named like a home of records has any.
func (d *discovery) holdsRecords(home string, files []*file) bool {
	found := slice.Keep(files, func(f *file) bool {
		return !isIndex(f) || path.Dir(f.name) != home && (f.hints || f.numbered)
	})
	switch {
	case slices.Contains(d.adrDirs, home):
		return true
	case len(found) == 0:
		return d.awaitsRecords(home)
	case slices.ContainsFunc(found, func(f *file) bool { return records.Selection{records.Defaults}.Takes(f.name) }):
		return true // they would be judged anyway, so better by their own template
	case records.IsHome(path.Base(home)):
		return share(found, func(f *file) bool { return mayBeRecord(f) || f.hints }) >= fewFiles
	}
	return share(found, func(f *file) bool { return f.argues || f.numbered && (f.hints || isDated(f)) }) >= fewFiles
}

// awaitsRecords reports whether a folder is set up for records: .adr-dir names it, or a blank lies in it.
func (d *discovery) awaitsRecords(folder string) bool {
	return slices.Contains(d.adrDirs, folder) || slices.ContainsFunc(d.blanks, func(b *file) bool { return path.Dir(b.name) == folder })
}

func isDated(f *file) bool {
	n, _ := f.numbering()
	return n.DateLayout != ""
}
