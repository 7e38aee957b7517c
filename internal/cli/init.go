package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/render"
)

func (e *env) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Opt a repository in, making one if need be",
		Long: `Find the design documents that the repository already has, learn their template,
and commit a multidim.toml that says both. Nothing else that is staged or edited
goes into the commit, and nothing that people wrote is replaced.`,
		Example: `  multidim init
  multidim init --github --agents claude,codex
  multidim init --agents claude --user
  multidim init --documents
  multidim init ~/team-lessons`,
		Args: arguments(0, 1),
	}
	var o adopt.Options
	cmd.Flags().BoolVar(&o.GitHub, "github", false, "also add a workflow that checks pull requests")
	cmd.Flags().BoolVar(&o.MCP, "mcp", false, "also add the server to .mcp.json, for Claude Code")
	cmd.Flags().BoolVar(&o.Documents, "documents", false, "in a store that exists, find documents and add their template to multidim.toml")
	user := agentFlags(cmd, &o.Agents)
	e.formatFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *user {
			return e.initUser(cmd, args, o.Agents)
		}
		o.Dir, o.Folder, o.Version = e.dir, cmp.Or(strings.Join(args, ""), e.repo), e.version
		result, err := adopt.Init(o)
		return show(e, result, err, render.Initialised)
	}
	return cmd
}
