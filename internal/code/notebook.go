package code

import (
	"cmp"
	"sort"
	"strings"

	"github.com/multidim-go/multidim/internal/value"
)

// A Notebook is the code cells of a Jupyter file.
type Notebook struct {
	Code     string
	Language *Language // of its kernel; nil for an empty file

	lines    []string
	rawLines []int // where each of those stands in the file
}

// ReadNotebook returns nil for a text that is no notebook.
func ReadNotebook(raw string) *Notebook {
	if raw == "" {
		return &Notebook{}
	}
	root, err := value.ParseJSON(raw, true)
	if err != nil {
		return nil
	}
	about := root.Get("metadata")
	kernel := cmp.Or(about.Get("kernelspec").Get("language").Text, about.Get("language_info").Get("name").Text, "python")
	n := &Notebook{Language: Other}
	for _, l := range Languages {
		if strings.EqualFold(l.Name, kernel) || l.programs.has(kernel) {
			n.Language = l
		}
	}
	for _, cell := range root.Get("cells").Items {
		if cell.Get("cell_type").Text != "code" {
			continue
		}
		for _, piece := range append([]value.Value{cell.Get("source")}, cell.Get("source").Items...) {
			for line := range strings.Lines(piece.Text) {
				n.lines, n.rawLines = append(n.lines, strings.TrimSuffix(line, "\n")), append(n.rawLines, piece.Line)
			}
		}
	}
	n.Code = strings.Join(n.lines, "\n")
	return n
}

// RawLine returns where a line of the code stands in the file.
func (n *Notebook) RawLine(line int) int { return n.rawLines[min(line, len(n.rawLines))-1] }

// CodeOn returns the code that a line of the file holds.
func (n *Notebook) CodeOn(rawLine int) string {
	return strings.Join(n.lines[sort.SearchInts(n.rawLines, rawLine):sort.SearchInts(n.rawLines, rawLine+1)], "\n")
}
