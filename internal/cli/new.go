package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/scaffold"
	"github.com/multidim-go/multidim/internal/text"
)

func (e *env) newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new TITLE",
		Short: "Start a design document, lessons included",
		Long: `Write a document to fill in, and print its path. It follows the numbering and
the template of the records that are already there.`,
		Example: `  multidim new "Move billing to PostgreSQL"
  multidim new --template madr "Use one queue for all tenants"`,
		Args:              arguments(1, -1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	template := templateFlag(cmd, "write this `template` (default: the folder's, else native)")
	depth := choiceFlag(cmd, new(""), "depth", "write a native document of this depth", analysis.Depths)
	folder := cmd.Flags().String("dir", "", "write it in this `folder` (default: the one with most records, else docs/decisions)")
	e.formatFlag(cmd)
	cmd.PreRun = e.recoverFirst
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		started, err := scaffold.New(check.Options{Dir: e.dir, Repo: e.repo, Template: *template},
			scaffold.Draft{Title: strings.Join(args, " "), Depth: analysis.Depth(*depth), Folder: *folder, Today: time.Now()})
		if err != nil {
			return err
		}
		if err := e.print(started, text.Printable(started.Path)+"\n"); err != nil {
			return err
		}
		if !started.Judged {
			e.notify([]string{"the store's paths do not take this file; add it under [[documents]] in multidim.toml"})
		}
		if e.format == "text" {
			fmt.Fprintf(e.stderr, "It asks %s so far, by the triggers in its title. Fill it in, then run `multidim check`.\n", text.Count(len(started.Traps), "lesson"))
			fmt.Fprint(e.stderr, text.Mask(render.Reminders(started.Applying)))
		}
		return nil
	}
	return cmd
}
