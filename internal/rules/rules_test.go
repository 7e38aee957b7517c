package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/testkit"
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

func TestTrapAnswers(t *testing.T) {
	cases := testkit.LoadCases(t)
	answered := func(question, answer string) string {
		sections := cases.Analysis.Set("trap_answers", `[{"trap_id": "cutover", "answer": `+testkit.JSON(t, answer)+`}]`)
		return codes(judge(t, storeWith(t, "", question, ""), cases.Subject, "deep", sections))
	}
	for _, answer := range []string{"", " ", "Yes", "No.", "N/A", "TBD", "Yes, we did.", "Does not apply.", "Does not apply, because it is not relevant.", "See above", "...",
		"We have considered this carefully.", rehearsed, "A cutover without a rollback cost four hours.", "Yes, the rollback was rehearsed.", "It will be handled appropriately.",
		"We will monitor it.", "Testing is done.", "Does not apply, because we will look into it.", "Does not apply, because it is fine."} {
		testkit.Equal(t, answer, answered(rehearsed, answer), "R:TRAP_UNANSWERED")
	}
	for _, answer := range []string{"On 3 May; it took 19 minutes.", "Last Tuesday.", "Does not apply, because no data moves.", "Does not apply, because there is no rollback.",
		"Does not apply, because there are no writes.", "It has never been rehearsed.", "Never.", "Yesterday.", "五月三日演练过，用了十九分钟。", "Le 3 mai, en dix-neuf minutes."} {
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

func TestPlainWordsAreSparedOnlyAmongSpecificOnes(t *testing.T) {
	cases := testkit.LoadCases(t)
	found := func(sections testkit.Sections) string { return codes(judge(t, nil, cases.Subject, "deep", sections)) }
	plain := cases.Analysis.Set("premortem", `{"story": "It went down along with us."}`)
	testkit.Equal(t, "one plain sentence", found(plain), "W:GENERIC_PHRASE_PRESENT")
	testkit.Equal(t, "one that passes judgment", found(cases.Analysis.Set("premortem", `{"story": "The project failed."}`)), "R:GENERIC_DENSITY_HIGH")
	testkit.Equal(t, "abstract words", found(cases.Analysis.Set("premortem", `{"story": "Various pressures undermined our ambitions."}`)), "W:GENERIC_PHRASE_PRESENT")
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
