package cli

import (
	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) scanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [ID...]",
		Short: "List where the mistakes of lessons stand in the code today",
		Long: `The gate asks only about what a change adds. scan lists every match of the lessons'
adds patterns in the working tree, since a bug often has siblings. It exits 0,
whatever it finds.`,
		Example: `  multidim scan
  multidim scan http-timeout --format json
  multidim scan http-timeout --against ../billing`,
		Args:              arguments(0, -1),
		ValidArgsFunction: e.completeNames(true),
	}
	against := againstFlag(cmd)
	e.formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, ids []string) error {
		scan, err := history.NewScan(s, ids, *against, e.dir, e.terminal())
		return show(e, scan, err, func(scan history.Scan) string { return render.Inert(render.Scan(scan, e.colours())) })
	})
	return cmd
}
