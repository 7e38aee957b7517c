package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) logCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log [ID|CONTEXT]",
		Short: "Show how the lessons changed",
		Long:  `List the commits that changed the store by what they meant, whoever made them.`,
		Example: `  multidim log
  multidim log billing-cutover`,
		Args:              arguments(0, 1),
		ValidArgsFunction: e.completeNames(true),
	}
	limit := cmd.Flags().UintP("limit", "n", 20, "list at most this `number` of commits; 0 lists all")
	e.formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, args []string) error {
		name := strings.Join(args, "")
		log, err := s.History(store.Filter{Lesson: name, Context: name, Limit: int(cmp.Or(*limit, 1<<24))})
		return show(e, store.Log{Commits: log}, err, render.History)
	})
	return cmd
}
