package cli

import (
	"os"
	"path/filepath"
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
		Long: `Take contexts from another repository, or a starter pack, and merge them by meaning with
what is here. multidim.toml notes the source, and multidim.lock what was taken from it.

Run it again to update. Without a URL it updates from every source but the starter
packs. An update is applied, or declined, or stays pending. --check only says what
would change, and exits 1 while anything is pending.`,
		Example: `  multidim add --starter sql,shell
  multidim add https://example.com/platform/lessons.git databases
  multidim add ../platform-lessons --ref v2
  multidim add --branch lessons/update
  multidim add --check`,
		Args: arguments(0, -1),
	}
	var o store.AddOptions
	flags := cmd.Flags()
	flags.StringVar(&o.Ref, "ref", "", "the `branch` or tag to follow, or HEAD for their default branch (default: the one followed before)")
	flags.StringSliceVar(&o.Starters, "starter", nil, "a starter `pack` to add or update: "+strings.Join(starter.Names, ", "))
	flags.BoolVar(&o.Check, "check", false, "change nothing, and exit 1 if an update is pending")
	flags.BoolVar(&o.KeepLocal, "keep-local", false, "where a source and this store disagree, decline that update, and take the rest")
	flags.StringArrayVar(&o.Reset, "reset", nil, "take the lesson of this `id` as its source has it, whatever is here; may be repeated")
	flags.StringVar(&o.Branch, "branch", "", "commit to the branch of this `name`, and leave the checkout alone")
	_ = cmd.RegisterFlagCompletionFunc("starter", cobra.FixedCompletions(starter.Names, cobra.ShellCompDirectiveNoFileComp))
	e.formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, args []string) error {
		asText := render.Added
		switch starting := flags.Changed("starter"); {
		case starting && o.Ref != "":
			return hint.Errorf("--starter and --ref cannot be used together").Fix("leave --ref out: the packs are part of this program")
		case starting:
			o.Starters, asText = append(append([]string{}, o.Starters...), args...), render.StartersAdded
		case len(args) > 0:
			o.URL, o.Contexts = e.sourceAddress(s, args[0]), args[1:]
		case o.Ref != "":
			return hint.Errorf("--ref needs the URL of the source that it is for").Fix("run it as `multidim add URL --ref NAME`")
		}
		if o.Check {
			asText = render.SourcesChecked
		}
		o.Terminal = e.terminal()
		added, err := s.Add(o)
		if err := show(e, added, err, asText); err != nil || !o.Check || !added.MovedOn() {
			return err
		}
		return findings
	})
	return cmd
}

// sourceAddress writes a relative path from the store's folder, so that it holds for a teammate with the same layout.
func (e *env) sourceAddress(s *store.Store, given string) string {
	absolute := store.Absolute(given, e.dir)
	if _, err := os.Stat(absolute); err != nil || given == "" {
		return given
	}
	relative, err := filepath.Rel(s.Root, absolute)
	if err != nil || s.Personal || filepath.IsAbs(given) || strings.HasPrefix(given, "~") {
		return absolute
	}
	return filepath.ToSlash(relative)
}
