package rules

import (
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
)

// minSentenceWords is the mean length below which texts are notes, which take their subject as read.
const minSentenceWords = 8

// findOffSubject judges only English in full sentences, since honest work in another language shares no word with its subject either.
func findOffSubject(p *pass) {
	var texts []string
	for _, e := range p.entries {
		if !e.substance.Hollow() {
			texts = append(texts, e.Text)
		}
	}
	subject, written := substance.TermsOf(p.frame.Subject), substance.TermsOf(strings.Join(texts, "\n"))
	bothEnglish := written.English && !strings.ContainsFunc(text.Fold(p.frame.Subject), isOtherScript)
	if bothEnglish && written.Words >= minSentenceWords*len(texts) && len(subject.Stems) > 1 && subject.Shared(written) == 0 {
		p.reportSection(analysis.OffSubject, analysis.Synthesis, "the analysis shares no content word with its subject, %s", text.Quote(p.frame.Subject))
	}
}

// isOtherScript reports whether r lies outside the blocks of Latin letters, punctuation and symbols.
func isOtherScript(r rune) bool { return r > 0x2ff && r < 0x2000 || r > 0x2fff }
