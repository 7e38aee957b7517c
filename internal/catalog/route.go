package catalog

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

type keyword struct {
	context int // its place in the order that settles ties
	written string
}

func (c *Catalog) indexKeywords() *words.Index[keyword] {
	index := words.NewIndex[keyword](4 * len(c.Contexts))
	for i, context := range c.Contexts {
		for _, written := range context.Keywords {
			index.Add(words.Compile(written), keyword{i, written})
		}
	}
	return index
}

var eitherOr = text.LazyRegexp(`[^\s.?!]\s+or\s+(?:[^?.!]|[.!]\S)+\?`)

// Route returns the context with the most distinct keywords in subject, and
// those keywords. With none, it is the fallback.
func (c *Catalog) Route(subject string) (*Context, []string) { return c.routeFrom(0, subject) }

// routeFrom chooses among the contexts from that position on.
func (c *Catalog) routeFrom(first int, subject string) (*Context, []string) {
	matched := map[int][]string{}
	for _, hit := range c.keywords().Find(subject) {
		k := hit.Value
		form := words.Compile(k.written).Form()
		if k.context >= first && !slices.ContainsFunc(matched[k.context], func(w string) bool { return words.Compile(w).Form() == form }) {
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
