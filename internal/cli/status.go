package cli

import (
	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/render"
)

func (e *env) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the store in use, its state, and the agents that are wired up",
		Long: `Show the store, its branch, what it knows, and its files that are broken or differ
from HEAD. Show which coding agents are wired up, and what you must still approve in
them. It also clears up after a multidim that was killed while it committed.`,
		Example: `  multidim status`,
		Args:    arguments(0, 0),
	}
	e.formatFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		s, err := e.preparedStore() // whose notices are part of the status
		if err != nil {
			return err
		}
		status, err := adopt.StatusOf(s, e.dir)
		return show(e, status, err, render.Status)
	}
	return cmd
}
