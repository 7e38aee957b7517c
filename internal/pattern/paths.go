// Package pattern matches what a lesson says of code: paths, lines and shell commands. It knows
// nothing of lessons or changes, and does no I/O.
package pattern

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/multidim-go/multidim/internal/hint"
)

// Paths is a list of patterns for files, written much as in .gitignore. One with
// a slash inside starts at the repository's top, and one without matches at any
// depth. One that matches a folder takes all below it. One that starts with "!"
// leaves files out, wherever it stands in the list.
type Paths struct{ take, leave []glob }

type glob struct {
	pattern  string
	anchored bool
	needs    [][]string // a matching path holds one literal of each list; most paths are turned away by that alone
}

// CheckPath says why a pattern is none, or returns nil.
func CheckPath(written string) error {
	const remedy = `write it from the repository's top, like "*.tf", "db/migrations" or "!**/examples/**"`
	g := newGlob(strings.TrimPrefix(written, "!"))
	switch {
	case !doublestar.ValidatePattern(g.pattern):
		return hint.Errorf("has a bracket or a brace that is not closed").Fix(remedy)
	case g.pattern == ".." || strings.HasPrefix(g.pattern, "../"):
		return hint.Errorf("leads out of the repository").Fix(remedy)
	}
	return nil
}

// NewPaths prepares patterns that CheckPath accepts.
func NewPaths(patterns []string) Paths {
	var p Paths
	for _, written := range patterns {
		if rest, negated := strings.CutPrefix(written, "!"); negated {
			p.leave = append(p.leave, newGlob(rest))
		} else {
			p.take = append(p.take, newGlob(written))
		}
	}
	return p
}

// asTyped reads a backslash as Windows does, except before a character that a pattern would have to escape.
var asTyped = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, `\{`, `\{`, `\}`, `\}`, `\`, "/")

func newGlob(written string) glob {
	written = strings.TrimRight(asTyped.Replace(written), "/")
	g := glob{pattern: path.Clean(strings.TrimLeft(written, "/")), anchored: strings.Contains(written, "/")}
	if g.pattern == "." {
		g.pattern = "**"
	}
	g.needs = needsOf(g.pattern)
	return g
}

// needsOf returns the literals of a pattern's plain runs, and of its lists in braces. It gives
// up at a bracket, an escape or a nested brace, since fewer needs only cost time.
func needsOf(pattern string) (needs [][]string) {
	need := func(choices ...string) {
		for i := range choices {
			choices[i] = longestLiteral(choices[i])
		}
		if !slices.Contains(choices, "") {
			needs = append(needs, choices)
		}
	}
	if end := strings.IndexAny(pattern, `[\`); end >= 0 {
		pattern = pattern[:end]
	}
	for {
		plain, rest, _ := strings.Cut(pattern, "{")
		need(plain)
		list, rest, closed := strings.Cut(rest, "}")
		if !closed || strings.Contains(list, "{") {
			return needs
		}
		need(strings.Split(list, ",")...)
		pattern = rest
	}
}

// longestLiteral returns the longest run without a wildcard or a slash.
func longestLiteral(pattern string) (longest string) {
	for run := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return r == '*' || r == '?' || r == '/' }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

func (g glob) mayMatch(name string) bool {
	for _, choices := range g.needs {
		if !slices.ContainsFunc(choices, func(literal string) bool { return strings.Contains(name, literal) }) {
			return false
		}
	}
	return true
}

// matches tries the file, and then each folder above it.
func (g glob) matches(name string) bool {
	for at := name; at != "" && g.mayMatch(at); {
		slash := strings.LastIndexByte(at, '/')
		part := at
		if !g.anchored {
			part = at[slash+1:]
		}
		if g.mayMatch(part) && doublestar.MatchUnvalidated(g.pattern, part) {
			return true
		}
		at = at[:max(slash, 0)]
	}
	return false
}

// Takes reports whether the list takes a file. A list that only leaves files out takes all others.
func (p Paths) Takes(name string) bool {
	matches := func(g glob) bool { return g.matches(name) }
	return (len(p.take) == 0 || slices.ContainsFunc(p.take, matches)) && !slices.ContainsFunc(p.leave, matches)
}

// Tidy reads a path as people type it: with backslashes, "./" or a slash at either end.
func Tidy(typed string) string {
	return path.Clean(strings.TrimLeft(strings.ReplaceAll(typed, `\`, "/"), "/"))
}
