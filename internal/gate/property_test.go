package gate_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/testkit"
)

// A generator makes a repository and pull requests to it, and knows where each record has gone.
type generator struct {
	*rand.Rand
	testkit.Repo
	places map[int]string // the name under which each record is judged
	files  map[int]string // the file that holds its text
	names  int
	log    []string
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) newName(folder string) string {
	g.names++
	return fmt.Sprintf("%s/%d.md", folder, g.names)
}

// addRecord writes a record whose words are its own, so that there is no doubt about which it is later.
func (g *generator) addRecord() {
	n, name := len(g.places), g.newName(g.pick("docs/adr", "docs/adr", "docs/drafts"))
	words := func(part string) string {
		return fmt.Sprintf("Host %s%d serves %[1]s%[2]da, %[1]s%[2]db and %[1]s%[2]dc.", part, n)
	}
	content := fmt.Sprintf("Status: %s\n\n# Plan p%d%s\n\n## Context\n\n%s\n\n## Decision\n\n%s\n\n## Consequences\n\n%s\n",
		g.pick("proposed", "accepted"), n, g.pick("", "", "", " cutover"), words("c"), words("d"), g.pick(words("q"), words("q"), "TBD"))
	if g.IntN(3) == 0 {
		content += "\n## Considered Options\n\n* " + words("o") + "\n* " + words("v") + "\n"
	}
	g.places[n], g.files[n] = name, name
	g.Write(name, content)
}

func (g *generator) mutate() {
	n := g.IntN(len(g.places))
	place, file := g.places[n], g.files[n]
	content := g.Read(file)
	sections := strings.Split(content, "\n## ")
	at := g.IntN(len(sections))
	kind := g.pick("edit", "hollow", "delete a section", "promote", "trigger", "name a template", "move", "link", "swap", "add", "drop the rules")
	g.log = append(g.log, kind+" "+place)
	switch kind {
	case "edit":
		g.Write(file, content+"\nChecked on 3 May.\n")
	case "hollow":
		sections[at] = strings.SplitN(sections[at], "\n", 2)[0] + "\n\nTBD\n"
		g.Write(file, strings.Join(sections, "\n## "))
	case "delete a section":
		g.Write(file, strings.Join(slices.Delete(sections, max(at, 1), max(at+1, 1)), "\n## "))
	case "promote":
		g.Write(file, strings.Replace(content, "proposed", "accepted", 1))
	case "trigger":
		g.Write(file, strings.Replace(content, "# Plan", "# Cutover plan", 1))
	case "name a template":
		g.Write(file, "---\nmultidim: {template: "+g.pick("kep", "madr", "nygard")+"}\n---\n"+content)
	case "move":
		g.move(n, g.newName(g.pick("docs/adr", "docs/drafts")))
	case "swap":
		other := g.IntN(len(g.places))
		theirs := g.places[other]
		if other != n {
			g.move(n, g.newName("docs/adr"))
			g.move(other, place)
			g.move(n, theirs)
		}
	case "link":
		g.files[n] = g.newName("notes")
		g.Write(g.files[n], content)
		g.Link(place, "../../"+g.files[n])
	case "add":
		g.addRecord()
	case "drop the rules":
		g.Write("multidim.toml", twoTables+"[rules]\nPLACEHOLDER_TEXT = \"off\"\n", lessonPath, cutover+"active = false\n")
	}
}

func (g *generator) move(n int, to string) {
	g.Write(to, "")
	if err := os.Rename(g.Path(g.places[n]), g.Path(to)); err != nil {
		panic(err)
	}
	if g.files[n] == g.places[n] {
		g.files[n] = to
	}
	g.places[n] = to
}

// rejected runs a plain check by the rules that every base has.
func (g *generator) rejected(t *testing.T) map[string]bool {
	g.Write("multidim.toml", twoTables, lessonPath, cutover)
	names := map[string]bool{}
	for _, f := range judge(t, g.Repo, "", "").Files {
		names[f.Path] = f.Verdict == analysis.Reject
	}
	return names
}

func TestGeneratedPullRequests(t *testing.T) {
	const repositories, requestsEach = 20, 5
	for seed := range uint64(repositories) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), Repo: testkit.NewRepo(t), places: map[int]string{}, files: map[int]string{}}
			for range 6 {
				g.addRecord()
			}
			failedBefore := g.rejected(t)
			for range requestsEach {
				g.Commit()
				before := maps.Clone(g.places)
				for range 1 + g.IntN(3) {
					g.mutate()
				}
				result := judgeBothWays(t, g.Repo)
				failsNow := g.rejected(t)
				for n, place := range g.places {
					if !failedBefore[before[n]] && failsNow[place] && result.Verdict != analysis.Reject {
						t.Fatalf("%s was made to fail, and the gate passed it after %q:\n%s", place, g.log, render.Text(result, false))
					}
				}
				failedBefore = failsNow
			}
		})
	}
}
