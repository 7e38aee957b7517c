package catalog

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
)

type keyword struct {
	context int // its place in the order that settles ties
	written string
}

type trigger struct {
	file *File
	n    int
}

func (c *Catalog) indexKeywords() *match.Index[keyword] {
	index := match.NewIndex[keyword](4 * len(c.Contexts))
	for i, context := range c.Contexts {
		for _, written := range context.Keywords {
			index.Add(match.Compile(written), keyword{i, written})
		}
	}
	return index
}

func (c *Catalog) indexTriggers() *match.Index[trigger] {
	index := match.NewIndex[trigger](len(c.byID))
	for _, f := range c.activeTraps() {
		for n, pattern := range f.patterns {
			index.Add(pattern, trigger{f, n})
		}
	}
	return index
}

var eitherOr = text.LazyRegexp(`[^\s.?!]\s+or\s+(?:[^?.!]|[.!]\S)+\?`)

// Route returns the context with the most distinct keywords in subject, and
// those keywords. With none, it is the fallback.
func (c *Catalog) Route(subject string) (*Context, []string) {
	matched := map[int][]string{}
	for _, hit := range c.keywords().Find(subject) {
		k := hit.Value
		form := match.Compile(k.written).Form()
		if !slices.ContainsFunc(matched[k.context], func(w string) bool { return match.Compile(w).Form() == form }) {
			matched[k.context] = append(matched[k.context], k.written)
		}
	}
	if folded := text.Fold(subject); strings.Contains(folded, "?") && eitherOr().MatchString(folded) {
		decision := len(c.Contexts) - len(builtInOrder)
		matched[decision] = append(matched[decision], "X or Y?")
	}
	best := len(c.Contexts) - 1
	for i, keywords := range matched {
		if n := len(matched[best]); len(keywords) > n || len(keywords) == n && i < best {
			best = i
		}
	}
	return c.Contexts[best], matched[best]
}

// A Firing is a trap, and what set it off.
type Firing struct {
	Trap    *Trap
	Trigger string
	Line    int
}

// Fire returns the active traps, of any context, that the passages trigger:
// the gravest first, then by id.
func (c *Catalog) Fire(passages []analysis.Passage) []Firing {
	var fired []Firing
	seen := map[*File]bool{}
	for _, passage := range passages {
		for _, hit := range c.triggers().Find(passage.Text) {
			f := hit.Value.file
			if seen[f] {
				continue
			}
			seen[f] = true
			firing := Firing{Trap: f.Trap, Trigger: f.Trap.Triggers[hit.Value.n]}
			if passage.Line > 0 {
				firing.Line = passage.Line + hit.Line
			}
			fired = append(fired, firing)
		}
	}
	slices.SortFunc(fired, func(a, b Firing) int {
		if d := a.Trap.Severity.Rank() - b.Trap.Severity.Rank(); d != 0 {
			return d
		}
		return strings.Compare(a.Trap.ID, b.Trap.ID)
	})
	return fired
}

// Triggered returns every trigger of an active trap that the passages hold,
// each once, as firings without lines.
func (c *Catalog) Triggered(passages []analysis.Passage) []Firing {
	var all []Firing
	seen := map[trigger]bool{}
	for _, passage := range passages {
		for _, hit := range c.triggers().Find(passage.Text) {
			if t := hit.Value; !seen[t] {
				seen[t] = true
				all = append(all, Firing{Trap: t.file.Trap, Trigger: t.file.Trap.Triggers[t.n]})
			}
		}
	}
	return all
}

// firesOn returns the trigger of t that subject holds, or "".
func (t *Trap) firesOn(subject string) string {
	index := match.NewIndex[string](len(t.Triggers))
	for _, written := range t.Triggers {
		index.Add(match.Compile(written), written)
	}
	if hits := index.Find(subject); len(hits) > 0 {
		return hits[0].Value
	}
	return ""
}
