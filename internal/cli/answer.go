package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/text"
)

func (e *env) answerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "answer ID TEXT",
		Short: "Answer a lesson that your change sets off",
		Long: `Write the answer to a file, for you to commit with the change. The reviewer sees it.
It covers the code that sets the lesson off now, or if there is none, the command that a
hook last held. An answer that is hollow, lacks the evidence that the lesson asks for, or
has nothing to cover is refused, with exit status 1. A TEXT of - is read from stdin.`,
		Example: `  multidim answer node-replacement "Three at a time, onto the new group."
  multidim answer node-replacement "Does not apply, because this group has no nodes yet."`,
		Args:              arguments(2, -1),
		ValidArgsFunction: e.completeNames(true),
	}
	var o gate.Options
	cmd.Flags().StringVar(&o.Base, "base", "", "the `revision` that the change will be merged into (default: the default branch)")
	command := cmd.Flags().String("command", "", "the shell command `line` that the answer is about, as the hook printed it; it is not run")
	e.formatFlag(cmd)
	cmd.PreRun = e.recoverFirst
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		o.Dir, o.Repo = e.dir, e.repo
		said := strings.Join(args[1:], " ")
		if said == "-" {
			data, readErr := disk.ReadAll(e.stdin, document.MaxSize)
			given, err := text.Decode(data)
			if err := cmp.Or(readErr, err); err != nil {
				return hint.Errorf("the answer cannot be read: %w", err).Fix("send a few sentences of UTF-8 text")
			}
			said = given.Text
		}
		answered, err := gate.Answer(o, gate.Reply{ID: args[0], Text: said, Command: *command, Time: time.Now()})
		return show(e, answered, err, render.Answered)
	}
	return cmd
}
