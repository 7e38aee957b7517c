package match

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/text"
)

// Words counts the words of s. In a script without spaces, two characters make one.
func Words(s string) int {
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

// MayMatch is a quick test that is true wherever Find would find something. It
// looks only for the first word of each pattern, and makes no tokens.
func (x *Index[T]) MayMatch(s string) bool {
	x.skimOnce.Do(func() { x.skimmer = newSkimmer(x.sizes) })
	return x.skimmer.findsStart(s)
}

// A skimmer knows the words that patterns begin with.
type skimmer struct {
	stems map[string][]int
	leads [1 << 15]bool // by the leadOf each word that may have one of those stems
	other []string      // first tokens that are more than ASCII letters and digits, such as "c++"
}

// leadOf tells words apart by their first three characters, in any case. Stems keep those, or are short or irregular.
func leadOf(word string) (lead int) {
	for i := range min(len(word), 3) {
		lead |= int(word[i]&31) << (5 * i)
	}
	return lead
}

// shortStem is the length up to which a stem's third letter may differ from its word's: "tri" from "try".
const shortStem = 3

func newSkimmer(stems map[string][]int) *skimmer {
	k := &skimmer{stems: stems}
	for stem := range stems {
		bare := strings.TrimSuffix(stem, "=")
		if strings.ContainsFunc(bare, func(r rune) bool { return r >= utf8.RuneSelf || !isWordRune(r) }) {
			k.other = append(k.other, stem)
			continue
		}
		k.leads[leadOf(bare)] = true
		for third := 0; len(bare) <= shortStem && third < 32; third++ {
			k.leads[leadOf(bare[:min(len(bare), 2)])|third<<10] = true
		}
	}
	for form, stem := range families() {
		if stems[stem] != nil {
			k.leads[leadOf(form)], k.leads[leadOf(form+"s")] = true, true
		}
	}
	return k
}

func (k *skimmer) isStart(word string) bool {
	return k.leads[leadOf(word)] && k.stems[Stem(strings.ToLower(word))] != nil
}

func (k *skimmer) findsStart(s string) bool {
	if len(k.other) > 0 || !text.IsASCII(s) && strings.ContainsFunc(s, needsFolding) {
		s = text.Fold(s)
	}
	if slices.ContainsFunc(k.other, func(first string) bool { return strings.Contains(s, first) }) {
		return true
	}
	previous, previousEnd := "", 0
	for i := 0; i < len(s); i++ {
		start := i
		for i < len(s) && s[i] < utf8.RuneSelf && isWordRune(rune(s[i])) {
			i++
		}
		if i == start {
			continue
		}
		word := s[start:i]
		isJoined := start == previousEnd+1 && s[previousEnd] != ' '
		if k.isStart(word) || previous != "" && (isJoined && k.isStart(previous+word) || isParticle(word) && k.isStart(Stem(strings.ToLower(previous))+word)) {
			return true
		}
		previous, previousEnd = word, i
	}
	return false
}

// needsFolding is false for ASCII, and for the dashes and quotes that most English prose has beside it.
func needsFolding(r rune) bool { return r >= utf8.RuneSelf && (r < '–' || r > '•') }

// particles make one word with the verb before them: "roll back", "cut over".
var particles = []string{"back", "over", "out", "up", "down", "off"}

func isParticle(word string) bool {
	first := word[0] | 0x20
	return len(word) <= len("back") && (first == 'b' || first == 'o' || first == 'u' || first == 'd') &&
		slices.ContainsFunc(particles, func(particle string) bool { return len(word) == len(particle) && strings.EqualFold(word, particle) })
}
