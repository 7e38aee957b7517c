package check

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/text"
)

// edits are the documents that a change touched.
type edits struct {
	names   []string
	earlier map[string]string // the name that each had before, unless it is new
}

func (g *gate) editedDocuments(s selection, given []string) (edits, error) {
	e := edits{earlier: map[string]string{}}
	touched, gone, err := g.touched(s, given)
	if err != nil {
		return e, err
	}
	var fresh []string
	for _, name := range touched {
		if h, err := g.before.tree.Hash(name); err != nil {
			return e, err
		} else if h != "" {
			e.earlier[name] = name
		} else {
			fresh = append(fresh, name)
		}
	}
	if e.names = touched; len(fresh) > 0 && len(gone) > 0 {
		g.followRenames(fresh, gone, e.earlier)
	}
	for _, name := range touched {
		// An object that the clone lacks must not pass for an unreadable document.
		for v, name := range map[*view]string{&g.change: name, &g.before: e.earlier[name]} {
			if _, err := v.read(name); name != "" && gitrepo.IsAbsent(err) {
				return e, err
			}
		}
	}
	return e, nil
}

// touched returns the documents that differ from the merge base, and those that are gone from it.
func (g *gate) touched(s selection, given []string) (touched, gone []string, err error) {
	if g.change.tree != nil && len(given) == 0 {
		changes, err := g.before.tree.Changes(g.change.tree)
		for _, c := range changes {
			if taken := s.takes(c.Path); taken && c.New == "" {
				gone = append(gone, c.Path)
			} else if taken {
				touched = append(touched, c.Path)
			}
		}
		found := len(touched) > 0
		if !found && err == nil {
			err = g.change.walk(".", func(name string) bool {
				found = s.takes(name)
				return !found
			})
		}
		if !found {
			g.notices = append(g.notices, nothingMatches(s, nil))
		}
		return touched, gone, err
	}
	names, err := g.change.documents(s, given)
	if err != nil {
		return nil, nil, err
	}
	if len(names) == 0 {
		g.notices = append(g.notices, nothingMatches(s, given))
	}
	touched = keep(names, func(name string) bool {
		named := slices.ContainsFunc(given, func(arg string) bool { return g.change.nameOf(arg) == name })
		old, _ := g.before.tree.Hash(name)
		data, err := g.change.read(name)
		return named || err != nil || !fs.ValidPath(name) || !old.Holds(data)
	})
	if !slices.ContainsFunc(touched, func(name string) bool { old, _ := g.before.tree.Hash(name); return old == "" }) {
		return touched, nil, nil
	}
	old, err := g.before.documents(s, nil)
	for _, arg := range given {
		more, _ := g.before.expand(s, arg) // a path that is new was not there before
		old = append(old, more...)
	}
	slices.Sort(old)
	return touched, keep(slices.Compact(old), func(name string) bool {
		_, err := g.change.stat(name)
		return err != nil
	}), err
}

// maxRenamePairs bounds the search for documents that were edited as well as moved.
const maxRenamePairs = 250_000

// followRenames pairs new documents with deleted ones, as git would: the same
// content first, then those that share at least half of it. git cannot be asked,
// since it does not see a file that is not yet tracked.
func (g *gate) followRenames(fresh, gone []string, earlier map[string]string) {
	read := func(v view, name string) string {
		data, _ := v.read(name)
		source, _ := text.Decode(data)
		return source.Text
	}
	byContent := map[string][]string{}
	for _, name := range gone {
		content := read(g.before, name)
		byContent[content] = append(byContent[content], name)
	}
	edited := map[string]wording{}
	for _, name := range fresh {
		if content := read(g.change, name); len(byContent[content]) > 0 {
			earlier[name], byContent[content] = byContent[content][0], byContent[content][1:]
		} else {
			edited[name] = wordingOf(content)
		}
	}
	type pair struct {
		name, was string
		likeness  float64
	}
	var pairs []pair
	for content, names := range byContent {
		if len(names) == 0 || len(edited)*len(gone) > maxRenamePairs {
			continue
		}
		old := wordingOf(content)
		for name, now := range edited {
			if likeness := now.likeness(old); likeness >= 0.5 {
				pairs = append(pairs, pair{name, names[0], likeness})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), cmp.Compare(a.name, b.name), cmp.Compare(a.was, b.was))
	})
	used := map[string]bool{}
	for _, p := range pairs {
		if _, paired := earlier[p.name]; !paired && !used[p.was] {
			earlier[p.name], used[p.was] = p.was, true
		}
	}
}

// A wording is the pairs of neighbouring words in a text. Headings are left
// out: every document of a template shares them.
type wording map[[2]string]bool

func wordingOf(content string) wording {
	w, last := wording{}, ""
	for line := range strings.Lines(content) {
		if strings.HasPrefix(line, "##") {
			continue
		}
		for word := range strings.FieldsSeq(line) {
			w[[2]string{last, word}], last = true, word
		}
	}
	return w
}

func (w wording) likeness(other wording) float64 {
	shared := 0
	for pair := range w {
		if other[pair] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(w), len(other), 1))
}
