package document_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/testkit"
)

var (
	builtIn = document.Options{Templates: catalog.Settings{}.AllTemplates()}
	asking  = &frame.Frame{Asked: []lesson.Firing{{Lesson: &lesson.Lesson{ID: "cutover", Question: "When was it rehearsed?", Statement: "It took hours."}}}}
)

// record is a document in the nygard template. Its decision starts on line 9.
func record(decision string) string {
	return "# Billing\n\n## Context\n\nJobs are lost.\n\n## Decision\n\n" + decision + "\n\n## Consequences\n\nWrites double.\n"
}

func read(t *testing.T, content string) *document.Document {
	t.Helper()
	d, fault := document.Read("adr/1.md", []byte(content), builtIn)
	if fault != nil && fault.Code != analysis.NoTemplateFits {
		t.Fatalf("%s\n%s", fault.Message, content)
	}
	return d
}

// matched returns all the text that lessons are matched on.
func matched(d *document.Document) string {
	all := d.Claim.Request.Subject
	for _, p := range slices.Concat(d.Claim.Request.Text.Titles, d.Claim.Request.Text.Decision) {
		all += "\n" + p.Text
	}
	return all
}

func answerOf(d *document.Document) string {
	for _, item := range d.Analysis(asking).Sections.Get(analysis.TrapAnswers).Items {
		return item.Get(analysis.Answer).Text
	}
	return ""
}

func TestWithoutATemplateLessonsAreMatchedOnTheDecisionOrEverything(t *testing.T) {
	for content, want := range map[string]bool{
		"We move billing in one cutover.":                         true,
		"# Notes\n\n## Lunch\n\nThen the cutover.":                true,
		"# Notes\n\n## The cutover\n\nSunday.":                    true,
		"# Notes\n\n## Decision\n\nOne cutover.":                  true,
		"# Notes\n\nOne cutover.\n\n## Decision\n":                true,
		"# Notes\n\nNo cutover.\n\n## Decision\n\nStay.":          false,
		"# Notes\n\n```\ncutover\n```\n\n<!-- cutover -->":        false,
		"# Notes\n\n## Lessons\n\n### cutover\n\nNo cutover now.": false,
	} {
		d, fault := document.Read("adr/1.md", []byte(content), builtIn)
		if fault == nil || fault.Code != analysis.NoTemplateFits || d.Template != "" {
			t.Fatalf("%q was read as %q", content, d.Template)
		}
		testkit.Equal(t, content, strings.Contains(matched(d), "cutover"), want)
	}
}

func TestWithoutATemplateLessonsAreAskedAnsweredAndWaived(t *testing.T) {
	d := read(t, "# Notes\n\nOne cutover.\n")
	if prose := d.Analysis(asking).Prose; prose == nil || len(prose) > 0 || d.HasDepth() {
		t.Errorf("more than the lessons is required: %v", prose)
	}
	testkit.Equal(t, "subject", d.Claim.Request.Subject, "Notes")
	testkit.Equal(t, "unasked", len(d.Unasked(asking)), 1)

	d = read(t, string(d.WithQuestions(asking.Asked))+"\nOn 3 May.\n\n<!-- multidim: waive TRAP_UNANSWERED: see the runbook -->\n")
	testkit.Contains(t, d.Source.Text, "One cutover.\n\n## Lessons\n\n### cutover: When was it rehearsed?\n")
	testkit.Equal(t, "unasked afterwards", len(d.Unasked(asking)), 0)
	testkit.Equal(t, "answer", answerOf(d), "On 3 May.")
	reason, _ := d.Waivers(asking).For(analysis.Finding{Code: analysis.TrapUnanswered, Section: analysis.TrapAnswers, Item: "cutover"})
	testkit.Equal(t, "waiver", reason, "see the runbook")
}

func TestSubheadingsOfTheDecision(t *testing.T) {
	for heading, isDecision := range map[string]bool{
		"Schema validation": true, "Payment links": true, "Order confirmation emails": true, "Plan": true,
		"Validation and rollout": true, "Reference architecture": true, "Validation of invoices": true,
		"Positive Consequences": false, "Consequences for billing": false, "Confirmation": false, "3. Validation": false,
		"Links and references": false, "Related links": false, "Pros and Cons of the Options": false, "Confirmation: by review": false,
	} {
		d := read(t, record("Move.\n\n### "+heading+"\n\nThe cutover is on Sunday."))
		testkit.Equal(t, heading, strings.Contains(matched(d), "cutover"), isDecision)
	}
}
