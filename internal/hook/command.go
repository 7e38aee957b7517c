package hook

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// onCommand says a low lesson, holds the command once for a medium one, and holds it until a high one is answered.
// A lesson that forbids holds it for good.
func (t *turn) onCommand() (agent.Reply, error) {
	script := pattern.ReadScript(t.Text)
	fired, err := t.inSites(script.Folders(), func(s *site) []lesson.Firing { return s.lessons.OnCommand(script) })
	line := strings.Join(strings.Fields(t.Text), " ")
	firstTry := func(l told) mark { return mark{t.session.said(), keyOf(l.Lesson) + "\x00" + line} }
	var forbidden, untilAnswered, once, mild []told
	unread := ""
	for _, l := range fired {
		if l.Places[0].Unread != "" {
			unread = l.Places[0].Unread
			continue
		}
		if l.takesAnswer() {
			l.Places = t.unanswered(l)
		}
		if len(l.Places) == 0 {
			continue
		}
		l.cause = "the command " + text.Quote(l.Places[0].Text)
		switch {
		case l.Lesson.Severity == lesson.Low:
			mild = append(mild, l)
		case l.forbids():
			forbidden, t.insists = append(forbidden, l), true
		case l.Lesson.Severity == lesson.High && l.takesAnswer() && l.canBeAnswered():
			untilAnswered, t.insists = append(untilAnswered, l), true
		case t.isNew(firstTry(l)):
			once = append(once, l)
		}
	}
	if len(forbidden) > 0 {
		return t.hold(commandForbidden, forbidden, forbiddenRemedy), nil
	}
	sortGravestFirst(once)
	held := slices.Concat(untilAnswered, once)
	t.marks = slice.Map(slice.First(held, maxLessons), firstTry)
	for _, l := range slice.Keep(slices.Concat(held, mild), told.takesAnswer) {
		gate.Held{Command: l.command()}.Remember(l.site.root, l.Lesson)
	}
	switch tooLong := (mark{t.session.said(), line}); {
	case len(untilAnswered) > 0:
		return t.hold(commandHeldForAnswer, held, t.howToAnswer(untilAnswered)+" "+commandRemedy), nil
	case len(once) > maxLessons:
		return t.hold(commandHeld, once, commandHeldAgain), nil
	case len(once) > 0:
		return t.hold(commandHeldOnce, once, ""), nil
	case unread != "" && t.isNew(tooLong):
		t.marks = []mark{tooLong}
		return t.hold(fmt.Sprintf(commandUnread, unread), nil, ""), nil
	}
	return t.tell(aboutCommand, t.unsaid(mild)), err
}

// command returns the simple commands that set the lesson off, as an answer names them; or "" if none did.
func (l told) command() string {
	return strings.Join(slice.Without(slice.Map(l.Places, func(p lesson.Place) string { return p.Command }), []string{""}), "; ")
}

// canBeAnswered reports whether the answer's file could be written. If not, holding on would lock the agent out.
func (l told) canBeAnswered() bool {
	folder := filepath.Join(l.site.root, l.site.Settings.Answers.Of(l.Lesson.ID))
	for !exists(folder) && folder != l.site.root {
		folder = filepath.Dir(folder)
	}
	return disk.CanWriteIn(folder)
}

// unanswered returns the commands for which the agent has given no answer in this
// session. One that was there at the start, or came with a pull, is about another day.
func (t *turn) unanswered(fired told) []lesson.Place {
	keyFor := func(p lesson.Place) []string {
		return []string{fired.site.root, keyOf(fired.Lesson), p.Digest.String()}
	}
	// The answer's file may have stayed on another branch.
	fired.Places = slice.Keep(fired.Places, func(p lesson.Place) bool { return !t.session.claimed(answeredFolder, keyFor(p)...) })
	if len(fired.Places) == 0 || !exists(filepath.Join(fired.site.root, string(fired.site.Settings.Answers))) {
		return fired.Places
	}
	v := t.sieve(fired.site)
	g, err := v.openGate()
	if err != nil {
		return nil // then nothing could free the command
	}
	defer g.Close()
	ledger := g.LedgerOf(fired.Lesson, func(path string) bool {
		return disk.StampOf(filepath.Join(v.site.top(), path)).Changed >= v.start.Time.UnixNano()
	})
	standing := ledger.Judge(fired.Firing)
	// During a merge nobody's work can be told apart, and the command may be the one that ends it.
	if len(standing.Used) == 0 || v.site.isMerging() {
		return standing.Open
	}
	own, err := v.ownWork(slice.Map(standing.Used, func(a answer.Answer) string { return a.Path }))
	if err == nil {
		standing = ledger.Only(func(a answer.Answer) bool { return own.files[a.Path] }).Judge(fired.Firing)
	}
	for _, p := range slice.Without(fired.Places, standing.Open) {
		t.session.claim(answeredFolder, keyFor(p)...)
		t.outcomes = append(t.outcomes, outcome{fired.site, fired.Lesson.ID, history.Answered})
	}
	return standing.Open
}
