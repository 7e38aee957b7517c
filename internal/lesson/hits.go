package lesson

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/code"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A hit is the matches in one statement whose holes are the same.
type hit struct {
	match     pattern.Match // the first on a changed line, or else the first
	statement code.Statement
	count     int
	isChanged bool // the match's line is
	isSetting bool

	digest   pattern.Digest // of the statement
	kind     uint64         // two hits are never the same unless this is: their holes, and what a setting stands under
	identity uint64         // two hits are the same if this is
	ownLines uint64         // for touches: also if this is

	became    *hit // the hit that it was edited into, where it stands
	cancelled bool
	place     *Place // once the file has been compared
}

var seed = maphash.MakeSeed()

func hashOf(parts ...uint64) (sum uint64) {
	for _, part := range parts {
		sum = maphash.Comparable(seed, [2]uint64{sum, part})
	}
	return sum
}

// A query is one key of a lesson.
type query struct {
	patterns []*pattern.Pattern
	filters  pattern.Filters
	key      key
	byLine   bool // matches on different lines are different hits
}

// maxNesting is how many matches may hold each byte of a file, on average.
const maxNesting = 100

// hitsIn returns the hits in order.
func (s *side) hitsIn(q query) (hits []*hit, err error) {
	matches, err := q.filters.Find(q.patterns, s.Text)
	type group struct {
		start, line int
		holes       uint64
	}
	groups, ofLines := make(map[group]*hit, len(matches)), map[code.Span]uint64{}
	room := maxNesting * len(s.Text.Text) // for the bytes of own lines
	for _, m := range matches {
		first, last := s.LinesOf(m.Span)
		if s.cells != nil && isInCell(m.Pattern, s.cells, s.number(first)) {
			continue
		}
		statement := s.StatementOf(m.Span)
		g := group{start: statement.Start}
		if q.byLine {
			g.line = first
		}
		for _, hole := range m.Holes {
			g.holes += hashOf(maphash.String(seed, hole.Name), hole.Value)
		}
		h := groups[g]
		if h == nil {
			h = s.newHit(m, statement, g.holes, q.key)
			groups[g], hits = h, append(hits, h)
		}
		h.count++
		if !h.isChanged && s.isChanged(first) {
			h.match, h.isChanged = m, true
		}
		if q.key == touches {
			lines := s.Lines(first, last)
			if _, isKnown := ofLines[lines]; !isKnown {
				ofLines[lines], room = maphash.String(seed, pattern.WithoutLayout(s.At(lines))), room-(lines.End-lines.Start)
			}
			if room < 0 {
				return nil, code.ErrTooHard
			}
			own := hashOf(h.kind, ofLines[lines])
			h.ownLines += own
			if !isWithin(m.Span, statement) {
				h.identity += own
			}
		}
	}
	return hits, err
}

// isInCell reports whether a regular expression matches a line of a notebook as code too. The view of its cells then judges that.
func isInCell(p *pattern.Pattern, cells *code.Notebook, rawLine int) bool {
	matches, _ := p.FindIn(pattern.NewText(cells.CodeOn(rawLine), code.Lines))
	return len(matches) > 0
}

func isWithin(match code.Span, s code.Statement) bool {
	return s.Start <= match.Start && match.End <= s.End
}

func (s *side) newHit(m pattern.Match, statement code.Statement, holes uint64, k key) *hit {
	under, isSetting := s.Setting(statement)
	h := &hit{match: m, statement: statement, isSetting: isSetting, digest: pattern.DigestOf(s.TextOf(statement)), kind: hashOf(holes, under)}
	h.identity = hashOf(h.kind, uint64(h.digest))
	if k == touches && m.Pattern.IsRegexp() {
		h.identity += maphash.String(seed, text.WithoutSpace(s.CommentsOf(statement)))
	}
	return h
}

// lines returns the first and the last line of a hit's match and statement together.
func (s *side) lines(h *hit) (first, last int) {
	return s.LinesOf(code.Span{Start: min(h.statement.Start, h.match.Start), End: max(h.statement.End, h.match.End)})
}

// A place keeps this much of its statement, so that a hit does not keep its whole file in memory.
const (
	maxLinesKept = 12
	maxLineKept  = 400 // bytes
	maxOpening   = 24  // bytes of the match itself
)

// placeOf quotes a hit.
func (s *side) placeOf(h *hit) *Place {
	line := s.LineOf(h.match.Start)
	first, last := s.lines(h)
	p := &Place{Line: s.number(line), Digest: h.digest, pattern: h.match.Pattern.Written}
	p.opening = strings.Clone(s.At(code.Span{Start: h.match.Start, End: min(h.match.End, h.match.Start+maxOpening)}))
	p.EndLine = max(p.Line, s.number(last))
	if line-first >= maxLinesKept {
		first = line - maxLinesKept/2
	}
	var shown []string
	isAsWritten := true
	for n := first; n <= min(last, first+maxLinesKept-1); n++ {
		span := s.Lines(n, n)
		if n == line && h.match.Start-span.Start > maxLineKept/2 {
			span = code.Span{Start: max(span.Start, h.statement.Start), End: min(span.End, h.statement.End)}
		}
		shown = append(shown, text.Excerpt(s.At(span), maxLineKept))
		isAsWritten = isAsWritten && strings.HasPrefix(s.At(span), shown[len(shown)-1])
	}
	p.Text, p.LinesAbove = strings.Join(shown, "\n"), line-first
	statement := s.TextOf(h.statement)
	switch excerpt := text.Excerpt(statement, maxLineKept); {
	case isAsWritten && excerpt == statement:
		p.Statement = excerpt
	case len(shown) > 1 && !strings.HasPrefix(statement, excerpt): // a secret may only show as one once its lines are joined
		p.Text, p.LinesAbove = excerpt, 0
	}
	return p
}

func leftOf(hits []*hit) []*hit { return slice.Keep(hits, func(h *hit) bool { return !h.cancelled }) }

// cancelEqual pairs off the hits that have the same key. A key of zero pairs with none.
func cancelEqual(before, after []*hit, keyOf func(*hit) uint64) {
	gone := map[uint64][]*hit{}
	for _, h := range slices.Backward(before) {
		if key := keyOf(h); !h.cancelled && key != 0 {
			gone[key] = append(gone[key], h)
		}
	}
	for i := 0; i < len(after) && len(gone) > 0; i++ {
		if h, key := after[i], keyOf(after[i]); !h.cancelled && len(gone[key]) > 0 {
			last := len(gone[key]) - 1
			h.cancelled, gone[key][last].cancelled, gone[key] = true, true, gone[key][:last]
		}
	}
}
