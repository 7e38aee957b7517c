package action

import (
	"fmt"

	"github.com/sethvargo/go-githubactions"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
)

// report puts `multidim report` in the log and the job summary. No flag in it fails the job.
func (s Step) report(runner *githubactions.Action, dir string) error {
	if _, err := openWorkspace(runner, dir); err != nil {
		return err
	}
	found, exists, err := store.NewSearch(s.Repo, dir).OnDisk()
	if err != nil {
		return err
	}
	if !exists {
		return hint.Errorf("there is no multidim.toml in the checkout, and so no lesson to report on").Fix("run `multidim init`, or set the input working-directory")
	}
	r, err := history.NewReport(found, history.ReportOptions{Dir: dir, Commits: history.DefaultCommits})
	if err != nil {
		return err
	}
	fmt.Fprint(s.Log, render.Inert(render.Usage(r, false)))
	return writeFile(runner, "GITHUB_STEP_SUMMARY", func() { runner.AddStepSummary(render.UsageMarkdown(r)) })
}
