package catalog

import (
	"fmt"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// HiddenText returns a problem for each key of the file that holds characters which a
// reviewer cannot see, or one for the file if only its name or a comment does.
func (f *File) HiddenText() []*value.Problem {
	const fix = "delete them in an editor that shows them; multidim leaves them out of what it says"
	source, _ := text.Decode(f.Data)
	asWritten := text.Hidden(f.Path + source.Text)
	if asWritten == "" && !strings.Contains(source.Text, `\`) { // an escape can spell one too
		return nil
	}
	var problems []*value.Problem
	parsed, _ := value.ParseTOML(source.Text)
	for _, field := range parsed.Fields {
		if names := text.Hidden(field.Value.Joined()); names != "" {
			problems = append(problems, f.ProblemAt(field.Name, fmt.Sprintf("%s holds invisible or control characters: %s", text.OneLine(field.Name), names), fix))
		}
	}
	if problems == nil && asWritten != "" {
		return append(problems, value.NewProblem(f.Path, "the file's name or a comment holds invisible or control characters: "+asWritten, fix))
	}
	return problems
}
