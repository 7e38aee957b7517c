package cli

import (
	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) syncCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Fetch, merge by meaning and push a store",
		Long: `Bring a repository that is only a store into step with its remote. It never pushes
other files: in a project, lessons travel with git pull and git push.`,
		Example: `  multidim sync --repo ~/team-lessons`,
		Args:    arguments(0, 0),
	}
	e.formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, _ []string) error {
		synced, err := s.Sync(e.terminal())
		return show(e, synced, err, render.Synced)
	})
	return cmd
}
