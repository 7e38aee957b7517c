package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A team is a public repository at one commit, with the pattern that takes its design documents.
type team struct {
	name, commit, pattern string
	clone                 string // the folder of its bare clone
}

// teamsIn reads a table of repositories. Each must have a clone in clones, as OWNER+NAME/repo.
func teamsIn(table, clones string) (teams []team) {
	for _, row := range strings.Split(strings.TrimSpace(table), "\n")[1:] {
		fields := strings.Split(row, "\t")
		clone := must(filepath.Abs(filepath.Join(clones, strings.Replace(fields[0], "/", "+", 1), "repo")))
		if _, err := os.Stat(clone); err != nil {
			check(fmt.Errorf("run: git clone --bare https://github.com/%s %s", fields[0], clone))
		}
		teams = append(teams, team{fields[0], fields[1], fields[2], clone})
	}
	return teams
}

var noRecord = regexp.MustCompile(`(?i)template|(readme|index)\.\w+$`)

// checkOut returns a new checkout of a team's prose, and its design documents by name.
func (b *bench) checkOut(t team) (dir string, names []string) {
	dir = must(os.MkdirTemp(b.work, "team"))
	run(dir, "git", "clone", "--quiet", "--shared", "--no-checkout", t.clone, ".")
	run(dir, "git", "sparse-checkout", "set", "--no-cone", "*.md", "*.rst", "*.adoc", ".adr-dir")
	run(dir, "git", "switch", "--quiet", "--create", "adoption", t.commit)
	names = slices.DeleteFunc(must(doublestar.Glob(os.DirFS(dir), t.pattern)), noRecord.MatchString)
	slices.Sort(names)
	return dir, names
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
