package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/report"
	"github.com/multidim-go/multidim/internal/starter"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) addCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add URL [CONTEXT...]",
		Short: "Bring another store's contexts in as one commit",
		Long: `Copy contexts from another repository, and note their source in multidim.toml.
Run it again to update them: files that were edited here are left alone, and named.`,
		Example: `  multidim add https://example.com/platform/lessons.git databases
  multidim add ../platform-lessons --ref v2`,
		Args: arguments(0, -1),
	}
	ref := cmd.Flags().String("ref", "", "the `branch` or tag to take (default: the one taken before, else their default branch)")
	packs := cmd.Flags().StringSlice("starter", nil, "a starter `pack` to add: "+strings.Join(starter.Names, ", "))
	format := formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, args []string) error {
		if cmd.Flags().Changed("starter") {
			brought, err := s.AddStarters(append(*packs, args...))
			if err != nil {
				return err
			}
			return e.print(*format, brought, report.StartersAdded(brought))
		}
		if err := arguments(1, -1)(cmd, args); err != nil {
			return err
		}
		url := args[0]
		if _, err := os.Stat(store.Absolute(url, e.dir)); err == nil {
			url = store.Absolute(url, e.dir)
		}
		brought, err := s.Add(url, *ref, args[1:], e.terminal())
		if err != nil {
			return err
		}
		snapshot, err := s.Snapshot()
		if err != nil {
			return err
		}
		for _, change := range brought.Changes {
			if f := snapshot.File(change.Path); f != nil {
				for _, problem := range f.HiddenText() {
					brought.Notices = append(brought.Notices, problem.Error())
				}
			}
		}
		return e.print(*format, brought, report.Brought(brought))
	})
	return cmd
}
