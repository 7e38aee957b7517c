package rules

import (
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/text"
)

func init() {
	register(rule{
		code: analysis.PlaceholderText, run: findPlaceholders,
		when:    "A required field holds a stand-in: TBD, a label, a pointer elsewhere, a bare None, punctuation or template text.",
		fix:     "write the content here; if there is none, say why",
		failing: "## Contradictions\n- C1: None.",
		passing: "## Contradictions\n- C1: None found: finance and platform signed the same latency target.",
	})
}

func findPlaceholders(p *pass) {
	for _, e := range p.entries {
		if standIn := e.substance.StandIn; standIn != "" && p.isUnclaimed(e) {
			p.reportText(analysis.PlaceholderText, e, "%s is %s: %s", e.name(), standIn, text.Quote(e.Text))
		}
	}
}
