package rules_test

import (
	"testing"

	"github.com/multidim-go/multidim/internal/doc/rules"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestAReasonInTheQuestionsOwnWordsIsNoAnswer(t *testing.T) {
	lesson := rules.Lesson{Statement: "A dropped column broke the old release.", Question: "Why is it safe here?"}
	for answer, counts := range map[string]bool{
		"Because it is safe":                      false,
		"It is safe here, since it is safe.":      false,
		"Because the old release was dropped.":    true,
		"Because no release reads the column now": true,
	} {
		testkit.Equal(t, answer, rules.WhyNoAnswer(lesson, answer) == "", counts)
	}
}
