package lesson

import (
	"cmp"
	"slices"

	"github.com/multidim-go/multidim/internal/alike"
	"github.com/multidim-go/multidim/internal/code"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/text"
)

// This file decides which hits of one file are old. Moves between files are the tally's.

// compare returns the hits that only one side has. One that was edited where it stands knows what it became.
func (v *view) compare(q query) (before, after []*hit, err error) {
	before, beforeErr := v.before.hitsIn(q)
	after, afterErr := v.after.hitsIn(q)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return nil, nil, err
	}
	// Of several equal hits, the one that is left should be the one that the change wrote.
	cancelEqual(before, after, func(h *hit) uint64 {
		if h.isChanged {
			return 0
		}
		return h.identity
	})
	cancelEqual(before, after, func(h *hit) uint64 { return h.identity })
	cancelEqual(before, after, func(h *hit) uint64 { return h.ownLines })
	old, now := &counterparts{side: v.before}, &counterparts{side: v.after}
	old.cancelLayout(leftOf(before))
	now.cancelLayout(leftOf(after))
	old.followEdits(leftOf(before), after)
	return leftOf(before), leftOf(after), nil
}

// counterparts finds the statements of the other side that stand where a side's hits do.
type counterparts struct {
	*side
	known    map[code.Span][]*counterpart
	compared int
}

type counterpart struct {
	code.Statement
	text   string // without layout
	tokens alike.Bag
}

// These bound the statements of one hunk, and the pairs of them that are compared in one file. Past that, an edited match counts as new.
const maxInHunk, maxCompared = 20_000, 1_000_000

func newCounterpart(s *side, statement code.Statement) *counterpart {
	written := s.TextOf(statement)
	return &counterpart{statement, pattern.WithoutLayout(written), alike.BagOf(code.Pieces(written))}
}

// of returns the counterparts of a hit. others are the other side's hits, of which those in comments are no statements of code.
func (c *counterparts) of(h *hit, others []*hit) []*counterpart {
	span, ok := c.across(c.lines(h))
	if !ok || c.compared > maxCompared {
		return nil
	}
	found, isKnown := c.known[span]
	if !isKnown {
		for statement := range c.other.StatementsIn(span) {
			found = append(found, newCounterpart(c.other, statement))
			if len(found) == maxInHunk {
				break
			}
		}
		first, _ := slices.BinarySearchFunc(others, span.Start, func(h *hit, start int) int { return h.match.Start - start })
		for i := first; i < len(others) && others[i].match.Start < span.End && len(found) < maxInHunk; i++ {
			if others[i].statement.IsALine() {
				found = append(found, newCounterpart(c.other, others[i].statement))
			}
		}
		if c.known == nil {
			c.known = map[code.Span][]*counterpart{}
		}
		c.known[span] = found
	}
	c.compared += len(found)
	return found
}

// cancelLayout cancels the hits that only a formatter has made or unmade: the
// other side has the same statement in that place, and the pattern does not match it.
func (c *counterparts) cancelLayout(hits []*hit) {
	matched := map[*pattern.Pattern]map[int]bool{}
	isMatched := func(p *pattern.Pattern, s code.Statement) bool {
		if matched[p] == nil {
			matches, _ := p.FindIn(c.other.Text) // it has been searched
			matched[p] = map[int]bool{}
			for _, m := range matches {
				matched[p][c.other.StatementOf(m.Span).Start] = true
			}
		}
		return matched[p][s.Start]
	}
	for _, h := range hits {
		if !c.HasFormatters() || h.statement.IsALine() || !isWithin(h.match.Span, h.statement) {
			continue
		}
		others := c.of(h, nil)
		if len(others) == 0 {
			continue
		}
		own, comments := pattern.WithoutLayout(c.TextOf(h.statement)), text.WithoutSpace(c.CommentsOf(h.statement))
		h.cancelled = slices.ContainsFunc(others, func(other *counterpart) bool {
			return other.text == own && other.HasBlock == h.statement.HasBlock && !isMatched(h.match.Pattern, other.Statement) &&
				text.WithoutSpace(c.other.CommentsOf(other.Statement)) == comments
		})
	}
}

// followEdits finds for each old statement the new one in its place that is most like it, whether that matches or not.
func (c *counterparts) followEdits(olds, after []*hit) {
	if len(olds) == 0 {
		return
	}
	type pair struct {
		old, now int // where the statements start
		likeness float64
	}
	newHits, isTaken := map[[2]uint64]*hit{}, map[int]bool{}
	for _, h := range after {
		isTaken[h.statement.Start] = true
	}
	for _, h := range leftOf(after) {
		newHits[[2]uint64{uint64(h.statement.Start), h.kind}], isTaken[h.statement.Start] = h, false
	}
	var pairs []pair
	c.known, c.compared = nil, 0
	for i := 0; i < len(olds) && len(newHits) > 0; i++ {
		tokens := alike.BagOf(code.Pieces(c.TextOf(olds[i].statement)))
		for _, other := range c.of(olds[i], after) {
			pairs = append(pairs, pair{olds[i].statement.Start, other.Start, tokens.Likeness(other.tokens)})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })
	became := map[int]int{}
	for _, p := range pairs {
		if _, isFollowed := became[p.old]; !isFollowed && !isTaken[p.now] {
			became[p.old], isTaken[p.now] = p.now, true
		}
	}
	for _, h := range olds {
		if now, isFollowed := became[h.statement.Start]; isFollowed {
			h.became = newHits[[2]uint64{uint64(now), h.kind}]
		}
	}
}
