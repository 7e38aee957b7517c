package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

func (t *trial) answers() []value.Value {
	answers := slices.Clone(t.analysis.Sections.Get(analysis.TrapAnswers).Decoded(value.List).Items)
	for i := range answers {
		answers[i] = answers[i].Decoded(value.Object)
	}
	return answers
}

func trapAnswers(t *trial) {
	answers := t.answers()
	if section, _ := analysis.SectionNamed(analysis.TrapAnswers); len(t.frame.Traps) > 0 && !t.withinLimit(section, len(answers)) {
		answers = answers[:analysis.MaxItems]
	}
	for _, trap := range t.frame.Traps {
		fault, line := "has no answer", trap.Line
		for _, v := range answers {
			if !catalog.SameName(v.Get(analysis.TrapID).Text, trap.ID) {
				continue
			}
			answer := v.Get(analysis.Answer)
			if fault, line = t.answerFault(trap, answer.Joined()), cmp.Or(answer.Line, v.Line); fault == "" {
				break
			}
		}
		if fault != "" {
			t.unanswered(trap, fault, line)
		}
	}
}

func (t *trial) unanswered(trap frame.Trap, fault string, line int) {
	id, where := text.OneLine(trap.ID), ""
	if trap.Line > 0 {
		where = fmt.Sprintf(" on line %d", trap.Line)
	}
	f := t.add(analysis.TrapUnanswered.At(analysis.TrapAnswers, trap.ID, cmp.Or(line, t.analysis.Sections.Line),
		"lesson %s %s: \"%s\" (triggered by %s%s)", id, fault, text.Clip(trap.Question, 400), text.Quote(trap.Trigger), where))
	if trap.Severity == catalog.Low {
		f.Verdict = analysis.Warning
	}
	switch {
	case line != trap.Line || fault != "has no answer":
	case t.analysis.Markdown:
		f.Fix = fmt.Sprintf("add \"### %s\" under a \"## Lessons\" heading (`multidim check --fix` does), and %s", id, f.Fix)
	default:
		f.Fix = fmt.Sprintf("add {\"trap_id\": %q, \"answer\": \"...\"} to the list trap_answers, and %s", trap.ID, f.Fix)
	}
}

var givesReason = text.LazyRegexp(`(?i)\b(because|since|no|not|never|nothing|none)\b|n't\b`)

// answerFault says why answer is none, or returns "".
func (t *trial) answerFault(trap frame.Trap, answer string) string {
	if text.Blank(answer) {
		return "has no answer"
	}
	weight, terms := t.classifier.Classify(answer), substance.TermsOf(answer)
	_, reason, _ := strings.Cut(answer, "because ")
	switch {
	case slices.Contains([]string{"never", "nobody", "no one", "nowhere"}, match.Key(answer)):
		return "" // all there is to say to a when, a who or a where
	case len(terms.Stems) == 0 && !t.classifier.Classify(reason).Hollow():
		return "" // plain words can give a reason: "Does not apply, because there are no writes"
	case weight.StandIn != "":
		return fmt.Sprintf("has only %s for an answer", text.Quote(answer))
	case len(weight.Filler) > weight.Content || len(terms.Stems) == 0:
		return "has only filler for an answer"
	}
	idea := match.NewIdea(answer)
	for _, given := range []string{trap.Question, trap.Statement, trap.Statement + " " + trap.Question, trap.Question + " " + trap.Statement, t.frame.Subject} {
		if idea.Compare(match.NewIdea(given)) == match.Same {
			return "is answered with the frame's own words"
		}
	}
	// "Yes, the rollback was rehearsed" is a bare yes in the question's words. A denial
	// ("there is no rollback") tells something, and so does picking one of two.
	question := substance.TermsOf(trap.Question)
	if terms.English && !givesReason().MatchString(answer) && !terms.Figure && !question.Choice &&
		terms.Shared(question, substance.TermsOf(trap.Statement)) == len(terms.Stems) {
		return "is answered with its own question"
	}
	return ""
}
