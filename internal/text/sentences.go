package text

import (
	"strings"
	"unicode/utf8"
)

// maxSentence is the size past which a run of text is read in pieces, to bound the memory that its tokens take.
const maxSentence = 4 << 10

// Sentences splits s at sentence ends and at line breaks.
func Sentences(s string) []string {
	var sentences []string
	start := 0
	cut := func(end int) {
		if sentence := strings.TrimSpace(s[start:end]); sentence != "" {
			sentences = append(sentences, sentence)
		}
		start = end
	}
	for i, r := range s {
		if i-start > maxSentence && (r == ' ' || i-start > 2*maxSentence) {
			cut(i)
		}
		switch r {
		case '\n', '。', '！', '？':
			cut(i + utf8.RuneLen(r))
		case '.', '!', '?':
			if strings.HasPrefix(s[i+1:], " ") && !endsInAbbreviation(s[start:i]) {
				cut(i + 1)
			}
		}
	}
	cut(len(s))
	return sentences
}

func endsInAbbreviation(s string) bool {
	s = s[max(0, len(s)-8):]
	return IsAbbreviation(strings.ToLower(s[strings.LastIndexAny(s, " (")+1:]))
}

// IsAbbreviation reports whether the full stop after a word in lower case ends no sentence.
func IsAbbreviation(word string) bool {
	switch word {
	case "e.g", "i.e", "vs", "cf", "approx", "incl", "ca", "fig":
		return true
	}
	return false
}
