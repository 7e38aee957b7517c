package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/report"
	"github.com/multidim-go/multidim/internal/starter"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) addCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add URL [CONTEXT...]",
		Short: "Bring in a starter pack or another store's lessons, as one commit",
		Long: `Copy contexts from another repository, and note their source in multidim.toml.
Run it again to update them: files that were edited here are left alone, and named.

--starter commits ready-made lessons, which are then yours to edit.`,
		Example: `  multidim add --starter sql,shell
  multidim add https://example.com/platform/lessons.git databases
  multidim add ../platform-lessons --ref v2`,
		Args: arguments(0, -1),
	}
	ref := cmd.Flags().String("ref", "", "the `branch` or tag to take (default: the one taken before, else their default branch)")
	packs := cmd.Flags().StringSlice("starter", nil, "a starter `pack` to add: "+strings.Join(starter.Names, ", "))
	_ = cmd.RegisterFlagCompletionFunc("starter", cobra.FixedCompletions(starter.Names, cobra.ShellCompDirectiveNoFileComp))
	format := formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, args []string) error {
		switch starting := cmd.Flags().Changed("starter"); {
		case starting && *ref != "":
			return hint.Errorf("--starter and --ref cannot be used together").Fix("leave --ref out: the packs are part of this program")
		case starting:
			return e.addStarters(s, append(*packs, args...), *format)
		case len(args) == 0:
			return arguments(1, -1)(cmd, args)
		}
		return e.addSource(s, args[0], *ref, args[1:], *format)
	})
	return cmd
}

func (e *env) addStarters(s *store.Store, names []string, format string) error {
	brought, err := s.AddStarters(names)
	if err != nil {
		return err
	}
	return e.print(format, brought, report.StartersAdded(brought))
}

func (e *env) addSource(s *store.Store, url, ref string, contexts []string, format string) error {
	if _, err := os.Stat(store.Absolute(url, e.dir)); err == nil {
		url = store.Absolute(url, e.dir)
	}
	brought, err := s.Add(url, ref, contexts, e.terminal())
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
	return e.print(format, brought, report.Brought(brought))
}
