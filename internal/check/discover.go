package check

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/store"
)

// notRecords are the places whose Markdown is not the team's own design work.
var notRecords = []string{"**/{testdata,vendor,node_modules,third_party,.github,.gitlab}/**"}

// A shelf is a folder that may hold records.
type shelf struct {
	fitting, other []string
	blank          string
}

// Discover finds a repository's design records by their content, and returns
// the [[documents]] tables that would take them. It returns none if the defaults do.
func Discover(s *store.Store) ([]catalog.Documents, error) {
	p, err := open(Options{Store: s, Dir: s.Root})
	if err != nil {
		return nil, err
	}
	defer p.close()
	names, err := p.list(".")
	if err != nil {
		return nil, err
	}
	names = keep(names, func(name string) bool {
		return isMarkdown(name) && strings.Contains(name, "/") && !matches(notRecords, name)
	})
	fits := parallel.Map(len(names), func(i int) bool {
		data, _ := p.view.read(names[i])
		_, fault := p.judge.read(names[i], data, "")
		return fault == nil
	})
	shelves := map[string]*shelf{}
	for i, name := range names {
		pattern := patternFor(name)
		if shelves[pattern] == nil {
			shelves[pattern] = &shelf{}
		}
		switch sh := shelves[pattern]; {
		case isTemplateName(name) && fits[i] && sh.blank == "":
			sh.blank = name
		case fits[i]:
			sh.fitting = append(sh.fitting, name)
		default:
			sh.other = append(sh.other, name)
		}
	}
	var tables []catalog.Documents
	for _, pattern := range slices.Sorted(maps.Keys(shelves)) {
		if table, ok := shelves[pattern].table(pattern); ok {
			tables = append(tables, table)
		}
	}
	if len(tables) == 0 {
		return nil, nil
	}
	rest := catalog.Documents{Paths: Defaults.Paths, Exclude: slices.Clone(Defaults.Exclude)}
	for _, table := range tables {
		rest.Exclude = append(rest.Exclude, keep(table.Exclude, func(name string) bool { return !matches(Defaults.Exclude, name) })...)
	}
	return append(tables, rest), nil
}

var globEscaper = strings.NewReplacer("[", "?", "]", "?", "{", "?", "}", "?")

// patternFor groups a file with its neighbours. A README in a numbered folder
// goes with those of the folders beside it, as KEPs are kept.
func patternFor(name string) string {
	dir, base := path.Dir(name), path.Base(name)
	if folder := path.Base(dir); isIndexName(base) && strings.Contains(dir, "/") && (strings.ContainsAny(folder, "0123456789") || isTemplateName(folder)) {
		return globEscaper.Replace(path.Dir(dir)) + "/*/" + base
	}
	return globEscaper.Replace(dir) + "/*" + path.Ext(name)
}

func isIndexName(base string) bool {
	return slices.Contains([]string{"readme", "index", "_index"}, strings.ToLower(strings.TrimSuffix(base, path.Ext(base))))
}

// isTemplateName tells adr-template.md from 0007-use-a-template-engine.md.
func isTemplateName(name string) bool {
	base := path.Base(name)
	if isIndexName(base) {
		base = path.Base(path.Dir(name))
	}
	words := strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(base, path.Ext(base))), func(r rune) bool { return strings.ContainsRune("-_. ", r) })
	numbered := slices.ContainsFunc(words, func(w string) bool { return strings.ContainsAny(w, "123456789") })
	return slices.Contains(words, "template") && !numbered && len(words) <= 4
}

func (sh *shelf) table(pattern string) (catalog.Documents, bool) {
	indexes := keep(sh.other, func(name string) bool {
		return isIndexName(path.Base(name)) && !strings.Contains(pattern, "/*/") || isTemplateName(name)
	})
	defaults := selection{Defaults}
	byDefault := len(sh.fitting) > 0 && !slices.ContainsFunc(sh.fitting, func(name string) bool { return !defaults.takes(name) })
	enough := len(sh.fitting) >= 2 || len(sh.fitting) == 1 && (sh.blank != "" || byDefault || strings.ContainsAny(path.Base(sh.fitting[0])[:1], "0123456789"))
	if !enough || len(sh.fitting) < len(sh.other)-len(indexes) || byDefault && sh.blank == "" {
		return catalog.Documents{}, false
	}
	if !strings.Contains(pattern, "/*/") {
		indexes = append(indexes, path.Dir(pattern)+"/README.md") // now, or once someone writes it
	}
	slices.Sort(indexes)
	return catalog.Documents{Paths: []string{pattern}, Exclude: slices.Compact(indexes), Blank: sh.blank}, true
}
