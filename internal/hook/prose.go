package hook

import (
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// notTheUsers matches what a client puts into a prompt: the context of hooks, its
// own notices, and our messages, which end at the first blank line.
var notTheUsers = text.LazyRegexp(`(?s)<hook_context>.*?</hook_context>|<system-reminder>.*?</system-reminder>|` +
	`<task-notification>.*?</task-notification>|\Q` + signature + `\E.*?(?:\n\r?\n|$)`)

// maxPrompt is how many bytes of a prompt are read. What goes past that is a pasted file.
const maxPrompt = 1 << 20

// onPrompt says the lessons that the user's words trigger.
func (t *turn) onPrompt() (reply, error) {
	layers, err := t.layersBeforeWork()
	if len(layers) == 0 {
		return reply{}, err
	}
	words := catalog.Text{Titles: []analysis.Passage{{Text: notTheUsers().ReplaceAllString(t.text[:min(len(t.text), maxPrompt)], "\n\n")}}}
	var fired []lesson
	for _, l := range layers {
		asked, _ := l.Fire(words)
		for _, f := range asked {
			fired = append(fired, lesson{Trap: f.Trap, layer: l, cause: "the words " + text.Quote(f.Trigger)})
		}
	}
	return t.tell(aboutPrompt, t.unsaid(fired)), nil
}

// planSentBack is claimed while a plan is being revised.
const planSentBack = "plan"

// onPlan sends a plan back with the lessons that it must answer and does not. The
// revised plan goes through whatever it says. Lessons that need no answer are only said.
func (t *turn) onPlan() (reply, error) {
	layers, err := t.layersBeforeWork()
	if err != nil {
		return reply{}, err
	}
	var required, optional []lesson
	for _, l := range layers {
		for _, f := range l.unansweredIn(t.text) {
			unanswered := lesson{Trap: l.TrapFile(f.Item).Trap, layer: l}
			if f.Verdict == analysis.Reject && !l.store.Personal {
				required = append(required, unanswered)
			} else {
				optional = append(optional, unanswered)
			}
		}
	}
	revised := t.session.release(askedFolder, planSentBack)
	required = slice.Keep(required, func(l lesson) bool { return t.session.claim(askedFolder, planSentBack, l.key()) })
	if revised || len(required) == 0 {
		return t.tell(aboutPlan, t.unsaid(append(required, optional...))), nil
	}
	t.session.claim(askedFolder, planSentBack)
	return t.hold(planHeld, required, planRemedy), nil
}

// unansweredIn judges a plan as a design document, on its lessons alone.
func (l *layer) unansweredIn(plan string) []analysis.Finding {
	files := source.Working(l.store.Root, nil)
	settings := l.Settings
	settings.Documents = nil // what the team asks of its records, it does not ask of a plan
	rules, err := check.NewRules(catalog.New(settings, l.Files()), files, catalog.Free)
	if err != nil {
		return nil
	}
	return slice.Keep(rules.JudgeData("plan.md", []byte(plan)).Findings, func(f analysis.Finding) bool {
		return f.Code == analysis.TrapUnanswered && l.TrapFile(f.Item) != nil
	})
}
