package pattern

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// A Command is a program's name, and words that must be among its arguments, in order. Each may hold "*".
type Command []string

// NewCommand reads a pattern. An error completes the sentence "the pattern …".
func NewCommand(written string) (Command, error) {
	const remedy = `name the program, then the arguments that make it risky: "git push --force"`
	file, err := syntax.NewParser().Parse(strings.NewReader(written), "")
	if err != nil {
		return nil, hint.Errorf("is no shell command: %w", err).Fix(remedy)
	}
	var call *syntax.CallExpr
	if len(file.Stmts) == 1 && len(file.Stmts[0].Redirs) == 0 {
		call, _ = file.Stmts[0].Cmd.(*syntax.CallExpr)
	}
	if call == nil || len(call.Args) == 0 || len(call.Assigns) > 0 {
		return nil, hint.Errorf("is not one program with its arguments").Fix(remedy)
	}
	pattern := Command(newCall(wordsOf(call.Args)))
	if strings.Trim(strings.Join(pattern, ""), "*") == "" {
		return nil, hint.Errorf("matches every command").Fix(remedy)
	}
	return pattern, nil
}

// regexpSyntax matches what means something in a regular expression, and in a command pattern only itself.
var regexpSyntax = text.LazyRegexp(`^\^|^\(\?|\\[sSbwd]|\w\$$|^[^\s/]*\.\*|\(\w+\|`)

// IdleCommand says why a pattern that NewCommand accepts could never match, or returns nil.
func IdleCommand(written string) error {
	if !regexpSyntax().MatchString(quoted().ReplaceAllString(written, "")) {
		return nil
	}
	return hint.Errorf("is a regular expression, and would never match").
		Fix(`write the words as they are typed, with * for any characters, and one pattern for each form: "npm install", "npm i"`)
}

var quoted = text.LazyRegexp(`'[^']*'|"[^"]*"`)

// Matches reports whether the call is of that program, with those arguments.
func (p Command) Matches(call Call) bool {
	// A wildcard must not hold the very command that answers its lesson.
	if !fitsWord(p[0], call[0]) || call[0] == "multidim" && (p[0] != call[0] || slices.Contains(call, "answer")) {
		return false
	}
	wanted := p[1:]
	for _, argument := range call[1:] {
		if len(wanted) > 0 && fitsWord(wanted[0], argument) {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// fitsWord matches a word in which "*" stands for any characters, slashes too.
func fitsWord(pattern, word string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(word, parts[0])
	if len(parts) == 1 {
		return ok && rest == ""
	}
	for i := 1; ok && i < len(parts)-1; i++ {
		_, rest, ok = strings.Cut(rest, parts[i])
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}
