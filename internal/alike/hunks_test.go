package alike_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/multidim-go/multidim/internal/alike"
)

func applied(before, after string) (result string, changedLines int) {
	at := 0
	for h := range alike.Hunks(before, after) {
		result, at = result+before[at:h.Old.Start]+after[h.New.Start:h.New.End], h.Old.End
		changedLines += h.Old.Count + h.New.Count
		if h.Old.First != strings.Count(before[:h.Old.Start], "\n")+1 || h.New.First != strings.Count(after[:h.New.Start], "\n")+1 {
			return fmt.Sprint(h, " is not on its line"), 0
		}
	}
	return result + before[at:], changedLines
}

func TestTheHunksMakeTheNewText(t *testing.T) {
	side := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "ab\n", "d\n", "e\n", "\n"}), 0, 30)
	rapid.Check(t, func(t *rapid.T) {
		before, after := strings.Join(side.Draw(t, "before"), ""), strings.Join(side.Draw(t, "after"), "")
		if got, _ := applied(before, after); got != after {
			t.Fatalf("got %q", got)
		}
	})
}

func TestEditsFarApartInALongTextStaySmall(t *testing.T) {
	var lines []string
	for n := range 120_000 {
		lines = append(lines, fmt.Sprintln(n))
	}
	after := strings.Join(slices.Concat([]string{"new\n"}, lines[:70_000], lines[70_002:119_999]), "")
	if got, changed := applied(strings.Join(lines, ""), after); got != after || changed != 4 {
		t.Fatalf("%d lines changed", changed)
	}
}
