package words

import (
	"strings"
	"sync"
)

// families maps irregular and derived forms to the stem of their family.
var families = sync.OnceValue(func() map[string]string {
	stems := map[string]string{}
	for _, line := range (Lists{wordFiles}).Lines("families") {
		for family := range strings.SplitSeq(line, ",") {
			forms := strings.Fields(family)
			if len(forms) == 1 {
				stems[forms[0]] = forms[0] + "=" // a word that only looks like a form of another
				continue
			}
			for _, form := range forms[min(1, len(forms)):] {
				stems[form] = regularStem(forms[0])
			}
		}
	}
	return stems
})

// Stem gives the English forms of a folded word one spelling. It strips only
// the endings that never change the meaning, and leaves the others to a list:
// a general stemmer turns "authorization" into "author", and a lesson that
// fires on look-alikes gets switched off.
func Stem(w string) string {
	w = strings.TrimSuffix(w, "'s")
	if s, ok := families()[w]; ok {
		return s
	}
	if s, ok := families()[strings.TrimSuffix(w, "s")]; ok {
		return s
	}
	return regularStem(w)
}

func regularStem(w string) string {
	if len(w) < 3 || strings.ContainsFunc(w, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return w
	}
	w = withoutDerivation(withoutTense(singular(w)))
	if base, ok := strings.CutSuffix(w, "e"); ok && !isShort(base) && syllables(base) > 0 {
		w = base
	}
	switch {
	case strings.HasSuffix(w, "y") && len(w) > 2 && !isVowel(w, len(w)-2):
		return w[:len(w)-1] + "i"
	case strings.HasSuffix(w, "ll") && syllables(w) > 1:
		return w[:len(w)-1]
	case len(w) > 5 && (strings.HasSuffix(w, "iz") || strings.HasSuffix(w, "yz")):
		return w[:len(w)-1] + "s"
	}
	return w
}

func singular(w string) string {
	n := len(w)
	switch {
	case strings.HasSuffix(w, "ies") && n > 4:
		return w[:n-3] + "y"
	case strings.HasSuffix(w, "ss"), strings.HasSuffix(w, "us"), strings.HasSuffix(w, "sis"):
		return w
	case w[n-1] == 's' && syllables(w[:n-2]) > 0:
		return w[:n-1]
	}
	return w
}

func withoutTense(w string) string {
	if strings.HasSuffix(w, "eed") {
		return w
	}
	if base, ok := strings.CutSuffix(w, "ied"); ok && len(base) > 1 {
		return base + "y"
	}
	base, ok := strings.CutSuffix(w, "ing")
	if !ok {
		base, ok = strings.CutSuffix(w, "ed")
	}
	n := len(base)
	switch {
	case !ok || n < 2 || syllables(base) == 0:
		return w
	case n > 3 && base[n-1] == base[n-2] && strings.IndexByte("bdgmnprt", base[n-1]) >= 0:
		return base[:n-1]
	case isShort(base):
		return base + "e"
	}
	return base
}

func withoutDerivation(w string) string {
	for _, rule := range []struct {
		ending, becomes string
		shortest        int // "station" is no form of "state"
	}{
		{"ification", "ify", 11}, {"ization", "ize", 10}, {"isation", "ise", 10}, {"ation", "ate", 8},
		{"ction", "ct", 8}, {"ption", "pt", 8}, {"etion", "ete", 8}, {"ution", "ute", 8},
		{"rtion", "rt", 8}, {"ession", "ess", 10},
	} {
		if base, ok := strings.CutSuffix(w, rule.ending); ok && len(w) >= rule.shortest {
			return base + rule.becomes
		}
	}
	return w
}

func isVowel(w string, i int) bool {
	return strings.IndexByte("aeiou", w[i]) >= 0 || w[i] == 'y' && i > 0 && strings.IndexByte("aeiou", w[i-1]) < 0
}

func syllables(w string) int {
	n := 0
	for i := range len(w) {
		if isVowel(w, i) && (i == 0 || !isVowel(w, i-1)) {
			n++
		}
	}
	return n
}

// isShort reports whether a final e would make w another word: rat, rate.
func isShort(w string) bool {
	n := len(w)
	return n >= 2 && syllables(w) == 1 && !isVowel(w, n-1) && strings.IndexByte("wxy", w[n-1]) < 0 &&
		isVowel(w, n-2) && (n == 2 || !isVowel(w, n-3))
}
