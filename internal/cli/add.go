package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/starter"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) addCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add [URL [CONTEXT...]]",
		Short: "Bring in a starter pack or another store's lessons, as one commit",
		Long: `Copy contexts from another repository, and note their source in multidim.toml.
Run it again to update them: files that were edited here are left alone, and named.

Without a URL it updates from every source, and merges by meaning with what was
edited here. --check only says what that would change, and exits 1 if anything would.

--starter commits ready-made lessons, which are then yours to edit.`,
		Example: `  multidim add --starter sql,shell
  multidim add https://example.com/platform/lessons.git databases
  multidim add ../platform-lessons --ref v2
  multidim add
  multidim add --check`,
		Args: arguments(0, -1),
	}
	ref := cmd.Flags().String("ref", "", "the `branch` or tag to take (default: the one taken before, else their default branch)")
	packs := cmd.Flags().StringSlice("starter", nil, "a starter `pack` to add: "+strings.Join(starter.Names, ", "))
	_ = cmd.RegisterFlagCompletionFunc("starter", cobra.FixedCompletions(starter.Names, cobra.ShellCompDirectiveNoFileComp))
	var update store.UpdateOptions
	cmd.Flags().BoolVar(&update.Check, "check", false, "change nothing, and exit 1 if a source has moved on")
	cmd.Flags().BoolVar(&update.KeepLocal, "keep-local", false, "where a source and an edit here disagree, keep that file as it is, and update the rest")
	e.formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, args []string) error {
		switch starting := cmd.Flags().Changed("starter"); {
		case starting && *ref != "":
			return hint.Errorf("--starter and --ref cannot be used together").Fix("leave --ref out: the packs are part of this program")
		case (starting || len(args) > 0) && (update.Check || update.KeepLocal):
			return hint.Errorf("--check and --keep-local work on every source at once").Fix("give them no URL and no --starter")
		case starting:
			brought, err := s.AddStarters(append(*packs, args...))
			return show(e, brought, err, render.StartersAdded)
		case len(args) == 0 && *ref != "":
			return hint.Errorf("--ref needs the URL of the source that it is for").Fix("run it as `multidim add URL --ref NAME`")
		case len(args) == 0:
			return e.updateSources(s, update)
		}
		return e.addSource(s, args[0], *ref, args[1:])
	})
	return cmd
}

func (e *env) addSource(s *store.Store, url, ref string, contexts []string) error {
	if _, err := os.Stat(store.Absolute(url, e.dir)); err == nil {
		url = store.Absolute(url, e.dir)
	}
	brought, err := s.Add(url, ref, contexts, e.terminal())
	return show(e, brought, err, render.Brought)
}

func (e *env) updateSources(s *store.Store, o store.UpdateOptions) error {
	o.Terminal = e.terminal()
	updated, err := s.Update(o)
	if !o.Check {
		return show(e, updated, err, render.Updated)
	}
	if err := show(e, updated, err, render.SourcesChecked); err != nil || !updated.MovedOn() {
		return err
	}
	return findings
}
