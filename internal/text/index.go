package text

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A Pattern is a keyword, trigger or phrase, ready to be matched. It matches
// whole words in any English form, or in its own form only if it starts with "=".
type Pattern struct {
	first    string  // the first stem
	stems    string  // all of them
	compound string  // the stem of "roll back" written as one word
	size     int     // in tokens
	strict   []token // set when the stems alone do not decide
	exact    bool
}

// Compile prepares key. A blank key gives a pattern that matches nothing.
func Compile(key string) Pattern {
	key = strings.TrimSpace(key)
	var p Pattern
	if rest, ok := strings.CutPrefix(key, "="); ok && rest != "" && !strings.ContainsAny(rest[:1], "=<>~") {
		key, p.exact = rest, true
	}
	t := newTerms(tokenize(key))
	if p.size = len(t.tokens); p.size == 0 {
		return p
	}
	p.first, p.stems = t.stems[0], strings.Join(t.stems, " ")
	if p.exact || slices.ContainsFunc(t.tokens, func(t token) bool { return t.kind == symbol }) {
		p.strict = t.tokens
	} else if p.size == 2 {
		p.compound = t.compound(0)
	}
	return p
}

// Empty reports whether the pattern can match nothing.
func (p Pattern) Empty() bool { return p.size == 0 }

// Form is equal for two patterns that are forms of the same words.
func (p Pattern) Form() string { return p.stems }

func (p Pattern) accepts(tokens []token) bool {
	for i, want := range p.strict {
		if p.exact && tokens[i].text != want.text {
			return false
		}
		// ".net" is not the end of one sentence and the start of the next.
		if i > 0 && want.glued && !tokens[i].glued && p.strict[i-1].text == "." {
			return false
		}
	}
	return true
}

// terms are the tokens that matching sees: hyphens, slashes and underscores
// only part words.
type terms struct {
	tokens []token
	stems  []string
}

func newTerms(tokens []token) terms {
	t := terms{make([]token, 0, len(tokens)), make([]string, 0, len(tokens))}
	for i, tok := range tokens {
		joins := tok.glued && i+1 < len(tokens) && tokens[i+1].glued &&
			tokens[i-1].kind != symbol && tokens[i+1].kind != symbol
		if joins && (tok.text == "-" || tok.text == "_" || tok.text == "/") {
			continue
		}
		t.tokens = append(t.tokens, tok)
		t.stems = append(t.stems, stem(tok.text))
	}
	return t
}

// compound returns the stem of words i and i+1 written as one, if English
// writes them so: "cut-over", "rolled back".
func (t terms) compound(i int) string {
	if i+1 >= len(t.tokens) || t.tokens[i].kind != word || t.tokens[i+1].kind != word {
		return ""
	}
	switch next := t.tokens[i+1]; {
	case slices.Contains([]string{"back", "over", "out", "up", "down", "off"}, next.text):
		return stem(t.stems[i] + next.text)
	case next.glued:
		return stem(t.tokens[i].text + next.text)
	}
	return ""
}

// An Index finds many patterns in a text at a cost that does not grow with
// their number.
type Index[T any] struct {
	sizes   map[string][]int // by first stem
	entries map[string][]entry[T]
}

type entry[T any] struct {
	strict *Pattern
	value  T
}

// A Hit is one place where a pattern matched.
type Hit[T any] struct {
	Value T
	Line  int // line breaks before the match

	start, end int
}

// NewIndex returns an empty index with room for about n patterns.
func NewIndex[T any](n int) *Index[T] {
	return &Index[T]{make(map[string][]int, n), make(map[string][]entry[T], n)}
}

// Add makes Find report value wherever p matches.
func (x *Index[T]) Add(p Pattern, value T) {
	if p.Empty() {
		return
	}
	e := entry[T]{value: value}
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

// Find returns the first match in s of each pattern, in reading order.
func (x *Index[T]) Find(s string) []Hit[T] {
	if len(x.entries) == 0 {
		return nil
	}
	// A long text goes through in pieces that overlap, to bound the memory that its tokens take.
	const piece, overlap = 64 << 10, 512
	var hits []Hit[T]
	seen, line := map[*entry[T]]bool{}, 0
	for s != "" {
		next := breakAfter(s, piece)
		for _, hit := range x.find(newTerms(tokenize(s[:breakAfter(s, next+overlap)])), seen) {
			hit.Line += line
			hits = append(hits, hit)
		}
		line, s = line+strings.Count(s[:next], "\n"), s[next:]
	}
	return hits
}

// breakAfter returns the first place from n on where s can be cut without cutting a word.
func breakAfter(s string, n int) int {
	for n < len(s) && !utf8.RuneStart(s[n]) {
		n++
	}
	if n < len(s) {
		if i := strings.IndexFunc(s[n:], func(r rune) bool { return !isWordRune(r) }); i >= 0 {
			return n + i
		}
	}
	return len(s)
}

// find reports every match, or with seen only the first of each pattern.
func (x *Index[T]) find(t terms, seen map[*entry[T]]bool) []Hit[T] {
	var hits []Hit[T]
	collect := func(stems string, start, end int, compound bool) {
		entries := x.entries[stems]
		for i := range entries {
			e := &entries[i]
			if seen[e] || e.strict != nil && (compound || !e.strict.accepts(t.tokens[start:end])) {
				continue
			}
			if seen != nil {
				seen[e] = true
			}
			hits = append(hits, Hit[T]{e.value, t.tokens[start].line, start, end})
		}
	}
	for i, first := range t.stems {
		for _, size := range x.sizes[first] {
			if i+size <= len(t.stems) {
				collect(strings.Join(t.stems[i:i+size], " "), i, i+size, false)
			}
		}
		if joined := t.compound(i); joined != "" {
			collect(joined, i, i+2, true)
		}
	}
	return hits
}

// Stems returns the words of s in the form that patterns compare, without
// punctuation or symbols.
func Stems(s string) []string {
	var stems []string
	for _, t := range tokenize(s) {
		if t.kind != symbol {
			stems = append(stems, stem(t.text))
		}
	}
	return stems
}
