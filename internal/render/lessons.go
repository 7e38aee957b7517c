package render

import (
	"fmt"
	"strings"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

var stateWords = map[answer.State]string{answer.Answered: "answered", answer.NotApplicable: "said not to apply", answer.Unanswered: "unanswered",
	answer.Repeated: "repeated", answer.Suggested: "suggested"}

// lastAnswerLabel marks an answer that was given for other work, so that nobody takes it for this one's.
const lastAnswerLabel = "last answer, from elsewhere"

// answers writes the lessons that a change has answered. The others are findings.
func (p *page) answers(lessons []answer.Standing) {
	for _, l := range lessons {
		if l.Answer != "" {
			p.line("%s:%d: lesson %s is %s in %s", text.OneLine(l.Path), l.Line, text.OneLine(l.ID), stateWords[l.State], text.OneLine(l.AnsweredIn))
			p.labelled("  ", "question", l.Question, "answer", l.Answer)
			for _, more := range l.MoreAnswers {
				p.labelled("  ", "answer, in "+text.OneLine(more.AnsweredIn), more.Answer)
			}
		}
	}
}

// maxSuggestions is how many suggestions a terminal shows. They must not bury the findings.
const maxSuggestions = 10

// suggestions writes a line for each lesson that a document mentions in passing.
func (p *page) suggestions(lessons []answer.Standing) {
	suggested := slice.Keep(lessons, answer.Standing.IsSuggested)
	for _, l := range slice.First(suggested, maxSuggestions) {
		p.line("%s:%d: lesson %s is suggested, and needs no answer: %s", text.OneLine(l.Path), l.Line, text.OneLine(l.ID), text.Clip(l.Question, maxProse))
	}
	if more := len(suggested) - maxSuggestions; more > 0 {
		p.line("%s; --format json lists them all", text.Count(more, "more suggestion"))
	}
}

// suggestionEntries returns an item of the summary's list for each of those lessons.
func suggestionEntries(lessons []answer.Standing) (entries []string) {
	for _, l := range slice.Keep(lessons, answer.Standing.IsSuggested) {
		entries = append(entries, fmt.Sprintf("- %s %s in %s: %s", stateMarks[l.State], code(l.ID), Branch{}.link(lesson.Place{Path: l.RepoPath, Line: l.Line}), prose(l.Question)))
	}
	return entries
}

// Answered writes where an answer went.
func Answered(a gate.Answered) string {
	var p page
	if a.Kept {
		p.line("Kept %s.", text.OneLine(a.Path))
		return p.String() + Notices(a.Notices)
	}
	paths, add := append([]string{a.Path}, a.MorePaths...), "git add "
	if a.Sparse {
		add += "--sparse "
	}
	words := slice.Map(paths, func(path string) string { return text.ShellWord(text.OneLine(path)) })
	p.line("Wrote %s. Commit it with your change:\n  %s", text.OneLine(text.List(paths, maxInline)), add+strings.Join(words, " "))
	if len(a.Files) > 0 {
		p.line("It answers lesson %s for what sets it off now in %s.", text.OneLine(a.Lesson), text.OneLine(text.List(a.Files, maxInline)))
	}
	for _, command := range slice.First(a.Commands, maxInline) {
		p.line("It answers lesson %s for the command `%s`, and for no code.", text.OneLine(a.Lesson), text.OneLine(command))
	}
	return p.String() + Notices(a.Notices)
}
