package check

import (
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/markup"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// A Record is where a design document stands among its like.
type Record struct {
	Name   string // of the document
	Folder string // that holds the record
	Own    string // what the record is called there: its file's name without the extension, or its folder's name
	Inner  string // the document's name within the record's own folder, or "" if the record is one file
}

// InnerNames are what the documents in a record's own folder are called. The one that is written first comes first.
var InnerNames = []string{"proposal", "spec", "requirements", "readme", "index", "_index", "adr", "rfc", "decision", "design", "plan", "tasks"}

// RecordOf places a document.
func (s Selection) RecordOf(name string) Record {
	folder, file := path.Dir(name), path.Base(name)
	own := strings.TrimSuffix(file, path.Ext(file))
	if folder != "." && (own == path.Base(folder) || slices.Contains(InnerNames, strings.ToLower(own))) {
		_, numbered := NumberingOf(path.Base(folder))
		if numbered || s.Takes(path.Join(path.Dir(folder), "another", file)) {
			return Record{Name: name, Folder: path.Dir(folder), Own: path.Base(folder), Inner: file}
		}
	}
	return Record{Name: name, Folder: folder, Own: own}
}

// Records returns the design documents below a folder, also those that the settings leave out.
func (p *Project) Records(folder string) ([]Record, error) {
	names, err := p.List(folder)
	var records []Record
	for _, name := range names {
		if markup.SyntaxOf(name) != nil && !p.Selection.isBlank(name) {
			records = append(records, p.Selection.RecordOf(name))
		}
	}
	return records, err
}

var (
	archiveFolder = text.LazyRegexp(`(?i)^[\d_.-]*(archiv(e[sd]?)?|attic|old|legacy|history|historical|superseded|superceded|replaced|deprecated|obsolete|outdated|retired|rejected|declined|withdrawn|abandoned|inactive|closed|done|completed?)([-_](adrs?|rfcs?|decisions|records|\d+))?$`)
	stageFolder   = text.LazyRegexp(`(?i)^[\d_.-]*(drafts?|proposed|pending|wip|(in[-_])?review|active|current|accepted|approved|implemented|final)$`)
)

// OutOfArchive returns the folder that records were moved out of, if this one holds those that are done with.
func OutOfArchive(folder string) string {
	parts := strings.Split(folder, "/")
	// An archive may be sorted further, as "archive/2024" is. Higher up, the word names something else.
	for i := max(1, len(parts)-2); i < len(parts); i++ {
		if archiveFolder().MatchString(parts[i]) && (i == len(parts)-1 || IsYear(parts[i+1]) || archiveFolder().MatchString(parts[i+1])) {
			return path.Join(parts[:i]...)
		}
	}
	return folder
}

// SeriesFolder returns the folder whose numbers a folder's records share: its
// parent, if it only sorts records by their status, and otherwise itself.
func SeriesFolder(folder string) string {
	folder = OutOfArchive(folder)
	if strings.Contains(folder, "/") && stageFolder().MatchString(path.Base(folder)) {
		return path.Dir(folder)
	}
	return folder
}

// IsYear reports whether a folder's name is a year.
func IsYear(name string) bool { return yearAlone().MatchString(name) }

// ADRDirFiles are where tools note the folder of records: adr-tools in a line of text, log4brains under a key.
var ADRDirFiles = []string{".adr-dir", ".log4brains.yml"}

// maxADRDir is more bytes than any of those has.
const maxADRDir = 8 << 10

// ADRDir returns the folder that one of the ADRDirFiles in a folder names, or "".
func ADRDir(files *source.Tree, folder string) string {
	for _, name := range ADRDirFiles {
		data, err := disk.ReadAtMost(files, path.Join(folder, name), maxADRDir)
		if err != nil {
			continue
		}
		content, _ := text.Decode(data)
		line, _, _ := strings.Cut(strings.TrimSpace(content.Text), "\n")
		if path.Ext(name) == ".yml" {
			settings, _ := value.ParseYAML(content.Text, name)
			line = settings.Get("project").Get("adrFolder").Text
		}
		line = strings.ReplaceAll(strings.TrimSpace(line), `\`, "/")
		named := path.Join(folder, line)
		if line != "" && !path.IsAbs(line) && source.IsInside(named) {
			return named
		}
	}
	return ""
}
