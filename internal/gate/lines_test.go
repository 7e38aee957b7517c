package gate

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/multidim-go/multidim/internal/source"
)

// TestSkippingEqualLinesChangesNoCount holds the quick way to what plain counting gives.
func TestSkippingEqualLinesChangesNoCount(t *testing.T) {
	side := rapid.SliceOfN(rapid.SampledFrom(strings.Split("abcdefg", "")), 0, 60)
	rapid.Check(t, func(t *rapid.T) {
		before, after := side.Draw(t, "before"), side.Draw(t, "after")
		want := map[string]int{}
		for _, s := range after {
			want[s]++
		}
		for _, s := range before {
			want[s]--
		}
		got := newEditedLines(source.Edit{}, strings.Join(before, "\n"), strings.Join(after, "\n"))
		for s, more := range want {
			added := slices.DeleteFunc(slices.Clone(got.after), func(l line) bool { return l.text != s || after[l.number-1] != s })
			removed := slices.DeleteFunc(slices.Clone(got.before), func(l line) bool { return l.text != s || before[l.number-1] != s })
			if len(added) != max(more, 0) || len(removed) != max(-more, 0) {
				t.Fatalf("%q: %v added and %v removed, where the count changes by %d", s, added, removed, more)
			}
		}
	})
}
