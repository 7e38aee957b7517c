package render

import (
	"strings"

	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/text"
)

// Applying writes the lessons that apply to some work, and the decisions that are related to it.
func Applying(a history.Applying) string {
	var p page
	if len(a.Lessons) == 0 {
		p.line("No lesson applies.")
	}
	for i, l := range a.Lessons {
		if i > 0 {
			p.line("")
		}
		p.applying(l)
	}
	if a.LessonsOmitted > 0 {
		p.line("\n%d more did not fit here; `multidim lessons` prints them all.", a.LessonsOmitted)
	}
	if len(a.Lessons) > 0 && len(a.Related) > 0 {
		p.line("")
	}
	p.related(a.Related)
	return p.String()
}

func (p *page) applying(l history.Applicable) {
	marks := string(l.Severity)
	if l.Personal {
		marks = "personal, " + marks
	} else if l.State != "" {
		marks += ", " + stateWords[l.State]
	}
	p.line("Lesson %s (%s): %s", text.OneLine(l.ID), marks, text.Clip(strings.Join(l.Why, "; "), maxProse))
	p.labelled("  ", "last time", l.Incident, "question", l.Question, "advice", l.Advice, "owner", l.Owner)
	if l.Answer != "" {
		p.labelled("  ", "answer, in "+text.OneLine(l.AnsweredIn), l.Answer)
	} else {
		p.labelled("  ", "the answer must hold", lesson.EvidenceInWords(l.Evidence))
	}
	p.labelled("  ", lastAnswerLabel, l.LastAnswer.String(), "to answer", l.HowToAnswer)
}

func (p *page) related(decisions []history.Decision) {
	if len(decisions) > 0 {
		p.line("Related earlier decisions:")
	}
	for _, d := range decisions {
		status := ""
		if d.Status != "" {
			status = " (" + text.OneLine(d.Status) + ")"
		}
		p.line("  %s: %s%s", text.OneLine(d.Path), text.OneLine(d.Title), status)
	}
}

// Reminders writes what was said and decided before a new document: the last answers to its lessons, and the related decisions.
func Reminders(a history.Applying) string {
	var p page
	for _, l := range a.Lessons {
		if l.LastAnswer != nil {
			p.line("Lesson %s asks: %s", text.OneLine(l.ID), text.Clip(l.Question, maxProse))
			p.labelled("  ", lastAnswerLabel, l.LastAnswer.String())
		}
	}
	p.related(a.Related)
	return p.String() + Notices(a.Notices)
}
