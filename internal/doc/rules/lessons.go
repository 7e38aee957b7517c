package rules

import (
	"cmp"
	"fmt"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

func findUnansweredLessons(p *pass) {
	answers := p.members(analysis.TrapAnswers)
	if len(p.frame.Asked) > 0 && len(answers) > len(p.frame.Asked) {
		checkSize(p, analysis.TrapAnswers, len(answers))
	}
	for _, asked := range p.frame.Asked {
		if at, why := AnswerAmong(answers, p.frame, asked.Lesson); why != "" {
			reportUnanswered(p, asked, why, at)
		}
	}
}

// AnswerAmong returns the first real answer to a lesson among the items of trap_answers.
// Failing that it returns where one should be, if there is such a place, and why there is none.
func AnswerAmong(answers []value.Value, f *frame.Frame, l *lesson.Lesson) (at value.Value, why string) {
	why = answer.NoAnswer
	for _, v := range slice.First(answers, max(analysis.MaxItems, len(f.Asked))) {
		v = v.Decoded(value.Object)
		if why == "" || !words.SameName(v.Get(analysis.TrapID).Text, l.ID) {
			continue
		}
		at = v.Get(analysis.Answer)
		why = f.Standard().Fault(l, at.Joined())
		if at.Line == 0 && why != "" {
			at = v
		}
	}
	return at, why
}

func reportUnanswered(p *pass, asked lesson.Firing, why string, at value.Value) {
	id, trigger := asked.Lesson.ID, asked.Places[0]
	cause := "triggered by " + text.Quote(trigger.Text)
	if trigger.Line > 0 {
		cause += fmt.Sprintf(" on line %d", trigger.Line)
	}
	f := answer.Finding(asked.Lesson, cmp.Or(at.Line, trigger.Line, p.analysis.Sections.Line), why, cause)
	f.EndLine = at.EndLine
	switch {
	case at.Line != 0 || why != answer.NoAnswer: // the place for the answer is there
	case p.analysis.AnswerHeading != nil:
		f.Fix = fmt.Sprintf("add %s (`multidim check --fix` does), and %s", p.analysis.AnswerHeading(text.OneLine(id)), f.Fix)
	default:
		f.Fix = fmt.Sprintf("add {\"trap_id\": %q, \"answer\": \"...\"} to the list trap_answers, and %s", id, f.Fix)
	}
	p.findings = append(p.findings, f)
}
