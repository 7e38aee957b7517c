package cli

import (
	"cmp"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/slice"
)

func (e *env) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Opt a repository in, making one if need be",
		Long: `Find the design documents that the repository already has, learn their template,
and commit a multidim.toml that says both. Nothing else that is staged or edited
goes into the commit, and nothing that people wrote is replaced. Run again, it
brings its own hooks, skill and workflows up to date.

With --remove it takes out what --agents, --mcp and --github put in, or all of it.
Lessons, answers, multidim.toml and whatever you have edited stay.`,
		Example: `  multidim init
  multidim init --github --agents claude,codex
  multidim init --agents claude --user
  multidim init --documents
  multidim init ~/team-lessons
  multidim init --remove --agents claude`,
		Args: arguments(0, 1),
	}
	var o adopt.Options
	cmd.Flags().BoolVar(&o.GitHub, "github", false, "also add a workflow that checks pull requests")
	cmd.Flags().BoolVar(&o.MCP, "mcp", false, "also add the server to .mcp.json, for Claude Code")
	cmd.Flags().BoolVar(&o.Documents, "documents", false, "in a store that exists, find documents and add their template to multidim.toml")
	cmd.Flags().StringVar(&o.Action, "action", "", "with --github, run this Action, as `OWNER/REPO@REF` (default: the commit that multidim was built from)")
	remove := cmd.Flags().Bool("remove", false, "take out what init put in")
	user := agentFlags(cmd, &o.Agents)
	e.formatFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *user {
			return e.initUser(cmd, args, o.Agents, *remove)
		}
		o.Dir, o.Folder, o.Built = e.dir, cmp.Or(strings.Join(args, ""), e.repo), builtFrom()
		if *remove && (o.Documents || o.Action != "") {
			return hint.Errorf("--remove takes neither --documents nor --action").Fix("leave that out; multidim.toml is yours to edit")
		} else if *remove {
			removed, err := adopt.Remove(o)
			return show(e, removed, err, render.Removed)
		}
		result, err := adopt.Init(o)
		return show(e, result, err, render.Initialised)
	}
	return cmd
}

// commit is set by make, since Go's own note of it may be switched off.
var commit string

// builtFrom returns the commit of this program's source, or "". Only a build in a clone knows it.
func builtFrom() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || commit != "" {
		return commit
	}
	revision, _ := slice.Find(info.Settings, func(s debug.BuildSetting) bool { return s.Key == "vcs.revision" })
	return revision.Value
}
