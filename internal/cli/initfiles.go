package cli

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/report"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

const (
	workflowPath = ".github/workflows/multidim.yml"
	clientPath   = ".mcp.json"
)

// firstSettings writes a multidim.toml for the records and folders that a repository already has.
func firstSettings(s *store.Store) ([]byte, error) {
	tables, err := check.Discover(s)
	if err != nil {
		return nil, err
	}
	snapshot, err := s.Current()
	if err != nil {
		return nil, err
	}
	settings := "# Marks a store of lessons for multidim: https://github.com/multidim-go/multidim\n" + store.MinimalSettings
	// A project that has a contexts folder of its own keeps it to itself.
	if entries, _ := os.ReadDir(filepath.Join(s.Root, snapshot.Settings.Contexts)); len(entries) > 0 && len(snapshot.Written.Files()) == len(snapshot.Written.Problems) {
		settings += "contexts = \"multidim-lessons\"\n"
	}
	for _, table := range tables {
		settings += "\n[[documents]]\npaths = " + value.TOMLStrings(table.Paths) + "\n"
		if len(table.Exclude) > 0 {
			settings += "exclude = " + value.TOMLStrings(table.Exclude) + "\n"
		}
		if table.Blank != "" {
			settings += "blank = " + value.TOMLString(table.Blank) + "\n"
		}
	}
	return []byte(settings), nil
}

func workflow(version, folder string) []byte {
	ref, with := "main", ""
	if regexp.MustCompile(`^v\d+\.\d+\.\d+$`).MatchString(version) {
		ref = version
	}
	if folder != "." {
		with = "        with:\n          working-directory: " + report.JSON(folder, false)
	}
	return []byte(`name: multidim

# No paths filter: a required check that never starts blocks the pull request for good.
on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  multidim:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: multidim-go/multidim@` + ref + "\n" + with)
}

func protection(s *store.Store) string {
	place, _ := s.Place()
	settings, _ := catalog.LoadSettings(os.DirFS(s.Root))
	return fmt.Sprintf(`Whoever can edit the workflow can skip it. To protect it and the lessons:
  1. In the default branch's ruleset, make "multidim" a required check.
  2. Require a review from code owners, with these lines in .github/CODEOWNERS:
       /.github/ @your-org/your-team
       /%s @your-org/your-team
       /%s/ @your-org/your-team
`, path.Join(place.Folder, catalog.SettingsFile), path.Join(place.Folder, settings.Contexts))
}

func clientEntry(folder string) string {
	args := `"serve"`
	if folder != "." {
		args += `, "--repo", ` + strings.TrimSpace(report.JSON(folder, false))
	}
	return `"multidim": {"command": "multidim", "args": [` + args + `]}`
}

// withClientEntry adds the server to a client's settings, and keeps every other byte of them.
func withClientEntry(old []byte, folder string) ([]byte, error) {
	if len(old) == 0 {
		return []byte("{\n  \"mcpServers\": {\n    " + clientEntry(folder) + "\n  }\n}\n"), nil
	}
	source, _ := text.Decode(old)
	settings, err := value.ParseJSON(source.Text, true)
	servers := settings.Get("mcpServers")
	if servers.Get("multidim").Kind != value.Null {
		return nil, errors.New(clientPath + " has the server already, and was left alone")
	}
	opening := regexp.MustCompile(`"mcpServers"\s*:\s*\{`).FindAllStringIndex(source.Text, 2)
	if err != nil || servers.Kind != value.Object || len(opening) != 1 {
		return nil, fmt.Errorf("%s is not in the usual form, and was left alone; add this under mcpServers: %s", clientPath, clientEntry(folder))
	}
	entry, at := "\n    "+clientEntry(folder), opening[0][1]
	if len(servers.Fields) > 0 {
		entry += ","
	}
	return source.Rewrite(source.Text[:at] + entry + source.Text[at:]), nil
}
