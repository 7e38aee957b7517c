package words

import (
	"embed"
	"strings"
	"sync"

	"github.com/multidim-go/multidim/internal/text"
)

// Lists is a folder, words/, of word lists that are part of the binary. Each
// is loaded on first use, so that starting costs nothing.
type Lists struct{ embed.FS }

// Lines returns the lines of a list, without comments.
func (l Lists) Lines(name string) []string {
	data, err := l.ReadFile("words/" + name + ".txt")
	if err != nil {
		panic(err) // the lists are part of the binary
	}
	var entries []string
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			entries = append(entries, line)
		}
	}
	return entries
}

// Words returns a list of single words as a set.
func (l Lists) Words(name string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for w := range strings.FieldsSeq(strings.Join(l.Lines(name), " ")) {
			set[text.Fold(w)] = true
		}
		return set
	})
}

//go:embed words/*.txt
var wordFiles embed.FS

// The words of English grammar.
var (
	EmptyWords    = Lists{wordFiles}.Words("empty")
	Negations     = Lists{wordFiles}.Words("negations")
	FunctionWords = Lists{wordFiles}.Words("function")
)
