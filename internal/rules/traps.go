package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/frame"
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

func (t *trial) answerFault(trap frame.Trap, answer string) string {
	return WhyNoAnswer(Lesson{trap.Statement, trap.Question, t.frame.Subject, t.frame.Filler}, answer)
}
