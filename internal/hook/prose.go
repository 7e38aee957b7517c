package hook

import (
	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// notTheUsers matches what a client puts into a prompt: the context of hooks, its
// own notices, and our messages, which end at the first blank line.
var notTheUsers = text.LazyRegexp(`(?s)<hook_context>.*?</hook_context>|<system-reminder>.*?</system-reminder>|` +
	`<task-notification>.*?</task-notification>|\Q` + signature + `\E.*?(?:\n\r?\n|$)`)

// maxPrompt is how many bytes of a prompt are read. What goes past that is a pasted file.
const maxPrompt = 1 << 20

func (t *turn) usersWords() string {
	return notTheUsers().ReplaceAllString(t.Text[:min(len(t.Text), maxPrompt)], "\n\n")
}

// onPrompt says the lessons that the user's words trigger.
func (t *turn) onPrompt() (agent.Reply, error) {
	prompt := t.usersWords()
	fired, err := t.inSites(nil, func(s *site) []lesson.Firing { return s.lessons.OnProse(lesson.Subject(prompt)) })
	for i, l := range fired {
		fired[i].cause = "the words " + text.Quote(l.Places[0].Text)
	}
	return t.tell(aboutPrompt, t.unsaid(fired)), err
}

// planSentBack is claimed while a plan is being revised.
const planSentBack = "plan"

// onPlan sends a plan back with the lessons that it must answer and does not. The
// revised plan goes through whatever it says. Lessons that need no answer are only said.
func (t *turn) onPlan() (agent.Reply, error) {
	sites, err := t.sitesBeforeWork(nil)
	var required, optional []told
	for _, s := range sites {
		plan := check.Plan(s.Settings, s.lessons, t.Text)
		for _, asked := range plan.Lessons {
			switch finding := findingOn(plan, asked); {
			case finding != nil && finding.Verdict == analysis.Reject:
				required = append(required, told{Firing: asked.Firing, site: s})
			case finding != nil || asked.Personal:
				optional = append(optional, told{Firing: asked.Firing, site: s})
			}
		}
	}
	sentBack := func(l told) mark { return mark{askedFolder, planSentBack + "\x00" + keyOf(l.Lesson)} }
	revised := t.session.release(askedFolder, planSentBack)
	required = slice.Keep(required, func(l told) bool { return t.isNew(sentBack(l)) })
	if revised || len(required) == 0 {
		return t.tell(aboutPlan, t.unsaid(append(required, optional...))), err
	}
	sortGravestFirst(required)
	t.marks = append(slice.Map(slice.First(required, maxLessons), sentBack), mark{askedFolder, planSentBack})
	return t.hold(planHeld, required, planRemedy), nil
}
