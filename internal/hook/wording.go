package hook

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/gitrepo"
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
	commandHeldForAnswer = "This command was held back, and did not run. It is held until the high lessons below are answered in this session."
	stopHeld             = "The work of this session would be rejected on its pull request. The stop is held once for this."

	planRemedy       = `A plan answers under a heading "## Lessons", with "### ID" and the facts of this case, or "Does not apply, because ...", for each.`
	commandRemedy    = "It is a step of its own, before the command; an answer from an earlier session does not count, even if it is given again."
	stopRemedy       = "`multidim check%s --changed` lists all that is open."
	droppedRemedy    = "`multidim status` puts them back."
	inDocumentRemedy = ", whose Lessons section is where the answer goes"
)

// An entry is one item of a message: a title, and lines that may be cut to fit.
type entry struct {
	title string
	lines []string
}

func (t *turn) tell(opening string, lessons []lesson) reply {
	if len(lessons) == 0 {
		return reply{}
	}
	return reply{text: t.message(opening, lessons, "")}
}

func (t *turn) hold(opening string, lessons []lesson, closing string) reply {
	return reply{compose(opening, t.entriesToHold(lessons), closing), true}
}

func (t *turn) message(opening string, lessons []lesson, closing string) string {
	return compose(opening, entriesOf(lessons), closing)
}

// entriesToHold words lessons whether or not they were said before, and counts those that will be shown as said.
func (t *turn) entriesToHold(lessons []lesson) []entry {
	sortGravestFirst(lessons)
	for _, l := range lessons[:min(len(lessons), maxLessons)] {
		t.session.claim(t.session.said(), l.key())
	}
	return entriesOf(lessons)
}

func entriesOf(lessons []lesson) []entry {
	entries := make([]entry, len(lessons))
	for i, l := range lessons {
		trap := frame.NewTrap(catalog.Firing{Trap: l.Trap})
		e := entry{title: fmt.Sprintf("%s (%s)", l.ID, l.Severity)}
		if l.layer.store.Personal {
			e.title, trap.Evidence = fmt.Sprintf("%s (%s; personal, needs no answer)", l.ID, l.Severity), nil
		}
		e.lines = []string{"Last time: " + trap.Incident()}
		if l.cause != "" {
			e.lines = append(e.lines, "Set off by "+l.cause)
		}
		if !l.layer.store.Personal || l.Question != catalog.DefaultQuestion {
			e.lines = append(e.lines, "Question: "+l.Question)
		}
		if guidance := trap.Guidance(); guidance != "" {
			e.lines = append(e.lines, guidance)
		}
		entries[i] = e
	}
	return entries
}

// maxFindings is how many of a document's findings are spelled out.
const maxFindings = 3

func documentEntry(path string, findings []analysis.Finding) entry {
	e := entry{title: fmt.Sprintf("%s has %s", path, text.Count(len(findings), "rejection"))}
	for _, f := range findings[:min(len(findings), maxFindings)] {
		e.lines = append(e.lines, fmt.Sprintf("Line %d: %s %s", f.Line, f.Code, strings.Join(f.Explained(), " ")))
	}
	return e
}

const (
	maxTitle   = 160 // characters; a real id or path is far shorter
	maxClosing = 500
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

// howToAnswer names the command that answers the lessons, or returns "" if none of them takes it.
func (t *turn) howToAnswer(lessons []lesson) string {
	lessons = slice.Keep(lessons, func(l lesson) bool { return l.layer.takesAnswers() && !l.inProse })
	if len(lessons) == 0 {
		return ""
	}
	id, l := "ID", lessons[0].layer
	if len(lessons) == 1 {
		id = gitrepo.ShellWord(text.OneLine(lessons[0].ID))
	}
	var tool string
	if s, _ := t.begin(l); s.Served {
		tool = " or the tool multidim_answer"
	}
	return fmt.Sprintf("`multidim answer%s %s \"...\"`%s", t.repoFlag(l), id, tool) +
		` records an answer for the reviewer: the facts of this case, or "Does not apply, because ...".`
}

// repoFlag returns what a command in the agent's working directory needs to find the layer's store and judge its repository.
func (t *turn) repoFlag(l *layer) string {
	s, found, _ := store.NewSearch("", t.dir).OnDisk()
	if repo := worktreeOf(t.dir); found && s.Root == l.store.Root && repo != nil && repo.Root == l.repo.Root {
		return ""
	}
	return " --repo " + gitrepo.ShellWord(l.store.Root)
}

// shown returns a file of a layer's worktree as the agent would name it.
func (t *turn) shown(l *layer, name string) string {
	path := filepath.Join(t.topOf(l), name)
	if near, inside := nameIn(t.dir, path); inside {
		return near
	}
	return path
}

// maxLineShown is how many characters of a line of code are quoted.
const maxLineShown = 120

// describe names the first place that set a lesson off, and counts the others.
func (t *turn) describe(l *layer, places []check.Place) string {
	place := places[max(0, slices.IndexFunc(places, func(p check.Place) bool { return !p.Removed }))]
	where := t.shown(l, place.Path)
	if place.Text != "" {
		where = fmt.Sprintf("%s:%d `%s`", where, place.Line, text.Clip(place.Text, maxLineShown))
	}
	if place.Removed {
		where = "removing " + where
	}
	if len(places) > 1 {
		where += " and " + text.Count(len(places)-1, "more place")
	}
	return where
}
