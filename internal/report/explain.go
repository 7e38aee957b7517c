package report

import (
	_ "embed"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/value"
)

//go:embed examples.toml
var examplesFile string

// An Explanation is a rule with a failing and a passing example.
type Explanation struct {
	analysis.Rule
	Form    string `json:"form"` // what the examples are: see examples.toml
	Setting string `json:"setting,omitempty"`
	Failing string `json:"failing"`
	Passing string `json:"passing"`
}

// Explanations returns one for each code.
func Explanations() []Explanation {
	examples, err := value.ParseTOML(examplesFile)
	if err != nil {
		panic(err) // the file is part of the binary
	}
	all := make([]Explanation, len(analysis.Rules))
	for i, rule := range analysis.Rules {
		field := func(name string) string { return strings.TrimSpace(examples.Get(string(rule.Code)).Get(name).Text) }
		all[i] = Explanation{rule, field("form"), field("setting"), field("fails"), field("passes")}
	}
	return all
}

// Codes lists every code on a line of its own.
func Codes() string {
	var p page
	for _, rule := range analysis.Rules {
		p.line("%-34s %-7s %s", rule.Code, rule.Verdict, rule.When)
	}
	p.line("\n`multidim explain CODE` shows a failing and a passing example.")
	return p.String()
}

// Text writes the explanation for a terminal.
func (e Explanation) Text() string {
	var p page
	indent := func(s string) string {
		return strings.ReplaceAll("    "+strings.ReplaceAll(s, "\n", "\n    "), "\n    \n", "\n\n")
	}
	p.line("%s (%s)\n%s\nFix: %s", e.Code, e.Verdict, e.When, e.Fix)
	if e.Setting != "" {
		p.line("\n%s", e.Setting)
	}
	p.line("\nFails:\n%s\n\nPasses:\n%s", indent(e.Failing), indent(e.Passing))
	return p.String()
}
