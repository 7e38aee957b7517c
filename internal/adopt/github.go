package adopt

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"strconv"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// WorkflowPath is where the workflow goes, from the top of the repository.
const WorkflowPath = ".github/workflows/multidim.yml"

// Workflow is the GitHub workflow that checks the store at place with that version of multidim, and reports on it each month.
func Workflow(version string, place store.Place) []byte {
	ref, folder, with := "main", "", ""
	if regexp.MustCompile(`^v\d+\.\d+\.\d+$`).MatchString(version) {
		ref = version
	}
	if place.Folder != "." {
		folder = "          working-directory: " + strconv.Quote(place.Folder) + "\n"
		with = "        with:\n" + folder
	}
	return []byte(`name: multidim

# No paths filter: a required check that never starts blocks the pull request for good.
on:
  pull_request:
  merge_group:
  # A pull request can use only its own cache and this branch's, so this run builds multidim for all of them.
  push:
    branches: [` + strconv.Quote(place.DefaultBranchName()) + `]
  # The monthly report.
  schedule:
    - cron: "17 6 1 * *"

permissions:
  contents: read

jobs:
  multidim:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: multidim-go/multidim@` + ref + "\n" + with + `
  report:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: multidim-go/multidim@` + ref + `
        with:
          report: true
` + folder)
}

// Protection says how to keep a pull request from switching the check off.
func Protection(s *store.Store) string {
	place, _ := s.Place()
	settings, _ := catalog.LoadSettings(os.DirFS(s.Root))
	return fmt.Sprintf(`Whoever can edit the workflow can skip it. To protect it and the lessons:
  1. In the default branch's ruleset, make "multidim" a required check.
  2. Require a review from code owners, with these lines in .github/CODEOWNERS:
       /.github/ @your-org/your-team
       /%s @your-org/your-team
       /%s/ @your-org/your-team
`, text.Printable(path.Join(place.Folder, catalog.SettingsFile)), text.Printable(path.Join(place.Folder, settings.Contexts)))
}
