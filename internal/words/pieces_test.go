package words

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// Each of these signs is a letter or a number until folding makes several tokens of it.
func TestAnUnbrokenRunIsReadInPieces(t *testing.T) {
	for _, sign := range []string{"⑴", "½", "\ufdfa"} {
		s := strings.Repeat(sign, 4*piece)
		if end := breakAfter(s, piece); end > 2*piece+utf8.UTFMax || !utf8.ValidString(s[:end]) {
			t.Errorf("a run of %q is cut at %d of %d", sign, end, len(s))
		}
	}
}
