package scaffold

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
)

const defaultFolder = "docs/decisions"

var usualFolders = []string{"docs/adr", "doc/adr", "adr", "docs/design"}

// folderFor returns the folder of records that is nearest to the working directory.
func (p project) folderFor(d Draft) (string, error) {
	if d.Folder != "" {
		return p.NameOf(d.Folder), nil
	}
	documents, err := p.Documents(nil)
	if err != nil {
		return "", err
	}
	var records []records.Record
	for _, name := range documents {
		if !document.IsAnalysisFile(name) {
			records = append(records, p.Selection.RecordOf(name))
		}
	}
	var folders []string // one for each record
	overtaken := overtakenFolders(records)
	for _, r := range records {
		folder := openFolder(r.Folder, d)
		if overtaken[folder] && folder != p.NameOf(".") {
			folder = path.Dir(folder)
		}
		folders = append(folders, folder)
	}
	return cmp.Or(p.nearestFolder(folders, d), slice.MostFrequent(folders), p.emptyFolder()), nil
}

// overtakenFolders finds archives under any name: the folder above has gone on to higher numbers.
func overtakenFolders(records []records.Record) map[string]bool {
	numbers := map[string][]int{}
	for _, r := range records {
		numbers[r.Folder] = append(numbers[r.Folder], numberOf(r))
	}
	overtaken := map[string]bool{}
	for folder, own := range numbers {
		above := numbers[path.Dir(folder)]
		countsAlone := slices.ContainsFunc(own, func(n int) bool { return n > 0 && slices.Contains(above, n) })
		overtaken[folder] = len(above) > 0 && !countsAlone && slices.Max(own) > 0 && slices.Max(own) < slices.Max(above)
	}
	return overtaken
}

// openFolder returns where a record like those of this folder is started today.
func openFolder(folder string, d Draft) string {
	folder = records.OutOfArchive(folder)
	if records.IsYear(path.Base(folder)) {
		return path.Join(path.Dir(folder), strconv.Itoa(d.Today.Year()))
	}
	// In OpenSpec, all work starts as a change; the specs follow from the changes.
	if above, _, found := strings.Cut("/"+folder+"/", "/openspec/"); found {
		return path.Join(strings.TrimPrefix(above, "/"), "openspec/changes")
	}
	return folder
}

// nearestFolder looks in the working directory and then in each folder above it,
// so that a package's records go before the repository's, and another package's never do.
func (p project) nearestFolder(folders []string, d Draft) string {
	here := p.NameOf(".")
	if !source.IsInside(here) || here == "." {
		return records.ADRDir(p.Files, ".")
	}
	if open := openFolder(here, d); slices.Contains(folders, open) {
		return open
	}
	below := slice.MostFrequent(slice.Keep(folders, func(folder string) bool { return source.Within(folder, here) }))
	if found := cmp.Or(records.ADRDir(p.Files, here), below); found != "" {
		return found
	}
	if inRecord := slices.Contains(folders, path.Dir(here)) && p.holdsInnerDocument(here); inRecord {
		return path.Dir(here)
	}
	if p.takesRecordsIn(here) {
		return openFolder(here, d)
	}
	for level := here; ; level = path.Dir(level) {
		own := slice.MostFrequent(slice.Keep(folders, func(folder string) bool { return folder == level || packageOf(folder) == level }))
		if found := cmp.Or(records.ADRDir(p.Files, level), own, p.usualFolderIn(level)); found != "" || level == "." {
			return found
		}
	}
}

// holdsInnerDocument reports whether a folder is one record's own.
func (p project) holdsInnerDocument(folder string) bool {
	found, _ := p.Records(folder) // a folder that cannot be read is reported when it is written to
	return slices.ContainsFunc(found, func(r records.Record) bool { return r.Inner != "" && path.Dir(r.Name) == folder })
}

// packageOf returns the folder whose records these are: "web" for "web/docs/adr" and for "web/adr".
func packageOf(folder string) string {
	parts := strings.Split(folder, "/")
	docs := slices.IndexFunc(parts, func(part string) bool { return part == "doc" || part == "docs" || part == "documentation" })
	if docs < 0 {
		return path.Dir(folder)
	}
	return path.Join(".", path.Join(parts[:docs]...))
}

func (p project) usualFolderIn(level string) string {
	for _, usual := range usualFolders {
		folder := path.Join(level, usual)
		if p.isFolder(folder) && p.takesRecordsIn(folder) {
			return folder
		}
	}
	return ""
}

func (p project) isFolder(name string) bool {
	info, err := p.Files.Stat(name)
	return err == nil && info.IsDir()
}

// emptyFolder returns the folder for a store's first record.
func (p project) emptyFolder() string {
	for _, pattern := range p.Selection.Patterns() {
		base, _ := doublestar.SplitPattern(pattern)
		for _, folder := range []string{base, pattern} {
			if !strings.ContainsAny(folder, "*?{") && p.takesRecordsIn(folder) {
				return folder
			}
		}
	}
	return cmp.Or(p.usualFolderIn("."), defaultFolder)
}

func (p project) takesRecordsIn(folder string) bool {
	_, ok := p.takenLayout(folder)
	return ok
}
