package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/rules"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

func codes(findings []analysis.Finding) string {
	var all []string
	for _, f := range findings {
		all = append(all, string(f.Verdict[0])+":"+string(f.Code))
	}
	return strings.Join(all, " ")
}

func storeWith(t *testing.T, settings, question, more string) *catalog.Catalog {
	t.Helper()
	s, err := catalog.ParseSettings([]byte(settings))
	testkit.Must(t, err)
	trap := fmt.Sprintf("statement = \"A cutover without a rollback cost four hours.\"\nmandatory_question = %q\ntriggers = [\"migration\"]\n%s", question, more)
	return catalog.New(s, []*catalog.File{catalog.ParseFile("contexts", "contexts/db/traps/cutover.toml", []byte(trap))})
}

const rehearsed = "When was the rollback last rehearsed?"

const longNote = "TODO: ask the platform team when the staging restore last ran, and copy the timings from their runbook\n" +
	"into this record. Dana has the dashboard."

func TestDoesNotApply(t *testing.T) {
	for said, want := range map[string]bool{
		"Does not apply, because no data moves.": true, "n/a: no writes": true, "This lesson doesn't apply.": true, "**Not relevant**": true,
		"On 3 May.": false, "NAT is untouched.": false, "NA region goes first.": false, "We restored it twice, so the limit does not apply.": false,
	} {
		testkit.Equal(t, said, answer.DoesNotApply(said), want)
	}
}

func TestUnfinishedSectionsAreRejected(t *testing.T) {
	f, err := frame.Build(catalog.New(catalog.DefaultSettings(), nil), frame.Request{Subject: "Queues", Depth: analysis.Core})
	testkit.Must(t, err)
	for written, want := range map[string]string{
		"Rehearsed on [DATE]; took [X] minutes.":             "R:PLACEHOLDER_TEXT",
		"Will follow up on this before go-live.":             "R:PLACEHOLDER_TEXT",
		longNote:                                             "R:PLACEHOLDER_TEXT",
		"Jobs are lost on restart. The fix ships on [DATE].": "",
	} {
		paragraphs := slices.Values([]analysis.Paragraph{{Text: written}})
		section := analysis.Prose{Section: analysis.Facts, Heading: "Context", Line: 3, EndLine: 5, Paragraphs: paragraphs, Items: func() []value.Value { return nil }}
		testkit.Equal(t, written, codes(rules.Judge(f, analysis.Analysis{Prose: []analysis.Prose{section}})), want)
	}
}

func TestTrapAnswers(t *testing.T) {
	cases := testkit.LoadCases(t)
	answered := func(question, answer string) string {
		sections := cases.Analysis.Set("trap_answers", `[{"trap_id": "cutover", "answer": `+testkit.JSON(t, answer)+`}]`)
		return codes(judge(t, storeWith(t, "", question, ""), cases.Subject, "deep", sections))
	}
	for _, answer := range []string{"", " ", "Yes", "No.", "N/A", "TBD", "Yes, we did.", "Does not apply.", "Does not apply, because it is not relevant.", "See above", "...",
		"We have considered this carefully.", rehearsed, "A cutover without a rollback cost four hours.", "Yes, the rollback was rehearsed.", "It will be handled appropriately.",
		"We will monitor it.", "Testing is done.", "Does not apply, because we will look into it.", "Does not apply, because it is fine.",
		"Does not apply, since it is not relevant.", "N/A: not needed.", "Does not apply. Because it is fine.", "Does not apply here.", "N/A, as discussed.",
		"Rehearsed on [DATE]; took [X] minutes.", "Rehearsed on <date> against staging.", "It took {{duration}} on staging.", "Rehearsed by [insert name here].",
		"Rehearsed on ____; took XX minutes.", "Last rehearsed on YYYY-MM-DD in staging.", "Will follow up on this before go-live.", "I'll get back to you after the freeze.",
		"We will figure this out before launch.", "Need to check with the DBA team.", "Will confirm after the staging run.", longNote,
		"[DATE], against staging.", "Rehearsed on [DD/MM/YYYY] in [ENV].", "It took [x] minutes.", "We replace [how many] nodes.", "I will follow up with the platform team before launch.",
		"Will be confirmed before go-live.", "This will be addressed in a follow-up PR.", "Will circle back before go-live.", "Does not apply, because this lesson is not relevant."} {
		testkit.Equal(t, answer, answered(rehearsed, answer), "R:TRAP_UNANSWERED")
	}
	for _, answer := range []string{"On 3 May; it took 19 minutes.", "Last Tuesday.", "Does not apply, because no data moves.", "Does not apply, because there is no rollback.",
		"Does not apply, because there are no writes.", "It has never been rehearsed.", "Never.", "Both.", "Yesterday.", "五月三日演练过，用了十九分钟。", "Le 3 mai, en dix-neuf minutes.",
		"Does not apply, since there are no writes.", "Does not apply: there are no writes.", "Does not apply. Because there are no writes.", "Does not apply — there are no writes.",
		"Doesn’t apply - no writes.", "This does not apply here as there are no writes.", "N/A (there are no writes)", "NA; no writes.", "Not applicable\nThere are no writes.",
		"DOES NOT APPLY, BECAUSE THERE ARE NO WRITES.", "[x] Rehearsed on staging.", "On 3 May, with `restore [DATE]`.", "On 3 May, from s3://dumps/<date>/.",
		"Does not apply; nothing is written.", "Does not apply, since we do not write anything.", "No, since there are no writes.", "It's not applicable: no writes.",
		"We will check before each deploy.", "We will follow up on failed jobs with a nightly sweep.", "Will confirm once per batch that row counts match.", "- [x] Rehearsed on staging.",
		"We will check the row counts after each batch.", "We will address this by restoring the nightly dump.", "TODO: link the log.\nOn 3 May; it took 19 minutes."} {
		testkit.Equal(t, answer, answered(rehearsed, answer), "")
	}
	testkit.Equal(t, "one of two", answered("Is the dump on the disk or in the bucket?", "In the bucket."), "")
}

func TestAnUnansweredTrapSaysHowToAnswer(t *testing.T) {
	cases := testkit.LoadCases(t)
	for _, section := range []string{"null", "[]", `"yes"`, `[{"trap_id": "other", "answer": "On 3 May."}]`} {
		findings := judge(t, storeWith(t, "", rehearsed, ""), cases.Subject, "deep", cases.Analysis.Set("trap_answers", section))
		testkit.Equal(t, section, codes(findings), "R:TRAP_UNANSWERED")
		testkit.Contains(t, findings[0].Message+findings[0].Fix, rehearsed, `"migration"`, `{"trap_id": "cutover"`, "Does not apply, because")
	}
	low := storeWith(t, "[rules]\nTRAP_UNANSWERED = \"reject\"", rehearsed, `severity = "low"`)
	testkit.Equal(t, "a low trap", codes(judge(t, low, cases.Subject, "deep", cases.Analysis)), "W:TRAP_UNANSWERED")
}

func TestOneFaultOneCode(t *testing.T) {
	cases := testkit.LoadCases(t)
	const h1 = `{"hypothesis_id": "H1", "statement": "PostgreSQL brings report latency under ten seconds."`
	for _, c := range []struct{ section, value, want string }{
		{"alternatives", `[{"alternative_id": "A1", "statement": "TBD"}, {"alternative_id": "A2", "statement": "TBD"}]`, "R:PLACEHOLDER_TEXT R:PLACEHOLDER_TEXT"},
		{"hypotheses", `[` + h1 + `, "falsification_test": "TBD"}]`, "R:HYPOTHESIS_NOT_FALSIFIABLE"},
		{"hypotheses", `[` + h1 + `, "falsification_test": "Check that PostgreSQL works for the reports."}]`, "R:HYPOTHESIS_NOT_FALSIFIABLE"},
		{"hypotheses", `[` + h1 + `, "falsification_test": "Report latency stays above ten seconds."}]`, ""},
		{"hypotheses", `[` + h1 + `, "falsification_test": {"measure": "p95 on a trial cluster", "wrong_if": ["over 10 s"]}}]`, ""},
		{"hypotheses", `[` + h1 + `}, {"hypothesis_id": "H2", "primary": true, "statement": "Locks cause it.", "falsification_test": "Sample waits for a week."}]`, ""},
		{"open_questions", `[{"question_id": "Q1", "question": "If your favourite option were forbidden, what would you do?"}]`, "R:TEXT_REPEATED"},
		{"open_questions", `[{"question_id": "Q1", "question": "` + cases.Subject + `"}]`, "R:TEXT_REPEATED"},
		{"synthesis", `{"statement": "Stay on MySQL and add a read replica with covering indexes.", "references": ["A1"]}`, ""},
		{"synthesis", `{"statement": "Try A7 first.", "references": ["A1"]}`, "W:SYNTHESIS_REFERENCES_UNKNOWN_ID"},
		{"synthesis", `{"statement": "Try A1 in Q3, with the dumps on S3.", "references": ["A1"]}`, ""},
		{"facts", `"[{\"fact_id\": 1, \"statement\": \"Reports take 41 s.\"}]"`, ""},
	} {
		testkit.Equal(t, c.value, codes(judge(t, nil, cases.Subject, "deep", cases.Analysis.Set(c.section, c.value))), c.want)
	}
}

func TestGeneralWordsAloneAreFiller(t *testing.T) {
	cases := testkit.LoadCases(t)
	found := func(sections testkit.Sections) string { return codes(judge(t, nil, cases.Subject, "deep", sections)) }
	plain := cases.Analysis.Set("premortem", `{"story": "It went down along with us."}`)
	testkit.Equal(t, "one plain sentence", found(plain), "R:GENERIC_DENSITY_HIGH")
	testkit.Equal(t, "one that passes judgment", found(cases.Analysis.Set("premortem", `{"story": "The project failed."}`)), "R:GENERIC_DENSITY_HIGH")
	testkit.Equal(t, "abstract words", found(cases.Analysis.Set("premortem", `{"story": "Various pressures undermined our ambitions."}`)), "")
	for section, value := range map[string]string{
		"open_questions":    `[{"question_id": "Q1", "question": "What would I do then?"}]`,
		"contradictions":    `[{"contradiction_id": "C1", "contradiction": "They want what we have."}]`,
		"decision_criteria": `[{"criterion_id": "K1", "criterion": "It has to be easy."}]`,
	} {
		plain = plain.Set(section, value)
	}
	testkit.Equal(t, "four", found(plain), strings.TrimSpace(strings.Repeat("R:GENERIC_DENSITY_HIGH ", 4)))
}

func TestATeamTunesTheRules(t *testing.T) {
	cases := testkit.LoadCases(t)
	sections := cases.Analysis.Set("premortem", `{"story": "Collation split thousands of accounts. We will circle back."}`)
	for settings, want := range map[string]string{
		"":                         "",
		`filler = ["circle back"]`: "W:GENERIC_PHRASE_PRESENT",
		"filler = [\"circle back\"]\n[rules]\nGENERIC_PHRASE_PRESENT = \"reject\"": "R:GENERIC_PHRASE_PRESENT",
		"filler = [\"circle back\"]\n[rules]\nGENERIC_PHRASE_PRESENT = \"off\"":    "",
	} {
		testkit.Equal(t, settings, codes(judge(t, storeWith(t, settings, rehearsed, "active = false"), cases.Subject, "deep", sections)), want)
	}
}

func TestOffSubjectSparesOtherLanguages(t *testing.T) {
	cases := testkit.LoadCases(t)
	for subject, want := range map[string]string{"Which font suits the logo?": "W:OFF_SUBJECT", "计费系统要不要换数据库？": ""} {
		testkit.Equal(t, subject, codes(judge(t, nil, subject, "deep", cases.Analysis)), want)
	}
}
