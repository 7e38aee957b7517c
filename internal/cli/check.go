package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/render"
)

func (e *env) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Judge a change, or design documents",
		Long: `Judge the named files and folders, or every document that multidim.toml names.
That judges no code.

With --changed or --base it judges a change as the pull request will, by the base's
rules and the lessons that the change adds. Its code must answer the lessons that it
sets off, and its documents answer only for what the change makes worse.`,
		Example: `  multidim check --changed
  multidim check
  multidim check --fix docs/adr/0012-queue.md
  multidim check --base origin/main`,
	}
	var o gate.Options
	cmd.Flags().StringVar(&o.Base, "base", "", "judge only what changed since the merge base with this `revision`")
	cmd.Flags().BoolVar(&o.Changed, "changed", false, "judge your work so far as the pull request will: against the default branch")
	cmd.Flags().StringVar(&o.Rev, "rev", "", "judge this `revision`, not the working tree")
	cmd.Flags().BoolVar(&o.Fix, "fix", false, "add the missing lessons' questions to the documents")
	preCommit := cmd.Flags().Bool("pre-commit", false, "judge what a pre-commit hook is run on: the commit being made, a range, or all files")
	template := templateFlag(cmd, "read every design document with this `template` (default: as multidim.toml says, else auto)")
	failOn := choiceFlag(cmd, new(check.FailOn[0]), "fail-on", "the verdict that makes the exit status 1", check.FailOn)
	e.formatFlag(cmd, "sarif", "github")
	cmd.PreRun = e.recoverFirst
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("base") && o.Base == "" {
			return hint.Errorf("--base is empty").Fix("give a branch or a commit; in CI, see that the variable is set for this kind of run")
		}
		if o.Changed && o.Base != "" {
			return hint.Errorf("--changed and --base each say what to compare with").Fix("use --changed for the default branch, or --base alone for another")
		} else if *preCommit && (o.Changed || o.Base+o.Rev != "") {
			return hint.Errorf("--pre-commit finds the change by itself").Fix("leave out --changed, --base and --rev")
		}
		o.Dir, o.Repo, o.Paths, o.Template, o.Terminal = e.dir, e.repo, args, strings.ToLower(*template), e.terminal()
		run := gate.Run
		if *preCommit {
			run = gate.RunForPreCommit
		}
		result, err := run(o)
		if err != nil {
			return err
		}
		var written string
		switch e.format {
		case "sarif":
			written = render.SARIF(&result.Result, e.version)
			e.notify(result.Notices)
		case "github":
			written = render.GitHub(result)
		case "text":
			written = render.Inert(render.Text(result, e.colours()))
			if o.Changed {
				written = render.Compared(result) + written
			}
		}
		if err := e.print(result, written); err != nil || !result.Fails(*failOn) {
			return err
		}
		return findings
	}
	return cmd
}

func templateFlag(cmd *cobra.Command, usage string) *string {
	template := cmd.Flags().String("template", "", usage)
	_ = cmd.RegisterFlagCompletionFunc("template", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return catalog.DefaultSettings().TemplateNames(), cobra.ShellCompDirectiveNoFileComp
	})
	return template
}
