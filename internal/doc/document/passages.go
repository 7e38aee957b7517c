package document

import (
	"sync"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// matched returns the text that lessons are matched on.
func (pg *page) matched(titles []value.Value) lesson.Text {
	t := lesson.Text{Body: sync.OnceValue(pg.body)}
	for _, title := range titles {
		t.Titles = append(t.Titles, analysis.Passage{Text: title.Text, Line: title.Line})
	}
	blocks := pg.decision()
	if len(blocks) == 0 && (pg.template.Name == "" || pg.template.IsFree()) {
		blocks = pg.under(span{end: len(pg.Blocks)}) // any sentence may be the decision
	}
	for _, b := range blocks {
		if b.Kind != markup.Code {
			t.Decision = append(t.Decision, analysis.Passage{Text: pg.ownText(b), Line: b.Line})
		}
	}
	return t
}

// ownText returns what the author wrote in a block, with its line breaks unless the template's sentences are taken out.
func (pg *page) ownText(b *markup.Block) string {
	if len(pg.blank) == 0 {
		return b.Text()
	}
	if own := pg.blank.without(b.Text()); words.Count(own) < words.Count(b.Text()) {
		return own
	}
	return b.Text()
}

// body returns all prose but code, the Lessons section and the template's own headings and sentences.
// The decision keeps its inline code: one that says `terraform destroy` is about that.
func (pg *page) body() []analysis.Passage {
	body := make([]analysis.Passage, 0, len(pg.Blocks))
	for i := 0; i < len(pg.Blocks); i++ {
		b := pg.Blocks[i]
		var section span
		if b.Kind == markup.Heading || b.Label != "" {
			section = pg.opened[b]
		}
		switch {
		case section.name == analysis.TrapAnswers:
			i = max(i, section.end-1)
		case b.Kind == markup.Code, section.name != "" && b.Kind == markup.Heading && section.rest == "":
		case len(pg.blank) > 0:
			body = append(body, analysis.Passage{Text: markup.WithoutCode(pg.blank.without(b.Text())), Line: b.Line})
		default:
			body = append(body, analysis.Passage{Text: markup.WithoutCode(b.Unparsed()), Line: b.Line})
		}
	}
	return body
}

// decision returns the prose of the decision or summary, less the subsections
// on its aftermath, which would mostly add noise.
func (pg *page) decision() (blocks []*markup.Block) {
	for _, name := range pg.template.SubjectFrom {
		for _, sp := range pg.spans[name] {
			var aftermath *markup.Block // the heading of the subsection that is being left out
			for _, b := range pg.content(sp) {
				if b.Kind == markup.Heading && (aftermath == nil || b.Level <= aftermath.Level) {
					aftermath = nil
					if isAftermath(b) {
						aftermath = b
					}
				}
				if aftermath == nil && b.Kind != markup.Code {
					blocks = append(blocks, b)
				}
			}
		}
	}
	return blocks
}
