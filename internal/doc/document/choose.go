package document

import (
	"cmp"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/slice"
)

// The points by which templates compete for a document.
const (
	pointsPerFit    = 4   // for each grade of a required heading's fit, and for each optional heading
	teamPoints      = 6   // a team's own template wins a close contest
	completePoints  = 100 // a template whose required headings are all there beats any that lacks one,
	hallmarkPoints  = 120 // unless the document has every optional heading of that other: a KEP without risks is no RFC
	minHallmarks    = 4   // fewer optional headings do not identify a template
	nativePoints    = 60  // for each heading that only the native template has, so that two beat a complete template
	minSureHeadings = 2   // one heading may fit by chance
)

// score says how much of the document the template explains, or 0 if too little.
func (m *mapping) score() int {
	if m.template.Name == catalog.Native {
		return m.nativeScore()
	}
	var score, required, found, sure, optional, hallmarks int
	for _, s := range m.template.Sections {
		switch f := m.fits[s.Name]; {
		case s.Required:
			required++
			score += pointsPerFit * int(f)
			if f != noFit {
				found++
			}
			if f > partial {
				sure++
			}
			if f == exact && m.spans[s.Name][0].bestFit(namesOf(s.Headings[0])) == exact {
				score++ // under the template's own name for it
			}
		case s.Name != catalog.StatusSection:
			optional++
			if f > partial {
				hallmarks++
			}
		}
	}
	if sure+hallmarks < min(minSureHeadings, required) && (found < required || sure == 0) || found == 0 {
		return 0
	}
	if !m.template.BuiltIn {
		score += teamPoints
	}
	if hallmarks == optional && hallmarks >= minHallmarks {
		score += hallmarkPoints
	} else if found == required && sure >= required-1 {
		score += completePoints
	}
	return score + pointsPerFit*hallmarks
}

// nativeScore counts the headings that no other template has, unlike "Alternatives" and "Risks".
func (m *mapping) nativeScore() int {
	own := 0
	for _, name := range []string{analysis.Facts, analysis.Hypotheses, analysis.CrossTalk, analysis.Premortem, analysis.Synthesis} {
		own += min(1, len(m.spans[name]))
	}
	if own < minSureHeadings {
		return 0
	}
	return own * nativePoints
}

// through maps the document to the named template, or else to the one that fits best. It returns nil if none fits.
func (o *outline) through(named *catalog.Template, templates []catalog.Template) *mapping {
	attempt := func(o *outline) *mapping {
		if named != nil {
			return o.mapTo(*named)
		}
		return o.choose(templates)
	}
	m := attempt(o)
	if m == nil || m.hasNoRequiredHeading() {
		if listed := attempt(o.withListedLabels()); listed != nil && listed.requiredFound() >= minSureHeadings {
			m = listed
		}
	}
	if m != nil && m.opened[m.title].fit == exact {
		m.title = nil // the first heading opens a section that only this template knows
	}
	return m
}

// choose maps the document to the template that fits best, or returns nil.
func (o *outline) choose(templates []catalog.Template) *mapping {
	fitting := o.fitting(templates, false)
	if slices.ContainsFunc(fitting, func(m *mapping) bool { return !m.template.BuiltIn }) {
		// A team that has described its headings is held to them, and not to a translation of ours.
		fitting = slices.DeleteFunc(fitting, (*mapping).isTranslated)
	}
	best := highest(fitting)
	if best != nil && (!best.template.BuiltIn || best.points >= completePoints) {
		return best
	}
	tools := slice.Keep(o.fitting(templates, true), func(m *mapping) bool { return best == nil || m.outdoes(best) })
	return cmp.Or(highest(tools), best)
}

// fitting maps the document to each template that fits it: either those of tools, or all the others.
func (o *outline) fitting(templates []catalog.Template, ofTools bool) (found []*mapping) {
	for _, t := range templates {
		if (t.Tool != "") != ofTools {
			continue
		}
		m := o.mapTo(t)
		m.points = m.score()
		if m.points > 0 {
			found = append(found, m)
		}
	}
	return found
}

// highest returns the first mapping with the most points, or nil.
func highest(mappings []*mapping) *mapping {
	if len(mappings) == 0 {
		return nil
	}
	return slices.MaxFunc(mappings, func(a, b *mapping) int { return a.points - b.points })
}

// outdoes reports whether a tool's template is complete, and requires a heading that the other
// does not know. Otherwise it would win only because it does not require a missing section.
func (m *mapping) outdoes(other *mapping) bool {
	return m.points >= completePoints && len(m.spans) > other.requiredFound() && slices.ContainsFunc(m.template.Sections, func(s catalog.TemplateSection) bool {
		return s.Required && m.fits[s.Name] > partial && other.opened[m.spans[s.Name][0].head].fit <= partial
	})
}

func (m *mapping) requiredFound() (found int) {
	for name := range m.spans {
		if m.requires(name) {
			found++
		}
	}
	return found
}

// hasNoRequiredHeading reports whether the template requires sections, and no true heading opens any.
func (m *mapping) hasNoRequiredHeading() bool {
	requires := false
	for _, s := range m.template.Sections {
		if s.Required && slices.ContainsFunc(m.spans[s.Name], func(sp span) bool { return sp.standing() > loose }) {
			return false
		}
		requires = requires || s.Required
	}
	return requires
}

func (m *mapping) isTranslated() bool {
	for name, spans := range m.spans {
		if m.requires(name) && spans[0].naming == translated {
			return true
		}
	}
	return false
}
