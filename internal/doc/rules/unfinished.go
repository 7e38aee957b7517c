package rules

import (
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// minOutline is how many sections make an outline. If all are unfinished, the lines above them do not save the document.
const minOutline = 3

// findUnfinished warns of each expected section that is empty, TBD or template text, and rejects a
// document without required headings that has no content. It leaves alone what lies in a rejected section.
func findUnfinished(p *pass) {
	type section struct {
		analysis.Prose
		reading reading
	}
	var unfinished []section
	expected := 0
	for _, s := range p.analysis.Prose {
		if s.Demand != analysis.Expected {
			continue
		}
		expected++
		if r := p.readProse(s); r.unfinished() {
			unfinished = append(unfinished, section{s, r})
		}
	}
	isWhole := func(s analysis.Prose) bool { return s.Demand == analysis.Whole }
	if whole, ok := slice.Find(p.analysis.Prose, isWhole); ok {
		if r := p.readProse(whole); r.hollow() {
			reportHollowProse(p, whole, "the document", r)
			return
		}
		if expected >= minOutline && len(unfinished) == expected {
			p.reportProse(analysis.PlaceholderText, whole, "all %d sections of the document are unfinished", expected)
			return
		}
	}
	rejected, warnedTo := p.findings, 0
	slices.SortStableFunc(unfinished, func(a, b section) int { return a.Line - b.Line })
	for _, s := range unfinished {
		covers := func(f fault) bool { return f.Line <= s.Line && s.Line <= f.EndLine }
		if s.Line <= warnedTo || slices.ContainsFunc(rejected, covers) {
			continue
		}
		f := reportHollowProse(p, s.Prose, text.Quote(s.Heading), s.reading)
		f.Verdict, f.Fix = analysis.Warning, `write it, or say "None", or remove the heading`
		warnedTo = s.EndLine
	}
}

// unfinished reports whether the author has yet to write the section.
func (r reading) unfinished() bool {
	return r.isPrompt || r.Hollow() && !r.dismissed && r.Unfinished(r.text)
}
