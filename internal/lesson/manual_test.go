package lesson_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/testkit"
)

// A fenced block of the manual is a lesson, or a file with its name after the language.
var fenced = regexp.MustCompile("(?s)```(\\w+) ?(\\S*)\n(.*?)```")

// sidesOf reads a file of the manual, which is new or a diff. It also returns the places that are marked.
func sidesOf(name, block string, isDiff bool) (before, after string, marked []string) {
	for line := range strings.Lines(block) {
		sign := "+"
		if isDiff {
			sign, line = line[:1], line[1:]
		}
		code, _, isMarked := strings.Cut(line, "← fires")
		code = strings.TrimRight(code, " \n") + "\n"
		if isMarked {
			marked = append(marked, fmt.Sprintf("%s:%d", name, strings.Count(after, "\n")+1))
		}
		if sign != "+" {
			before += code
		}
		if sign != "-" {
			after += code
		}
	}
	return before, after, marked
}

func TestTheManualsExamples(t *testing.T) {
	page, err := os.ReadFile("../../docs/patterns.md")
	testkit.Must(t, err)
	examples := strings.Split(string(page), "```toml\n")[1:]
	testkit.Equal(t, "it has examples", len(examples) > 10, true)
	for _, example := range examples {
		blocks := fenced.FindAllStringSubmatch("```toml\n"+example, -1)
		var before, after, want, got []string
		for _, file := range blocks[1:] {
			old, now, marked := sidesOf(file[2], file[3], file[1] == "diff")
			after, want = append(after, file[2], now), append(want, marked...)
			if old != "" {
				before = append(before, file[2], old)
			}
		}
		l := parse(t, "example", blocks[0][3])
		testkit.Equal(t, "mistakes", len(l.Mistakes()), 0)
		fired, err := lesson.NewSet(l).OnChange(changeOf(t, before, after))
		testkit.Must(t, err)
		for _, f := range fired {
			for _, p := range f.Places {
				got = append(got, fmt.Sprintf("%s:%d", p.Path, p.Line))
			}
		}
		testkit.Equal(t, blocks[0][3], fmt.Sprint(got), fmt.Sprint(want))
		testkit.Equal(t, "it fires somewhere", slices.Equal(want, nil), false)
	}
}
