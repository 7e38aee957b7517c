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

func init() {
	register(rule{
		code: analysis.TrapUnanswered, run: findUnansweredTraps, runProse: findUnansweredTraps,
		when:    "A lesson's question has no real answer. For a trap of low severity, that only warns.",
		fix:     "answer with the facts of this case, or write \"Does not apply, because ...\"",
		setting: "With a trap billing-cutover that fires on the subject.",
		failing: `## Lessons
### billing-cutover: When was the rollback last rehearsed?
Yes, we did.`,
		passing: `## Lessons
### billing-cutover: When was the rollback last rehearsed?
On 3 May against staging; restoring took 19 minutes.`,
	})
}

// maxQuestion is how many characters of a question a message shows, so that one lesson cannot flood a report.
const maxQuestion = 400

func findUnansweredTraps(p *pass) {
	answers := p.members(analysis.TrapAnswers)
	if len(p.frame.Traps) > 0 {
		checkSize(p, analysis.TrapAnswers, len(answers))
	}
	for _, trap := range p.frame.Traps {
		why, at := noAnswer, value.Value{Line: trap.Line}
		for _, v := range answers[:min(len(answers), analysis.MaxItems)] {
			if why == "" || !catalog.SameName(v.Get(analysis.TrapID).Text, trap.ID) {
				continue
			}
			at = v.Get(analysis.Answer)
			why = WhyNoAnswer(Lesson{trap.Statement, trap.Question, p.frame.Subject, p.frame.Filler}, at.Joined())
			if at.Line == 0 {
				at = v
			}
		}
		if why != "" {
			reportUnanswered(p, trap, why, at)
		}
	}
}

func reportUnanswered(p *pass, trap frame.Trap, why string, at value.Value) {
	id, where := text.OneLine(trap.ID), ""
	if trap.Line > 0 {
		where = fmt.Sprintf(" on line %d", trap.Line)
	}
	f := p.report(analysis.TrapUnanswered, analysis.TrapAnswers, trap.ID, at,
		"lesson %s %s: \"%s\" (triggered by %s%s)", id, why, text.Clip(trap.Question, maxQuestion), text.Quote(trap.Trigger), where)
	f.Line = cmp.Or(f.Line, p.analysis.Sections.Line)
	if trap.Severity == catalog.Low {
		f.Verdict = analysis.Warning
	}
	switch {
	case at.Line != trap.Line || why != noAnswer: // the place for the answer is there
	case p.analysis.AnswerHeading != nil:
		f.Fix = fmt.Sprintf("add %s (`multidim check --fix` does), and %s", p.analysis.AnswerHeading(id), f.Fix)
	default:
		f.Fix = fmt.Sprintf("add {\"trap_id\": %q, \"answer\": \"...\"} to the list trap_answers, and %s", trap.ID, f.Fix)
	}
}
