package text_test

import (
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/text"
)

func tags(s string) (spelled string) {
	for _, r := range s {
		spelled += string(0xE0000 + r)
	}
	return spelled
}

func TestHiddenCharactersAreNamedAndNeverShown(t *testing.T) {
	scotland := "🏴" + tags("gbsct\x7f")
	for _, s := range []string{"👩\u200d👩\u200d👧", scotland, "می\u200cخواهم", "❤\ufe0f", "葛\U000E0100"} {
		testkit.Equal(t, "ordinary writing", text.Hidden(s)+text.OneLine(s), s)
	}
	testkit.Equal(t, "marks and white space", text.Hidden("א\u200f\tb\r\n"), "")
	for _, c := range []struct{ given, named, shown string }{
		{"a" + tags("HH") + "b", "U+E0048", "ab"},
		{"a\u009b\u202eb\x1b", "U+009B, U+202E, U+001B", "a b"},
		{"🏴" + tags("aaaaaaaa\x7f"), "U+E0061, U+E007F", "🏴"},
		{scotland + tags("x"), "U+E0078", scotland},
		{"a\U000E0100\U000E0101", "U+E0100, U+E0101", "a"},
		{"a\U000E0100" + tags("x") + "\U000E0101", "U+E0078", "a"},
	} {
		testkit.Equal(t, "named", text.Hidden(c.given), c.named)
		testkit.Equal(t, "shown", text.OneLine(c.given), c.shown)
	}
	testkit.Equal(t, "a flag that is cut", text.Clip(scotland, 4)+text.Shorten(scotland, 10), "🏴…🏴…")
}
