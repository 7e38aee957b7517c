package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// onCommand says a low lesson, holds the command once for a medium one, and holds it until a high one is answered.
func (t *turn) onCommand() (agent.Reply, error) {
	s, err := t.siteBeforeWork()
	if err != nil {
		return agent.Reply{}, err
	}
	line := strings.Join(strings.Fields(t.Text), " ")
	var untilAnswered, once, mild []told
	for _, f := range s.lessons.OnCommand(t.Text) {
		fired := told{Firing: f, site: s, cause: "the command " + text.Quote(f.Places[0].Text)}
		isFirstTry := func() bool { return t.session.claim(t.session.said(), keyOf(f.Lesson), line) }
		switch {
		case fired.takesAnswer() && t.isAnswered(fired):
		case f.Lesson.Severity == lesson.Low:
			mild = append(mild, fired)
		case f.Lesson.Severity == lesson.High && fired.takesAnswer():
			if isFirstTry() || fired.canBeAnswered() {
				untilAnswered = append(untilAnswered, fired)
			}
		case isFirstTry():
			once = append(once, fired)
		}
	}
	switch {
	case len(untilAnswered) > 0:
		return t.hold(commandHeldForAnswer, slices.Concat(untilAnswered, once), t.howToAnswer(untilAnswered)+" "+commandRemedy), nil
	case len(once) > 0:
		return t.hold(commandHeldOnce, once, ""), nil
	}
	return t.tell(aboutCommand, t.unsaid(mild)), nil
}

// canBeAnswered reports whether the answer's file could be written. If not, holding on would lock the agent out.
func (l told) canBeAnswered() bool {
	folder := filepath.Join(l.site.root, l.site.Settings.Answers.Of(l.Lesson.ID))
	for !exists(folder) && folder != l.site.root {
		folder = filepath.Dir(folder)
	}
	return disk.CanWriteIn(folder)
}

// isAnswered reports whether the ledger has an answer that the agent gave in this
// session. One that was there at the start, or came with a pull, is about another day.
func (t *turn) isAnswered(fired told) bool {
	if t.session.claimed(answeredFolder, fired.site.root, keyOf(fired.Lesson)) { // the file may have stayed on another branch
		return true
	}
	v := t.sieve(fired.site)
	g, err := v.openGate()
	if err != nil {
		return true // then nothing could free the command
	}
	defer g.Close()
	ledger := g.LedgerOf(fired.Lesson).Since(func(a answer.Answer) bool {
		return disk.StampOf(filepath.Join(v.site.top(), a.Path)).Changed >= v.start.Time.UnixNano()
	})
	if ledger.Judge(fired.Firing).IsUnanswered() {
		return false
	}
	own, err := v.ownWork(slice.Map(ledger.Given.To(fired.Lesson), func(a answer.Answer) string { return a.Path }))
	if ledger.Since(func(a answer.Answer) bool { return own.files[a.Path] }).Judge(fired.Firing).IsUnanswered() {
		// During a merge nobody's work can be told apart, and the command may be the one that ends it.
		return err != nil || v.site.isMerging()
	}
	t.session.claim(answeredFolder, fired.site.root, keyOf(fired.Lesson))
	return true
}
