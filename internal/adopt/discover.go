package adopt

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/store"
)

// notRecords are the places whose Markdown is not the team's own design work.
var notRecords = []string{"**/{testdata,vendor,node_modules,third_party,.github,.gitlab}/**"}

// A candidate is a folder that may hold records.
type candidate struct {
	fitting, other []string // the files that fit a template, and the rest
	blank          string
}

// discover finds a repository's design records by their content, and returns
// the [[documents]] tables that would take them. It returns none if the defaults do.
func discover(s *store.Store) ([]catalog.Documents, error) {
	p, err := check.Open(check.Options{Store: s, Dir: s.Root})
	if err != nil {
		return nil, err
	}
	defer p.Files.Close()
	names, err := p.List(".")
	if err != nil {
		return nil, err
	}
	names = check.Keep(names, func(name string) bool {
		return check.IsMarkdown(name) && strings.Contains(name, "/") && !check.Matches(notRecords, name)
	})
	fits := parallel.Map(len(names), func(i int) bool {
		data, _ := p.Read(names[i])
		_, fault := p.Parse(names[i], data)
		return fault == nil
	})
	candidates := map[string]*candidate{}
	for i, name := range names {
		pattern := patternFor(name)
		if candidates[pattern] == nil {
			candidates[pattern] = &candidate{}
		}
		switch c := candidates[pattern]; {
		case isTemplateName(name) && fits[i] && c.blank == "":
			c.blank = name
		case fits[i]:
			c.fitting = append(c.fitting, name)
		default:
			c.other = append(c.other, name)
		}
	}
	var tables []catalog.Documents
	for _, pattern := range slices.Sorted(maps.Keys(candidates)) {
		if table, ok := candidates[pattern].table(pattern); ok {
			tables = append(tables, table)
		}
	}
	if len(tables) == 0 {
		return nil, nil
	}
	rest := check.Defaults
	for _, table := range tables {
		rest.Exclude = append(rest.Exclude, check.Keep(table.Exclude, func(name string) bool { return !check.Matches(check.Defaults.Exclude, name) })...)
	}
	return append(tables, rest), nil
}

var globEscaper = strings.NewReplacer("[", "?", "]", "?", "{", "?", "}", "?")

// patternFor groups a file with its neighbours. A README in a numbered folder
// goes with those of the folders beside it, as KEPs are kept.
func patternFor(name string) string {
	dir, base := path.Dir(name), path.Base(name)
	if folder := path.Base(dir); check.IsIndex(base) && strings.Contains(dir, "/") && (strings.ContainsAny(folder, "0123456789") || isTemplateName(folder)) {
		return globEscaper.Replace(path.Dir(dir)) + "/*/" + base
	}
	return globEscaper.Replace(dir) + "/*" + path.Ext(name)
}

// isTemplateName tells adr-template.md from 0007-use-a-template-engine.md.
func isTemplateName(name string) bool {
	base := path.Base(name)
	if check.IsIndex(base) {
		base = path.Base(path.Dir(name))
	}
	words := strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(base, path.Ext(base))), func(r rune) bool { return strings.ContainsRune("-_. ", r) })
	numbered := slices.ContainsFunc(words, func(w string) bool { return strings.ContainsAny(w, "123456789") })
	return slices.Contains(words, "template") && !numbered && len(words) <= 4
}

func (c *candidate) table(pattern string) (catalog.Documents, bool) {
	indexes := check.Keep(c.other, func(name string) bool {
		return check.IsIndex(name) && !strings.Contains(pattern, "/*/") || isTemplateName(name)
	})
	defaults := check.Selection{check.Defaults}
	byDefault := len(c.fitting) > 0 && !slices.ContainsFunc(c.fitting, func(name string) bool { return !defaults.Takes(name) })
	enough := len(c.fitting) >= 2 || len(c.fitting) == 1 && (c.blank != "" || byDefault || strings.ContainsAny(path.Base(c.fitting[0])[:1], "0123456789"))
	if !enough || len(c.fitting) < len(c.other)-len(indexes) || byDefault && c.blank == "" {
		return catalog.Documents{}, false
	}
	if !strings.Contains(pattern, "/*/") {
		indexes = append(indexes, path.Dir(pattern)+"/README.md") // now, or once someone writes it
	}
	slices.Sort(indexes)
	return catalog.Documents{Paths: []string{pattern}, Exclude: slices.Compact(indexes), Blank: c.blank}, true
}
