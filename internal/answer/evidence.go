package answer

import (
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

var (
	webAddress = text.LazyRegexp(`(?i)\bhttps?://[^\s/]+\S*`)

	// A figure starts a word, so the digits in a name such as k8s or INC-42 are none.
	figure = text.LazyRegexp(`(?i)(?:^|[^A-Za-z\d_./#-])[-.]?\p{Nd}|\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|` +
		`fifteen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|million|dozen|half|twice)\b|\bone\b(?: \pL+){0,2} (?:at a time|per|by one)\b`)

	// withinFile is what may follow a path: a line or an anchor.
	withinFile = text.LazyRegexp(`(:\d+(-\d+)?|#\S*)$`)
)

// holdsEvidence reports whether an answer holds one of the kinds of evidence that its lesson asks for.
func (s Standard) holdsEvidence(kinds []string, answer string) bool {
	prose := webAddress().ReplaceAllString(answer, " ")
	return slices.ContainsFunc(kinds, func(kind string) bool {
		switch kind {
		case lesson.Link:
			return prose != answer
		case lesson.Figure:
			return figure().MatchString(prose)
		}
		return slices.ContainsFunc(pathsIn(prose), func(name string) bool {
			if s.HasFile == nil {
				return strings.Contains(name, ".") && !strings.HasSuffix(name, ".") && len(name) > len("e.g")
			}
			return s.HasFile(name)
		})
	})
}

// quotedSpan matches text between backticks or quotes, which is how a path with spaces is written.
var quotedSpan = text.LazyRegexp("`[^`\n]+`|\"[^\"\n]+\"")

// pathsIn returns the words of an answer as they would read if they were paths.
func pathsIn(answer string) []string {
	words := strings.FieldsFunc(answer, func(r rune) bool { return strings.ContainsRune(" \t\n`\"'()[]<>,;“”‘’（）、。", r) })
	var paths []string
	for _, word := range append(words, quotedSpan().FindAllString(answer, -1)...) {
		word = withinFile().ReplaceAllString(strings.TrimRight(strings.Trim(word, "`\"*"), ".:!?"), "")
		paths = append(paths, strings.ReplaceAll(word, `\`, "/"))
	}
	return paths
}

// EvidenceIn returns the test for a path that an answer gives as evidence. The
// path may start at the repository's top or at the store's folder, which files is.
// A folder counts only if it is written with a slash, since many are named by plain words.
func (f Folder) EvidenceIn(files *source.Tree) func(string) bool {
	top, answers := files.Top(), files.FromTop(string(f))
	return func(written string) bool {
		name := path.Clean(strings.TrimLeft(written, "/"))
		for strings.HasPrefix(name, "../") {
			name = name[len("../"):] // a document links from its own folder
		}
		return name != "." && slices.ContainsFunc([]string{name, files.FromTop(name)}, func(name string) bool {
			info, err := top.Stat(name)
			return err == nil && (!info.IsDir() || strings.Contains(written, "/")) && top.Holds(name) && !source.Within(name, answers)
		})
	}
}
