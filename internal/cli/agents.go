package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/render"
)

// agentFlags gives init the flags that wire up coding agents, and returns --user.
func agentFlags(cmd *cobra.Command, agents *[]string) *bool {
	cmd.Flags().StringSliceVar(agents, "agents", nil, "also add the hooks and the server for these `clients`: "+strings.Join(agent.Names(), ","))
	_ = cmd.RegisterFlagCompletionFunc("agents", cobra.FixedCompletions(agent.Names(), cobra.ShellCompDirectiveNoFileComp))
	return cmd.Flags().Bool("user", false, "with --agents, change your own settings and no repository")
}

// initUser is `init --user`, which refuses whatever is meant for a repository.
func (e *env) initUser(cmd *cobra.Command, args, agents []string, remove bool) error {
	forRepository := args
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if !slices.Contains([]string{"agents", "user", "remove", "format"}, f.Name) {
			forRepository = append(forRepository, "--"+f.Name)
		}
	})
	if len(forRepository) > 0 {
		return hint.Errorf("--user changes no repository, so it does not take %s", forRepository[0]).Fix("run init once with --user, and once without")
	}
	change := agent.InitUser
	if remove {
		change = agent.RemoveFromUser
	}
	result, err := change(agents)
	return show(e, result, err, render.InitialisedUser)
}
