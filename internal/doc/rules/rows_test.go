package rules_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/doc/rules"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

func frameWithLesson(t *testing.T, subject string) *frame.Frame {
	t.Helper()
	f, err := frame.Build(storeWith(t, "", rehearsed, ""), frame.Request{Subject: subject + " A migration.", Depth: analysis.Deep})
	testkit.Must(t, err)
	return f
}

func TestRowsAreComplete(t *testing.T) {
	for _, r := range analysis.Rules {
		if slices.Contains([]string{r.When, r.Fix, r.Failing, r.Passing}, "") {
			t.Errorf("%s lacks its wording or an example", r.Code)
		}
	}
}

func TestASwitchedOffRuleHidesNoText(t *testing.T) {
	cases := testkit.LoadCases(t)
	sections := cases.Analysis.Set("alternatives", `[{"alternative_id": "A1", "statement": "Add a replica."},
		{"alternative_id": "A2", "statement": "Add a replica."}, {"alternative_id": "A3", "statement": "Shard by tenant."}]`)
	for settings, want := range map[string]string{
		"": "R:ALTERNATIVE_DUPLICATES_ALTERNATIVE",
		"[rules]\nALTERNATIVE_DUPLICATES_ALTERNATIVE = \"off\"": "R:TEXT_REPEATED",
	} {
		testkit.Equal(t, settings, codes(judge(t, storeWith(t, settings, rehearsed, "active = false"), cases.Subject, "deep", sections)), want)
	}
}

func TestFindingsCarryARange(t *testing.T) {
	object := func(line, end int, field string, v value.Value) value.Value {
		return value.Value{Kind: value.Object, Line: line, EndLine: end, Fields: []value.Field{{Name: field, Value: v}}}
	}
	tbd := value.Value{Kind: value.String, Text: "TBD", Line: 5, EndLine: 6}
	answer := object(4, 7, analysis.Answer, tbd)
	answer.Set(analysis.TrapID, value.Text("cutover", 4))
	list := func(item value.Value) value.Value {
		return value.Value{Kind: value.List, Line: 3, EndLine: 8, Items: []value.Value{item}}
	}
	native := func(section string, v value.Value) analysis.Analysis {
		return analysis.Analysis{Sections: object(1, 99, section, v)}
	}
	alternatives := native(analysis.Alternatives, list(object(4, 7, analysis.Statement, tbd)))
	prose := analysis.Prose{Section: analysis.Facts, Heading: "Context", Line: 10, EndLine: 12,
		Paragraphs: slices.Values([]analysis.Paragraph{{Text: "TBD"}}), Items: func() []value.Value { return nil }}
	for want, a := range map[string]analysis.Analysis{
		"NOT_ENOUGH_ALTERNATIVES 3-8": alternatives,
		"ITEM_FIELDS_MISSING 4-7":     alternatives,
		"PLACEHOLDER_TEXT 5-6":        alternatives,
		"SECTION_MISSING 1-0":         alternatives,
		"TRAP_UNANSWERED 5-6":         native(analysis.TrapAnswers, list(answer)),
		"PLACEHOLDER_TEXT 10-12":      {Prose: []analysis.Prose{prose}},
	} {
		got := ""
		for _, f := range rules.Judge(frameWithLesson(t, "Billing"), a) {
			got += fmt.Sprintf("%s %d-%d\n", f.Code, f.Line, f.EndLine)
		}
		testkit.Contains(t, got, want+"\n")
	}
}
