package code

import (
	"errors"
	"slices"
	"strings"
)

// A Match is where a pattern fits, and what its named holes stood for.
type Match struct {
	Span
	Holes []Hole
}

// ErrTooHard says that a search has used up its steps. Real code never does.
var ErrTooHard = errors.New("it is too long or too deeply nested to be searched for this pattern")

// A search may take this many steps, and as many more for each token.
const baseSteps, stepsPerToken = 2_000_000, 30

type matcher struct {
	*File
	steps   []step
	taken   [][2]int32 // for each step, the tokens that it took
	ends    []int32    // a stack of the places where holes may stop
	left    int        // of the steps that it may take
	first   int32
	matches []Match
}

// FindIn returns the matches in a file, by their starts.
func (p *Pattern) FindIn(f *File) ([]Match, error) {
	f.readTokens()
	m := &matcher{File: f, steps: p.in(f.Language), left: baseSteps + stepsPerToken*len(f.tokens)}
	m.taken = make([][2]int32, len(m.steps))
	if len(m.steps) == 0 {
		return nil, nil
	}
	s := &m.steps[0]
	for n := range f.tokens {
		i, t := int32(n), &f.tokens[n]
		if s.kind == literal && t.kind != quoted && (int(t.end-t.start) != len(s.text) || f.Text[t.start]|0x20 != s.text[0]|0x20) {
			continue // as nearly all do
		}
		if s.kind == hole && !f.continuesOperand(i) || s.kind != hole && m.fits(s, i) {
			m.first = i
			m.from(0, i)
			if m.left <= 0 {
				return nil, ErrTooHard
			}
		}
	}
	return m.matches, nil
}

// fits compares one token with a step that takes one.
func (m *matcher) fits(s *step, i int32) bool {
	if int(i) >= len(m.tokens) {
		return false
	}
	t := &m.tokens[i]
	if t.kind == quoted && s.kind != str && !m.is(bareWords) {
		return false
	}
	isBare := m.is(bareWords) && (t.kind != quoted || !m.is(foldsCase) || m.Text[t.start] != '\'')
	switch {
	case t.kind == filler:
		return false
	case s.kind == str:
		return (t.kind == quoted || t.kind == name && isBare && len(s.pieces) == 1) && FitsPieces(s.pieces, m.fold(m.valueOf(i)))
	case t.kind == quoted && (!isBare || !s.isName):
		return false
	}
	word := m.valueOf(i)
	if s.kind == prefix {
		word = word[:min(len(word), len(s.text))]
	}
	return word == s.text || m.is(foldsCase) && len(word) == len(s.text) && strings.EqualFold(word, s.text)
}

// from matches the steps from n on with the tokens from i on, and notes what it finds.
func (m *matcher) from(n int, i int32) bool {
	m.left--
	switch {
	case m.left <= 0:
		return false
	case n == len(m.steps):
		return m.note(i)
	}
	s := &m.steps[n]
	switch end := m.afterOptional(i); {
	case s.kind == dots:
		return m.fromDots(n, i)
	case end != i && n > 0 && (s.kind == hole || !m.fits(s, i)):
		return m.from(n, end)
	case s.kind == hole && m.fromHole(n, i):
		return true
	case s.kind != hole && m.fits(s, i) && (!s.isCloser || m.tokens[i].partner == m.taken[s.within][0]):
		m.taken[n] = [2]int32{i, i + 1}
		if m.from(n+1, i+1) {
			return true
		}
	}
	if n == 0 {
		return false
	}
	switch {
	case s.text == "," && s.kind == literal && n+1 < len(m.steps) && m.steps[n+1].kind == dots && m.from(n+2, i):
		return true // dots that match nothing take a comma along
	case s.text == ";" && s.kind == literal && m.isBetweenStatements(i), s.isCloser && m.isNeverClosed(s) && m.isBetweenStatements(i):
		return m.from(n+1, i)
	}
	if end := m.afterTypeArguments(i); s.text == "(" && end != none {
		return m.from(n, end)
	}
	return m.isLayout(i, s) && m.from(n, i+1)
}

// afterOptional returns the token after the optional words that start at i, such as SQL's IF EXISTS, or else i.
func (m *matcher) afterOptional(i int32) int32 {
	for _, words := range m.optional {
		n := 0
		for n < len(words) && m.fits(&step{text: words[n], isName: true}, i+int32(n)) {
			n++
		}
		if n == len(words) {
			return i + int32(n)
		}
	}
	return i
}

func (m *matcher) isNeverClosed(s *step) bool { return m.tokens[m.taken[s.within][0]].kind != opener }

func (m *matcher) isBetweenStatements(i int32) bool {
	m.readNodes()
	if int(i) >= len(m.tokens) || m.tokens[i].kind == closer {
		return true
	}
	n := m.nodes[m.tokens[i].node]
	return n.first == i && !n.isItem
}

// isLayout reports whether a token may stand in the code, though the pattern lacks it.
func (m *matcher) isLayout(i int32, next *step) bool {
	switch m.textOf(i) {
	case "":
		return false
	case ";":
		return next.kind != hole || m.tokens[i-1].kind != name
	case ",":
		return next.isCloser
	case "?", "!", "&":
		return isDot(next.text) && m.dotAt(i) != none
	case "(":
		return m.onlyWraps(i)
	case ")":
		return m.tokens[i].partner > m.first && m.onlyWraps(m.tokens[i].partner)
	}
	isPrefixed := m.tokens[i-1].kind == name && (i < 2 || !m.continuesString(i-1))
	return m.tokens[i].kind == filler || m.continuesString(i) && !isPrefixed
}

// afterTypeArguments returns the "(" of a call such as get<User>(…), if its types start at i, or none.
func (m *matcher) afterTypeArguments(i int32) int32 {
	const maxTokens = 50
	if m.isSign(i, "::") {
		i++
	}
	depth := 0
	for at := i; m.isSign(i, "<") && m.touches(i) && int(at) < len(m.tokens) && at < i+maxTokens; at = m.after(at) {
		depth += strings.Count(m.textOf(at), "<") - strings.Count(strings.TrimPrefix(m.textOf(at), "=>"), ">")
		if depth == 0 && m.isSign(at+1, "(") {
			return at + 1
		} else if depth == 0 {
			break
		}
	}
	return none
}

// onlyWraps reports whether a round bracket is one that a formatter puts around a long expression.
func (m *matcher) onlyWraps(open int32) bool {
	return m.tokens[open].kind == opener && m.startsLine(open+1) && !m.continuesOperand(open) && !m.is(foldsCase)
}

// limitOf returns the token at which dots must stop: the end of their bracket, or else of their statement.
func (m *matcher) limitOf(s *step, i int32) int32 {
	if s.within == none && m.actions != nil {
		return m.statementEnd(i - 1) // once a pattern has reached one action, it stays there
	} else if s.within == none {
		return max(m.statementEnd(m.first), m.statementEnd(i-1))
	} else if m.isNeverClosed(s) {
		return m.statementEnd(m.taken[s.within][0])
	}
	return m.tokens[m.taken[s.within][0]].partner
}

// statementEnd takes an item that stands in no bracket of its own, such as one action of ALTER TABLE, for a statement.
func (m *matcher) statementEnd(i int32) int32 {
	m.readNodes()
	n := m.nodes[m.tokens[i].node]
	for n.isItem && (m.actions == nil || n.bracket != none) && m.left > 0 {
		n, m.left = m.nodes[n.parent], m.left-1
	}
	return n.end
}

func (m *matcher) fromDots(n int, i int32) (found bool) {
	next, limit := &m.steps[n+1], m.limitOf(&m.steps[n], i)
	if next.isCloser {
		return m.from(n+1, max(i, limit))
	}
	// What a later hole stands for depends on where the dots stop, so then every way counts.
	wantsAll := slices.ContainsFunc(m.steps[n:], func(s step) bool { return s.kind == hole && s.text != "" })
	if next.text == "," && next.kind == literal && (m.steps[n-1].text == "," || m.steps[n].within == n-1) {
		found = m.from(n+2, i)
	}
	for ; m.left > 0 && (!found || wantsAll); i = m.after(i) {
		isAtEnd := i >= limit || m.tokens[i].kind == closer
		if isAtEnd && m.steps[n].within == none && next.text != ">" {
			break
		}
		if next.kind != hole || isAtEnd || !m.continuesOperand(i) {
			found = m.from(n+1, i) || found
		}
		if isAtEnd {
			break
		}
	}
	return found
}

func (m *matcher) fromHole(n int, i int32) bool {
	if n > 0 && m.steps[n-1].isName && m.steps[n-1].kind != hole && m.startsLine(i) && m.isBetweenStatements(i) {
		return false // "return $X" is not a bare return and the next statement
	}
	base, isLast := len(m.ends), n+1 == len(m.steps)
	m.ends = m.operandEnds(m.ends, i, !isLast)
	ends := m.ends[base:]
	defer func() { m.ends = m.ends[:base] }()
	m.left -= len(ends)
	if isMethod := n > 0 && isDot(m.steps[n-1].text); !isMethod || isLast {
		slices.Reverse(ends)
	}
	return slices.ContainsFunc(ends, func(end int32) bool {
		m.taken[n] = [2]int32{i, end}
		earlier := m.firstHole(m.steps[n].text)
		return (earlier == n || earlier == none || m.hole(earlier) == m.hole(n)) && m.from(n+1, end)
	})
}

// firstHole returns the first step that is a hole of that name, or none.
func (m *matcher) firstHole(name string) int {
	return slices.IndexFunc(m.steps, func(s step) bool { return s.kind == hole && s.text == name && name != "" })
}

func (m *matcher) hole(n int) Hole {
	m.left -= int(m.taken[n][1] - m.taken[n][0])
	return m.holeOfTokens(m.steps[n].text, m.taken[n][0], m.taken[n][1])
}

func (m *matcher) note(end int32) bool {
	found := Match{Span: m.spanOf(m.first, end)}
	for n, s := range m.steps {
		if s.kind == hole && m.firstHole(s.text) == n {
			found.Holes = append(found.Holes, m.hole(n))
		}
	}
	m.matches, m.left = append(m.matches, found), m.left-stepsPerToken/2
	return true
}
