package rules

import (
	"fmt"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/substance"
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
		f, hollow := t.hollow(p)
		if !hollow && p.MinItems == 0 {
			continue
		}
		if options := t.options(p); hollow && options == 0 {
			t.add(f)
		} else if options < p.MinItems {
			t.add(analysis.NotEnoughAlternatives.At(p.Section, "", p.Line, "%s lists %s, and needs %d",
				text.Quote(p.Heading), text.Count(options, "distinct item"), p.MinItems)).
				Fix = "give each its own list item or subheading; among options, the chosen one and doing nothing both count"
		}
	}
}

// options counts the distinct items that a section lists. Real ones are often
// a single plain word or a link, so only what is certainly no item is left out.
func (t *trial) options(p analysis.Prose) int {
	distinct := map[string]bool{}
	for _, option := range p.Items() {
		if len(distinct) >= max(p.MinItems, 1) {
			break
		}
		weight := t.classifier.Classify(option.Text)
		plainWord := p.MinItems > 0 && (weight.StandIn == substance.BareWord && !weight.Blank || strings.HasPrefix(option.Text, "http"))
		if !weight.Hollow() || plainWord || p.MinItems > 0 && len(weight.Filler) > 0 && !weight.Stock {
			distinct[match.Key(option.Text)] = true
		}
	}
	return len(distinct)
}

// clearLead is by how many sentences content must be ahead of filler for the rest of a section to go unread.
const clearLead = 4

// A reading is what a section holds, as far as it had to be read.
type reading struct {
	text            string
	exhibits        int
	leftover, sound bool
}

func (t *trial) read(p analysis.Prose) (r reading) {
	var all strings.Builder
	lead := 0
	for paragraph := range p.Paragraphs {
		if r.leftover = r.leftover || paragraph.Leftover; paragraph.Exhibit {
			r.exhibits, lead = r.exhibits+1, lead+1
		} else if !text.Blank(paragraph.Text) {
			all.WriteString(paragraph.Text + "\n")
			weight := t.classifier.Classify(paragraph.Text)
			lead += weight.Content - len(weight.Filler)
		}
		if r.sound = lead >= clearLead && !substance.IsPrompt(all.String(), true); r.sound {
			break
		}
	}
	r.text = strings.TrimSpace(all.String())
	return r
}

func (t *trial) hollow(p analysis.Prose) (analysis.Finding, bool) {
	r := t.read(p)
	if r.sound {
		return analysis.Finding{}, false
	}
	weight, heading := t.classifier.Classify(r.text), text.Quote(p.Heading)
	weight.Content += r.exhibits
	switch {
	case r.exhibits == 0 && substance.IsPrompt(r.text, p.Section != analysis.Facts):
		return analysis.PlaceholderText.At(p.Section, "", p.Line, "%s asks for content and gives none: %s", heading, text.Quote(r.text)).
			WithFix("replace the template's prompts with your own text"), true
	case len(weight.Filler) > weight.Content:
		return fillerFinding(p.Section, p.Line, weight), true
	case !weight.Hollow():
		return analysis.Finding{}, false
	case r.leftover || weight.StandIn == substance.TemplateText:
		return analysis.PlaceholderText.At(p.Section, "", p.Line, "%s holds only the template's text", heading).
			WithFix("replace it with your own"), true
	case text.Blank(r.text):
		return analysis.SectionMissing.At(p.Section, "", p.Line, "%s is empty", heading).
			WithFix("write it; comments do not count, and if there is nothing to say, say why"), true
	}
	message := fmt.Sprintf("%s is %s: %s", heading, weight.StandIn, text.Quote(r.text))
	return analysis.PlaceholderText.At(p.Section, "", p.Line, "%s", message), true
}
