package history

import (
	"fmt"
	"strings"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/text"
)

// maxNamed is how many files, patterns or lessons one reminder names before it counts the rest.
const maxNamed = 5

// quoting returns the wording for a firing on a trigger or a command, which starts so.
func quoting(opening string) func(lesson.Firing) string {
	return func(f lesson.Firing) string { return opening + text.Quote(f.Places[0].Text) }
}

func commandRuns(f lesson.Firing) string {
	if why := f.Places[0].Unread; why != "" {
		return "the command could not be read: " + why
	}
	return quoting("the command runs ")(f)
}

// wouldFire says which edits to a firing's files would set its lesson off.
func wouldFire(f lesson.Firing) string {
	names := text.OneLine(text.List(f.Files(), maxNamed))
	if l := f.Lesson; l.NarrowsPaths() {
		return "in " + names + ", it is set off by " + l.CauseInWords()
	}
	return "any change to " + names + " sets it off"
}

// firedAt says where the current change sets a lesson off.
func firedAt(s answer.Standing) string {
	at := fmt.Sprintf("%s:%d", text.OneLine(s.Path), s.Line)
	if len(s.Places) == 0 {
		return "it is set off at " + at
	}
	places := s.Open
	if len(places) == 0 {
		places = s.Firing.Places
	}
	return "it is set off by " + lesson.Describe(places, func(lesson.Place) string { return at })
}

const (
	needsNoAnswer = "it is a personal reminder, and needs no answer"
	takesNoAnswer = "it forbids such code and commands, so no answer clears it; follow its advice"
)

func byAnswerFile(id, folder string) string {
	return fmt.Sprintf("run `%s` or call multidim_answer, and commit the file that it writes", answer.Command(id, answer.RepoFlag(folder)))
}

func byHeading(id string) string {
	return fmt.Sprintf("write it under a heading %s in the document's Lessons section", text.Quote(id))
}

// howToAnswerAhead says how a lesson of the store in folder will have to be answered, once the work is done.
func howToAnswerAhead(f lesson.Firing, folder string) string {
	if !f.NeedsAnswer() {
		return needsNoAnswer
	}
	var ways []string
	if f.Lesson.Forbid {
		ways = append(ways, takesNoAnswer)
	} else if f.Lesson.OnCode() {
		ways = append(ways, "if your edit sets it off, "+answer.MendFirst+byAnswerFile(f.Lesson.ID, folder))
	} else if len(f.Lesson.Commands) > 0 {
		ways = append(ways, "before the command, "+byAnswerFile(f.Lesson.ID, folder)+"; give the command with --command, or as command")
	}
	if len(f.Lesson.Triggers) > 0 {
		ways = append(ways, "for a design document, "+byHeading(f.Lesson.ID))
	}
	return strings.Join(ways, "; ")
}

// howToAnswerNow says how to answer a lesson that the current change sets off, or "" if there is no need.
func howToAnswerNow(s answer.Standing, folder string) string {
	switch {
	case s.Personal:
		return needsNoAnswer
	case s.State == answer.Repeated:
		return takesNoAnswer
	case !s.IsUnanswered():
		return ""
	case len(s.Places) > 0:
		return answer.MendFirst + byAnswerFile(s.ID, folder)
	}
	return byHeading(s.ID) + "; `multidim check --fix` adds the heading"
}
