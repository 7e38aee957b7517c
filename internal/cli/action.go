package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/action"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/render"
)

func (e *env) actionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "action",
		Short: "Run as a step of GitHub Actions",
		Long: `What action.yml runs: a check of the event's change, with annotations, a job
summary and outputs. It takes its inputs from INPUT_* variables.`,
		Example: `  INPUT_BASE=origin/main GITHUB_STEP_SUMMARY=summary.md multidim action`,
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			failed, err := action.Step{Dir: e.dir, Repo: e.repo, Log: e.stdout, Version: e.version}.Run()
			if err != nil {
				fmt.Fprintln(e.stderr, render.Inert("multidim: "+hint.Text(err)))
				return failure
			} else if failed {
				return findings
			}
			return nil
		},
	}
}
