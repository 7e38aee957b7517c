package cli

import (
	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Import a store.json of the Python multidim-mcp",
		Long: `Commit the contexts, lessons and filler phrases of the Python server's store. The file
is only read, and whatever cannot be kept as it is gets a notice.`,
		Example: `  multidim import ~/.local/share/multidim-mcp/multidim/store.json`,
		Args:    arguments(1, 1),
	}
	e.formatFlag(cmd)
	cmd.PreRun = e.recoverFirst
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		s, err := store.Find(e.repo, e.dir) // not withStore, which may import another file first
		if err != nil {
			return err
		}
		brought, err := s.Import(store.Absolute(args[0], e.dir))
		return show(e, brought, err, render.Brought)
	}
	return cmd
}
