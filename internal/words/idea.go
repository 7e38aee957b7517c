package words

import (
	"slices"
	"strings"
	"unicode"

	"github.com/multidim-go/multidim/internal/text"
)

// An Idea is a text reduced to what it says. It drops case, accents,
// punctuation and empty words. It keeps word order, negation, prepositions,
// numbers with their unit, signs, flags, operators, brackets and symbols.
type Idea struct {
	Key   string // equal for two texts that say the same
	parts []string
}

// casedUnit matches the units whose meaning turns on case: Mb and MB, mW and MW.
var casedUnit = text.LazyRegexp(`^(?:[kKmMgGtTpP][iI]?([bB])(?:ps|PS)?|([bB])(?:ps|PS)?|([mM])(?i:w|wh|hz|v|j|pa)?)$`)

// NewIdea reduces s.
func NewIdea(s string) Idea {
	var parts []string
	for rest := s; rest != ""; {
		end := breakAfter(rest, piece)
		parts = appendParts(parts, Tokenize(rest[:end]))
		rest = rest[end:]
	}
	if len(parts) == 0 {
		return Idea{Key: text.WithoutSpace(text.Fold(s))}
	}
	return Idea{Key: strings.Join(parts, " "), parts: parts}
}

// appendParts appends what the tokens add to an idea.
func appendParts(parts []string, tokens []Token) []string {
	parts = slices.Grow(parts, len(tokens))
	for i, t := range tokens {
		switch t.Kind {
		case Number:
			digits := strings.TrimRightFunc(t.Raw, unicode.IsLetter)
			parts = append(parts, text.Lower(digits))
			if unit := t.Raw[len(digits):]; unit != "" {
				parts = append(parts, withUnitCase(unit, true))
			}
		case Word:
			if keepsCase(tokens, i) {
				parts = append(parts, t.Raw) // -d is not -D
				continue
			}
			// An article has a word after it; the A of "plan A" has none.
			if !EmptyWords()[t.Text] || t.Text == "a" && tokenAt(tokens, i+1).Kind == Symbol {
				parts = appendWord(parts, t, tokenAt(tokens, i-1).Kind == Number)
			}
		case Unspaced:
			parts = append(parts, t.Text)
		case Symbol:
			if carriesMeaning(tokens, i) {
				parts = append(parts, strings.ReplaceAll(t.Text, enDash, "-"))
			}
		}
	}
	return parts
}

func appendWord(parts []string, t Token, afterNumber bool) []string {
	switch t.Text {
	case "cannot", "can't":
		return append(parts, "can", "not")
	case "won't":
		return append(parts, "will", "not")
	}
	if verb, ok := strings.CutSuffix(t.Text, "n't"); ok {
		return append(parts, verb, "not")
	}
	return append(parts, strings.ReplaceAll(withUnitCase(t.Raw, afterNumber), "'", ""))
}

func withUnitCase(w string, afterNumber bool) string {
	folded := text.Lower(w)
	if len(w) > len("MiBps") || !afterNumber && (len(w) < 2 || !strings.Contains(folded[1:], "b")) {
		return folded
	}
	if m := casedUnit().FindStringSubmatch(w); m != nil && strings.ContainsAny(m[1]+m[2]+m[3], "BM") {
		return strings.ToUpper(folded)
	}
	return folded
}

// Key returns the same-idea key of s.
func Key(s string) string { return NewIdea(s).Key }

// Size is the number of words and signs in the idea.
func (a Idea) Size() int { return len(a.parts) }

// Likeness is how far two ideas agree.
type Likeness int

const (
	Different Likeness = iota
	Near               // one is the other with little added
	Same
)

// minNearWords is the length below which one added word makes another idea.
const minNearWords = 4

// Compare tells a copy and a near copy from another idea. A substitution makes
// another idea, and so does an added negation, operator or one-letter name.
func (a Idea) Compare(b Idea) Likeness {
	if a.Key == b.Key {
		return Same
	}
	short, long := a.parts, b.parts
	if len(short) > len(long) {
		short, long = long, short
	}
	spare := len(long) - len(short)
	if len(short) < minNearWords || spare*2 > len(short) {
		return Different
	}
	i := 0
	for _, part := range long {
		switch {
		case i < len(short) && sameWord(part, short[i]):
			i++
		case spare == 0 || changesMeaning(part):
			return Different
		default:
			spare--
		}
	}
	return Near
}

func sameWord(a, b string) bool {
	return a == b || len(a) > 2 && len(b) > 2 && a[:3] == b[:3] && Stem(a) == Stem(b)
}

func changesMeaning(part string) bool {
	return Negations()[part] || len(part) == 1 && !isDigit(part[0])
}
