package render

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// This file shows a reviewer the lessons that a change sets off, each with its code and its answer.

var stateMarks = map[answer.State]string{
	answer.Answered: "✅", answer.NotApplicable: "➖", answer.Unanswered: "❓", answer.Repeated: "⛔", answer.Suggested: "💡",
}

// nextSteps say who must do what about a lesson in each state.
var nextSteps = map[answer.State]string{
	answer.Answered:      "answered. Is the answer true?",
	answer.NotApplicable: "said not to apply. Is that so?",
	answer.Unanswered:    "unanswered. The author must mend the code, or answer",
	answer.Repeated:      "forbidden. The author must change the code",
}

// questionEntries returns an entry for each lesson but those that are only suggested, the open ones first.
func questionEntries(r *gate.Result, branch Branch) []string {
	asked := slice.Keep(r.Lessons, func(l answer.Standing) bool { return !l.IsSuggested() })
	first := map[bool]int{true: -1}
	slices.SortStableFunc(asked, func(a, b answer.Standing) int { return first[a.IsOpen()] - first[b.IsOpen()] })
	return slice.Map(asked, func(l answer.Standing) string { return questionEntry(l, branch) })
}

func questionEntry(l answer.Standing, branch Branch) string {
	var p page
	next := nextSteps[l.State]
	if l.IsUnanswered() && len(l.Places) == 0 {
		next = "unanswered. The author must answer in the document"
	}
	p.line("\n#### %s %s: %s\n", stateMarks[l.State], code(l.ID), next)
	if l.Forbid && l.Advice != "" {
		p.line("**%s**\n", prose(strings.TrimSpace(l.Advice)))
	} else if !l.Forbid {
		p.line("**%s**\n", prose(strings.TrimSpace(l.Question)))
	}
	if l.Answer != "" {
		p.line("> **Answer:** %s\n", answerIn(l.Answer, l.AnsweredIn))
	}
	for _, more := range slice.First(l.MoreAnswers, maxInline) {
		p.line("> **Answer:** %s\n", answerIn(more.Answer, more.AnsweredIn))
	}
	p.places(l, branch)
	notes := []string{"**Last time:** " + prose(l.Incident)}
	if l.Advice != "" && !l.Forbid {
		notes = append(notes, "**Advice:** "+prose(l.Advice))
	}
	if l.Owner != "" {
		notes = append(notes, "**Owner:** "+prose(l.Owner))
	}
	if l.LastAnswer != nil {
		notes = append(notes, "**Last answer, from elsewhere:** "+answerIn(l.LastAnswer.Text, l.LastAnswer.Where()))
	}
	if l.IsUnanswered() {
		notes[len(notes)-1] += branch.answerLink(l)
	}
	p.line("%s", strings.Join(notes, "<br>"))
	return p.String()
}

// maxQuotedPlaces is how many of a lesson's places a summary shows the code of. The others are named.
const maxQuotedPlaces = 3

func (p *page) places(l answer.Standing, branch Branch) {
	places := l.Places
	if len(places) == 0 {
		places = []lesson.Place{{Path: l.RepoPath, Line: l.Line}}
	}
	var named []string
	for i, place := range places {
		if i >= maxQuotedPlaces || place.Text == "" {
			named = append(named, branch.link(place))
			continue
		}
		lines := slice.Map(strings.Split(place.Text, "\n"), func(line string) string { return text.Cut(strings.ToValidUTF8(line, ""), 2*maxQuote) })
		p.line("%s\n\n%s", branch.link(place), fenced(languageTag().FindString(strings.TrimPrefix(path.Ext(place.Path), ".")), strings.Join(lines, "\n")))
	}
	if l.PlacesOmitted > 0 {
		named = append(named, fmt.Sprintf("and %d more", l.PlacesOmitted))
	}
	if len(named) > 0 {
		p.line("%s\n", strings.Join(named, ", "))
	}
}

// languageTag takes only plain languages, since GitHub draws or computes a block of some others, such as mermaid or math.
var languageTag = text.LazyRegexp(`^(py|[jt]sx?|go|rb|java|kt|cs|php|rs|c|cpp|sql|tf|ya?ml|json|toml|sh|html|css)$`)

const maxAnswerShown = 2 * maxProse

func answerIn(answer, file string) string {
	return escape(answer, maxAnswerShown) + " (in " + code(file) + ")"
}

// link names a place, and leads to it if the commit is known. What the change removes is not there to lead to.
func (b Branch) link(place lesson.Place) string {
	where := code(fmt.Sprintf("%s:%d", text.Clip(place.Path, maxName-maxInline), place.Line))
	switch {
	case place.Removed:
		return where + " (removed)"
	case b.Commit == "" || b.Base == "":
		return where
	}
	lines := fmt.Sprintf("#L%d", place.Line)
	if place.EndLine > place.Line {
		lines += fmt.Sprintf("-L%d", place.EndLine)
	}
	return fmt.Sprintf("[%s](%s/%s%s)", where, strings.TrimRight(b.Server, "/"), pathInLink(b.Base+"/blob/"+b.Commit+"/"+place.Path), lines)
}

func pathInLink(name string) string {
	return strings.Join(slice.Map(strings.Split(name, "/"), inLink), "/")
}

// A Branch is where a change can be edited on GitHub. The zero value is nowhere.
type Branch struct {
	Server, Repository, Name string
	Base, Commit             string // the repository that the check runs in, and the commit that it judges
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
	page := pathInLink(b.Repository + "/new/" + b.Name)
	return fmt.Sprintf("<br>[Answer it here](%s/%s?filename=%s&value=%s): write between the quotes, and commit.",
		strings.TrimRight(b.Server, "/"), page, inLink(path.Join(l.Folder, a.FileName())), inLink(string(a.Bytes())))
}

// inLink escapes all but letters, digits and "-_.~", so that no text can end a link in Markdown.
func inLink(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }
