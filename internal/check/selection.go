package check

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/multidim-go/multidim/internal/catalog"
)

// Defaults are the documents of a store that names none.
var Defaults = catalog.Documents{
	Paths:   []string{"**/*.analysis.json", "**/*.analysis.toml", "**/{adr,adrs,decisions}/**/*.md", "**/docs/design/**/*.md"},
	Exclude: []string{"**/{README,index,template,adr-template,0000-template}.md", "**/testdata/**"},
}

// A selection is the [[documents]] tables in force. The first that takes a file rules it.
type selection []catalog.Documents

func selectionOf(settings catalog.Settings) selection {
	if len(settings.Documents) == 0 {
		return selection{Defaults}
	}
	return settings.Documents
}

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(path.Ext(name)))
}

func looksLikeDocument(name string) bool {
	lower := strings.ToLower(name)
	return isMarkdown(name) || strings.HasSuffix(lower, ".analysis.json") || strings.HasSuffix(lower, ".analysis.toml")
}

// matches ignores case, as macOS and Windows do. A pattern that names a folder,
// or no kind of file, takes the documents there and not their images.
func matches(patterns []string, name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.ToLower(pattern)
		if ext := path.Ext(pattern); ext != "" && !strings.ContainsAny(ext, "*?[{}") && !strings.HasSuffix(name, ext) && !looksLikeDocument(name) {
			return false // the usual case, and far cheaper
		}
		if pattern == name || doublestar.MatchUnvalidated(pattern, name) {
			return !strings.HasSuffix(pattern, "*") || looksLikeDocument(name)
		}
		return looksLikeDocument(name) && (pattern == "." || doublestar.MatchUnvalidated(pattern+"/**", name))
	})
}

// table returns the settings for a file, and whether any table takes it.
func (s selection) table(name string) (catalog.Documents, bool) {
	for _, d := range s {
		if matches(d.Paths, name) && !matches(d.Exclude, name) && !s.isBlank(name) {
			return d, true
		}
	}
	return catalog.Documents{}, false
}

func (s selection) takes(name string) bool {
	_, ok := s.table(name)
	return ok
}

func (s selection) isBlank(name string) bool {
	return slices.ContainsFunc(s, func(d catalog.Documents) bool { return d.Blank == name })
}

// tableForNamed returns the settings for a file that is judged whatever the tables say.
func (s selection) tableForNamed(name string) catalog.Documents {
	if d, ok := s.table(name); ok {
		return d
	}
	for _, d := range s {
		if matches(d.Paths, name) || d.Blank == name {
			return d
		}
	}
	return catalog.Documents{}
}

// inFolder picks from the files of a folder that was named: those that the
// tables take, or if they take none, every document but indexes and templates.
func (s selection) inFolder(folder string, names []string) []string {
	if taken := keep(names, s.takes); len(taken) > 0 || folder == "." {
		return taken
	}
	return keep(names, func(name string) bool {
		return looksLikeDocument(name) && !matches(Defaults.Exclude, strings.TrimPrefix(name, folder+"/")) && !s.isBlank(name)
	})
}

func (s selection) patterns() []string {
	var patterns []string
	for _, d := range s {
		patterns = append(patterns, d.Paths...)
	}
	return patterns
}

func keep(names []string, wanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !wanted(name) })
}
