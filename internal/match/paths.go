package match

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Paths is a list of patterns for files, written much as in .gitignore. One with
// a slash inside starts at the repository's top, and one without matches at any
// depth. One that matches a folder takes all below it. One that starts with "!"
// leaves files out, wherever it stands in the list.
type Paths struct{ take, leave []glob }

type glob struct {
	pattern  string
	anchored bool
	literal  string // the longest run without wildcards, which a matching path must hold
}

// CheckPath says why a pattern is none, or returns nil.
func CheckPath(written string) error {
	g := newGlob(strings.TrimPrefix(written, "!"))
	switch {
	case !doublestar.ValidatePattern(g.pattern):
		return errors.New("has a bracket or a brace that is not closed")
	case g.pattern == ".." || strings.HasPrefix(g.pattern, "../"):
		return errors.New("leads out of the repository")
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
	if !strings.ContainsAny(g.pattern, `[{\`) {
		for run := range strings.FieldsFuncSeq(g.pattern, func(r rune) bool { return r == '*' || r == '?' || r == '/' }) {
			if len(run) > len(g.literal) {
				g.literal = run
			}
		}
	}
	return g
}

func (g glob) matches(name string) bool {
	if !strings.Contains(name, g.literal) {
		return false
	}
	for at := name; at != "." && at != "/"; at = path.Dir(at) {
		part := at
		if !g.anchored {
			part = path.Base(at)
		}
		if doublestar.MatchUnvalidated(g.pattern, part) {
			return true
		}
	}
	return false
}

// Takes reports whether the list takes a file. A list that only leaves files out takes all others.
func (p Paths) Takes(name string) bool {
	matches := func(g glob) bool { return g.matches(name) }
	return (len(p.take) == 0 || slices.ContainsFunc(p.take, matches)) && !slices.ContainsFunc(p.leave, matches)
}
