package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/doc/markup"
)

//go:embed superseding.tsv
var superseding string

var (
	firstNumber = regexp.MustCompile(`\d+`)
	// Each takes a field such as "Status: Superseded by [ADR-0018](...)", and the first number in it.
	supersededBy = regexp.MustCompile(`(?im)^\W*(?:status\W+)?superseded[ _-]by\W+[^\d\n]{0,24}(\d+)`)
	supersedes   = regexp.MustCompile(`(?im)^\W*(?:supersedes|replaces:)\W+(?:ADR|RFC|PEP)?\W*(\d+)`)
	// A line that says so often quotes the newer title, which would give the answer away.
	supersedingLine = regexp.MustCompile(`(?im)^.*supersed.*$`)
	titleField      = regexp.MustCompile(`(?m)^(?:[Tt]itle|- Name): *["']?(.+?)["']?$`)
	leadingNumber   = regexp.MustCompile(`(?i)^(?:ADR|RFC)?\W*\d+\W+`)
)

// A numbered document is one of a team's records.
type numbered struct {
	name, title string
	supersedes  []string // the names of older records
}

// related plays the author of each record that supersedes another, on the day that it
// is begun: only older records exist, and none says that it will be superseded.
// The titles of the other teams stand for tasks that have nothing to do with a team's records.
func (b *bench) related(clones string) {
	fmt.Println("| Repository | Superseding records | An older one is among the three | Other teams' titles that bring up any record |\n| --- | --- | --- | --- |")
	teams := teamsIn(superseding, clones)
	dirs, records := make([]string, len(teams)), make([][]numbered, len(teams))
	for i, t := range teams {
		var names []string
		dirs[i], names = b.checkOut(t)
		records[i] = readRecords(dirs[i], names)
		write(filepath.Join(dirs[i], "multidim.toml"), fmt.Sprintf("format = 1\n[[documents]]\npaths = [%q]\n", t.pattern))
	}
	var allNewer, allFound, allForeign, allNoisy int
	for i, t := range teams {
		foreign, noisy := b.tryForeignTitles(dirs[i], slices.Concat(slices.Concat(records[:i]...), slices.Concat(records[i+1:]...)))
		newer, found := b.trySupersedingTitles(dirs[i], records[i])
		fmt.Printf("| %s | %d | %d | %.0f%% |\n", t.name, newer, found, percent(noisy, foreign))
		allNewer, allFound, allForeign, allNoisy = allNewer+newer, allFound+found, allForeign+foreign, allNoisy+noisy
	}
	fmt.Printf("| **All** | **%d** | **%d (%.0f%%)** | **%.0f%%** |\n", allNewer, allFound, percent(allFound, allNewer), percent(allNoisy, allForeign))
}

// tryForeignTitles returns how many of the titles it tried, evenly spread, and how many brought up a record.
func (b *bench) tryForeignTitles(dir string, foreign []numbered) (tried, noisy int) {
	const sample = 40
	for i := range sample {
		noisy += min(1, len(b.relatedTo(dir, foreign[i*len(foreign)/sample].title)))
	}
	return sample, noisy
}

// trySupersedingTitles goes back in time, and so deletes the records.
func (b *bench) trySupersedingTitles(dir string, records []numbered) (tried, found int) {
	for _, r := range slices.Backward(records) {
		check(os.Remove(filepath.Join(dir, r.name)))
		if len(r.supersedes) == 0 {
			continue
		}
		tried++
		if slices.ContainsFunc(b.relatedTo(dir, r.title), func(name string) bool { return slices.Contains(r.supersedes, name) }) {
			found++
		}
	}
	return tried, found
}

func (b *bench) relatedTo(dir, title string) (names []string) {
	var reply struct{ Related []struct{ Path string } }
	check(json.Unmarshal([]byte(run(dir, b.binary, "lessons", "--format", "json", "--", title)), &reply))
	for _, decision := range reply.Related {
		names = append(names, decision.Path)
	}
	return names
}

// readRecords reads who supersedes whom, and takes every line that says so out of the files.
func readRecords(dir string, names []string) []numbered {
	records, byNumber := make([]numbered, len(names)), map[int]int{}
	for i, name := range names {
		number, _ := strconv.Atoi(firstNumber.FindString(path.Base(name)))
		byNumber[number] = i
	}
	named := func(field *regexp.Regexp, content string) (others []int) {
		for _, match := range field.FindAllStringSubmatch(content, -1) {
			if other, ok := byNumber[must(strconv.Atoi(match[1]))]; ok {
				others = append(others, other)
			}
		}
		return others
	}
	link := func(newer, older int) {
		if newer > older {
			records[newer].supersedes = append(records[newer].supersedes, names[older])
		}
	}
	for i, name := range names {
		content := string(must(os.ReadFile(filepath.Join(dir, name))))
		records[i].name, records[i].title = name, leadingNumber.ReplaceAllString(titleOf(name, content), "")
		for _, newer := range named(supersededBy, content) {
			link(newer, i)
		}
		for _, older := range named(supersedes, content) {
			link(i, older)
		}
		write(filepath.Join(dir, name), supersedingLine.ReplaceAllString(content, ""))
	}
	return records
}

// titleOf returns a document's title field, else its first heading.
func titleOf(name, content string) string {
	if match := titleField.FindStringSubmatch(content); match != nil {
		return strings.TrimSpace(match[1])
	}
	doc, _ := markup.SyntaxOf(name).Parse(content)
	for _, block := range doc.Blocks {
		if block.Kind == markup.Heading {
			return block.Text()
		}
	}
	return path.Base(name)
}
