package check_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/testkit"
)

// longRecord has about 450 words of prose, beside those that are given.
func longRecord(title, context, decision string) string {
	return "# " + title + "\n\n## Context\n\n" + context + "\n\n" + strings.Repeat("The worker drops about 40 jobs on every restart.\n", 50) +
		"\n## Decision\n\n" + decision + "\n\n## Consequences\n\nEach job costs one more write.\n"
}

// tierOf says how the store's only lesson fires on its only document, and checks that Asked and the findings agree.
func tierOf(t *testing.T, trap, content string) string {
	t.Helper()
	dir := testkit.Folder(t)
	dir.Write("multidim.toml", "[[documents]]\npaths = [\"adr\"]\nblank = \"blank.md\"", "blank.md", "Say if there is a cutover.",
		"contexts/ops/traps/cutover.toml", trap, "adr/1.md", content)
	p, err := check.Open(check.Options{Dir: dir.Dir})
	testkit.Must(t, err)
	defer p.Files.Close()
	result, err := check.Run(check.Options{Dir: dir.Dir})
	testkit.Must(t, err)
	tier := ""
	for _, l := range result.Lessons {
		tier += strings.Replace(string(l.State), "unanswered", "asked", 1)
	}
	testkit.Equal(t, "said to fire on it", len(p.Asked(p.Lessons, []string{"adr/1.md"})[0]), strings.Count(tier, "asked"))
	testkit.Equal(t, "findings", len(result.Files[0].Findings), strings.Count(tier, "asked"))
	return tier
}

func TestAPassingMentionIsOnlyASuggestion(t *testing.T) {
	const once, other = "Plan the cutover for Sunday.", "Keep jobs in PostgreSQL."
	often := strings.Repeat("The cutover moves 12 tables. ", 8)
	lesson := testkit.Trap("A cutover cost four hours.", "cutover")
	for _, c := range []struct{ why, trap, content, want string }{
		{"in the title", lesson, longRecord("The cutover", "", other), "asked"},
		{"in a short record's decision", lesson, "# Jobs\n## Context\nJobs are lost on restart.\n## Decision\n" + once + "\n## Consequences\nEach job costs one more write.", "asked"},
		{"in passing", lesson, longRecord("Jobs", "", once), "suggested"},
		{"in passing, but grave", lesson + `severity = "high"`, longRecord("Jobs", "", once), "asked"},
		{"dwelt on", lesson, longRecord("Jobs", often, once), "asked"},
		{"dwelt on, outside the decision", lesson + `severity = "high"`, longRecord("Jobs", often, other), "suggested"},
		{"once, outside the decision", lesson, longRecord("Jobs", once, other), ""},
		{"code does not count", lesson, longRecord("Jobs", "```\n"+often+"\n```", once), "suggested"},
		{"nor does inline code", lesson, longRecord("Jobs", strings.Repeat("Run `cutover --now` or ``the cutover``. ", 8), once), "suggested"},
		{"though it sets one off in the decision", lesson + `severity = "high"`, longRecord("Jobs", "", "Run `cutover --now` on Sunday."), "asked"},
		{"nor do comments", lesson, longRecord("Jobs", "Lost. <!-- "+often+" -->", once), "suggested"},
		{"nor the template's text", lesson, longRecord("Jobs", strings.Repeat("Say if there is a cutover. ", 9), other+" Say if there is a cutover."), ""},
		{"nor the Lessons section", lesson, longRecord("Jobs", "", once) + "\n## Lessons\n\n" + often, "suggested"},
		{"answered anyway", lesson, longRecord("Jobs", "", once) + "\n## Lessons\n\n### cutover\n\nOn 3 May; restoring took 19 minutes.", "answered"},
		{"with a gap", testkit.Trap("It was the wrong one.", "delete ... cluster"), longRecord("Deleting the old cluster", "", other), "asked"},
		{"closed", lesson, "Status: withdrawn\n\n" + longRecord("The cutover", often, once), ""},
	} {
		t.Run(c.why, func(t *testing.T) { testkit.Equal(t, "tier", tierOf(t, c.trap, c.content), c.want) })
	}
}
