// Package pattern matches what a lesson says of code: paths, statements and shell commands. It knows
// nothing of lessons or changes, and does no I/O.
package pattern

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// Paths is a list of patterns for files, written much as in .gitignore. One with
// a slash inside starts at the repository's top, and one without matches at any
// depth. One that matches a folder takes all below it. One that starts with "!"
// leaves files out, wherever it stands in the list. One that ends in a slash takes only folders.
type Paths struct{ take, leave []glob }

type glob struct {
	pattern  string
	anchored bool
	folder   bool       // it does not match a file of that name
	needs    [][]string // a matching path holds one literal of each list; most paths are turned away by that alone
}

const pathRemedy = `write it from the repository's top, like "*.tf", "db/migrations" or "!**/examples/**"`

// CheckPath says why a pattern is none, or returns nil.
func CheckPath(written string) error {
	g := newGlob(strings.TrimPrefix(written, "!"))
	switch {
	case !doublestar.ValidatePattern(g.pattern):
		return hint.Errorf("has a bracket or a brace that is not closed").Fix(pathRemedy)
	case g.pattern == ".." || strings.HasPrefix(g.pattern, "../"):
		return hint.Errorf("leads out of the repository").Fix(pathRemedy)
	}
	return nil
}

// notAPath matches a regular expression, and a path on someone's own machine.
var notAPath = text.LazyRegexp(`^\^|\$$|^\(\?|\\\.\w|\.\+|^~/|^[A-Za-z]:[/\\]`)

// IdlePath says why a pattern that CheckPath accepts could never match, or returns nil. top is where the repository lies on disk.
func IdlePath(written, top string) error {
	written = strings.TrimPrefix(written, "!")
	if rest, ok := strings.CutPrefix(filepath.ToSlash(written), filepath.ToSlash(top)+"/"); ok && top != "" {
		return hint.Errorf("is a path on this machine, and would never match").Fix("write it from the repository's top: %s", text.Quote(rest))
	}
	if notAPath().MatchString(written) {
		return hint.Errorf("is no pattern of paths in a repository, and would never match").Fix(pathRemedy)
	}
	return nil
}

// NewPaths prepares patterns that CheckPath accepts.
func NewPaths(patterns []string) Paths {
	var p Paths
	for _, written := range patterns {
		if rest, negated := strings.CutPrefix(written, "!"); negated {
			p.leave = append(p.leave, globsOf(rest)...)
		} else {
			p.take = append(p.take, globsOf(written)...)
		}
	}
	return p
}

// globsOf reads square brackets both as a class and as themselves, which they are in a route such as "orders/[id]".
func globsOf(written string) []glob {
	globs := []glob{newGlob(written)}
	if strings.Contains(written, "[") {
		globs = append(globs, newGlob(asThemselves.Replace(written)))
	}
	return globs
}

var asThemselves = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, "[", `\[`, "]", `\]`)

// asTyped reads a backslash as Windows does, except before a character that a pattern would have to escape.
var asTyped = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, `\{`, `\{`, `\}`, `\}`, `\`, "/")

// classes spells out the named classes that git knows inside brackets.
var classes = strings.NewReplacer("[:digit:]", "0-9", "[:alpha:]", "a-zA-Z", "[:alnum:]", "0-9a-zA-Z", "[:lower:]", "a-z",
	"[:upper:]", "A-Z", "[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t", "[:blank:]", " \t", "[:punct:]", ":-@\\!-.\\[-`\\{-~")

func newGlob(written string) glob {
	written = classes.Replace(asTyped.Replace(norm.NFC.String(written)))
	name := strings.TrimRight(written, "/")
	g := glob{pattern: path.Clean(strings.TrimLeft(name, "/")), anchored: strings.Contains(name, "/"), folder: name != written}
	if g.pattern == "." {
		g.pattern, g.folder = "**", false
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
		if (!g.folder || at != name) && g.mayMatch(part) && doublestar.MatchUnvalidated(g.pattern, part) {
			return true
		}
		at = at[:max(slash, 0)]
	}
	return false
}

// Takes reports whether the list takes a file. A list that only leaves files out takes all others.
func (p Paths) Takes(name string) bool {
	name = norm.NFC.String(name)
	matches := func(g glob) bool { return g.matches(name) }
	return (len(p.take) == 0 || slices.ContainsFunc(p.take, matches)) && !slices.ContainsFunc(p.leave, matches)
}

// wildcards are the characters with which a pattern stands for more than one name.
const wildcards = "*?[{"

// Enters reports whether a pattern starts, before any wildcard, with the folder.
func (p Paths) Enters(folder string) bool {
	folder = norm.NFC.String(folder)
	return slices.ContainsFunc(p.take, func(g glob) bool { return strings.HasPrefix(g.pattern+"/", folder+"/") })
}

// Overrule reports whether the pattern that takes a file spells out a folder or a file which others take too.
// So "vendor/*.go" overrules a list of ignored folders, and "*.go" does not.
func (p Paths) Overrule(others Paths, name string) bool {
	name = norm.NFC.String(name)
	return slices.ContainsFunc(p.take, func(g glob) bool { return g.matches(name) && g.spellsOut(others) })
}

// SpellOut reports whether any pattern does so.
func (p Paths) SpellOut(others Paths) bool {
	return slices.ContainsFunc(p.take, func(g glob) bool { return g.spellsOut(others) })
}

func (g glob) spellsOut(others Paths) bool {
	named := g.pattern
	for strings.ContainsAny(path.Base(named), wildcards) {
		named = path.Dir(named)
	}
	return named != "." && others.Takes(named+"/*")
}

// MayMeet reports whether a file could be in both lists. If it cannot tell, it reports true.
func (p Paths) MayMeet(other Paths) bool {
	return len(p.take) == 0 || slices.ContainsFunc(p.take, func(g glob) bool {
		return !g.isLeftOutBy(p) && !g.isLeftOutBy(other) && (len(other.take) == 0 || slices.ContainsFunc(other.take, g.mayMeet))
	})
}

// isLeftOutBy reads the pattern as a name: what leaves that out, leaves out all that it stands for.
func (g glob) isLeftOutBy(p Paths) bool {
	return slices.ContainsFunc(p.leave, func(leave glob) bool {
		isWider := !strings.ContainsAny(leave.pattern, "?[") && (!leave.anchored || g.anchored && !strings.Contains(g.pattern, "**/"))
		return isWider && leave.matches(g.pattern)
	})
}

func (g glob) mayMeet(other glob) bool {
	start := func(g glob) string {
		if end := strings.IndexAny(g.pattern, wildcards+`\`); end >= 0 {
			return g.pattern[:end]
		}
		return g.pattern + "/"
	}
	return !g.anchored || !other.anchored || strings.HasPrefix(start(g), start(other)) || strings.HasPrefix(start(other), start(g))
}

// Tidy reads a path as people type it: with backslashes, "./" or a slash at either end.
func Tidy(typed string) string {
	return path.Clean(strings.TrimLeft(strings.ReplaceAll(typed, `\`, "/"), "/"))
}
