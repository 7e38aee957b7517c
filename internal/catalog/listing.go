package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
)

// A Query narrows a listing.
type Query struct {
	Context string
	Words   string // all of them must occur in the context or the trap
	Cursor  string
	Budget  int // about how many bytes a page may take; 0 for no limit
}

// A Listing is one page of what a catalog knows.
type Listing struct {
	Contexts     []Context `json:"contexts"`
	NextCursor   string    `json:"next_cursor,omitempty"`
	ContextsLeft int       `json:"contexts_left,omitempty"`
	TrapsLeft    int       `json:"traps_left,omitempty"`
}

// List returns the contexts and traps that q asks for, built-in contexts first.
func (c *Catalog) List(q Query) (Listing, error) {
	own := len(c.Contexts) - len(builtInOrder)
	contexts := slices.Concat(c.Contexts[own:], c.Contexts[:own])
	if strings.TrimSpace(q.Context) != "" {
		context, err := c.Context(q.Context)
		if err != nil {
			return Listing{}, err
		}
		contexts = []*Context{context}
	}
	var fromContext, fromTrap int
	if _, err := fmt.Sscanf(q.Cursor, "%d.%d", &fromContext, &fromTrap); q.Cursor != "" && (err != nil || fromContext < 0 || fromTrap < 0) {
		return Listing{}, hint.Errorf("cursor %s is not one that a listing gave", text.Quote(q.Cursor)).
			Fix("pass next_cursor as it came, or leave it out")
	}
	listing, used, words := Listing{Contexts: []Context{}}, 0, match.Stems(q.Words)
	for i := fromContext; i < len(contexts); i++ {
		shown, ok := contexts[i].matching(words)
		if !ok {
			continue
		}
		traps, n := shown.Traps, 0
		if i == fromContext {
			n = min(fromTrap, len(traps))
		}
		start := n
		if listing.NextCursor == "" && (q.Budget == 0 || used == 0 || used+shown.size() < q.Budget) {
			for used += shown.size(); n < len(traps) && (q.Budget == 0 || n == start || used < q.Budget); n++ {
				used += traps[n].size()
			}
			shown.Traps, shown.Axes = traps[start:n], withLists(shown.Axes)
			listing.Contexts = append(listing.Contexts, shown)
			if n == len(traps) {
				continue
			}
		} else {
			listing.ContextsLeft++
		}
		if listing.TrapsLeft += len(traps) - n; listing.NextCursor == "" {
			listing.NextCursor = fmt.Sprintf("%d.%d", i, n)
		}
	}
	return listing, nil
}

// matching returns the context whole if it holds the words, or else with the traps that do.
func (c *Context) matching(words []string) (Context, bool) {
	holds := func(parts []string) bool {
		stems := match.Stems(strings.Join(parts, " "))
		return !slices.ContainsFunc(words, func(w string) bool { return !slices.Contains(stems, w) })
	}
	shown := *c
	if len(words) == 0 || holds(append([]string{c.Name, c.Description}, c.Keywords...)) {
		return shown, true
	}
	shown.Axes = nil
	shown.Traps = slices.DeleteFunc(slices.Clone(c.Traps), func(t *Trap) bool {
		return !holds(append([]string{t.ID, t.Statement, t.Question, t.Source}, t.Triggers...))
	})
	return shown, len(shown.Traps) > 0
}

func sizeOf(lists ...[]string) int {
	n := 0
	for _, s := range slices.Concat(lists...) {
		n += len(s) + 3
	}
	return n
}

func (c *Context) size() int {
	n := 100 + sizeOf([]string{c.Name, c.Description}, c.Keywords)
	for _, axis := range c.Axes {
		n += 40 + sizeOf([]string{axis.Name, axis.Question}, axis.Sublenses)
	}
	return n
}

func (t *Trap) size() int {
	return 110 + sizeOf([]string{t.ID, t.Statement, t.Question, t.Source}, t.Triggers, t.FiresOn, t.QuietOn)
}
