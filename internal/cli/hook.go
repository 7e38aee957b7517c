package cli

import (
	"fmt"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/hook"
	"github.com/multidim-go/multidim/internal/text"
)

// isHook reports whether a command line is a hook's, which must exit 0 whatever is wrong.
func isHook(args []string) bool { return len(args) > 0 && args[0] == "hook" }

func (e *env) hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook CLIENT [EVENT]",
		Short: "Tell a coding agent the lessons that concern what it is doing",
		Long: `Read one event of a coding agent on stdin, and reply in that agent's format.
CLIENT is one of: ` + strings.Join(agent.Names(), ", ") + `.
EVENT names the event, where stdin does not. The agent runs this; "multidim init --agents" sets that up.

It prints nothing unless a lesson applies, and always exits 0.`,
		Example: `  echo '{"hook_event_name": "UserPromptSubmit", "prompt": "Migrate billing"}' | multidim hook claude
  multidim hook copilot preToolUse < event.json`,
		ValidArgs: agent.Names(),
	}
	// A client takes any other exit status for an order to stop the agent.
	complain := func(_ *cobra.Command, err error) error {
		// Gemini takes stderr for the reply when stdout is empty, and for one that allows.
		if err != nil && (cmd.Flags().Arg(0) != "gemini" || isTerminal(e.stderr)) {
			fmt.Fprintln(e.stderr, "multidim:", text.OneLine(text.Mask(hint.Text(err))))
		}
		return nil
	}
	cmd.SetFlagErrorFunc(complain)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		signal.Ignore(syscall.SIGPIPE) // the client may have stopped listening
		if err := arguments(1, 2)(cmd, args); err != nil {
			return complain(cmd, err)
		}
		request := hook.Request{Client: args[0], Event: strings.Join(args[1:], ""), Stdin: e.stdin, Stdout: e.stdout, Dir: e.dir, Repo: e.repo}
		return complain(cmd, hook.Run(request))
	}
	return cmd
}
