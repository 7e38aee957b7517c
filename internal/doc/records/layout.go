// Package records knows how teams lay out their design documents: which files are records, how they are
// numbered, and which folders hold them. It goes by names, and judges nothing.
package records

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/doc/document"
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

// NameOf returns what a document's record is called in any folder: the file's name without
// its extension, or its folder's name if the file is called README or the like.
func NameOf(name string) string {
	if slices.Contains(document.InnerNames, ownName(name)) {
		return path.Base(path.Dir(name))
	}
	return strings.TrimSuffix(path.Base(name), path.Ext(name))
}

// RecordOf places a document.
func (s Selection) RecordOf(name string) Record {
	folder, file := path.Dir(name), path.Base(name)
	own := strings.TrimSuffix(file, path.Ext(file))
	if folder != "." && (own == path.Base(folder) || slices.Contains(document.InnerNames, strings.ToLower(own))) {
		_, numbered := NumberingOf(path.Base(folder))
		if numbered || s.Takes(path.Join(path.Dir(folder), "another", file)) {
			return Record{Name: name, Folder: path.Dir(folder), Own: path.Base(folder), Inner: file}
		}
	}
	return Record{Name: name, Folder: folder, Own: own}
}

var (
	archiveFolder = text.LazyRegexp(`(?i)^[\d_.-]*(archiv(e[sd]?)?|attic|old|legacy|history|historical|superseded|superceded|replaced|deprecated|obsolete|outdated|retired|rejected|declined|withdrawn|abandoned|inactive|closed|done|completed?)([-_](adrs?|rfcs?|decisions|records|\d+))?$`)
	stageFolder   = text.LazyRegexp(`(?i)^[\d_.-]*(drafts?|proposed|pending|wip|(in[-_])?review|active|current|accepted|approved|implemented|final|rejected|withdrawn|superseded)$`)
	homeFolder    = text.LazyRegexp(`(?i)(?:^|[-_ .])(?:m?adrs?|d[eé]cision(?:e?s)?|decis[oõ]es|entscheidungen|rfcs?|rfds?|proposals?|enhancements)(?:[-_ .](?:records?|logs?|docs?))?$`)
	likelyFolder  = text.LazyRegexp(`(?i)(?:^|[-_ .])(?:designs?|specs?|plans)(?:[-_ .]?(?:docs?|documents|notes))?$`)
)

// IsHome reports whether a folder's name promises records, as "adr" does.
func IsHome(name string) bool { return homeFolder().MatchString(name) }

// MayBeHome reports whether a folder of that name may hold records, or other things, as "specs" may.
func MayBeHome(name string) bool { return likelyFolder().MatchString(name) }

// IsStage reports whether a folder's name sorts records by their status, as "accepted" does.
func IsStage(name string) bool { return stageFolder().MatchString(name) }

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
	if strings.Contains(folder, "/") && IsStage(path.Base(folder)) {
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
func ADRDir(files fs.FS, folder string) string {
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
