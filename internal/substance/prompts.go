package substance

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

// IsPrompt reports whether s is all a template's words to its author: "Describe
// the problem. Who has it?" With questions, it is enough that s asks general
// ones; a problem statement may rightly be no more than that.
func IsPrompt(s string, questions bool) bool {
	parts := text.Sentences(s)
	if len(parts) == 0 || len(parts) > 30 || strings.ContainsAny(s, "`0123456789") {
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
	// "Consider sharding by tenant." is an instruction too, but it is about something.
	if instructions > 0 && len(parts) >= 3 {
		return telling <= 3*len(parts)
	}
	return (questions || instructions > 0) && telling < len(parts)
}

// isOpenQuestion leaves out the questions that propose something: "What about a cache?"
func (sn *sentence) isOpenQuestion() bool {
	return sn.words > 2 && slices.Contains([]string{"what", "why", "how", "who", "which", "when", "where"}, sn.Tokens[0].Text) &&
		!slices.Contains([]string{"about", "if", "not"}, sn.Tokens[1].Text)
}
