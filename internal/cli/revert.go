package cli

import (
	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) revertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "revert COMMIT",
		Short: "Undo what one commit did to the store",
		Long: `Add a commit that undoes that one's changes to the store. Later lessons stay.
If a later change conflicts, it is named and nothing is written.`,
		Example: `  multidim revert 3f9c2a1
  multidim revert 3f9c2a1 --id drop-column`,
		Args: arguments(1, 1),
	}
	id := cmd.Flags().String("id", "", "undo only the lesson of this `id`")
	_ = cmd.RegisterFlagCompletionFunc("id", e.completeNames(true))
	e.formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, args []string) error {
		written, err := s.Revert(cmd.Context(), args[0], *id)
		return show(e, written, err, render.Reverted)
	})
	return cmd
}
