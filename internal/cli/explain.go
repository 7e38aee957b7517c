package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/text"
)

func (e *env) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [CODE]",
		Short: "Explain a finding's code, with examples",
		Long:  `List every code, or show one with a failing and a passing example.`,
		Example: `  multidim explain
  multidim explain TRAP_UNANSWERED`,
		Args:              arguments(0, 1),
		ValidArgsFunction: cobra.FixedCompletions(analysis.CodeNames(), cobra.ShellCompDirectiveNoFileComp),
	}
	e.formatFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return e.print(struct {
				Rules []analysis.Rule `json:"rules"`
			}{analysis.Rules}, render.Codes())
		}
		code := strings.ToUpper(strings.ReplaceAll(strings.Trim(args[0], " :"), "-", "_"))
		if rule, ok := analysis.RuleFor(analysis.Code(code)); ok {
			return e.print(rule, render.Explain(rule))
		}
		remedy := "`multidim explain` lists them"
		if closest := text.Closest(code, analysis.CodeNames()); closest != "" {
			remedy = "did you mean " + closest + "?"
		}
		return hint.Errorf("there is no code %s", text.Quote(args[0])).Fix("%s", remedy)
	}
	return cmd
}
