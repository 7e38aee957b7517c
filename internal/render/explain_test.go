package render_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

var number = regexp.MustCompile(`\d+`)

// expand writes out the lines that a line of three dots stands for.
func expand(example string) string {
	lines := strings.Split(example, "\n")
	at := slices.Index(lines, "...")
	if at < 0 {
		return example
	}
	from, _ := strconv.Atoi(number.FindString(lines[at-1]))
	to, _ := strconv.Atoi(number.FindString(lines[at+1]))
	var between []string
	for n := from + 1; n < to; n++ {
		between = append(between, number.ReplaceAllString(lines[at-1], strconv.Itoa(n)))
	}
	return strings.Join(slices.Replace(lines, at, at+1, between...), "\n")
}

// withSections returns the sound example document with some of its sections replaced.
func withSections(t *testing.T, sections string) string {
	sound, err := os.ReadFile(filepath.Join(testkit.ModuleRoot(), "docs", "examples", "sound.md"))
	testkit.Must(t, err)
	parts := strings.Split(string(sound), "\n## ")
	parts = slices.DeleteFunc(parts, func(part string) bool {
		heading, _, _ := strings.Cut(part, "\n")
		return strings.Contains(sections+"\n", "## "+heading+"\n")
	})
	return strings.Join(parts, "\n## ") + "\n" + sections
}

func withMembers(t *testing.T, members string) string {
	cases := testkit.LoadCases(t)
	var replace testkit.Sections
	testkit.Must(t, json.Unmarshal([]byte("{"+members+"}"), &replace))
	file := map[string]any{"frame": map[string]string{"subject": cases.Subject}, "analysis": cases.Analysis.With(replace)}
	if frame := replace["frame"]; frame != nil {
		file["frame"] = frame
	}
	return testkit.JSON(t, file)
}

func codesOf(t *testing.T, e analysis.Rule, example string) (codes []analysis.Code) {
	dir := testkit.Folder(t)
	dir.Write("multidim.toml", "format = 1")
	example = expand(example)
	switch e.Form {
	case "markdown":
		dir.Write("adr/1.md", withSections(t, example))
	case "json":
		dir.Write("1.analysis.json", withMembers(t, example))
	case "document":
		dir.Write("adr/1.md", example)
	case "trap":
		dir.Write("contexts/a/traps/t.toml", example)
	}
	if e.Code == analysis.TrapUnanswered {
		dir.Write("contexts/a/traps/billing-cutover.toml", testkit.Trap("A cutover failed.", "billing"))
	}
	result, err := check.Run(check.Options{Dir: dir.Dir})
	if e.Form == "trap" {
		linted, err := check.Lint(&store.Store{Root: dir.Dir}, dir.Dir)
		testkit.Must(t, err)
		result = &linted.Result
	}
	if e.Form == "path" {
		result = addRecord(t, example)
	}
	if e.Form == "answer" {
		result = judgeDrop(t, "", "db/0042.sql", "ALTER TABLE users DROP COLUMN fax;", ".answers/drop/a.toml", example)
	}
	if e.Form == "code" {
		result = judgeDrop(t, "forbid = true", "db/0042.sql", example)
	}
	testkit.Must(t, err)
	for _, f := range result.Files {
		for _, finding := range f.Findings {
			codes = append(codes, finding.Code)
		}
	}
	return codes
}

// judgeDrop judges a change that adds some files, by a lesson on dropped columns that has more keys.
func judgeDrop(t *testing.T, keys string, namesAndContents ...string) *check.Result {
	r := testkit.NewStore(t)
	base := r.Commit("contexts/a/traps/drop.toml", "statement = 'A dropped column lost data.'\nadds = ['DROP COLUMN']\n"+keys)
	r.Write(namesAndContents...)
	result, err := gate.Run(gate.Options{Options: check.Options{Dir: r.Dir}, Base: base})
	testkit.Must(t, err)
	return &result.Result
}

// addRecord judges a change that adds a sound record at that path.
func addRecord(t *testing.T, name string) *check.Result {
	r := testkit.NewStore(t)
	r.Write("docs/adr/0007-queues.md", withSections(t, ""))
	base := r.Commit()
	r.Write(name, withSections(t, ""))
	result, err := gate.Run(gate.Options{Options: check.Options{Dir: r.Dir}, Base: base})
	testkit.Must(t, err)
	return &result.Result
}

func TestEveryExampleDoesWhatItSays(t *testing.T) {
	for _, e := range analysis.Rules {
		t.Run(string(e.Code), func(t *testing.T) {
			if failing := codesOf(t, e, e.Failing); !slices.Contains(failing, e.Code) {
				t.Errorf("the failing example gets %v", failing)
			}
			if passing := codesOf(t, e, e.Passing); len(passing) > 0 {
				t.Errorf("the passing example gets %v", passing)
			}
		})
	}
}

func TestTheManualListsEveryCode(t *testing.T) {
	name := filepath.Join(testkit.ModuleRoot(), "docs", "rules.md")
	written, err := os.ReadFile(name)
	testkit.Must(t, err)
	const heading = "\n## Codes\n"
	page, _, _ := strings.Cut(string(written), heading)
	page += heading + "\n<!-- A test writes the rest of this page from internal/analysis/rules.go. -->\n\n" +
		"`multidim explain CODE` prints the same. An example shows only the part that matters; the rest is as in\n" +
		"[this sound document](examples/sound.md). A test runs each one.\n"
	for _, e := range analysis.Rules {
		language := map[string]string{"json": "json", "trap": "toml", "answer": "toml", "path": "text", "code": "sql", "markdown": "markdown", "document": "markdown"}[e.Form]
		page += fmt.Sprintf("\n### %s\n\n%s. %s\nFix: %s.\n\nFails:\n\n```%s\n%s\n```\n\nPasses:\n\n```%[5]s\n%[7]s\n```\n",
			e.Code, e.Verdict, e.When, e.Fix+settingOf(e.Setting), language, e.Failing, e.Passing)
	}
	testkit.Golden(t, name, page)
}

func settingOf(setting string) string {
	if setting == "" {
		return ""
	}
	return ".\n\nThe setting of this example: " + strings.TrimSuffix(setting, ".")
}
