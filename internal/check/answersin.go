package check

import (
	"strings"

	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// AnswersIn returns the real answers that the named document gives to any of the
// traps. It judges the document only if that names one of them or its question.
func (p *Project) AnswersIn(name string, traps []frame.Trap) []Answer {
	data, _ := p.Read(name) // what cannot be read answers nothing
	content, _ := text.Decode(data)
	lowered := text.Lower(content.Text)
	named := slice.Keep(traps, func(t frame.Trap) bool {
		return strings.Contains(lowered, text.Lower(t.ID)) || strings.Contains(lowered, text.Lower(t.Question))
	})
	if len(named) == 0 {
		return nil
	}
	// An answer stays what it was when the file that it names as evidence is gone.
	for i := range named {
		named[i].Evidence = nil
	}
	return slice.Keep(p.JudgeData(name, data).Answers(named), func(a Answer) bool { return a.Why == "" })
}
