package check_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/testkit"
)

// longRecord has about 450 words of prose, beside those that are given.
func longRecord(title, context, decision string) string {
	return "# " + title + "\n\n## Context\n\n" + context + "\n\n" + strings.Repeat("The worker drops about 40 jobs on every restart.\n", 50) +
		"\n## Decision\n\n" + decision + "\n\n## Consequences\n\nEach job costs one more write.\n"
}

// tierOf says how the store's only lesson fires on its only document, and that a lint's reach agrees.
func tierOf(t *testing.T, trap, content string) string {
	t.Helper()
	dir := testkit.Folder(t)
	dir.Write("multidim.toml", "[[documents]]\npaths = [\"adr\"]\nblank = \"blank.md\"", "blank.md", "Say if there is a cutover.",
		"contexts/ops/traps/cutover.toml", trap, "adr/1.md", content)
	p, err := check.Open(check.Options{Dir: dir.Dir})
	testkit.Must(t, err)
	defer p.Files.Close()
	judged := p.Judge("adr/1.md")
	request := judged.Document.Claim.Request
	request.Closed = judged.Document.IsClosed()
	f, err := frame.Build(p.Catalog, request)
	testkit.Must(t, err)
	testkit.Equal(t, "documents that it is said to fire on", len(p.Asked(p.Catalog, []string{"adr/1.md"})[0]), len(f.Traps))
	testkit.Equal(t, "findings", len(judged.Findings), len(f.Traps))
	return strings.Repeat("asked", len(f.Traps)) + strings.Repeat("suggested", len(f.Suggested))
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
		{"nor do comments", lesson, longRecord("Jobs", "Lost. <!-- "+often+" -->", once), "suggested"},
		{"nor the template's text", lesson, longRecord("Jobs", strings.Repeat("Say if there is a cutover. ", 9), other+" Say if there is a cutover."), ""},
		{"nor the Lessons section", lesson, longRecord("Jobs", "", once) + "\n## Lessons\n\n### cutover\n\n" + often, "suggested"},
		{"with a gap", testkit.Trap("It was the wrong one.", "delete ... cluster"), longRecord("Deleting the old cluster", "", other), "asked"},
		{"closed", lesson, "Status: withdrawn\n\n" + longRecord("The cutover", often, once), ""},
	} {
		t.Run(c.why, func(t *testing.T) { testkit.Equal(t, "tier", tierOf(t, c.trap, c.content), c.want) })
	}
}
