package render

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// List writes a line for each lesson: what happened, and what sets it off.
func List(found catalog.Found, isSearch bool, c Colours) string {
	var p page
	lessons := found.Lessons
	switch {
	case len(found.Closest) > 0:
		p.line("No lesson has all of those words. These have some:")
		lessons = found.Closest
	case len(lessons) == 0 && isSearch:
		return "No lesson has those words. `multidim list` prints them all.\n"
	case len(lessons) == 0:
		return "There is no lesson yet. `multidim learn` adds one, and `multidim add --starter` a pack of them.\n"
	}
	for _, l := range lessons {
		p.line("%s%s: %s [%s]", c.paint("1", text.OneLine(l.ID)), marksOf(l.Lesson), text.Clip(l.Statement, maxName), text.Clip(l.InWords, maxQuote))
	}
	p.line("%s. `multidim show ID` prints one whole, with its answers.", text.Count(len(lessons), "lesson"))
	return p.String()
}

// marksOf says in brackets what is unusual about a lesson, if anything is.
func marksOf(l *lesson.Lesson) string {
	var marks []string
	if !l.Active {
		marks = append(marks, "retired")
	}
	if l.Forbid {
		marks = append(marks, "forbids")
	}
	if l.Severity != lesson.Medium {
		marks = append(marks, string(l.Severity))
	}
	if marks == nil {
		return ""
	}
	return " (" + strings.Join(marks, ", ") + ")"
}

// Index writes the lessons as a page of Markdown, for the store's folder.
func Index(found catalog.Found) string {
	var p page
	p.line("# Lessons")
	lessons := slices.SortedStableFunc(slices.Values(found.Lessons), func(a, b catalog.Listed) int { return strings.Compare(a.Context, b.Context) })
	for i, l := range lessons {
		if i == 0 || l.Context != lessons[i-1].Context {
			p.line("\n## %s\n\n| Lesson | What happened | Set off by |\n| --- | --- | --- |", prose(l.Context))
		}
		p.line("| [%s](%s)%s | %s | %s |", escape(l.ID, maxName), pathInLink(l.Path), marksOf(l.Lesson), prose(l.Statement), prose(l.InWords))
	}
	return p.String()
}

// Lesson writes all that is known of one.
func Lesson(s history.Shown, c Colours) string {
	var p page
	p.line("%s%s: %s", c.paint("1", text.OneLine(s.ID)), marksOf(s.Lesson), text.OneLine(s.Statement))
	if !s.Forbid || len(s.Triggers) > 0 {
		p.labelled("  ", "asks", s.Question, "the answer must hold", lesson.EvidenceInWords(s.Evidence))
	}
	p.labelled("  ", "advice", s.Advice, "set off", s.InWords)
	for _, key := range slice.Keep(lesson.Keys, func(k lesson.Key) bool { return k.Role != lesson.Describes || k.IsList() && k.Name != "evidence" }) {
		for _, entry := range key.Values(s.Lesson) {
			p.labelled("    ", key.Name, entry)
		}
	}
	p.labelled("  ", "source", s.Source, "owner", s.Owner, "caused by", short(s.CausedBy), "fixed by", short(s.FixedBy),
		"shared from", s.SharedFrom, "file", s.Path, "on this machine", localInWords(s.Local))
	if len(s.Answers) == 0 {
		p.line("\nNo answer yet.")
	} else {
		p.line("\n%s, the newest first:", answerCount(s.Answers))
	}
	for _, a := range s.Answers {
		p.pastAnswer("  ", a)
	}
	p.line("\nHistory:")
	p.WriteString(History(store.Log{Commits: s.History}))
	return p.String()
}
