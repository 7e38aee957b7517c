package rules

import (
	"fmt"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/text"
)

// proseSections judges a document in a team's own template. Its authors never
// signed up for our form, so a section need only be there and say something.
func proseSections(t *trial) {
	for _, p := range t.analysis.Prose {
		if p.Heading == "" {
			quoted := make([]string, len(p.Headings))
			for i, heading := range p.Headings {
				quoted[i] = text.Quote(heading)
			}
			t.add(analysis.SectionMissing.At(p.Section, "", p.Line, "the document has no %s section", quoted[0])).
				Fix = "add one, under any of these headings: " + strings.Join(quoted, ", ")
			continue
		}
		options := t.options(p)
		if f, hollow := t.hollow(p); hollow && options == 0 {
			t.add(f)
		} else if options < p.MinItems {
			t.add(analysis.NotEnoughAlternatives.At(p.Section, "", p.Line, "%s lists %s, and needs %d",
				text.Quote(p.Heading), text.Count(options, "distinct item"), p.MinItems)).
				Fix = "give each its own list item or subheading; among options, the chosen one and doing nothing both count"
		}
	}
}

// options counts the distinct items that a section lists. Real ones are often
// a single plain word, so only what is certainly no item is left out.
func (t *trial) options(p analysis.Prose) int {
	distinct := map[string]bool{}
	for _, option := range p.Items {
		if len(distinct) >= max(p.MinItems, 1) {
			break
		}
		weight := t.scales.Weigh(option.Text)
		plainWord := p.MinItems > 0 && weight.StandIn == text.BareWord && !weight.Blank
		if !weight.Hollow() || plainWord || p.MinItems > 0 && len(weight.Filler) > 0 && !weight.Stock {
			distinct[text.Key(option.Text)] = true
		}
	}
	return len(distinct)
}

func (t *trial) hollow(p analysis.Prose) (analysis.Finding, bool) {
	weight, heading := t.scales.Weigh(p.Text), text.Quote(p.Heading)
	weight.Content += p.Exhibits
	switch {
	case p.Exhibits == 0 && text.IsPrompt(p.Text, p.Section != analysis.Facts):
		return analysis.PlaceholderText.At(p.Section, "", p.Line, "%s asks for content and gives none: %s", heading, text.Quote(p.Text)).
			WithFix("replace the template's prompts with your own text"), true
	case len(weight.Filler) > weight.Content:
		return fillerFinding(p.Section, p.Line, weight), true
	case !weight.Hollow():
		return analysis.Finding{}, false
	case p.Leftover || weight.StandIn == text.TemplateText:
		return analysis.PlaceholderText.At(p.Section, "", p.Line, "%s holds only the template's text", heading).
			WithFix("replace it with your own"), true
	case text.Blank(p.Text):
		return analysis.SectionMissing.At(p.Section, "", p.Line, "%s is empty", heading).
			WithFix("write it; comments do not count, and if there is nothing to say, say why"), true
	}
	message := fmt.Sprintf("%s is %s: %s", heading, weight.StandIn, text.Quote(p.Text))
	return analysis.PlaceholderText.At(p.Section, "", p.Line, "%s", message), true
}
