package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
)

func (e *env) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report [ID]",
		Short: "Show what each lesson asked, and what people answered",
		Long: `Try today's lessons on the first-parent history and the documents, and read the
answers in the working tree. A lesson that is noisy, waved off or dead is flagged,
with the command that would mend it.`,
		Example: `  multidim report
  multidim report node-replacement --commits 2000
  multidim report --against ../billing --against ../search
  multidim report --format markdown`,
		Args:              arguments(0, 1),
		ValidArgsFunction: e.completeNames(true),
	}
	commits := cmd.Flags().Int("commits", history.DefaultCommits, "how many commits to look back, as a `number`")
	against := againstFlag(cmd)
	e.formatFlag(cmd, "markdown")
	cmd.RunE = e.withStore(func(s *store.Store, args []string) error {
		if *commits < 1 {
			return hint.Errorf("--commits cannot be %d", *commits).Fix("give a number of 1 or more")
		}
		r, err := history.NewReport(s, history.ReportOptions{Dir: e.dir, Lesson: strings.Join(args, ""), Commits: *commits,
			Against: *against, Terminal: e.terminal()})
		if err != nil {
			return err
		}
		if e.format == "markdown" {
			return e.print(r, render.UsageMarkdown(r))
		}
		return e.print(r, render.Inert(render.Usage(r, e.colours())))
	})
	return cmd
}
