package lesson

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestSkippingEqualLinesChangesNoCount holds the quick way to what plain counting gives.
func TestSkippingEqualLinesChangesNoCount(t *testing.T) {
	side := rapid.SliceOfN(rapid.SampledFrom(strings.Split("abcdefg", "")), 0, 60)
	rapid.Check(t, func(t *rapid.T) {
		sides := map[bool][]string{true: side.Draw(t, "before"), false: side.Draw(t, "after")}
		weight, left := map[bool]int{true: -1, false: 1}, map[string]int{}
		for removed, lines := range sides {
			for _, s := range lines {
				left[s] += weight[removed]
			}
		}
		for batch := range unequalLines(strings.Join(sides[true], "\n"), strings.Join(sides[false], "\n")) {
			for _, p := range batch {
				if sides[p.Removed][p.Line-1] != p.Text {
					t.Fatalf("%v is not on its line", p)
				}
				left[p.Text] -= weight[p.Removed]
			}
		}
		for s, n := range left {
			if n != 0 {
				t.Fatalf("the count of %q is off by %d", s, n)
			}
		}
	})
}
