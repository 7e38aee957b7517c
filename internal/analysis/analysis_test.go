package analysis_test

import (
	"fmt"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestIdentity(t *testing.T) {
	base := analysis.TrapUnanswered.At(analysis.TrapAnswers, "cutover", 3, "no answer")
	for name, c := range map[string]struct {
		edit func(*analysis.Finding)
		same bool
	}{
		"moved":           {func(f *analysis.Finding) { f.Line, f.EndLine = 9, 12 }, true},
		"reworded":        {func(f *analysis.Finding) { f.Message, f.Fix = "a", "b" }, true},
		"renumbered":      {func(f *analysis.Finding) { f.Item, f.Anchor = "F2", f.Item }, true},
		"another item":    {func(f *analysis.Finding) { f.Item = "backfill" }, false},
		"another anchor":  {func(f *analysis.Finding) { f.Anchor = "other text" }, false},
		"another section": {func(f *analysis.Finding) { f.Section = analysis.Facts }, false},
		"another code":    {func(f *analysis.Finding) { f.Code = analysis.SectionMissing }, false},
		"another verdict": {func(f *analysis.Finding) { f.Verdict = analysis.Warning }, false},
	} {
		edited := base
		c.edit(&edited)
		testkit.Equal(t, name, edited.Identity() == base.Identity(), c.same)
	}
}

func TestPolicy(t *testing.T) {
	usual := analysis.TrapUnanswered.At("", "", 0, "")
	low := usual
	low.Verdict = analysis.Warning
	findings := []analysis.Finding{usual, low, analysis.FrameStale.At("", "", 0, "")}
	for want, policy := range map[string]analysis.Policy{
		"[REJECT WARNING WARNING]":  nil,
		"[WARNING]":                 {analysis.TrapUnanswered: analysis.Accept},
		"[WARNING WARNING WARNING]": {analysis.TrapUnanswered: analysis.Warning},
		"[REJECT WARNING REJECT]":   {analysis.TrapUnanswered: analysis.Reject, analysis.FrameStale: analysis.Reject},
	} {
		var got []analysis.Verdict
		for _, f := range policy.Apply(findings) {
			got = append(got, f.Verdict)
		}
		testkit.Equal(t, fmt.Sprint(policy), fmt.Sprint(got), want)
	}
}

func TestVerdictAndOrderOfFindings(t *testing.T) {
	findings := []analysis.Finding{{Line: 7, Item: "c", Verdict: analysis.Warning}, {Line: 2, Item: "b", Verdict: analysis.Reject}, {Line: 2, Item: "a", Verdict: analysis.Warning}}
	testkit.Equal(t, "none", analysis.VerdictOf(nil), analysis.Accept)
	testkit.Equal(t, "a warning", analysis.VerdictOf(findings[:1]), analysis.Warning)
	testkit.Equal(t, "all", analysis.VerdictOf(findings), analysis.Reject)
	analysis.SortByLine(findings)
	testkit.Equal(t, "order", findings[0].Item+findings[1].Item+findings[2].Item, "bac")
}

func TestParseDepth(t *testing.T) {
	for written, want := range map[string]analysis.Depth{"": analysis.Deep, " Core ": analysis.Core, "FULL": analysis.Full, "shallow": ""} {
		got, err := analysis.ParseDepth(written)
		testkit.Equal(t, written, got, want)
		testkit.Equal(t, "refused", err != nil, want == "")
	}
}

func TestLabel(t *testing.T) {
	for field, want := range map[string]string{"first_order_effect": "First-order effect", "blind_spots": "Blind spot", "sub_analysis": "Sub-analysis"} {
		testkit.Equal(t, field, analysis.Label(field), want)
	}
}
