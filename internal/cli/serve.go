package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/server"
)

func (e *env) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the MCP server on stdin and stdout",
		Long: `Serve the store to an MCP client, which starts this command itself.
Without a store to find, it serves the personal one.`,
		Example: `  claude mcp add multidim -- multidim serve
  multidim serve --repo ~/team-lessons --read-only`,
		Args: arguments(0, 0),
	}
	readOnly := cmd.Flags().Bool("read-only", false, "hide the tools that commit")
	cmd.RunE = func(*cobra.Command, []string) error {
		s, err := e.findStore()
		if err != nil {
			return err
		}
		place, _ := s.Place()
		s.ReadOnly, s.Watch = *readOnly || place.Repo != nil && place.Bare, true
		s.Prepare() // its notices go with the first reply
		if isTerminal(e.stdin) {
			fmt.Fprintf(e.stderr, "Serving %s over MCP on stdin and stdout. An MCP client starts this for you; Ctrl-C ends it.\n", s.Name())
		}
		return (&server.Server{Store: s, Dir: e.dir, Version: e.version}).Serve(context.Background(), e.stdin, e.stdout, e.stderr)
	}
	return cmd
}
