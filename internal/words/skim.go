package words

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/text"
)

// Count counts the words of s. In a script without spaces, two characters make one.
func Count(s string) int {
	if text.IsASCII(s) {
		return asciiWords(s)
	}
	words, unspaced, inWord := 0, 0, false
	for _, r := range s {
		switch {
		case r == ' ' || r == '\n' || r == '\t':
			inWord = false
		case r >= utf8.RuneSelf && isUnspaced(r):
			unspaced, inWord = unspaced+1, false
		case !inWord && (r < utf8.RuneSelf && isWordRune(r) || unicode.IsLetter(r)):
			words, inWord = words+1, true
		}
	}
	return words + unspaced/2
}

// asciiWords is Count for most English text, without the decoding.
func asciiWords(s string) (words int) {
	inWord := false
	for i := range len(s) {
		if s[i] <= ' ' {
			inWord = false
		} else if !inWord && isWordByte(s[i]) {
			words, inWord = words+1, true
		}
	}
	return words
}

func isWordByte(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' || isDigit(b) }

// skimBudget is how many words Skim makes tokens of. Past that, it is quicker to scan the whole text.
const skimBudget = 1000

// Skim returns every match in s, in reading order, several times faster than Find: it makes
// tokens only from where a pattern may begin. s may hold inline markup, and addresses are
// passed over. Start only serves to tell whether two matches begin at the same word.
func (x *Index[T]) Skim(s string) (hits []Hit[T]) {
	x.skimOnce.Do(func() { x.skimmer = x.newSkimmer() })
	if len(x.skimmer.other) > 0 || !text.IsASCII(s) && strings.ContainsFunc(s, needsFolding) {
		s = text.Fold(s)
	}
	if slices.ContainsFunc(x.skimmer.other, func(first string) bool { return strings.Contains(s, first) }) {
		return x.scan(s, nil)
	}
	line, done, budget := 0, 0, skimBudget
	for start, stem := range x.skimmer.starts(s) {
		line, done = line+strings.Count(s[done:start], "\n"), start
		words := x.skimmer.reach[stem]
		budget -= words
		if budget < 0 {
			return x.scan(s, nil)
		}
		if words == 1 {
			for _, e := range x.entries[stem] {
				hits = append(hits, Hit[T]{Value: e.value, Line: line, Start: start})
			}
			continue
		}
		for _, hit := range x.findAt(NewPhrase(Tokenize(firstWords(s[start:], words))), 0, nil) {
			hits = append(hits, Hit[T]{Value: hit.Value, Line: line, Start: start})
		}
	}
	return hits
}

// firstWords returns the start of s, up to the end of that many runs without a space.
func firstWords(s string, n int) string {
	const longestWord = 40 // bytes; it bounds the work on a text without spaces
	s = s[:breakAfter(s, n*longestWord)]
	for i := 1; i < len(s); i++ {
		if s[i] <= ' ' && s[i-1] > ' ' {
			n--
		}
		if n == 0 {
			return s[:i]
		}
	}
	return s
}

// A skimmer knows the words that patterns begin with.
type skimmer struct {
	reach    map[string]int    // by first stem: the most words that a match may take; 1 if the stem is the match
	prefixes [1 << 10][]string // by their leadOf: what the words with those stems begin with
	other    []string          // first tokens that are more than ASCII letters and digits, such as "c++"
}

// leadOf tells words apart by their first two characters, in any case.
func leadOf(word string) int {
	if len(word) == 1 {
		return int(word[0] & 31)
	}
	return int(word[0]&31) | int(word[1]&31)<<5
}

func (x *Index[T]) newSkimmer() *skimmer {
	k := &skimmer{reach: map[string]int{}}
	addPrefix := func(prefix string) { k.prefixes[leadOf(prefix)] = append(k.prefixes[leadOf(prefix)], prefix) }
	for stem := range x.sizes {
		bare := strings.TrimSuffix(stem, "=")
		if bare == "" || strings.ContainsFunc(bare, func(r rune) bool { return r >= utf8.RuneSelf || !isWordRune(r) }) {
			k.other = append(k.other, stem)
		} else {
			addPrefix(bare[:max(min(len(bare), 2), len(bare)-1)]) // a regular stem differs from its word in the last letter at most
		}
	}
	for stems, entries := range x.entries {
		first, _, _ := strings.Cut(stems, " ")
		for _, e := range entries {
			words := strings.Count(stems, " ") + 1
			if e.strict != nil || e.later != nil {
				words++ // the stem alone does not decide, and "rollback" may be written as two
			}
			for _, part := range e.later {
				words += maxGap + part.size + 1
			}
			k.reach[first] = max(k.reach[first], words)
		}
	}
	for form, stem := range families() {
		if k.reach[stem] > 0 {
			addPrefix(form)
		}
	}
	return k
}

// firstStem returns a word's stem if a pattern begins with that, and otherwise "".
func (k *skimmer) firstStem(word string) string {
	for _, prefix := range k.prefixes[leadOf(word)] {
		if len(word) < len(prefix) || word[len(prefix)-1]|0x20 != prefix[len(prefix)-1] || !strings.EqualFold(word[:len(prefix)], prefix) {
			continue
		}
		if stem := cachedStem(strings.ToLower(word)); k.reach[stem] > 0 {
			return stem
		}
		break
	}
	return ""
}

// starts yields each place where a match may begin, with the first stem of its pattern.
func (k *skimmer) starts(s string) iter.Seq2[int, string] {
	return func(yield func(start int, stem string) bool) {
		start, end := nextWord(s, 0)
		for start < end {
			nextStart, nextEnd := nextWord(s, end)
			word, next, compound := s[start:end], s[nextStart:nextEnd], ""
			isNear := next != "" && strings.IndexByte(".,;:", s[end]) < 0
			if isNear && isParticle(next) {
				compound = k.firstStem(cachedStem(strings.ToLower(word)) + next)
			} else if isNear && nextStart == end+1 && s[end] > ' ' {
				compound = k.firstStem(word + next)
			}
			if stem := k.firstStem(word); stem != "" && !yield(start, stem) || compound != "" && !yield(start, compound) {
				return
			}
			start, end = nextStart, nextEnd
		}
	}
}

// nextWord finds the next run of ASCII letters and digits that is in no address.
func nextWord(s string, from int) (start, end int) {
	start = from
	for start < len(s) && !isWordByte(s[start]) {
		isAddress := s[start] == ']' && strings.HasPrefix(s[start:], "](") || s[start] == ':' && strings.HasPrefix(s[start:], "://")
		for isAddress && start < len(s) && s[start] > ' ' && s[start] != ')' {
			start++
		}
		start = min(start+1, len(s))
	}
	end = start
	for end < len(s) && isWordByte(s[end]) {
		end++
	}
	return start, end
}

// needsFolding is false for ASCII, and for the dashes and quotes that most English prose has beside it.
func needsFolding(r rune) bool { return r >= utf8.RuneSelf && (r < '–' || r > '•') }

// particles make one word with the verb before them: "roll back", "cut over".
var particles = []string{"back", "over", "out", "up", "down", "off"}

func isParticle(word string) bool {
	first := word[0] | 0x20
	return len(word) <= len("back") && (first == 'b' || first == 'o' || first == 'u' || first == 'd') &&
		slices.ContainsFunc(particles, func(particle string) bool {
			return len(word) == len(particle) && strings.EqualFold(word, particle)
		})
}
