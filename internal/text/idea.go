package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Idea is a text reduced to what it says. It drops case, accents,
// punctuation and empty words. It keeps word order, negation, prepositions,
// numbers with their sign and unit, operators, brackets and symbols.
type Idea struct {
	Key   string // equal for two texts that say the same
	parts []string
}

// casedUnit matches the units whose meaning turns on case: Mb and MB, mW and MW.
var casedUnit = LazyRegexp(`^(?:[kKmMgGtTpP][iI]?([bB])(?:ps|PS)?|([bB])(?:ps|PS)?|([mM])(?i:w|wh|hz|v|j|pa)?)$`)

// NewIdea reduces s.
func NewIdea(s string) Idea {
	tokens := tokenize(s)
	parts := make([]string, 0, len(tokens))
	for i, t := range tokens {
		var next token
		if next.kind = symbol; i+1 < len(tokens) {
			next = tokens[i+1]
		}
		afterWord := t.glued && tokens[i-1].kind != symbol
		switch t.kind {
		case number:
			digits := strings.TrimRightFunc(t.raw, unicode.IsLetter)
			parts = append(parts, lower(digits))
			if unit := t.raw[len(digits):]; unit != "" {
				parts = append(parts, withUnitCase(unit, true))
			}
		case word:
			// An article has a word after it; the A of "plan A" has none.
			if !emptyWords()[t.text] || t.text == "a" && next.kind == symbol {
				parts = appendWord(parts, t, i > 0 && tokens[i-1].kind == number)
			}
		case unspaced:
			parts = append(parts, t.text)
		case symbol:
			if carriesMeaning(t, next, afterWord) {
				parts = append(parts, t.text)
			}
		}
	}
	if len(parts) == 0 {
		return Idea{Key: strings.Join(strings.Fields(Fold(s)), "")}
	}
	return Idea{Key: strings.Join(parts, " "), parts: parts}
}

func appendWord(parts []string, t token, afterNumber bool) []string {
	switch t.text {
	case "cannot", "can't":
		return append(parts, "can", "not")
	case "won't":
		return append(parts, "will", "not")
	}
	if verb, ok := strings.CutSuffix(t.text, "n't"); ok {
		return append(parts, verb, "not")
	}
	return append(parts, strings.ReplaceAll(withUnitCase(t.raw, afterNumber), "'", ""))
}

func withUnitCase(w string, afterNumber bool) string {
	folded := lower(w)
	if len(w) > 5 || !afterNumber && (len(w) < 2 || !strings.Contains(folded[1:], "b")) {
		return folded
	}
	if m := casedUnit().FindStringSubmatch(w); m != nil && strings.ContainsAny(m[1]+m[2]+m[3], "BM") {
		return strings.ToUpper(folded)
	}
	return folded
}

func carriesMeaning(t, next token, afterWord bool) bool {
	switch t.text {
	case "-":
		return next.kind == number || next.text == ">"
	case ".":
		return !afterWord && next.kind == number && next.glued
	case "!":
		return next.text == "=" || !afterWord && next.glued && (next.kind != symbol || next.text == "(")
	}
	r, _ := utf8.DecodeRuneInString(t.text)
	return strings.ContainsRune(`()[]{}#%&*/\@`, r) || !unicode.IsPunct(r) && r != '`'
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
	if len(short) < 4 || spare*2 > len(short) {
		return Different
	}
	i := 0
	for _, part := range long {
		if i < len(short) && sameWord(part, short[i]) {
			i++
		} else if spare--; spare < 0 || changesMeaning(part) {
			return Different
		}
	}
	if i < len(short) {
		return Different
	}
	return Near
}

func sameWord(a, b string) bool {
	return a == b || len(a) > 2 && len(b) > 2 && a[:3] == b[:3] && stem(a) == stem(b)
}

func changesMeaning(part string) bool {
	return negations()[part] || len(part) == 1 && !isDigit(part[0])
}
