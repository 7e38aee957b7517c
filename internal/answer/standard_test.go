package answer_test

import (
	"testing"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/lesson"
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
