package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/doc/markup"
)

//go:embed repositories.tsv
var repositories string

// hollowedCopies is how many of a repository's passing documents are hollowed.
const hollowedCopies = 20

// adoption plays a team that runs init, and then writes the later half of its documents.
func (b *bench) adoption(clones string) {
	fmt.Println("| Repository | Later documents | Found | Rejected | Emptied, rejected | Dented, flagged |\n| --- | --- | --- | --- | --- | --- |")
	var sums [4]float64
	teams := teamsIn(repositories, clones)
	for _, t := range teams {
		later, rates := b.adopt(t)
		fmt.Printf("| %s | %d | %.0f%% | %.0f%% | %.0f%% | %.0f%% |\n", t.name, later, rates[0], rates[1], rates[2], rates[3])
		for i := range sums {
			sums[i] += rates[i] / float64(len(teams))
		}
	}
	fmt.Printf("| **Mean** | | **%.0f%%** | **%.0f%%** | **%.0f%%** | **%.0f%%** |\n", sums[0], sums[1], sums[2], sums[3])
}

// adopt returns how many documents came later, and the four rates in percent.
func (b *bench) adopt(t team) (int, [4]float64) {
	dir, names := b.checkOut(t)
	defer os.RemoveAll(dir)
	later := names[len(names)/2:]
	run(dir, "git", append([]string{"--literal-pathspecs", "rm", "--quiet", "--"}, later...)...)
	run(dir, b.binary, "init")
	run(dir, "git", append([]string{"--literal-pathspecs", "checkout", t.commit, "--"}, later...)...)

	asWritten := b.judged(dir)
	found := slices.DeleteFunc(slices.Clone(later), func(name string) bool { return asWritten[name].Verdict == "" })
	passing := slices.DeleteFunc(slices.Clone(found), func(name string) bool { return asWritten[name].Verdict == "REJECT" })
	sample := passing[:min(len(passing), hollowedCopies)]
	caught := func(longestOnly bool, isCaught func(was, is verdict) bool) float64 {
		for _, name := range sample {
			write(filepath.Join(dir, name), hollowed(name, run(dir, "git", "show", t.commit+":"+name), longestOnly))
		}
		now := b.judged(dir)
		return percent(len(slices.DeleteFunc(slices.Clone(sample), func(name string) bool { return !isCaught(asWritten[name], now[name]) })), len(sample))
	}
	return len(later), [4]float64{percent(len(found), len(later)), percent(len(found)-len(passing), len(found)),
		caught(false, func(_, is verdict) bool { return is.Verdict == "REJECT" }),
		caught(true, func(was, is verdict) bool { return len(is.Findings) > len(was.Findings) })}
}

type verdict struct {
	Path, Verdict string
	Findings      []struct{}
}

func (b *bench) judged(dir string) map[string]verdict {
	var result struct{ Files []verdict }
	check(json.Unmarshal([]byte(run(dir, b.binary, "check", "--format", "json")), &result))
	byPath := map[string]verdict{}
	for _, f := range result.Files {
		byPath[f.Path] = f
	}
	return byPath
}

// hollowed puts TBD in place of the text under every heading, or only of the longest such text that has no subheading.
func hollowed(name, content string, longestOnly bool) string {
	doc, _ := markup.SyntaxOf(name).Parse(content)
	lines := strings.Split(content, "\n")
	headings := slices.DeleteFunc(doc.Blocks, func(b *markup.Block) bool { return b.Kind != markup.Heading || b.Level > markup.MaxLevel })
	type span struct{ from, to int }
	var spans []span
	for i, heading := range headings {
		s, hasSubheading := span{heading.EndLine, len(lines)}, false
		if i+1 < len(headings) {
			s.to, hasSubheading = headings[i+1].TopLine()-1, headings[i+1].Level > heading.Level
		}
		if s.from <= s.to && (!longestOnly || i > 0 && !hasSubheading) {
			spans = append(spans, s)
		}
	}
	if longestOnly && len(spans) > 0 {
		spans = []span{slices.MaxFunc(spans, func(a, b span) int { return (a.to - a.from) - (b.to - b.from) })}
	}
	for _, s := range slices.Backward(spans) {
		lines = slices.Replace(lines, s.from, s.to, "", "TBD", "")
	}
	return strings.Join(lines, "\n")
}
