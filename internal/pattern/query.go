package pattern

import (
	"cmp"
	"slices"

	"github.com/multidim-go/multidim/internal/code"
)

// A Reach says where `unless` is looked for.
type Reach string

const (
	InPart   Reach = "part"
	InBlock  Reach = "block"
	InFile   Reach = "file"
	InChange Reach = "change" // which a single file cannot tell, so Filters leave it to the caller
)

// Filters say which matches count.
type Filters struct {
	Unless, Inside, Outside []*Pattern
	UnlessIn                Reach
}

// All returns the patterns that the filters look for in a file.
func (f Filters) All() []*Pattern {
	if f.UnlessIn == InChange {
		return slices.Concat(f.Inside, f.Outside)
	}
	return slices.Concat(f.Unless, f.Inside, f.Outside)
}

// A Match is one that the filters keep. Its holes include those of what it is inside.
type Match struct {
	code.Match
	Pattern *Pattern
}

// Find returns the matches of some patterns that the filters keep, by their starts. The error is code.ErrTooHard.
func (f Filters) Find(patterns []*Pattern, t *Text) (kept []Match, err error) {
	var s *sieve
	for _, p := range patterns {
		matches, err := p.FindIn(t)
		if len(matches) > 0 && s == nil {
			s, err = f.sieveFor(t)
		}
		if err != nil {
			return nil, err
		}
		kept = slices.Grow(kept, len(matches))
		for _, m := range matches {
			if s.keeps(&m) {
				kept = append(kept, Match{m, p})
			}
		}
	}
	slices.SortStableFunc(kept, func(a, b Match) int { return a.Start - b.Start })
	return kept, nil
}

// A sieve is the filters' own matches in one text.
type sieve struct {
	Filters
	text                    *Text
	unless, inside, outside []*index
}

func (f Filters) sieveFor(t *Text) (s *sieve, err error) {
	s = &sieve{Filters: f, text: t}
	indexAll := func(patterns []*Pattern, extent func(code.Span) code.Span) (indexes []*index) {
		for _, p := range patterns {
			matches, findErr := p.FindIn(t)
			if len(s.outside) > 0 { // what the lesson does not read excuses nothing
				matches = slices.DeleteFunc(slices.Clone(matches), s.isLeftOut)
			}
			indexes, err = append(indexes, newIndex(p, matches, extent)), cmp.Or(err, findErr)
		}
		return indexes
	}
	s.inside = indexAll(f.Inside, t.Region)
	s.outside = indexAll(f.Outside, t.Region)
	if f.UnlessIn != InChange {
		s.unless = indexAll(f.Unless, func(match code.Span) code.Span { return match })
	}
	return s, err
}

func (s *sieve) keeps(m *code.Match) bool {
	var around *entry
	for _, regions := range s.inside {
		if e := regions.agreeingWith(m.Holes).outermostAround(m.Start); e != nil && (around == nil || e.Start < around.Start) {
			around = e
		}
	}
	if around == nil && len(s.inside) > 0 {
		return false
	}
	for i := 0; around != nil && i < len(around.Holes); i++ {
		if !slices.Contains(m.Holes, around.Holes[i]) {
			m.Holes = append(slices.Clip(m.Holes), around.Holes[i])
		}
	}
	isExcused := func(excuses *index) bool { return s.excuses(excuses, *m, around) }
	return !s.isLeftOut(*m) && !slices.ContainsFunc(s.unless, isExcused)
}

// isLeftOut reports whether a match lies within what an `outside` pattern opens.
func (s *sieve) isLeftOut(m code.Match) bool {
	return slices.ContainsFunc(s.outside, func(regions *index) bool { return regions.agreeingWith(m.Holes).outermostAround(m.Start) != nil })
}

// excuses reports whether one of the unless patterns occurs near enough. around is what `inside` matched, or nil.
func (s *sieve) excuses(excuses *index, m code.Match, around *entry) bool {
	found, t := excuses.agreeingWith(m.Holes), s.text
	if len(found) == 0 || s.UnlessIn == InFile {
		return len(found) > 0
	}
	reach := t.Part(m.Span)
	switch {
	case s.UnlessIn == InBlock && around != nil:
		reach = t.Part(around.Span)
		reach.End = max(reach.End, around.end)
	case s.UnlessIn == InBlock:
		block := t.Block(m.Span)
		reach = code.Span{Start: min(reach.Start, block.Start), End: max(reach.End, block.End)}
	}
	if !excuses.pattern.IsRegexp() {
		return found.anyStartsIn(reach)
	}
	// A formatter may move a comment from the match's own line to an end of its statement.
	for _, commented := range []code.Span{reach, t.StatementOf(m.Span).Span} {
		if above, behind := t.CommentsAround(commented); found.anyOverlaps(above) || found.anyOverlaps(behind) {
			return true
		}
	}
	return found.anyOverlaps(reach)
}
