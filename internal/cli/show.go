package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

func (e *env) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "show ID",
		Short:             "Show one lesson whole, with its source, history and answers",
		Example:           `  multidim show node-replacement`,
		Args:              arguments(1, 1),
		ValidArgsFunction: e.completeNames(true),
	}
	e.formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, args []string) error {
		shown, err := history.Show(s, args[0], e.dir)
		return show(e, shown, err, func(shown history.Shown) string { return render.Inert(render.Lesson(shown, e.colours())) })
	})
	return cmd
}

// takeIDs lists the commands to which a lesson's id is no mistake.
var takeIDs = []string{"show", "list", "answer", "log", "report", "scan", "hook"}

// lessonMeant returns a sentence that leads to a lesson, if a command was given its id in place of something else. Otherwise it returns "".
func (e *env) lessonMeant(cmd *cobra.Command) string {
	if cmd.Flags().NArg() == 0 || slices.Contains(takeIDs, cmd.Name()) {
		return ""
	}
	s, err := e.findStore()
	if err != nil {
		return ""
	}
	snapshot, err := s.Snapshot()
	if err != nil || snapshot.LessonFile(cmd.Flags().Arg(0)) == nil {
		return ""
	}
	id := text.ShellWord(text.OneLine(cmd.Flags().Arg(0)))
	switch cmd.Name() {
	case "learn", "revert":
		return fmt.Sprintf("%s is a lesson: name it with `multidim %s --id %[1]s`, or read it with `multidim show %[1]s`", id, cmd.Name())
	}
	return fmt.Sprintf("%s is a lesson: `multidim show %[1]s` prints it", id)
}
