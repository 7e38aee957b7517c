package words

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Pattern is a keyword, trigger or phrase, ready to be matched. It matches
// whole words in any English form, or in its own form only if it starts with "=".
// Three dots between spaces are a gap, which any words of the same sentence may fill.
type Pattern struct {
	first    string  // the first stem
	stems    string  // all of them
	compound string  // the stem of "roll back" written as one word
	size     int     // in tokens
	strict   []Token // set when the stems alone do not decide
	exact    bool
	later    []Pattern // what follows each gap
}

// Compile prepares key. A blank key gives a pattern that matches nothing.
func Compile(key string) Pattern {
	parts := splitAtGaps(key)
	p := compileWords(parts[0])
	for _, part := range parts[1:] {
		p.later = append(p.later, compileWords(part))
	}
	return p
}

func compileWords(key string) Pattern {
	key = strings.TrimSpace(key)
	var p Pattern
	if rest, ok := strings.CutPrefix(key, "="); ok && rest != "" && !strings.ContainsAny(rest[:1], "=<>~") {
		key, p.exact = rest, true
	}
	t := NewPhrase(Tokenize(key))
	p.size = len(t.Tokens)
	if p.size == 0 {
		return p
	}
	p.first, p.stems = t.Stems[0], strings.Join(t.Stems, " ")
	if p.exact || slices.ContainsFunc(t.Tokens, func(t Token) bool { return t.Kind == Symbol }) {
		p.strict = t.Tokens
	} else if p.size == 2 {
		p.compound = t.compound(0)
	}
	return p
}

// Empty reports whether the pattern can match nothing.
func (p Pattern) Empty() bool { return p.size == 0 }

// Form is equal for two patterns that are forms of the same words.
func (p Pattern) Form() string {
	form := p.stems
	for _, part := range p.later {
		form += gapMark + part.stems
	}
	return form
}

func (p Pattern) accepts(tokens []Token) bool {
	for i, want := range p.strict {
		if p.exact && tokens[i].Text != want.Text {
			return false
		}
		// ".net" is not the end of one sentence and the start of the next.
		if i > 0 && want.Glued && !tokens[i].Glued && p.strict[i-1].Text == "." {
			return false
		}
	}
	return true
}

// A Phrase is the tokens that matching sees, with their stems: hyphens, slashes and underscores
// only part words.
type Phrase struct {
	Tokens []Token
	Stems  []string
}

// NewPhrase prepares tokens for matching.
func NewPhrase(tokens []Token) Phrase {
	t := Phrase{make([]Token, 0, len(tokens)), make([]string, 0, len(tokens))}
	for i, tok := range tokens {
		joins := tok.Glued && i+1 < len(tokens) && tokens[i+1].Glued &&
			tokens[i-1].Kind != Symbol && tokens[i+1].Kind != Symbol
		if joins && (tok.Text == "-" || tok.Text == "_" || tok.Text == "/") {
			continue
		}
		t.Tokens = append(t.Tokens, tok)
		t.Stems = append(t.Stems, cachedStem(tok.Text))
	}
	return t
}

// compound returns the stem of words i and i+1 written as one, if English
// writes them so: "cut-over", "rolled back".
func (t Phrase) compound(i int) string {
	if i+1 >= len(t.Tokens) || t.Tokens[i].Kind != Word || t.Tokens[i+1].Kind != Word {
		return ""
	}
	switch next := t.Tokens[i+1]; {
	case slices.Contains(particles, next.Text):
		return cachedStem(t.Stems[i] + next.Text)
	case next.Glued:
		return cachedStem(t.Tokens[i].Text + next.Text)
	}
	return ""
}

// An Index finds many patterns in a text at a cost that does not grow with
// their number.
type Index[T any] struct {
	sizes   map[string][]int // by first stem
	entries map[string][]entry[T]

	skimOnce sync.Once // no pattern is added after Skim
	skimmer  *skimmer
}

type entry[T any] struct {
	strict *Pattern
	later  []Pattern
	value  T
}

// A Hit is one place where a pattern matched.
type Hit[T any] struct {
	Value T
	Line  int // line breaks before the match

	Start, End int // in tokens
}

// NewIndex returns an empty index with room for about n patterns.
func NewIndex[T any](n int) *Index[T] {
	return &Index[T]{sizes: make(map[string][]int, n), entries: make(map[string][]entry[T], n)}
}

// Add makes Find report value wherever p matches.
func (x *Index[T]) Add(p Pattern, value T) {
	if p.Empty() {
		return
	}
	e := entry[T]{later: p.later, value: value}
	if p.strict != nil {
		e.strict = new(p)
	}
	x.add(p.first, p.stems, p.size, e)
	if p.compound != "" {
		x.add(p.compound, p.compound, 1, e)
	}
}

func (x *Index[T]) add(first, stems string, size int, e entry[T]) {
	if !slices.Contains(x.sizes[first], size) {
		x.sizes[first] = append(x.sizes[first], size)
	}
	x.entries[stems] = append(x.entries[stems], e)
}

// A long text goes through in pieces, to bound the memory that its tokens take. They overlap by more than any pattern's length.
const piece, overlap = 64 << 10, 512

// Find returns the first match in s of each pattern, in reading order.
func (x *Index[T]) Find(s string) []Hit[T] { return x.scan(s, map[*entry[T]]bool{}) }

// scan returns every match in s in reading order, or with seen only the first of each pattern.
func (x *Index[T]) scan(s string, seen map[*entry[T]]bool) []Hit[T] {
	var hits []Hit[T]
	line, tokens := 0, 0
	for s != "" && len(x.entries) > 0 {
		next := breakAfter(s, piece)
		phrase := NewPhrase(Tokenize(s[:breakAfter(s, next+overlap)]))
		own := len(phrase.Tokens) // those before the overlap
		if next < len(s) {
			own = len(NewPhrase(Tokenize(s[:next])).Tokens)
		}
		for at := range min(own, len(phrase.Tokens)) {
			for _, hit := range x.findAt(phrase, at, seen) {
				hits = append(hits, Hit[T]{hit.Value, line + hit.Line, tokens + hit.Start, tokens + hit.End})
			}
		}
		line, tokens, s = line+strings.Count(s[:next], "\n"), tokens+own, s[next:]
	}
	return hits
}

// breakAfter returns the first place from n on where s can be cut without cutting a word.
// A run of letters as long as a piece is no word, and is cut anyway.
func breakAfter(s string, n int) int {
	for i, r := range s[min(n, len(s)):] {
		if utf8.RuneStart(s[n+i]) && (!isWordRune(r) || i >= piece) {
			return n + i
		}
	}
	return len(s)
}

// FindIn reports every match in a phrase.
func (x *Index[T]) FindIn(p Phrase) (hits []Hit[T]) {
	for at := range p.Stems {
		hits = append(hits, x.findAt(p, at, nil)...)
	}
	return hits
}

// findAt returns the matches that begin at one token.
func (x *Index[T]) findAt(t Phrase, at int, seen map[*entry[T]]bool) (hits []Hit[T]) {
	collect := func(stems string, end int, compound bool) {
		entries := x.entries[stems]
		for i := range entries {
			e := &entries[i]
			if seen[e] || e.strict != nil && (compound || !e.strict.accepts(t.Tokens[at:end])) {
				continue
			}
			last, complete := t.pastGaps(e.later, end)
			if !complete {
				continue
			}
			if seen != nil {
				seen[e] = true
			}
			hits = append(hits, Hit[T]{e.value, t.Tokens[at].line, at, last})
		}
	}
	for _, size := range x.sizes[t.Stems[at]] {
		if at+size <= len(t.Stems) {
			collect(strings.Join(t.Stems[at:at+size], " "), at+size, false)
		}
	}
	if joined := t.compound(at); joined != "" {
		collect(joined, at+2, true)
	}
	return hits
}

// Stems returns the words of s in the form that patterns compare, without
// punctuation or symbols.
func Stems(s string) []string {
	var stems []string
	for _, t := range Tokenize(s) {
		if t.Kind != Symbol {
			stems = append(stems, cachedStem(t.Text))
		}
	}
	return stems
}
