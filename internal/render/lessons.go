package render

import (
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"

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
		entries = append(entries, fmt.Sprintf("- %s %s in %s: %s", stateMarks[l.State], code(l.ID), placesOf(l), prose(l.Question)))
	}
	return entries
}

// Answered writes where an answer went.
func Answered(a gate.Answered) string {
	var p page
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

// lessonTableHead opens the summary's table of questions and answers.
const lessonTableHead = "### Lessons and their answers\n\nmultidim cannot tell whether an answer is true. That is for the reviewer.\n\n" +
	"| Lesson | Where | Question and answer |\n| --- | --- | --- |"

var stateMarks = map[answer.State]string{answer.Answered: "✅", answer.NotApplicable: "➖", answer.Unanswered: "❓", answer.Repeated: "⛔", answer.Suggested: "💡"}

// lessonRows returns a row of that table for each lesson but those that are only suggested. An open one gets a link to answer it, if the branch is known.
func lessonRows(r *gate.Result, branch Branch) []string {
	var rows []string
	for _, l := range r.Lessons {
		if l.IsSuggested() {
			continue
		}
		about := fmt.Sprintf("%s %s<br>%s", stateMarks[l.State], code(l.ID), prose(l.Incident))
		if l.Owner != "" {
			about += "<br>**Owner:** " + prose(l.Owner)
		}
		talk := "**" + prose(strings.TrimSpace(l.Question)) + "**<br>"
		if l.Answer == "" {
			talk += "*" + stateWords[l.State] + "*" + branch.answerLink(l)
		} else {
			talk += answerIn(l.Answer, l.AnsweredIn)
		}
		for _, more := range l.MoreAnswers {
			talk += "<br>" + answerIn(more.Answer, more.AnsweredIn)
		}
		if l.LastAnswer != nil {
			talk += "<br>**Last answer, from elsewhere:** " + answerIn(l.LastAnswer.Text, l.LastAnswer.Where())
		}
		if l.Advice != "" {
			talk += "<br>**Advice:** " + prose(l.Advice)
		}
		rows = append(rows, fmt.Sprintf("| %s | %s | %s |", about, placesOf(l), talk))
	}
	return rows
}

const maxAnswerShown = 2 * maxProse

func answerIn(answer, file string) string {
	return escape(answer, maxAnswerShown) + " (in " + code(file) + ")"
}

func placesOf(l answer.Standing) string {
	places := l.Places
	if len(places) == 0 {
		places = []lesson.Place{{Path: l.RepoPath, Line: l.Line}}
	}
	var shown []string
	for _, place := range places {
		where := code(fmt.Sprintf("%s:%d", text.Clip(place.Path, maxName-maxInline), place.Line))
		if place.Removed {
			where += " (removed)"
		}
		shown = append(shown, where)
	}
	if l.PlacesOmitted > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", l.PlacesOmitted))
	}
	return strings.Join(shown, "<br>")
}

// A Branch is where a change can be edited on GitHub. The zero value is nowhere.
type Branch struct {
	Server, Repository, Name string
	Now                      time.Time
}

// maxLink is the length of the longest link to a new file. GitHub refuses an address of about 8 KB.
const maxLink = 6000

// answerLink leads to GitHub's page for a new file, filled in but for the answer, so that nobody needs multidim to give one.
func (b Branch) answerLink(l answer.Standing) string {
	if b.Repository == "" || b.Name == "" || len(l.Open) == 0 {
		return ""
	}
	a := answer.Answer{Question: text.Cut(l.Question, maxName), Covers: answer.EntriesFor(l.Open), Time: b.Now}
	if len(inLink(string(a.Bytes()))) > maxLink {
		return "<br>To answer it, run " + code(answer.Command(l.ID, l.Flags)) + ", and commit the file that it writes."
	}
	page := strings.Join(slice.Map(strings.Split(b.Repository+"/new/"+b.Name, "/"), inLink), "/")
	return fmt.Sprintf("<br>[Answer it here](%s/%s?filename=%s&value=%s): write between the quotes, and commit.",
		strings.TrimRight(b.Server, "/"), page, inLink(path.Join(l.Folder, a.FileName())), inLink(string(a.Bytes())))
}

// inLink escapes all but letters, digits and "-_.~", so that no text can end a link in Markdown.
func inLink(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }
