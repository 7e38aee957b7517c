package adopt

import (
	"fmt"
	"os"
	"path"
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

// checkoutAction is named by its commit, since an organisation may refuse any other form.
const checkoutAction = "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1"

// Workflows returns the one that checks the store in a folder with that Action, and the one that reports on it each month.
func Workflows(action, branch, storeFolder string) (check, report []byte) {
	folder, with := "", ""
	if storeFolder != "." {
		folder = "          working-directory: " + strconv.Quote(storeFolder) + "\n"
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
    branches: [` + strconv.Quote(branch) + `]

permissions:
  contents: read

jobs:
  multidim:
    runs-on: ubuntu-latest
    steps:
      - uses: ` + checkoutAction + `
      - uses: ` + action + "\n" + with)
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
      - uses: ` + checkoutAction + `
        with:
          fetch-depth: 0
      - uses: ` + action + `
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
