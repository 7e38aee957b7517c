package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/report"
)

func (e *env) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Opt a repository in, making one if need be",
		Long: `Commit a multidim.toml, after looking for the design records that the repository
already has. Nothing else that is staged or edited goes into the commit, and a
file that exists is never replaced.`,
		Example: `  multidim init
  multidim init --github --mcp
  multidim init ~/team-lessons`,
		Args: arguments(0, 1),
	}
	var o adopt.Options
	cmd.Flags().BoolVar(&o.GitHub, "github", false, "also add a workflow that checks pull requests")
	cmd.Flags().BoolVar(&o.MCP, "mcp", false, "also add the server to .mcp.json, for Claude Code")
	format := formatFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		o.Dir, o.Folder, o.Version = e.dir, cmp.Or(strings.Join(args, ""), e.repo), e.version
		result, err := adopt.Init(o)
		if err != nil {
			return err
		}
		return e.print(*format, result, report.Initialised(result))
	}
	return cmd
}
