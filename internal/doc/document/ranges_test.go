package document_test

import (
	"fmt"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

func linesOf(v value.Value) string { return fmt.Sprint(v.Line, "-", v.EndLine) }

func TestSectionsAndAnswersKnowTheirLines(t *testing.T) {
	a := read(t, answered("On 3 May,\nin 19 minutes.\n\nAnd again in June.")).Analysis(asking)
	var sections []string
	for _, p := range a.Prose {
		sections = append(sections, fmt.Sprint(p.Line, "-", p.EndLine))
	}
	testkit.Equal(t, "sections", fmt.Sprint(sections), "[3-5 7-9 11-13]")
	item := a.Sections.Get(analysis.TrapAnswers).Items[0]
	testkit.Equal(t, "lesson", linesOf(item), "17-22")
	testkit.Equal(t, "answer", linesOf(item.Get(analysis.Answer)), "19-22")
}

func TestNativeItemsKnowTheirLines(t *testing.T) {
	d := read(t, "# Queues\n## Facts\n- F1: Jobs are lost.\n## Hypotheses\n- H1: The queue\n  is in memory.\n  - Test: Restart it\n    and count.\n- H2: Disks fail.\n")
	hypotheses := d.Analysis(asking).Sections.Get(analysis.Hypotheses)
	first := hypotheses.Items[0]
	testkit.Equal(t, "section", linesOf(hypotheses), "4-9")
	testkit.Equal(t, "item", linesOf(first), "5-8")
	testkit.Equal(t, "statement", linesOf(first.Get(analysis.Statement))+" "+first.Get(analysis.Statement).Text, "5-6 The queue is in memory.")
	testkit.Equal(t, "test", linesOf(first.Get(analysis.FalsificationTest)), "7-8")
	testkit.Equal(t, "one line", linesOf(hypotheses.Items[1]), "9-0")
}

func TestAWaiverCountsOnlyWhereItStands(t *testing.T) {
	const waiver = "<!-- multidim: waive PLACEHOLDER_TEXT: see the runbook -->"
	waivers := read(t, record("TBD "+waiver)+"\n`"+waiver+"`\n").Waivers(asking)
	for section, want := range map[string]bool{analysis.Facts: false, analysis.Synthesis: true, "consequences": false, "absent": true} {
		_, ok := waivers.For(analysis.Finding{Code: analysis.PlaceholderText, Section: section})
		testkit.Equal(t, section, ok, want)
	}
}
