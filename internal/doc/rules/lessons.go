package rules

import (
	"cmp"
	"fmt"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// maxShown is how many characters of a lesson's text a finding shows, so that one lesson cannot flood a report.
const maxShown = 400

func findUnansweredLessons(p *pass) {
	answers := p.members(analysis.TrapAnswers)
	if len(p.frame.Traps) > 0 {
		checkSize(p, analysis.TrapAnswers, len(answers))
	}
	for _, trap := range p.frame.Traps {
		if at, why := AnswerAmong(answers, p.frame, trap); why != "" {
			reportUnanswered(p, trap, why, at)
		}
	}
}

// AnswerAmong returns the first real answer to a trap among the items of trap_answers.
// Failing that it returns where one should be, and why there is none.
func AnswerAmong(answers []value.Value, f *frame.Frame, trap frame.Trap) (at value.Value, why string) {
	at, why = value.Value{Line: trap.Line}, NoAnswer
	for _, v := range answers[:min(len(answers), analysis.MaxItems)] {
		v = v.Decoded(value.Object)
		if why == "" || !catalog.SameName(v.Get(analysis.TrapID).Text, trap.ID) {
			continue
		}
		at = v.Get(analysis.Answer)
		why = WhyNoAnswer(LessonOf(f, trap), at.Joined())
		if at.Line == 0 && why != "" {
			at = v
		}
	}
	return at, why
}

// Unanswered words the finding for a trap that lacks an answer, for the reason why. cause says what set it off.
func Unanswered(trap frame.Trap, why, cause string) analysis.Finding {
	f := analysis.TrapUnanswered.At(analysis.TrapAnswers, trap.ID, trap.Line,
		"lesson %s %s: \"%s\" (%s)", text.OneLine(trap.ID), why, text.Clip(trap.Question, maxShown), cause)
	f.Incident, f.Guidance = text.Clip(trap.Incident(), 2*maxShown), text.Clip(trap.Guidance(), 2*maxShown)
	if trap.Severity == catalog.Low {
		f.Verdict = analysis.Warning
	}
	return f
}

func reportUnanswered(p *pass, trap frame.Trap, why string, at value.Value) {
	id, where := text.OneLine(trap.ID), ""
	if trap.Line > 0 {
		where = fmt.Sprintf(" on line %d", trap.Line)
	}
	f := p.report(analysis.TrapUnanswered, analysis.TrapAnswers, trap.ID, at, "")
	worded := Unanswered(trap, why, "triggered by "+text.Quote(trap.Trigger)+where)
	worded.Line, worded.EndLine = cmp.Or(f.Line, p.analysis.Sections.Line), f.EndLine
	f.Finding = worded
	switch {
	case at.Line != trap.Line || why != NoAnswer: // the place for the answer is there
	case p.analysis.AnswerHeading != nil:
		f.Fix = fmt.Sprintf("add %s (`multidim check --fix` does), and %s", p.analysis.AnswerHeading(id), f.Fix)
	default:
		f.Fix = fmt.Sprintf("add {\"trap_id\": %q, \"answer\": \"...\"} to the list trap_answers, and %s", trap.ID, f.Fix)
	}
}
