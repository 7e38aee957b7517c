package pattern

import (
	"errors"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	// maxLength is the length of the longest line pattern, in bytes.
	maxLength = 1000

	// maxSteps bounds a pattern once its repeats are written out. Matching costs up to that much for each character.
	maxSteps = 2000
)

// A Line is a Go regular expression for one line of code. It is compiled
// only when a text holds its literal parts, so hundreds of them cost little.
type Line struct {
	needles []string // a line that matches holds one of these, in lower case; nil if nothing is certain
	regexp  func() *regexp.Regexp
}

const lineRemedy = `write a Go regular expression for one risky line, in single quotes: 'instance_types\s*='`

// unlikeLines have no character in common. A pattern that matches them all tells no line from another.
var unlikeLines = []string{"x", "Q", "7", "}", "é"}

// NewLine prepares expr. An error completes the sentence "the pattern …".
func NewLine(expr string) (*Line, error) {
	if len(expr) > maxLength {
		return nil, hint.Errorf("is longer than %d bytes", maxLength).Fix(lineRemedy)
	}
	if strings.ContainsFunc(expr, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
		return nil, hint.Errorf(`holds a line break or a control character, as "\b" between double quotes is`).Fix(lineRemedy)
	}
	parsed, err := syntax.Parse(expr, syntax.Perl)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, hint.Errorf("does not compile: %s in %s", fault.Code, text.Quote(fault.Expr)).Fix(lineRemedy)
	} else if err != nil {
		return nil, err
	}
	if steps(parsed) > maxSteps {
		return nil, hint.Errorf("repeats too much to be matched quickly").Fix(lineRemedy)
	}
	p := &Line{needlesOf(parsed), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })}
	switch {
	case len(p.needles) > 0 && !slices.ContainsFunc(p.needles, func(needle string) bool { return !strings.Contains(needle, "\n") }):
		return nil, hint.Errorf("needs a line break, and so matches no single line").Fix(lineRemedy)
	case !slices.ContainsFunc(unlikeLines, func(line string) bool { return !p.Matches(line, text.Lower(line)) }):
		return nil, hint.Errorf("matches every line").Fix(lineRemedy)
	}
	return p, nil
}

// Lines is a text made ready for a quick look by many patterns.
type Lines struct {
	each    []string
	starts  []int // of each line in lowered
	lowered string
	triples [tripleBits / 64]uint64 // a bit for each run of three bytes that it holds
}

// tripleBits leaves most bits clear for the few kilobytes that an edit usually has.
const tripleBits = 1 << 14

func tripleAt(s string, i int) uint32 {
	const spread = 2654435761 // Knuth's multiplier
	return (uint32(s[i]) | uint32(s[i+1])<<8 | uint32(s[i+2])<<16) * spread >> 18 % tripleBits
}

// NewLines prepares a text.
func NewLines(lines []string) *Lines {
	l := &Lines{each: lines, lowered: text.Lower(strings.Join(lines, "\n"))}
	start := 0
	for line := range strings.Lines(l.lowered) {
		l.starts, start = append(l.starts, start), start+len(line)
	}
	for i := 0; i+3 <= len(l.lowered); i++ {
		bit := tripleAt(l.lowered, i)
		l.triples[bit/64] |= 1 << (bit % 64)
	}
	return l
}

func (l *Lines) hold(needle string) bool {
	for i := 0; i+3 <= len(needle); i++ {
		if bit := tripleAt(needle, i); l.triples[bit/64]&(1<<(bit%64)) == 0 {
			return false
		}
	}
	return strings.Contains(l.lowered, needle)
}

// MayMatch reports whether any of the lines could match.
func (l *Lines) MayMatch(p *Line) bool {
	return p.needles == nil || slices.ContainsFunc(p.needles, l.hold)
}

// Matching returns the indexes of the lines that match any of the patterns, in order.
func (l *Lines) Matching(patterns []*Line) (matching []int) {
	for _, p := range patterns {
		for i := range l.holding(p.needles) {
			if p.regexp().MatchString(l.each[i]) {
				matching = append(matching, i)
			}
		}
	}
	slices.Sort(matching)
	return slices.Compact(matching)
}

// holding yields the lines that hold a needle, or all if there is none.
func (l *Lines) holding(needles []string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; needles == nil && i < len(l.each); i++ {
			if !yield(i) {
				return
			}
		}
		for _, needle := range needles {
			for line := 0; line < len(l.starts); line++ {
				at := strings.Index(l.lowered[l.starts[line]:], needle)
				if at < 0 {
					break
				}
				line = sort.SearchInts(l.starts, l.starts[line]+at+1) - 1
				if !yield(line) {
					return
				}
			}
		}
	}
}

// Matches reports whether a line matches. It takes the line as it is, and as text.Lower gives it.
func (p *Line) Matches(line, lowered string) bool {
	holdsNeedle := p.needles == nil || slices.ContainsFunc(p.needles, func(needle string) bool { return strings.Contains(lowered, needle) })
	return holdsNeedle && p.regexp().MatchString(line)
}

func steps(re *syntax.Regexp) int {
	n := 1
	for _, sub := range re.Sub {
		n += steps(sub)
	}
	return n * max(1, re.Min, re.Max)
}

// needlesOf returns literals of which every match holds one, or nil if there are none such.
func needlesOf(re *syntax.Regexp) []string {
	var needles []string
	switch {
	case re.Op == syntax.OpLiteral:
		return []string{text.Lower(string(re.Rune))}
	case re.Op == syntax.OpCapture, re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Min > 0:
		return needlesOf(re.Sub[0])
	case re.Op == syntax.OpAlternate:
		for _, sub := range re.Sub {
			own := needlesOf(sub)
			if own == nil {
				return nil
			}
			needles = append(needles, own...)
		}
	case re.Op == syntax.OpConcat:
		for _, sub := range re.Sub {
			if own := needlesOf(sub); shortest(own) > shortest(needles) {
				needles = own
			}
		}
	}
	return needles
}

func shortest(needles []string) int {
	if len(needles) == 0 {
		return 0
	}
	return len(slices.MinFunc(needles, func(a, b string) int { return len(a) - len(b) }))
}
