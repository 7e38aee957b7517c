package value

import (
	"errors"
	"fmt"
	"strings"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// MaxFileSize is the size past which a file of a store is refused.
const MaxFileSize = 256 << 10

// A Problem is a fault in a file of a store.
type Problem struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

// NewProblem returns a fault of a file as a whole.
func NewProblem(name, message, fix string) *Problem { return &Problem{name, 1, message, fix} }

func (p *Problem) Error() string {
	return fmt.Sprintf("%s:%d: %s", text.OneLine(p.Path), p.Line, p.Message)
}

// WithHint returns the problem as an error that carries its remedy.
func (p *Problem) WithHint() error { return hint.Errorf("%w", p).Fix("%s", p.Fix) }

// ReadFile takes a store's TOML file from bytes to fields, and places any fault on its line.
func ReadFile(name string, data []byte, fields func(*Reader)) *Problem {
	if len(data) > MaxFileSize {
		return NewProblem(name, "the file is larger than 256 KiB", "shorten it to a few sentences")
	}
	source, err := text.Decode(data)
	if err != nil {
		return NewProblem(name, err.Error(), text.HowToConvert(name))
	}
	parse := ParseTOML
	if strings.Contains(source.Text, "sections") {
		parse = ParseTOMLWithLines // a template's sections keep their order
	}
	parsed, err := parse(source.Text)
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		return &Problem{name, syntax.Line, syntax.Reason, "mend that line"}
	}
	r := NewReader(parsed, false)
	fields(r)
	if err := r.Close(); err != nil {
		if err.Reason == NotKnown {
			err.Remedy += " (a newer multidim may know it)"
		}
		return &Problem{name, TOMLLine(source.Text, err.Path...), err.Error(), err.Remedy}
	}
	return nil
}
