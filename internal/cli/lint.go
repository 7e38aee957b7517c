package cli

import (
	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) lintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint",
		Short: "Check the store itself",
		Long: `Fail on broken files, repeated lessons, and lessons that get their own fires_on or
quiet_on examples wrong. Warn of near-duplicates and of broad triggers, and show
how many documents each trigger reaches.`,
		Example: `  multidim lint`,
		Args:    arguments(0, 0),
	}
	e.formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, _ []string) error {
		result, err := check.Lint(s, e.dir)
		if err != nil {
			return err
		}
		if err := e.print(result, render.Lint(result, e.colours())); err != nil || !result.Fails(check.FailOn[0]) {
			return err
		}
		return findings
	})
	return cmd
}
