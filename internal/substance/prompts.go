package substance

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

const (
	maxPromptSentences = 30 // no template says more to its author in one section

	// A run of instructions may use a few specific words in each. A lone one that uses any is about something.
	minInstructionRun, maxSpecificsPerInstruction = 3, 3
)

// IsPrompt reports whether s is all a template's instructions and questions
// to its author. With questions, it is enough that s asks general
// ones; a problem statement may rightly be no more than that.
func IsPrompt(s string, questions bool) bool {
	parts := text.Sentences(s)
	if len(parts) == 0 || len(parts) > maxPromptSentences || strings.ContainsAny(s, "`0123456789") {
		return false
	}
	instructions, telling := 0, 0
	for _, part := range parts {
		sn := readSentence(strings.TrimPrefix(part, "For example, "), nil)
		switch {
		case sn.words == 0:
			return false
		case sn.opensWith(promptPhrases()):
			instructions++
		case !sn.isOpenQuestion():
			return false
		}
		telling += sn.count(specific)
	}
	if instructions > 0 && len(parts) >= minInstructionRun {
		return telling <= maxSpecificsPerInstruction*len(parts)
	}
	return (questions || instructions > 0) && telling < len(parts)
}

// isOpenQuestion leaves out the questions that propose something, with "what about" or "why not".
func (sn *sentence) isOpenQuestion() bool {
	return sn.words > 2 && slices.Contains([]string{"what", "why", "how", "who", "which", "when", "where"}, sn.Tokens[0].Text) &&
		!slices.Contains([]string{"about", "if", "not"}, sn.Tokens[1].Text)
}
