package gate

import (
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
)

// A Question is a lesson that the change's code sets off, and how it stands.
type Question struct {
	answer.Standing
	Findings []analysis.Finding // one if it is unanswered, unless the team has switched that code off
}

// ask puts the fired lessons to the change, and adds those on commands that it answers.
// Those leave no other trace in a change, and the reviewer should see them.
func (g *Gate) ask(fired []lesson.Firing, ledger *answer.Ledger) (questions []Question) {
	isAsked := map[*lesson.Lesson]bool{}
	for _, f := range fired {
		q := Question{Standing: ledger.Judge(f)}
		if q.IsUnanswered() {
			q.Findings = g.findings(q.Standing)
		}
		questions, isAsked[f.Lesson] = append(questions, q), true
	}
	for _, l := range g.Lessons.From(lesson.Base, lesson.Added) {
		if len(l.Commands) == 0 || isAsked[l] {
			continue
		}
		if a, ok := slice.Find(ledger.Given.To(l), func(a answer.Answer) bool { return ledger.Fault(l, a) == "" }); ok {
			s := ledger.Judge(lesson.Firing{Lesson: l, Places: []lesson.Place{{Line: 1}}})
			s.RepoPath, s.Places = a.Path, []lesson.Place{{Path: a.Path, Line: 1}}
			questions = append(questions, Question{Standing: s})
		}
	}
	for i, q := range questions {
		questions[i].Path = g.ShownFromTop(q.RepoPath)
	}
	return questions
}

// findings words the fault of an unanswered lesson, on the first place that is open.
func (g *Gate) findings(s answer.Standing) []analysis.Finding {
	cause := lesson.Describe(s.Open, func(p lesson.Place) string {
		if p.Text == "" {
			return "this file"
		}
		return "this line"
	})
	f := answer.Finding(s.Firing.Lesson, s.Line, s.Why, "set off by "+cause)
	f.Fix = "run `" + answer.Command(s.ID, g.Folder()) + "` and commit the file that it writes; give " + answer.WhatToSay
	findings := g.settings().Rules.Apply([]analysis.Finding{f})
	for i := 0; g.options.CodeOnlyWarns && i < len(findings); i++ {
		findings[i].Verdict = analysis.Warning
	}
	return findings
}

// byFile lists the findings of the questions under their files, as the outputs show them.
func byFile(questions []Question) (files []check.File) {
	at := map[string]int{}
	for _, q := range slice.Keep(questions, func(q Question) bool { return len(q.Findings) > 0 }) {
		if _, listed := at[q.Path]; !listed {
			at[q.Path] = len(files)
			files = append(files, check.File{Path: q.Path, RepoPath: q.RepoPath, Template: check.ChangedCode, Quotes: map[int]string{}})
		}
		f := &files[at[q.Path]]
		f.Findings, f.Quotes[q.Line] = append(f.Findings, q.Findings...), q.Open[0].Text
		f.Verdict = analysis.VerdictOf(f.Findings)
		analysis.SortByLine(f.Findings)
	}
	return files
}
