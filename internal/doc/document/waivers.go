package document

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/text"
)

var waiverComment = text.LazyRegexp(`(?s)^\s*multidim:\s*waive\s+([A-Za-z_]+)\s*:(.*)`)

// maxWaiverReason is how much of a reason is repeated in a report.
const maxWaiverReason = 300

// Waivers are an author's reasons to let findings pass.
type Waivers struct {
	page    *page
	reasons map[waiverScope]string
}

// A waiverScope is a code, and the section and lesson that its waiver stands in.
type waiverScope struct {
	code            analysis.Code
	section, lesson string
}

// Waivers reads the document's waivers.
func (d *Document) Waivers(f *frame.Frame) Waivers {
	w := Waivers{d.page, map[waiverScope]string{}}
	if d.page == nil || !strings.Contains(d.Source.Text, "waive") {
		return w
	}
	answers := d.page.findAnswers(f)
	for _, comment := range d.page.Comments {
		m := waiverComment().FindStringSubmatch(comment.Text)
		if m == nil {
			continue
		}
		code, reason, lesson := analysis.Code(strings.ToUpper(m[1])), text.Clip(m[2], maxWaiverReason), ""
		if answer := d.page.spanAt(answers, comment.Line); answer != nil {
			lesson = answer.name
		}
		w.reasons[waiverScope{code, "", ""}] = reason
		for section, spans := range d.page.spans {
			if d.page.spanAt(spans, comment.Line) != nil {
				w.reasons[waiverScope{code, section, lesson}] = reason
			}
		}
	}
	return w
}

// spanAt returns the span that a line lies in, or nil. The spans are in order.
func (o *outline) spanAt(spans []span, line int) *span {
	next, _ := slices.BinarySearchFunc(spans, line+1, func(sp span, line int) int { return sp.head.Line - line })
	if next == 0 || line >= o.lineBelow(spans[next-1]) {
		return nil
	}
	return &spans[next-1]
}

// For returns the reason that stands in a finding's section, if there is one.
// For a section that is absent, it may stand anywhere.
func (w Waivers) For(f analysis.Finding) (reason string, ok bool) {
	if len(w.reasons) == 0 {
		return "", false
	}
	if len(w.page.spans[f.Section]) == 0 {
		f.Section = ""
	}
	if reason, ok := w.reasons[waiverScope{f.Code, f.Section, f.Item}]; ok {
		return reason, true
	}
	reason, ok = w.reasons[waiverScope{f.Code, f.Section, ""}]
	return reason, ok
}
