package alike

import (
	"fmt"
	"slices"
	"strings"
)

// Unified returns the lines of a diff for people to read, with some unchanged lines around each change.
// Each starts with "+", "-" or a space, or is a heading that says where the next ones stand in the new text.
func Unified(before, after string, around int) (lines []string) {
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	add := func(sign string, some []string) {
		for _, line := range some {
			lines = append(lines, sign+strings.TrimRight(line, "\r\n"))
		}
	}
	hunks, shown := slices.Collect(Hunks(before, after)), 0 // shown counts lines of the new text
	for i, h := range hunks {
		start, end, next := h.New.First-1, h.New.First-1+h.New.Count, len(now)
		if i+1 < len(hunks) {
			next = hunks[i+1].New.First - 1
		}
		if i == 0 || start-around > shown {
			shown = max(0, start-around)
			lines = append(lines, fmt.Sprintf("@@ line %d @@", shown+1))
		}
		add(" ", now[shown:start])
		add("-", old[h.Old.First-1:h.Old.First-1+h.Old.Count])
		add("+", now[start:end])
		shown = min(end+around, next)
		add(" ", now[end:shown])
	}
	return lines
}
