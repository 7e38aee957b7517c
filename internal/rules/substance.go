package rules

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
)

// spareTerseNotes gives a sentence of general words the benefit of the doubt where
// nearly all else is specific. It then counts as vague, which warns at most.
func spareTerseNotes(t *trial) {
	const entriesPerNote = 8
	hollow := slices.DeleteFunc(slices.Clone(t.entries), func(e *entry) bool { return !t.weigh(e).Hollow() })
	if len(hollow) > max(1, len(t.entries)/entriesPerNote) {
		return
	}
	for _, e := range hollow {
		if e.substance.Unsure && !e.faulted {
			e.substance = &substance.Result{Content: 1, Vague: []string{e.text}}
		}
	}
}

func placeholders(t *trial) {
	for _, e := range t.entries {
		if standIn := t.weigh(e).StandIn; standIn != "" && !e.faulted {
			t.fault(analysis.PlaceholderText, e, "%s is %s: %s", e.name(), standIn, text.Quote(e.text))
		}
	}
}

func filler(t *trial) {
	for _, s := range t.frame.Sections() {
		var first, firstVague *entry
		var sum substance.Result
		unfaulted := 0
		for _, e := range t.entries {
			if e.item.section.Name != s.Name {
				continue
			}
			weight := t.weigh(e)
			if sum.Content += weight.Content; e.faulted {
				continue
			}
			unfaulted += weight.Content
			if sum.Filler = append(sum.Filler, weight.Filler...); first == nil && len(sum.Filler) > 0 {
				first = e
			}
			if sum.Vague = append(sum.Vague, weight.Vague...); firstVague == nil && len(sum.Vague) > 0 {
				firstVague = e
			}
		}
		// The word that keeps a sentence from being filler may be the point, so this only warns.
		if first == nil && len(sum.Vague)*2 > unfaulted {
			t.add(analysis.GenericPhrasePresent.At(s.Name, firstVague.item.id, firstVague.line, "%s says little that is specific: %s", s.Name, text.Quote(sum.Vague[0]))).
				Anchor = match.Key(sum.Vague[0])
		}
		if first == nil {
			continue
		}
		f := t.add(fillerFinding(s.Name, first.line, sum))
		if f.Code == analysis.GenericPhrasePresent {
			f.Item, f.Anchor = first.item.id, match.Key(sum.Filler[0])
		}
	}
}

func fillerFinding(section string, line int, s substance.Result) analysis.Finding {
	n, total := len(s.Filler), len(s.Filler)+s.Content
	switch quoted := text.Quote(s.Filler[0]); {
	case total == 1:
		return analysis.GenericDensityHigh.At(section, "", line, "%s is only filler: %s", section, quoted)
	case n > s.Content:
		return analysis.GenericDensityHigh.At(section, "", line, "%d of the %d sentences in %s are filler, such as %s", n, total, section, quoted)
	default:
		return analysis.GenericPhrasePresent.At(section, "", line, "%s has filler in %d of %d sentences: %s", section, n, total, quoted)
	}
}

// offSubject speaks only of English written in sentences. Honest work in another
// language shares no word with its subject either, nor do notes that take it as read.
func offSubject(t *trial) {
	const sentenceWords = 8
	var all strings.Builder
	texts := 0
	for _, e := range t.entries {
		if !t.weigh(e).Hollow() {
			all.WriteString(e.text + "\n")
			texts++
		}
	}
	subject, written := substance.TermsOf(t.frame.Subject), substance.TermsOf(all.String())
	latin := strings.IndexFunc(text.Fold(t.frame.Subject), func(r rune) bool { return r > 0x2ff && r < 0x2000 || r > 0x2fff }) < 0
	if written.English && written.Words >= sentenceWords*texts && latin && len(subject.Stems) > 1 && subject.Shared(written) == 0 {
		t.faultSection(analysis.OffSubject, analysis.Synthesis, "the analysis shares no content word with its subject, %s", text.Quote(t.frame.Subject))
	}
}
