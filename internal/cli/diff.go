package cli

import (
	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [A [B]]",
		Short: "Compare two versions of the store by meaning",
		Long: `Show what differs between revision A (default HEAD) and revision B (default the
working tree). Weakened lessons come first. Both versions of each lesson are tried on
today's code, the documents and the last 500 commits, and the matches that it gains
and loses are quoted.`,
		Example: `  multidim diff
  multidim diff origin/main HEAD`,
		Args: arguments(0, 2),
	}
	against := againstFlag(cmd)
	e.formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, args []string) error {
		args = append(args, "", "")
		changes, err := s.Diff(args[0], args[1])
		if err != nil {
			return err
		}
		diff, err := history.NewDiff(s, changes, history.DiffOptions{Dir: e.dir, Against: *against, Terminal: e.terminal()})
		return show(e, diff, err, render.Diff)
	})
	return cmd
}
