package substance_test

import (
	"testing"

	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestClassify(t *testing.T) {
	classifier := substance.NewClassifier("Move billing to PostgreSQL", []string{"circle back"})
	const content, filler = substance.StandIn("content"), substance.StandIn("filler")
	for want, texts := range map[substance.StandIn][]string{
		content: {"Do nothing.", "handshake dominates", "Use Go.", "Lower cost", "Cost", "Go with A1.", "Keep it as is.", "Do not move billing.", "`make`",
			"TODO comments litter the exporter.", "None found: finance signed on 3 May.", "See whether p95 drops under 10 s.", "It depends on the audit date.",
			"Write notes.", "No lost writes.", "Sampling", "Opt-in", "When do we start?", "Testing is skipped.", "Reviews take too long.",
			"Performance could be an issue.", "Ça dépend du contexte.", "Es gibt viele Faktoren.", "十秒", "List<T> allocates", "arr[0] is nil", "[Urgent] disks fill up", "That is fine. Disks fill up.",
			"TBD, meaning trunk-based development, replaces GitFlow.", "See the Rollback section: restoring took 19 minutes.",
			"Latency is important for checkout."},
		filler: {"It depends on the context.", "There are various trade-offs to consider.", "Things might go wrong.", "We will circle back.",
			"It plays a vital role.", "Write something here.", "Who knows?", "Who are the stakeholders?", "What should we do?", "This has been discussed at length.",
			"Moving billing has various potential risks and challenges.", "The project failed.",
			"We should leverage synergies to maximize stakeholder alignment going forward.",
			"Security is important.", "This deserves further thought.", "This deserves special attention.", "It will need careful testing.",
			"Privacy is important, and the matter deserves more thought and close attention."},
		substance.BareWord:    {"x", "None", "N/A", "none known", "Yes", "ok", "Not applicable.", "asdf", "xxx", "None at this time.", "Noted.", "Who decides?"},
		substance.Punctuation: {"...", "—", "???", "🤷"},
		substance.Deferral:    {"TBD", "TODO: add the rollback plan", "To be decided by the platform team", "TBD, meaning to be decided, by Ann"},
		substance.Pointer: {"See above.", "Same as H1", "Refer to the wiki", "see JIRA-123", "As discussed in the meeting",
			"See the Decision section above.", "See the rollback plan section.", `Described under "Rollout".`},
		substance.Label:        {"Option A", "Another approach", "Risk 1", "Some risk"},
		substance.TemplateText: {"{title of option 1}", "[Describe the problem here.]", "<your answer>", "Copied to <BUCKET> every {{interval}}.", `Chosen option: "{option}", because {justification}.`},
		substance.Gibberish:    {"Lorem ipsum dolor sit amet.", "queue queue queue queue"},
	} {
		for _, s := range texts {
			weight := classifier.Classify(s)
			got := weight.StandIn
			if !weight.Hollow() && weight.Filler == nil {
				got = content
			} else if got == "" {
				got = filler
			}
			testkit.Equal(t, s, got, want)
		}
	}
}

func TestIsPrompt(t *testing.T) {
	for s, want := range map[string]bool{
		"Why is this a bad idea?": true,
		"Describe the problem.":   true,
		"What could go wrong? Think about who is affected. Explain how you would notice.": true,
		"Consider sharding by tenant.":                  false,
		"What about a read replica?":                    false,
		"How do we drain the queue when a broker dies?": false,
	} {
		testkit.Equal(t, s, substance.IsPrompt(s, true), want)
	}
	testkit.Equal(t, "a question as a problem statement", substance.IsPrompt("Which option should we choose?", false), false)
}
