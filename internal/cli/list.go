package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [WORDS...]",
		Short: "List the lessons, or find one by its words",
		Long:  `Print a line for each lesson. With words, print those that have some form of each, in any field.`,
		Example: `  multidim list
  multidim list dropped column
  multidim list --format markdown > LESSONS.md`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	e.formatFlag(cmd, "markdown")
	cmd.RunE = e.withStore(func(s *store.Store, args []string) error {
		snapshot, err := e.snapshot(s)
		if err != nil {
			return err
		}
		found := snapshot.Find(strings.Join(args, " "))
		if e.format == "markdown" {
			return e.print(found, render.Index(found))
		}
		return e.print(found, render.Inert(render.List(found, len(args) > 0, e.colours())))
	})
	return cmd
}
