package text_test

import (
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/text"
)

func TestFoldingDoesNotMultiplyAText(t *testing.T) {
	for r := range rune(unicode.MaxRune) {
		if norm.NFKD.IsNormalString(string(r)) {
			continue
		}
		if folded := text.Fold(string(r)); utf8.RuneCountInString(folded) > 3 {
			t.Errorf("%U folds to %q", r, folded)
		}
	}
}

func TestFold(t *testing.T) {
	for s, want := range map[string]string{"Café": "cafe", "Cafe\u0301": "cafe", "ﬃ": "ffi", "10²": "10^2", "Ｓｔｒａßｅ": "strasse", "한글": "한글", "ｶﾞ": "ガ", "a≠b": "a!=b", "a\xffé": "a\ufffde"} {
		testkit.Equal(t, s, text.Fold(s), want)
	}
}
