package answer_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestAReasonInTheQuestionsOwnWordsIsNoAnswer(t *testing.T) {
	asked := &lesson.Lesson{Statement: "A dropped column broke the old release.", Question: "Why is it safe here?"}
	for said, counts := range map[string]bool{
		"Because it is safe":                      false,
		"It is safe here, since it is safe.":      false,
		"Because the old release was dropped.":    true,
		"Because no release reads the column now": true,
	} {
		testkit.Equal(t, said, answer.Standard{}.Fault(asked, said) == "", counts)
	}
}

var asked = &lesson.Lesson{ID: "drop", Statement: "A dropped column broke the old release.", Question: "When was the column last read?"}

func TestWhatIsNoAnswer(t *testing.T) {
	standard := answer.Standard{Subject: "Tidy the users table", Filler: []string{"circle back"}}
	for said, want := range map[string]string{
		" ":                              answer.NoAnswer,
		"TBD":                            `has only "TBD" for an answer`,
		"We will circle back.":           "has only filler for an answer",
		"When was the column last read?": "is answered with the frame's own words",
		"A dropped column broke the old release.":                      "is answered with the frame's own words",
		"Tidy the users table":                                         "is answered with the frame's own words",
		"The column was last read.":                                    "is answered with its own question",
		"The column was not read.":                                     "",
		"None lose it: the new one is issued before the old one goes.": "",
		"The new one is added before the old one is removed.":          "",
		"None: we only add, and never remove.":                         "",
		"We will consider it before we do anything.":                   "has only filler for an answer",
		"There are various issues to consider before we remove it.":    "has only filler for an answer",
		"Never.":          "",
		"In release 4.2.": "",
		"Does not apply, since there are no writes.": "",
	} {
		testkit.Equal(t, said, standard.Fault(asked, said), want)
	}
	if standard.Fault(asked, "Does not apply.") == "" {
		t.Error("a lesson was set aside without a reason")
	}
}

func TestEvidence(t *testing.T) {
	dir := testkit.Folder(t)
	dir.Write("docs/run book.md", "", "docs/plan.md", "", ".answers/drop/a.toml", "")
	standard := answer.Standard{HasFile: answer.Folder(".answers").EvidenceIn(source.Working(dir.Dir, nil))}
	for said, want := range map[string]string{
		"Payroll read it 12 days ago.":                      "figure",
		"Payroll read it twice in May.":                     "figure",
		"Payroll on k8s read it in INC-42.":                 "",
		"Payroll read it, see https://example.com/12.":      "link",
		"Payroll read it, see docs/plan.md#L14.":            "file",
		"Payroll read it, see ../../docs/plan.md#readers.":  "file",
		"Payroll read it, see `docs/run book.md`.":          "file",
		"Payroll read it, see docs/.":                       "file",
		"Payroll read it, see the docs.":                    "",
		"Payroll read it, see docs/gone.md.":                "",
		"Payroll read it, see .answers/drop/a.toml.":        "",
		"Does not apply, because payroll has its own copy.": "figure file link",
	} {
		var held []string
		for _, kind := range []string{lesson.Figure, lesson.File, lesson.Link} {
			demanding := asked.Clone()
			demanding.Evidence = []string{kind}
			if standard.Fault(demanding, said) == "" {
				held = append(held, kind)
			}
		}
		testkit.Equal(t, said, strings.Join(held, " "), want)
	}
}

func TestPickingOneOfTwoIsAnAnswer(t *testing.T) {
	either := &lesson.Lesson{Statement: "A release broke every tenant.", Question: "Is the rollout gradual or immediate?"}
	testkit.Equal(t, "the fault", answer.Standard{}.Fault(either, "The rollout is gradual."), "")
}
