package pattern

import (
	"slices"
	"sort"

	"github.com/multidim-go/multidim/internal/code"
)

// An index finds those of a filter's matches whose holes agree with another match's, without trying each.
type index struct {
	pattern *Pattern
	all     entries
	names   []string                      // of the holes that its matches have
	byHoles map[uint64]map[uint64]entries // by which of those names are compared, and then by their values
}

// An entry is a filter's match, and how far it reaches.
type entry struct {
	code.Match
	end      int
	furthest int // the greatest end of the entries up to this one
}

// entries are in the order of their starts.
type entries []entry

func (es entries) with(e entry) entries {
	e.furthest = e.end
	if len(es) > 0 {
		e.furthest = max(e.end, es[len(es)-1].furthest)
	}
	return append(es, e)
}

func newIndex(p *Pattern, matches []code.Match, extent func(code.Span) code.Span) *index {
	x := &index{pattern: p}
	for _, m := range matches {
		x.all = x.all.with(entry{Match: m, end: extent(m.Span).End})
		for _, h := range m.Holes {
			if !slices.Contains(x.names, h.Name) {
				x.names = append(x.names, h.Name)
			}
		}
	}
	return x
}

// keyOf returns a bit for each of the index's names that is among the wanted ones and the holes, and a hash of their values.
func (x *index) keyOf(holes []code.Hole, wanted uint64) (shared, values uint64) {
	for _, h := range holes {
		if i := slices.Index(x.names, h.Name); i >= 0 && wanted&(1<<(i%64)) != 0 {
			shared, values = shared|1<<(i%64), values+h.Value*uint64(2*i+1)
		}
	}
	return shared, values
}

func (x *index) agreeingWith(holes []code.Hole) entries {
	shared, values := x.keyOf(holes, ^uint64(0))
	if shared == 0 {
		return x.all
	}
	if x.byHoles[shared] == nil {
		groups := map[uint64]entries{}
		for _, e := range x.all {
			_, key := x.keyOf(e.Holes, shared)
			groups[key] = groups[key].with(e)
		}
		if x.byHoles == nil {
			x.byHoles = map[uint64]map[uint64]entries{}
		}
		x.byHoles[shared] = groups
	}
	return x.byHoles[shared][values]
}

// firstPast returns the first entry that reaches past an offset, or nil.
func (es entries) firstPast(offset int) *entry {
	if i := sort.Search(len(es), func(i int) bool { return es[i].furthest > offset }); i < len(es) {
		return &es[i]
	}
	return nil
}

// outermostAround returns the first entry that starts before an offset and reaches past it, or nil.
func (es entries) outermostAround(offset int) *entry {
	if e := es.firstPast(offset); e != nil && e.Start < offset {
		return e
	}
	return nil
}

func (es entries) anyOverlaps(s code.Span) bool {
	e := es.firstPast(s.Start)
	return e != nil && e.Start < s.End && s.Start < s.End
}

func (es entries) anyStartsIn(s code.Span) bool {
	i := sort.Search(len(es), func(i int) bool { return es[i].Start >= s.Start })
	return i < len(es) && es[i].Start < s.End
}

// Agreeing returns a test of whether some holes agree with those of any of a pattern's matches.
func Agreeing(matches [][]code.Hole) func([]code.Hole) bool {
	asMatches := make([]code.Match, len(matches))
	for i, holes := range matches {
		asMatches[i].Holes = holes
	}
	x := newIndex(nil, asMatches, func(s code.Span) code.Span { return s })
	return func(holes []code.Hole) bool { return len(x.agreeingWith(holes)) > 0 }
}
