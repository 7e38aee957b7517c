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

// Where the workflows go, from the top of the repository. The report has a file of its own: its job would
// otherwise be skipped in every check, and GitHub disables a whole scheduled file after 60 quiet days.
const (
	WorkflowPath       = ".github/workflows/multidim.yml"
	ReportWorkflowPath = ".github/workflows/multidim-report.yml"
)

// Workflows returns the one that checks the store at place with that version of multidim, and the one that reports on it each month.
func Workflows(version string, place store.Place) (check, report []byte) {
	ref, folder, with := "main", "", ""
	if regexp.MustCompile(`^v\d+\.\d+\.\d+$`).MatchString(version) {
		ref = version
	}
	if place.Folder != "." {
		folder = "          working-directory: " + strconv.Quote(place.Folder) + "\n"
		with = "        with:\n" + folder
	}
	check = []byte(`name: multidim

# No paths filter: a required check that never starts blocks the pull request for good.
on:
  pull_request:
    # A change of base raises only "edited". Give the job no "if": one that is skipped hides the earlier verdict.
    types: [opened, synchronize, reopened, edited]
  merge_group:
  # A pull request can use only its own cache and this branch's, so this run builds multidim for all of them.
  push:
    branches: [` + strconv.Quote(place.DefaultBranchName()) + `]

permissions:
  contents: read

jobs:
  multidim:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: multidim-go/multidim@` + ref + "\n" + with)
	return check, []byte(`name: multidim report

on:
  schedule:
    - cron: "17 6 1 * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  report:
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
