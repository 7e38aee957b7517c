package document

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/text"
)

var (
	waiverComment = text.LazyRegexp(`(?s)<!--\s*multidim:\s*waive\s+([A-Za-z_]+)\s*:(.*?)-->`)
)

// Waivers are an author's reasons to let findings pass.
type Waivers struct {
	markdown *markdown
	reasons  map[waiverScope]string
}

// A waiverScope is a code, and the section and lesson that its waiver stands in.
type waiverScope struct {
	code          analysis.Code
	section, trap string
}

// Waivers reads the document's waivers.
func (d *Document) Waivers(f *frame.Frame) Waivers {
	w := Waivers{d.markdown, map[waiverScope]string{}}
	if w.markdown == nil || !strings.Contains(d.Source.Text, "waive") {
		return w
	}
	lessonOf := map[*block]string{}
	for _, a := range w.markdown.findAnswers(f) {
		for _, b := range append(a.blocks, a.head) {
			lessonOf[b] = a.trap
		}
	}
	for section, spans := range w.markdown.spans {
		for _, sp := range spans {
			for _, b := range slices.Concat([]*block{sp.head}, sp.blocks) {
				w.read(b, section, lessonOf[b])
			}
		}
	}
	for _, b := range w.markdown.blocks {
		w.read(b, "", "")
	}
	return w
}

func (w Waivers) read(b *block, section, trap string) {
	if b.kind == exhibit || !strings.Contains(b.raw, "multidim:") {
		return
	}
	raw := b.raw
	if b.kind != comment {
		raw = codeSpan().ReplaceAllString(raw, "")
	}
	for _, found := range waiverComment().FindAllStringSubmatch(raw, -1) {
		w.reasons[waiverScope{analysis.Code(strings.ToUpper(found[1])), section, trap}] = text.Clip(found[2], 300)
	}
}

// For returns the reason that stands in a finding's section, if there is one.
// For a section that is absent, it may stand anywhere.
func (w Waivers) For(f analysis.Finding) (reason string, ok bool) {
	if len(w.reasons) == 0 {
		return "", false
	}
	if len(w.markdown.spans[f.Section]) == 0 {
		f.Section = ""
	}
	if reason, ok = w.reasons[waiverScope{f.Code, f.Section, f.Item}]; !ok {
		reason, ok = w.reasons[waiverScope{f.Code, f.Section, ""}]
	}
	return reason, ok
}
