package gate

import (
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A Question is a lesson that the change's code sets off, and how it stands.
type Question struct {
	answer.Standing
	Findings []analysis.Finding // one if it is open, unless the team has switched that code off
}

// ask puts the fired lessons to the change, and adds those on commands that it answers.
// Those leave no other trace in a change, and the reviewer should see them.
func (g *Gate) ask(fired []lesson.Firing, ledger *answer.Ledger) (questions []Question) {
	if len(fired) > 0 {
		g.answerFlags = g.flagsForAnswer()
	}
	for _, f := range fired {
		q := Question{Standing: ledger.Judge(f)}
		if q.IsOpen() {
			q.Findings = g.findings(q.Standing)
		}
		questions = append(questions, q)
	}
	for _, l := range g.Lessons.From(lesson.Base, lesson.Added) {
		for _, a := range ledger.Given.To(l) {
			if s, ok := standingOfCommand(ledger, l, a); ok {
				questions = append(questions, Question{Standing: s})
			}
		}
	}
	for i, q := range questions {
		questions[i].Path = g.ShownFromTop(q.RepoPath)
		questions[i].Folder, questions[i].Flags = g.Files.FromTop(g.settings().Answers.Of(q.ID)), g.answerFlags
	}
	return questions
}

// standingOfCommand shows an answer that was given for commands. Its places are in its own file.
func standingOfCommand(ledger *answer.Ledger, l *lesson.Lesson, a answer.Answer) (s answer.Standing, ok bool) {
	places := slice.Map(slice.Keep(a.Covers, answer.Entry.IsCommand), func(e answer.Entry) lesson.Place {
		return lesson.Place{Path: a.Path, Line: 1, Text: text.MaskCode(e.Command)}
	})
	if len(places) == 0 && len(l.Commands) > 0 && !l.OnCode() {
		places = []lesson.Place{{Path: a.Path, Line: 1}}
	}
	if len(places) == 0 || l.Forbid || ledger.Fault(l, a) != "" {
		return s, false
	}
	s = answer.NewStanding(lesson.Firing{Lesson: l, Places: places})
	s.SetAnswer(a.Text, ledger.Shown(a.Path))
	return s, true
}

// flagsForAnswer are what `multidim answer` needs to find this store and this change.
func (g *Gate) flagsForAnswer() string {
	flags, o := answer.RepoFlag(g.Folder()), g.options
	if usual, _ := g.Repo.DefaultBase(); o.Purpose == Judging && !o.Changed && !gitrepo.IsHash(o.Base) && usual != g.base {
		flags += " --base " + text.ShellWord(text.OneLine(o.Base))
	}
	return flags
}

// unused warns of each new answer that names code, and covers none. A single commit may bring the answer to an earlier one.
func (g *Gate) unused(questions []Question, ledger *answer.Ledger) (files []check.File) {
	isUsed := map[string]bool{}
	for _, q := range questions {
		for _, a := range q.Used {
			isUsed[a.Path] = true
		}
	}
	for _, l := range g.Lessons.From(lesson.Base, lesson.Added) {
		for _, a := range ledger.Given.To(l) {
			if isUsed[a.Path] || g.options.Purpose == Committing || !slices.ContainsFunc(a.Covers, answer.Entry.NamesCode) || ledger.Fault(l, a) != "" {
				continue
			}
			finding := analysis.AnswerUnused.At(analysis.TrapAnswers, l.ID, 1, "this answer to lesson %s covers nothing that the change sets off", text.OneLine(l.ID))
			f := check.File{Path: g.ShownFromTop(a.Path), RepoPath: a.Path, Template: check.ChangedCode}
			f.SetFindings(g.settings().Rules.Apply([]analysis.Finding{finding}), "")
			isUsed[a.Path] = true // by a second lesson of that id too
			if len(f.Findings) > 0 {
				files = append(files, f)
			}
		}
	}
	return files
}

// findings words the fault of an open lesson, on the first place that is open.
func (g *Gate) findings(s answer.Standing) []analysis.Finding {
	cause := lesson.Describe(s.Open, func(p lesson.Place) string {
		if p.Text == "" {
			return "this file"
		}
		return "this line"
	})
	if l := s.Firing.Lesson; l.NarrowsPaths() {
		cause += ": " + l.CauseAt(s.Open[0])
	}
	f := answer.Finding(s.Firing.Lesson, s.Line, s.Why, "set off by "+cause)
	f.Fix = answer.MendFirst + "run `" + answer.Command(s.ID, g.answerFlags) + "` and commit the file that it writes; give " + answer.WhatToSay
	if s.State == answer.Repeated {
		f = answer.Repetition(s.Firing.Lesson, s.Line, "set off by "+cause)
	}
	findings := g.settings().Rules.Apply([]analysis.Finding{f})
	for i := 0; g.options.Purpose == Committing && i < len(findings); i++ {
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
			files = append(files, check.File{Path: q.Path, RepoPath: q.RepoPath, Template: check.ChangedCode, Quotes: map[int]lesson.Place{}})
		}
		f := &files[at[q.Path]]
		f.Findings, f.Quotes[q.Line] = append(f.Findings, q.Findings...), q.Open[0]
		f.Verdict = analysis.VerdictOf(f.Findings)
		analysis.SortByLine(f.Findings)
	}
	return files
}
