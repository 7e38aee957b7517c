package gate_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/testkit"
)

func countOf(code analysis.Code, result *gate.Result) (n int) {
	for _, f := range result.Files {
		for _, finding := range f.Findings {
			if finding.Code == code {
				n++
			}
		}
	}
	return n
}

func TestANewRecordMayNotTakeANumberOfTheBase(t *testing.T) {
	const taken = "docs/adr/0002-billing.md"
	fonts := record("Fonts", "Ship two WOFF2 files with the bundle.", "The bundle grows by 61 KB.")
	adds := func(name string) step { return writes(name, fonts) }
	for why, c := range map[string]struct {
		change step
		want   int
	}{
		"the same number":        {adds("docs/adr/0002-fonts.md"), 1},
		"with fewer zeros":       {adds("docs/adr/2-fonts.md"), 1},
		"in a folder of its own": {adds("docs/adr/0002-fonts/proposal.md"), 1},
		"an archived number":     {adds("docs/adr/0001-fonts.md"), 1},
		"renumbered onto it":     {moves("docs/adr/0000-draft.md", "docs/adr/0002-draft.md"), 1},
		"the next number":        {adds("docs/adr/0003-fonts.md"), 0},
		"a rename":               {moves(taken, "docs/adr/0002-invoices.md"), 0},
		"a rename and a rewrite": {steps(moves(taken, "docs/adr/0002-fonts.md"), adds("docs/adr/0002-fonts.md")), 0},
		"a move to the archive":  {moves(taken, "docs/adr/archive/0002-billing.md"), 0},
		"a translation":          {adds("docs/adr/0002-abrechnung.de.md"), 0},
		"a folder of those":      {adds("docs/adr/fr/0002-facturation.md"), 0},
		"an appendix":            {adds("docs/adr/0002-billing-appendix.md"), 0},
		"another folder":         {adds("web/docs/adr/0002-fonts.md"), 0},
		"another series":         {adds("docs/adr/UI-0002-fonts.md"), 0},
		"the same day":           {adds("docs/adr/2026-01-02-fonts.md"), 0},
		"a draft's zeros":        {adds("docs/adr/0000-fonts.md"), 0},
		"a name with a digit":    {adds("docs/adr/s3-fonts.md"), 0},
	} {
		t.Run(why, func(t *testing.T) {
			r := testkit.NewStore(t)
			r.Write(taken, sound, "docs/adr/archive/0001-dns.md", ignoresLesson, "docs/adr/2026-01-02-dns.md", ignoresLesson,
				"docs/adr/s3-dns.md", ignoresLesson, "docs/adr/0000-draft.md", record("Logs", "Keep logs for 30 days.", "Disks hold 2 TB."))
			r.Commit()
			c.change(r)
			result := judgeBothWays(t, r)
			testkit.Equal(t, "warnings", countOf(analysis.DuplicateNumber, result), c.want)
			testkit.Equal(t, "rejected", result.Rejected, 0)
		})
	}
}

func TestANumberThatTheBaseGainedLaterIsTakenToo(t *testing.T) {
	r := testkit.NewStore(t)
	start := r.Head()
	r.Write("docs/adr/0001-billing.md", sound)
	base := r.Commit()
	r.Git("checkout", "-q", "-b", "feature", start)
	r.Write("docs/adr/0001-dns.md", ignoresLesson)
	for _, result := range []*gate.Result{judge(t, r, base, ""), judge(t, r, base, r.Commit())} {
		testkit.Equal(t, "warnings", countOf(analysis.DuplicateNumber, result), 1)
		testkit.Contains(t, result.Files[0].Findings[0].Message, "docs/adr/0001-billing.md")
		testkit.Equal(t, "old findings", result.Files[0].Existing, 0)
	}
}

func TestAClosedRecordIsAskedOnlyWhenItIsReopened(t *testing.T) {
	withStatus := func(status string) string {
		return strings.Replace(ignoresLesson, "## Context", "Status: "+status+"\n\n## Context", 1)
	}
	r := testkit.NewStore(t)
	r.Write(first, withStatus("Rejected"))
	r.Commit()
	r.Write(lessonPath, cutover)
	testkit.Equal(t, "questioned by a new lesson", len(judgeBothWays(t, r).Questioned), 0)
	r.Write(first, withStatus("Withdrawn"))
	testkit.Equal(t, "still closed", countOf(analysis.TrapUnanswered, judgeBothWays(t, r)), 0)
	r.Write(first, withStatus("Accepted, supersedes 3"))
	testkit.Equal(t, "reopened", countOf(analysis.TrapUnanswered, judgeBothWays(t, r)), 1)
}
