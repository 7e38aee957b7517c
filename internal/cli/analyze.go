package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) analyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze SUBJECT",
		Short: "Print the thinking frame for a subject",
		Long:  `Print the questions to think with, the lessons that apply, and the sections to fill in.`,
		Example: `  multidim analyze "Should we move billing to PostgreSQL?"
  multidim analyze --depth core --format markdown "Rename the queue" > queue.md`,
		Args:              arguments(1, -1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	depth := choiceFlag(cmd, new(string(analysis.Deep)), "depth", "how much the frame asks for", analysis.Depths)
	forced := cmd.Flags().String("context", "", "use the context of this `name`, whatever the keywords say")
	_ = cmd.RegisterFlagCompletionFunc("context", e.completeNames(false))
	e.formatFlag(cmd, "markdown")
	cmd.RunE = e.withStore(func(s *store.Store, args []string) error {
		request := frame.Request{Subject: strings.Join(args, " "), Depth: analysis.Depth(*depth), Context: *forced}
		framed, err := new(history.Framer).Frame(s, store.PersonalIfAny(), e.dir, request)
		if err != nil {
			return err
		}
		e.notify(framed.Notices)
		if e.format == "markdown" {
			return e.print(nil, framed.Markdown())
		}
		return e.print(framed.Frame, framed.Grid())
	})
	return cmd
}
