package cli

import (
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

func (e *env) lessonsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lessons [TASK]",
		Short: "Say which lessons apply to a task, a file or a command",
		Long: `Print the lessons that apply to what you are about to do, the team's and your personal
ones, and the earlier decisions that are close to the task. With no arguments, print
those that your current change sets off, and whether each is answered.

It judges nothing: the exit status is 0 whatever applies.`,
		Example: `  multidim lessons "Move billing to PostgreSQL"
  multidim lessons --path terraform/cluster.tf --command "terraform apply -auto-approve"
  multidim lessons`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var work history.Work
	cmd.Flags().StringArrayVar(&work.Paths, "path", nil, "a `file` or folder that you are about to edit; may be repeated")
	cmd.Flags().StringArrayVar(&work.Commands, "command", nil, "a shell command `line` that you are about to run; it is not run; may be repeated")
	e.formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, args []string) error {
		work.Dir, work.Task = e.dir, strings.Join(args, " ")
		if s.Personal {
			s = cmp.Or(agent.ServedStore(e.dir), s)
		}
		applying, err := history.Lessons(s, store.PersonalIfAny(), work)
		if err != nil {
			return err
		}
		if _, err := os.Lstat(work.Task); err == nil && strings.ContainsAny(work.Task, "./") {
			applying.Notices = append(applying.Notices, text.Quote(work.Task)+" was read as a task; for the lessons that watch this file, give it with --path")
		}
		if meant := e.lessonMeant(cmd); meant != "" && len(args) == 1 {
			applying.Notices = append(applying.Notices, meant)
		}
		if e.format == "text" {
			e.notify(applying.Notices)
		}
		return e.print(applying, render.Applying(applying))
	})
	return cmd
}
