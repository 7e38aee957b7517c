package rules

import (
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// clearLead is by how many sentences content must be ahead of filler for the rest of a section to go unread.
const clearLead = 4

func findHollowRequired(p *pass) {
	for _, s := range p.analysis.Prose {
		if s.Demand != analysis.Required {
			continue
		}
		if s.Heading == "" {
			reportMissingProse(p, s)
			continue
		}
		r := p.readProse(s)
		if !r.hollow() && s.MinItems == 0 {
			continue
		}
		if options := p.countOptions(s); r.hollow() && options == 0 {
			reportHollowProse(p, s, text.Quote(s.Heading), r)
		} else if options < s.MinItems {
			f := p.reportProse(analysis.NotEnoughAlternatives, s, "%s lists %s, and needs %d", text.Quote(s.Heading), text.Count(options, "distinct item"), s.MinItems)
			f.Fix = "give each its own list item or subheading; among options, the chosen one and doing nothing both count"
		}
	}
}

func reportMissingProse(p *pass, s analysis.Prose) {
	quoted := slice.Map(s.Headings, text.Quote)
	f := p.reportProse(analysis.SectionMissing, s, "the document has no %s section", quoted[0])
	f.Fix = "add one, under any of these headings: " + strings.Join(quoted, ", ")
}

// reportHollowProse says what is wrong with a section, which the message calls by name.
func reportHollowProse(p *pass, s analysis.Prose, name string, r reading) (f *fault) {
	switch {
	case r.isPrompt:
		f = p.reportProse(analysis.PlaceholderText, s, "%s asks for content and gives none: %s", name, text.Quote(r.text))
		f.Fix = "replace the template's prompts with your own text"
	case r.MostlyFiller():
		f = p.reportProse(analysis.GenericDensityHigh, s, "%s", densityMessage(s.Section, r.Result))
	case r.leftover || r.StandIn == substance.TemplateText:
		f = p.reportProse(analysis.PlaceholderText, s, "%s holds only the template's text", name)
		f.Fix = "replace it with your own"
	case text.Blank(r.text):
		f = p.reportProse(analysis.SectionMissing, s, "%s is empty", name)
		f.Fix = "write it; comments do not count, and if there is nothing to say, say why"
	default:
		f = p.reportProse(analysis.PlaceholderText, s, "%s is %s: %s", name, r.StandIn, text.Quote(r.text))
	}
	return f
}

// countOptions counts the distinct items that a section lists, up to as many as it needs. Real
// ones are often a single plain word or a link, so only what is certainly no item is left out.
func (p *pass) countOptions(s analysis.Prose) int {
	distinct := map[string]bool{}
	for _, option := range s.Items() {
		if len(distinct) >= max(s.MinItems, 1) {
			break
		}
		r := p.classifier.Classify(option.Text)
		plain := r.StandIn == substance.BareWord && !r.Blank || len(r.Filler) > 0 && !r.Stock || strings.HasPrefix(option.Text, "http")
		if !r.Hollow() || plain && s.MinItems > 0 {
			distinct[words.Key(option.Text)] = true
		}
	}
	return len(distinct)
}

// A reading is what a section holds, as far as it had to be read. A code block or an image counts as a sentence of content.
type reading struct {
	substance.Result
	text     string
	isPrompt bool // it is all a template's words to its author
	leftover bool // some of it was left from the blank template

	dismissed bool // what was left from it is a word such as "None"
}

func (r reading) hollow() bool { return r.isPrompt || r.Hollow() || r.MostlyFiller() }

func (p *pass) readProse(s analysis.Prose) reading {
	var r reading
	var all strings.Builder
	exhibits, lead, enough := 0, 0, clearLead
	if s.Demand == analysis.Expected {
		enough = 1 // filler is no fault there
	}
	for paragraph := range s.Paragraphs {
		r.leftover = r.leftover || paragraph.Leftover
		r.dismissed = r.dismissed || paragraph.Dismisses
		if paragraph.Exhibit {
			exhibits++
		} else if !text.Blank(paragraph.Text) {
			all.WriteString(paragraph.Text + "\n")
			result := p.classifier.Classify(paragraph.Text)
			lead += result.Content - len(result.Filler)
		}
		if lead+exhibits >= enough && !substance.IsPrompt(all.String(), true) {
			r.Content = lead + exhibits
			return r
		}
	}
	r.text = strings.TrimSpace(all.String())
	r.Result = p.classifier.Classify(r.text)
	r.Content += exhibits
	r.isPrompt = exhibits == 0 && substance.IsPrompt(r.text, s.Section != analysis.Facts)
	return r
}
