package gate_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestTwoRecordsOfOneChangeCannotShareANumber(t *testing.T) {
	for names, want := range map[string]int{
		"0002-dns.md 0002-fonts.md":                      1,
		"0002-dns.md 0002-fonts.md 2-logs.md":            2,
		"0002-dns.md 0003-fonts.md":                      0,
		"0002-dns.md 0002-dns-appendix.md":               0,
		"0002-dns.md 0002-namen.de.md":                   0,
		"0002-dns/proposal.md 0002-dns/design.md":        0,
		"0000-dns.md 0000-fonts.md":                      0,
		"0002-dns-costs.md 0002-dns-plan.md 0002-dns.md": 0,
	} {
		t.Run(names, func(t *testing.T) {
			r := testkit.NewStore(t)
			for _, name := range strings.Fields(names) {
				r.Write("docs/adr/"+name, ignoresLesson)
			}
			testkit.Equal(t, "warnings", countOf(analysis.DuplicateNumber, judgeBothWays(t, r)), want)
		})
	}
}
