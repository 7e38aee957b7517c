package adopt

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// addHome makes the collections of a home, with patterns that will take its next records too.
func (d *discovery) addHome(home string, files []*file, withSubfolders bool) {
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.name, b.name) })
	kinds, flat := byOwnFolder(home, files)
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		c := &collection{home: home, files: kinds[kind]}
		depth := "*"
		if slices.ContainsFunc(c.files, func(f *file) bool { return path.Dir(path.Dir(f.name)) != home }) {
			depth = "*/**"
		}
		names := anyOf(c.files, func(name string) string { return records.Escape(path.Base(name)) })
		c.Paths = []string{path.Join(records.Escape(home), depth, names)}
		c.RecordsOnly = share(c.files, func(f *file) bool { return records.MayBeRecord(f.name) }) == 1
		if len(kinds) > 1 {
			c.kind = strings.TrimSuffix(kind, path.Ext(kind))
		} else if beside := slice.Keep(flat, func(f *file) bool { return path.Dir(f.name) == home && f.argues }); len(beside) > 0 && c.RecordsOnly {
			c.Paths = append(c.Paths, path.Join(records.Escape(home), "*"+extensionsOf(beside)))
			c.files = append(c.files, beside...)
		}
		d.leaveOut(c, func(f *file) bool { return isIndex(f) && !f.hints && !f.numbered })
		d.collections = append(d.collections, c)
	}
	flat = slice.Keep(flat, func(f *file) bool { return records.MayBeRecord(f.name) })
	if len(kinds) == 0 && (len(flat) > 0 || d.awaitsRecords(home)) {
		d.addFlat(home, flat, withSubfolders)
	}
}

// byOwnFolder sorts the files by their names, if most records have a folder of
// their own, and returns those that lie in no such folder. Else it returns them all.
func byOwnFolder(home string, files []*file) (kinds map[string][]*file, flat []*file) {
	kinds, folders := map[string][]*file{}, map[string]bool{}
	for _, f := range files {
		if folder := path.Dir(f.name); folder != home && records.NameOf(f.name) == path.Base(folder) {
			kind := strings.ToLower(path.Base(f.name))
			if isIndex(f) {
				kind = "readme" + path.Ext(kind)
			}
			kinds[kind] = append(kinds[kind], f)
		}
	}
	maps.DeleteFunc(kinds, func(_ string, same []*file) bool {
		return share(same, func(f *file) bool { return mayBeRecord(f) || f.hints }) < halfFiles
	})
	for _, same := range kinds {
		for _, f := range same {
			folders[path.Dir(f.name)] = true
		}
	}
	flat = slice.Keep(files, func(f *file) bool {
		return !folders[path.Dir(f.name)] && !folders[path.Dir(path.Dir(f.name))] && !isIndex(f)
	})
	if len(folders) <= len(flat) {
		return nil, files
	}
	maps.DeleteFunc(kinds, func(_ string, same []*file) bool {
		return float64(len(same)) < fewFiles*float64(len(folders))
	})
	return kinds, flat
}

// addFlat makes the collection of a home whose records are single files.
func (d *discovery) addFlat(home string, files []*file, withSubfolders bool) {
	c := &collection{home: home, files: files}
	c.RecordsOnly = true
	depth, names := "", "*"
	if withSubfolders {
		depth = "**"
	}
	// Among other files, and in the top folder where more will come, a series is known by its names.
	if series := seriesOf(files); series != "" && (home == "." || !withSubfolders && share(files, mayBeRecord) < mostFiles) {
		names = series
		c.files = slice.Keep(files, func(f *file) bool { return records.Matches([]string{"**/" + series}, f.name) })
	}
	found := slice.Keep(c.files, mayBeRecord)
	if len(found) == 0 {
		found = c.files
	}
	names += extensionsOf(found)
	c.Paths = []string{path.Join(records.Escape(home), depth, names)}
	if home == "." && withSubfolders && strings.HasPrefix(names, "*") {
		c.Paths = nil
		for _, f := range slice.Keep(files, argues) {
			if top, _, ok := strings.Cut(f.name, "/"); ok && !slices.Contains(c.Paths, records.Escape(top)+"/**/"+names) {
				c.Paths = append(c.Paths, records.Escape(top)+"/**/"+names)
			}
		}
	}
	c.files = slice.Keep(c.files, func(f *file) bool { return records.Matches(c.Paths, f.name) })
	isSeries := share(c.files, isNumbered) >= nearlyAll || home == "."
	fewStubs := len(slice.Keep(c.files, isStub)) <= maxStubsLeftOut
	d.leaveOut(c, func(f *file) bool { return isSeries && !mayBeRecord(f) || fewStubs && f.stub })
	d.collections = append(d.collections, c)
}

const (
	maxNamed        = 3  // files in a notice
	maxStubsLeftOut = 20 // a longer list would bury the settings
)

// leaveOut excludes the files that lie among a collection's records and are none, and says so.
func (d *discovery) leaveOut(c *collection, isStray func(*file) bool) {
	var names []string
	for _, f := range slice.Keep(c.files, isStray) {
		names, c.Exclude = append(names, f.name), append(c.Exclude, records.Escape(f.name))
	}
	c.files = slices.DeleteFunc(c.files, isStray)
	if len(names) > 0 {
		d.notice("left out under `exclude`, since they do not look like records: %s", text.List(names, maxNamed))
	}
}

// seriesOf returns the pattern that nearly all of the records' names start with, such as "adr-[0-9]*", or "".
func seriesOf(files []*file) string {
	found, counts := slice.Keep(files, argues), map[string]int{}
	for _, f := range found {
		if n, ok := f.numbering(); ok && !isIndex(f) {
			pattern := records.Escape(n.Prefix) + "[0-9]*"
			counts[pattern]++
			if float64(counts[pattern]) >= nearlyAll*float64(len(found)) {
				return pattern
			}
		}
	}
	return ""
}

// extensionsOf returns the pattern for the files' extensions: ".md", or ".{md,rst}".
func extensionsOf(files []*file) string {
	return "." + cmp.Or(anyOf(files, func(name string) string { return strings.ToLower(path.Ext(name))[1:] }), "md")
}

// anyOf returns the pattern for a part of each file's name: the part, if all have the same, and else "{a,b}".
func anyOf(files []*file, partOf func(name string) string) string {
	parts := map[string]bool{}
	for _, f := range files {
		parts[partOf(f.name)] = true
	}
	joined := strings.Join(slices.Sorted(maps.Keys(parts)), ",")
	if len(parts) > 1 {
		return "{" + joined + "}"
	}
	return joined
}
