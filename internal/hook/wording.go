package hook

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// A message takes little of the model's attention: a few lessons, and a fraction of what any client would cut off.
const (
	maxLessons = 3
	maxMessage = 2000 // characters
)

// signature starts every message, so that one which comes back as a prompt is known.
const signature = "[multidim]"

// Messages state facts. A model may take context that gives orders for an injection.
const (
	aboutPrompt          = "Lessons from earlier mistakes concern this request."
	aboutPlan            = "Lessons from earlier mistakes concern this plan."
	aboutCommand         = "Lessons from earlier mistakes concern this command."
	aboutEdit            = "This edit sets off lessons from earlier mistakes."
	aboutDropped         = "git's index has lost what multidim committed to these files, so the next commit would undo it."
	planHeld             = "This plan is sent back once, because it does not answer these lessons from earlier mistakes."
	commandHeldOnce      = "This command was held back once, and did not run, because of lessons from earlier mistakes. The same command goes through if it is run again."
	commandHeld          = "This command was held back, and did not run, because of lessons from earlier mistakes."
	commandUnread        = "This command was held back once, and did not run. No lesson could be tried on it, because %s. The same command goes through if it is run again."
	commandHeldForAnswer = "This command was held back, and did not run. It is held until the high lessons below are answered in this session."
	commandForbidden     = "This command was held back, and did not run, because a lesson from an earlier mistake forbids it. It stays held."
	stopHeldForUser      = "The work of this session sets off the user's own lessons. The stop is held once for this."
	stopHeld             = "The work of this session would be rejected on its pull request. The stop is held once for this."

	planRemedy       = `A plan answers under a heading "## Lessons", with "### ID" and the facts of this case, or "Does not apply, because ...", for each.`
	commandRemedy    = "It is a step of its own, before the command, and frees only that command in this session."
	mendRemedy       = "Mending the code clears a lesson."
	forbiddenRemedy  = "A lesson that forbids takes no answer. If it is wrong, that is for the user to change."
	commandHeldAgain = "They come when it is run again, and after that it goes through."
	stopRemedy       = "`multidim check%s --changed` lists all that is open."
	droppedRemedy    = "`multidim status` puts them back."
	inDocumentRemedy = ", whose Lessons section is where the answer goes"
)

// An entry is one item of a message: a title, and lines that may be cut to fit.
type entry struct {
	title string
	lines []string
}

func (t *turn) tell(opening string, lessons []told) agent.Reply {
	if len(lessons) == 0 {
		return agent.Reply{}
	}
	return agent.Reply{Text: compose(opening, entriesOf(lessons), "")}
}

// hold words lessons whether or not they were said before, and marks those that will be shown as said.
func (t *turn) hold(opening string, lessons []told, closing string) agent.Reply {
	t.say(slice.First(lessons, maxLessons)...)
	return agent.Reply{Text: compose(opening, entriesOf(lessons), closing), Hold: true}
}

func entriesOf(lessons []told) []entry { return slice.Map(lessons, told.entry) }

func (l told) entry() entry {
	shown, marks := l.Lesson, string(l.Lesson.Severity)
	if l.Origin == lesson.Personal {
		shown, marks = shown.Clone(), marks+"; personal, needs no answer"
		shown.Evidence = nil
	}
	e := entry{fmt.Sprintf("%s (%s)", shown.ID, marks), []string{"Last time: " + shown.Incident()}}
	if l.cause != "" {
		e.lines = append(e.lines, "Set off by "+l.cause)
	}
	if l.forbids() {
		advice := "Advice: " + text.AsSentence(cmp.Or(shown.Advice, "Do it another way"))
		return entry{fmt.Sprintf("%s (%s; forbidden)", shown.ID, marks), append([]string{advice}, e.lines...)}
	}
	if l.NeedsAnswer() || shown.Question != lesson.DefaultQuestion {
		e.lines = append(e.lines, "Question: "+shown.Question)
	}
	if guidance := shown.Guidance(); guidance != "" {
		e.lines = append(e.lines, guidance)
	}
	return e
}

// maxFindings is how many of a document's findings are spelled out.
const maxFindings = 3

func documentEntry(path string, findings []analysis.Finding) entry {
	e := entry{title: fmt.Sprintf("%s has %s", path, text.Count(len(findings), "rejection"))}
	for _, f := range slice.First(findings, maxFindings) {
		e.lines = append(e.lines, fmt.Sprintf("Line %d: %s %s", f.Line, f.Code, strings.Join(f.Explained(), " ")))
	}
	return e
}

const (
	maxTitle   = 160 // characters; a real id or path is far shorter
	maxClosing = 900
	indent     = "  "
	cutStep    = 20 // by which the longest lines are shortened, until the message fits
)

// compose words a message without a blank line. Each of a user's texts stays on one line, and the longest are cut first.
func compose(opening string, entries []entry, closing string) string {
	if more := len(entries) - maxLessons; more > 0 {
		entries, closing = entries[:maxLessons], fmt.Sprintf("%d more are not shown. %s", more, closing)
	}
	lines := []string{signature + " " + opening}
	for _, e := range entries {
		lines = append(lines, "- "+text.Clip(e.title, maxTitle))
		for _, line := range e.lines {
			lines = append(lines, indent+text.Clip(line, maxMessage))
		}
	}
	lines = append(lines, text.Clip(closing, maxClosing))
	for width := maxMessage; width > 0 && utf8.RuneCountInString(strings.Join(lines, "\n")) > maxMessage; width -= cutStep {
		for i, line := range lines {
			if strings.HasPrefix(line, indent) {
				lines[i] = text.Cut(line, width)
			}
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// howToClear says how to be rid of lessons on code: by mending it, and only then by an answer.
func (t *turn) howToClear(lessons []told) string {
	var ways []string
	if slices.ContainsFunc(lessons, func(l told) bool { return !l.inProse }) {
		ways = append(ways, mendRemedy)
	}
	if how := t.howToAnswer(lessons); how != "" {
		ways = append(ways, "If it is right as it is, "+how)
	}
	if slices.ContainsFunc(lessons, told.forbids) {
		ways = append(ways, forbiddenRemedy)
	}
	return strings.Join(ways, " ")
}

// howToAnswer names the command that answers the lessons, or returns "" if none of them takes it.
func (t *turn) howToAnswer(lessons []told) string {
	lessons = slice.Keep(lessons, told.takesAnswer)
	if len(lessons) == 0 {
		return ""
	}
	first := lessons[0]
	id, s, command := first.Lesson.ID, first.site, first.command()
	if len(lessons) > 1 {
		id = "ID"
	}
	flags, arguments := answer.RepoFlag(t.repoOf(s)), []string{}
	if command != "" && len(command) <= maxCommandShown && !slices.ContainsFunc(lessons, func(l told) bool { return l.command() != command }) {
		flags, arguments = flags+" --command "+text.ShellWord(command), append(arguments, "that command")
	} else if command != "" {
		flags, arguments = flags+" --command COMMAND", append(arguments, "the command")
	}
	ways := "`" + answer.Command(id, flags) + "`"
	if served := t.servedSite(); served.Root != "" && worktreeOf(served.Root).SharesHistoryWith(s.repo) {
		if served.Root != s.root {
			arguments = append(arguments, "the folder "+text.OneLine(s.root))
		}
		ways += " or the tool multidim_answer"
		if len(arguments) > 0 {
			ways += ", with " + strings.Join(arguments, " and ") + ","
		}
	}
	return ways + " records an answer for the reviewer: " + answer.WhatToSay + "."
}

// maxCommandShown is the length of the longest command that a message repeats, in bytes.
const maxCommandShown = 250

// servedSite returns where the client started, and so its MCP server, if the session saw that.
func (t *turn) servedSite() (first start) {
	for _, s := range recordsIn[start](t.session, startsFolder) {
		if s.Served && worktreeOf(s.Root) != nil && (first.Root == "" || s.Time.Before(first.Time)) {
			first = s
		}
	}
	return first
}

// repoOf returns how a command in the agent's working directory must name the site's store: as "." if it finds that by itself.
func (t *turn) repoOf(s *site) string {
	if nearest, _, err := store.NewSearch("", t.Dir).OnDisk(); err == nil && nearest.Root == s.root {
		return "."
	}
	return s.root
}

// shown returns a file of a site as the agent would name it.
func (t *turn) shown(s *site, name string) string {
	path := filepath.Join(s.top(), name)
	if near, inside := nameIn(t.Dir, path); inside {
		return near
	}
	return path
}

// onCode words a firing on code.
func (t *turn) onCode(s *site, f lesson.Firing) told {
	const maxLineShown = 120 // characters
	return told{Firing: f, site: s, cause: lesson.Describe(f.Places, func(p lesson.Place) string {
		if p.Text == "" {
			return t.shown(s, p.Path)
		}
		return fmt.Sprintf("%s:%d `%s`", t.shown(s, p.Path), p.Line, text.Clip(p.Text, maxLineShown))
	})}
}
