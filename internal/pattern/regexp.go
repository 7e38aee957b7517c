package pattern

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/multidim-go/multidim/internal/code"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// maxSteps bounds a regular expression once its repeats are written out. Matching costs up to that much for each character.
const maxSteps = 2000

// A lineRegexp is a Go regular expression for one line of code. It is compiled
// only when a text holds its literal parts, so hundreds of them cost little.
type lineRegexp struct {
	needles   []string // a line that matches holds one of these, in lower case; nil if nothing is certain
	hasGroups bool     // named ones
	regexp    func() *regexp.Regexp
}

const lineRemedy = `write a Go regular expression for one risky line, in single quotes: 'instance_types\s*='`

// unlikeLines have no character in common. A pattern that matches them all tells no line from another.
var unlikeLines = []string{"x", "Q", "7", "}", "é"}

func newRegexp(expr string) (*lineRegexp, error) {
	if strings.ContainsFunc(expr, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
		return nil, hint.Errorf(`holds a line break or a control character, as "\b" between double quotes is`).Fix(lineRemedy)
	}
	parsed, err := syntax.Parse(expr, syntax.Perl)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, hint.Errorf("does not compile: %s in %s", fault.Code, text.Quote(fault.Expr)).Fix("%s", remedyFor(fault.Expr))
	} else if err != nil {
		return nil, err
	}
	if steps(parsed) > maxSteps {
		return nil, hint.Errorf("repeats too much to be matched quickly").Fix(lineRemedy)
	}
	p := &lineRegexp{needlesOf(parsed), strings.Join(parsed.CapNames(), "") != "", sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })}
	switch {
	case len(p.needles) > 0 && !slices.ContainsFunc(p.needles, func(needle string) bool { return !strings.Contains(needle, "\n") }):
		return nil, hint.Errorf("needs a line break, and so matches no single line").Fix(lineRemedy + `; a pattern of code, with match = "code", may span lines`)
	case !slices.ContainsFunc(unlikeLines, func(line string) bool { return !p.matches(line) }):
		return nil, hint.Errorf("matches every line").Fix(lineRemedy)
	}
	return p, nil
}

func remedyFor(fault string) string {
	if strings.HasPrefix(fault, "(?!") || strings.HasPrefix(fault, "(?<!") {
		return "Go has no look-around; take that part out, and give what must not be there as `unless`"
	}
	return lineRemedy
}

func (p *lineRegexp) matches(line string) bool {
	lowered := text.Lower(line)
	holdsNeedle := p.needles == nil || slices.ContainsFunc(p.needles, func(needle string) bool { return strings.Contains(lowered, needle) })
	return holdsNeedle && p.regexp().MatchString(line)
}

// maxInLine is how many matches of one line are told apart.
const maxInLine = 1000

// findIn returns the matches in order. One that is empty takes a byte, and one that starts with white space starts after that.
func (p *lineRegexp) findIn(t *Text) (matches []code.Match) {
	for _, number := range t.linesHolding(p.needles) {
		line := t.Lines(number, number)
		find := p.regexp().FindAllStringIndex
		if p.hasGroups {
			find = p.regexp().FindAllStringSubmatchIndex
		}
		for _, found := range find(t.At(line), maxInLine) {
			m := code.Match{Span: code.Span{Start: line.Start + found[0], End: line.Start + max(found[1], found[0]+1)}}
			m.End = min(m.End, len(t.Text))
			if rest := strings.TrimLeft(t.At(m.Span), " \t"); rest != "" {
				m.Start = m.End - len(rest)
			}
			for i, name := range p.regexp().SubexpNames() {
				if name != "" && found[2*i] >= 0 {
					m.Holes = append(m.Holes, t.HoleOf(name, t.At(line)[found[2*i]:found[2*i+1]]))
				}
			}
			matches = append(matches, m)
		}
	}
	return matches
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

// plainParts are what a regular expression may hold besides characters that stand for themselves, and how each is shown.
var plainParts = strings.NewReplacer(`(?i)`, "", `\b`, "", `^\s*`, "", `\s+`, " ", `\s*`, " ", `\s`, " ", `.*`, "…", `.+`, "…",
	`\w+`, "…", `\S+`, "…", `\d+`, "N")

var escapedSign = text.LazyRegexp(`\\([^\w\s])`)

// Readable shows a regular expression as the code that it matches, if it is simple, or between slashes, if it is short. Otherwise it returns "".
func Readable(expr string) string {
	const short = 40
	plain := strings.TrimSpace(strings.TrimPrefix(plainParts.Replace(expr), "^"))
	if plain != "" && !strings.ContainsAny(escapedSign().ReplaceAllString(plain, ""), `\[](){}|*+?^$`) {
		return escapedSign().ReplaceAllString(plain, "$1")
	} else if len(expr) <= short {
		return "/" + expr + "/"
	}
	return ""
}

// AnyCase starts a regular expression in which case does not count.
const AnyCase = "(?i)"

// Alternatives returns the patterns that one is made of: those between the bars of a regular expression, outside any bracket. Each keeps its AnyCase.
func Alternatives(written string, isCode bool) (all []string) {
	expr, isRegexp := RegexpIn(written, isCode)
	if !isRegexp {
		return []string{"\x00" + written} // which no regular expression equals
	}
	rest := strings.TrimPrefix(expr, AnyCase)
	flag, start := expr[:len(expr)-len(rest)], 0
	for at := 0; at <= len(rest); at++ {
		if at < len(rest) && rest[at] != '|' {
			continue
		}
		// A bar within brackets, or after a backslash, leaves a piece before it that does not parse.
		if _, err := syntax.Parse(rest[start:at], syntax.Perl); err == nil {
			all, start = append(all, flag+rest[start:at]), at+1
		}
	}
	return all
}
