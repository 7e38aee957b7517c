package rules

import (
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/text"
)

func findPlaceholders(p *pass) {
	for _, e := range p.entries {
		if standIn := e.substance.StandIn; standIn != "" && !e.claimed {
			p.reportText(analysis.PlaceholderText, e, "%s is %s: %s", e.name(), standIn, text.Quote(e.Text))
		}
	}
}
