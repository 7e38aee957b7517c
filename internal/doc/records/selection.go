package records

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
)

// Defaults are the documents of a store that names none.
var Defaults = catalog.Documents{
	Paths:       []string{"**/*.analysis.json", "**/*.analysis.toml", "**/{adr,adrs,decisions}/**/*" + anyExtension, "**/docs/design/**/*" + anyExtension},
	RecordsOnly: true,
}

// anyExtension is the pattern for the extension of any kind of design document.
var anyExtension = ".{" + strings.ReplaceAll(strings.Join(markup.Extensions(), ","), ".", "") + "}"

// A Selection is the [[documents]] tables in force. The first that takes a file rules it.
type Selection []catalog.Documents

// SelectionOf returns the tables of the settings, or else the default one. That also takes the folder
// which an ADR tool's file names at the top of files, if those are given.
func SelectionOf(settings catalog.Settings, files fs.FS) Selection {
	if len(settings.Documents) > 0 {
		return settings.Documents
	}
	table := Defaults
	if files == nil {
		return Selection{table}
	}
	if folder := ADRDir(files, "."); folder != "" && folder != "." {
		table.Paths = append(slices.Clone(table.Paths), Escape(folder)+"/**/*"+anyExtension)
	}
	return Selection{table}
}

var patternSigns = strings.NewReplacer("[", "?", "]", "?", "{", "?", "}", "?", `\`, "?")

// Escape makes a pattern that takes a path. Settings read a backslash as a slash, so a sign becomes a wildcard.
func Escape(name string) string { return patternSigns.Replace(name) }

func LooksLikeDocument(name string) bool {
	lower := strings.ToLower(name)
	return markup.SyntaxOf(name) != nil || strings.HasSuffix(lower, ".analysis.json") || strings.HasSuffix(lower, ".analysis.toml")
}

// Matches ignores case, as macOS and Windows do. A pattern that names a folder,
// or no kind of file, takes the documents there and not their images.
func Matches(patterns []string, name string) bool {
	name = strings.ToLower(name)
	isDocument, kind := LooksLikeDocument(name), strings.TrimPrefix(path.Ext(name), ".")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if kinds := path.Ext(pattern); !isDocument && kinds != "" && !strings.ContainsAny(kinds, "*?[") &&
			strings.Count(kinds, "{") == strings.Count(kinds, "}") && !strings.Contains(strings.ToLower(kinds), kind) {
			return false // the usual case, and far cheaper than matching
		}
		pattern = strings.ToLower(pattern)
		if pattern == name || doublestar.MatchUnvalidated(pattern, name) {
			return isDocument || !strings.HasSuffix(pattern, "*")
		}
		return isDocument && (pattern == "." || doublestar.MatchUnvalidated(pattern+"/**", name))
	})
}

// indexOf returns the place of the table that takes a file, or -1.
func (s Selection) indexOf(name string) int {
	return slices.IndexFunc(s, func(d catalog.Documents) bool {
		return Matches(d.Paths, name) && !Matches(d.Exclude, name) && !s.IsBlank(name) && (!d.RecordsOnly || MayBeRecord(name))
	})
}

// Takes reports whether a file is a document.
func (s Selection) Takes(name string) bool { return s.indexOf(name) >= 0 }

func (s Selection) IsBlank(name string) bool {
	return slices.ContainsFunc(s, func(d catalog.Documents) bool { return d.Blank == name })
}

// TableFor returns the settings for a file that is judged whatever the tables say.
func (s Selection) TableFor(name string) catalog.Documents {
	if i := s.indexOf(name); i >= 0 {
		return s[i]
	}
	for _, d := range s {
		if Matches(d.Paths, name) || d.Blank == name {
			return d
		}
	}
	return catalog.Documents{}
}

// InFolder picks from the files of a folder that was named: those that the
// tables take, or if they take none, every document but indexes and templates.
func (s Selection) InFolder(folder string, names []string) []string {
	if taken := slice.Keep(names, s.Takes); len(taken) > 0 || folder == "." {
		return taken
	}
	own := path.Base(folder)
	if !isNumberedFolder(own) {
		own = "" // the folder's name counts only if it is a record's own
	}
	return slice.Keep(names, func(name string) bool {
		within := path.Join(own, strings.TrimPrefix(name, folder+"/"))
		return LooksLikeDocument(name) && MayBeRecord(within) && !s.IsBlank(name)
	})
}

// Patterns lists the paths of all tables.
func (s Selection) Patterns() []string {
	var patterns []string
	for _, d := range s {
		patterns = append(patterns, d.Paths...)
	}
	return patterns
}

// MayTakeBelow reports whether a document directly in that folder, or in a folder of its own there, would be taken.
func (s Selection) MayTakeBelow(folder string) bool {
	return s.Takes(folder+"/0001-any.md") || s.Takes(folder+"/0001-any/README.md") || slices.ContainsFunc(s.Patterns(), func(pattern string) bool {
		fixed, _ := doublestar.SplitPattern(pattern)
		return source.Within(fixed, folder)
	})
}

// SameTable reports whether one table takes both files.
func (s Selection) SameTable(a, b string) bool { return s.indexOf(a) == s.indexOf(b) }
