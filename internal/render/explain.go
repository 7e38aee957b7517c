package render

import (
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
)

// Codes lists every code on a line of its own.
func Codes() string {
	var p page
	for _, rule := range analysis.Rules {
		p.line("%-34s %-7s %s", rule.Code, rule.Verdict, rule.When)
	}
	p.line("\n`multidim explain CODE` shows a failing and a passing example.")
	return p.String()
}

// Explain writes a rule and its examples for a terminal.
func Explain(e analysis.Rule) string {
	var p page
	indent := func(s string) string {
		return strings.ReplaceAll("    "+strings.ReplaceAll(s, "\n", "\n    "), "\n    \n", "\n\n")
	}
	p.line("%s (%s)\n%s\nFix: %s\nThat verdict is the default; [rules] in multidim.toml can change it.", e.Code, e.Verdict, e.When, e.Fix)
	if e.Setting != "" {
		p.line("\n%s", e.Setting)
	}
	p.line("\nFails:\n%s\n\nPasses:\n%s", indent(e.Failing), indent(e.Passing))
	return p.String()
}
