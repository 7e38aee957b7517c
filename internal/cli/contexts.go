package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) contextsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "contexts [NAME]",
		Short: "List the contexts, with their axes and lessons",
		Example: `  multidim contexts decision
  multidim contexts --query rollback
  multidim contexts --personal`,
		Args:              arguments(0, 1),
		ValidArgsFunction: e.completeNames(false),
	}
	query := cmd.Flags().String("query", "", "list only the contexts and lessons that hold all of these `words`")
	e.formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, args []string) error {
		snapshot, err := e.snapshot(s)
		if err != nil {
			return err
		}
		listing, err := snapshot.List(catalog.Query{Context: strings.Join(args, ""), Words: *query})
		return show(e, listing, err, render.Listing)
	})
	return cmd
}
