package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/scaffold"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

func (e *env) newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new [TITLE]",
		Short: "Start a design document, or write an analysis as one",
		Long: `Write a document to fill in, and print its path. It follows the numbering and
the template of the records that are already there.

With --from it writes a filled-in frame into that template, and names the required
headings that are left. The title is then the frame's subject, unless you give one.`,
		Example: `  multidim new "Move billing to PostgreSQL"
  multidim new --template madr "Use one queue for all tenants"
  multidim new --from billing.analysis.toml "Try a read replica first"`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	template := templateFlag(cmd, "write this `template` (default: the folder's, else native)")
	depth := choiceFlag(cmd, new(""), "depth", "without --from, write a native document of this depth", analysis.Depths)
	folder := cmd.Flags().String("dir", "", "write it in this `folder` (default: that of .adr-dir, else the one with most records, else docs/decisions)")
	from := cmd.Flags().String("from", "", "fill it in from the analysis in this `file`")
	e.formatFlag(cmd)
	cmd.PreRun = e.recoverFirst
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *from == "" {
			if err := arguments(1, -1)(cmd, args); err != nil {
				return err
			}
		} else if *depth != "" {
			return hint.Errorf("--depth does not go with --from, whose analysis has its own").Fix("leave it out, or use --template native")
		}
		started, err := scaffold.New(check.Options{Dir: e.dir, Repo: e.repo, Template: *template},
			scaffold.Draft{Title: strings.Join(args, " "), Depth: analysis.Depth(*depth), Folder: *folder, From: *from, Today: time.Now()})
		if rejection, ok := errors.AsType[*scaffold.Rejection](err); ok {
			e.notify([]string{rejection.Error()})
			result := &gate.Result{Result: *rejection.Result}
			return cmp.Or[error](e.print(result, render.Inert(render.Text(result, e.colours()))), findings)
		} else if err != nil {
			return err
		}
		if err := e.print(started, text.Printable(started.Path)+"\n"); err != nil {
			return err
		}
		if !started.Judged {
			e.notify([]string{"the store's paths do not take this file; add it under [[documents]] in multidim.toml"})
		}
		if e.format == "text" {
			fmt.Fprintln(e.stderr, nextStep(started, *from != ""))
			fmt.Fprint(e.stderr, text.Mask(render.Reminders(started.Applying)))
		}
		return nil
	}
	return cmd
}

func nextStep(started scaffold.Started, isFilled bool) string {
	switch {
	case !isFilled:
		return fmt.Sprintf("It asks %s so far, by the triggers in its title. Fill it in, then run `multidim check`.", text.Count(len(started.Traps), "lesson"))
	case len(started.ToFill) > 0:
		return "Left to fill: " + strings.Join(slice.Map(started.ToFill, text.Quote), ", ") + ". Then run `multidim check`."
	}
	return "`multidim check` accepts it. Read it over, with any fields at its top, and commit it."
}
