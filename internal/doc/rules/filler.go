package rules

import (
	"fmt"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

func findFiller(p *pass) {
	for _, s := range p.frame.Sections() {
		checkFiller(p, s.Name)
	}
}

func checkFiller(p *pass, section string) {
	var sum substance.Result
	var firstFiller, firstVague *entry
	unclaimedContent := 0
	for _, e := range p.entries {
		if e.item.section.Name != section {
			continue
		}
		sum.Content += e.substance.Content
		if e.claimed {
			continue
		}
		unclaimedContent += e.substance.Content
		if len(sum.Filler) == 0 {
			firstFiller = e
		}
		if len(sum.Vague) == 0 {
			firstVague = e
		}
		sum.Filler = append(sum.Filler, e.substance.Filler...)
		sum.Vague = append(sum.Vague, e.substance.Vague...)
	}
	switch n := len(sum.Filler); {
	case sum.MostlyFiller():
		p.report(analysis.GenericDensityHigh, section, "", firstFiller.Value, "%s", densityMessage(section, sum))
	case n > 0:
		f := p.report(analysis.GenericPhrasePresent, section, firstFiller.item.id, firstFiller.Value,
			"%s has filler in %d of %d sentences: %s", section, n, n+sum.Content, text.Quote(sum.Filler[0]))
		f.Anchor = words.Key(sum.Filler[0])
	case len(sum.Vague)*2 > unclaimedContent: // this only warns, since a vague sentence's one specific word may be the point
		f := p.report(analysis.GenericPhrasePresent, section, firstVague.item.id, firstVague.Value,
			"%s says little that is specific: %s", section, text.Quote(sum.Vague[0]))
		f.Anchor = words.Key(sum.Vague[0])
	}
}

func densityMessage(section string, r substance.Result) string {
	total, quoted := len(r.Filler)+r.Content, text.Quote(r.Filler[0])
	if total == 1 {
		return fmt.Sprintf("%s is only filler: %s", section, quoted)
	}
	return fmt.Sprintf("%d of the %d sentences in %s are filler, such as %s", len(r.Filler), total, section, quoted)
}
