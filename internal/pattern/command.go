package pattern

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
)

// A Call is one program that a command line would run: its name without a folder, then its arguments.
type Call []string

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

// Matches reports whether the call is of that program, with those arguments.
func (p Command) Matches(call Call) bool {
	if !fitsWord(p[0], call[0]) {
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

const (
	// MaxCommand is how many bytes of a command line are read. The parser has no limit on nesting of its own.
	MaxCommand = 128 << 10

	// maxWrapped is how many programs may stand before the one that does the work, as sudo and env do.
	maxWrapped = 8
)

// CallsIn returns the programs that a shell command line would run, as far as
// it can be parsed. It runs and expands nothing, so it is a reminder and no guard.
func CallsIn(line string) []Call { return callsIn(line, 0) }

func callsIn(line string, depth int) []Call {
	var calls []Call
	// The parser ends by itself at an error. It may yield once more first, so a break here would panic.
	for statement := range syntax.NewParser().StmtsSeq(strings.NewReader(line[:min(len(line), MaxCommand)])) {
		if statement != nil {
			syntax.Walk(statement, func(node syntax.Node) bool {
				calls = append(calls, callsOf(node, depth)...)
				return true
			})
		}
	}
	return calls
}

func callsOf(node syntax.Node, depth int) []Call {
	statement, ok := node.(*syntax.Stmt)
	if !ok {
		return nil
	}
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return nil
	}
	input := ""
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil {
			input = plainWord(redirect.Hdoc.Parts, true)
		} else if redirect.Op == syntax.WordHdoc {
			input = plainWord(redirect.Word.Parts, false)
		}
	}
	return unwrap(wordsOf(call.Args), input, depth)
}

// wrappers run the rest of their arguments as a command. Each lists its options that take a value.
var wrappers = map[string][]string{
	"sudo":    {"-u", "-g", "-h", "-p", "-C", "-D", "-R", "-T", "-U", "--user", "--group", "--host", "--prompt", "--chdir"},
	"doas":    {"-u", "-C"},
	"env":     {"-u", "-C", "--unset", "--chdir"},
	"nice":    {"-n", "--adjustment"},
	"timeout": {"-s", "-k", "--signal", "--kill-after"},
	"xargs":   {"-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s"},
	"time":    {"-f", "-o"},
	"exec":    {"-a"},
	"command": nil, "nohup": nil, "setsid": nil, "stdbuf": nil,
}

var shells = []string{"sh", "bash", "zsh", "dash", "ksh", "ash"}

// unwrap returns the call that words make, and those that it would make in turn. input is its here-document.
func unwrap(words []string, input string, depth int) []Call {
	if len(words) == 0 || depth > maxWrapped {
		return nil
	}
	call := newCall(words)
	calls, program, arguments := []Call{call}, call[0], call[1:]
	valued, isWrapper := wrappers[program]
	switch {
	case program == "eval":
		return append(calls, callsIn(strings.Join(arguments, " "), depth+1)...)
	case slices.Contains(shells, program):
		return append(calls, callsIn(scriptOf(arguments, input), depth+1)...)
	case !isWrapper, program == "command" && len(arguments) > 0 && strings.EqualFold(arguments[0], "-v"):
		return calls
	}
	for len(arguments) > 0 && (strings.HasPrefix(arguments[0], "-") || strings.Contains(arguments[0], "=")) {
		if slices.Contains(valued, arguments[0]) && len(arguments) > 1 {
			arguments = arguments[1:]
		}
		arguments = arguments[1:]
	}
	if program == "timeout" && len(arguments) > 0 {
		arguments = arguments[1:] // the duration
	}
	return append(calls, unwrap(arguments, input, depth+1)...)
}

// scriptOf returns what a shell is told to run: the argument after -c, or else its input.
func scriptOf(arguments []string, input string) string {
	wantsScript := false
	for i, argument := range arguments {
		switch {
		case strings.HasPrefix(argument, "-"):
			wantsScript = wantsScript || !strings.HasPrefix(argument, "--") && strings.Contains(argument, "c")
		case i > 0 && strings.HasPrefix(arguments[i-1], "-") && strings.HasSuffix(arguments[i-1], "o"): // the name of an option
		case wantsScript:
			return argument
		default:
			return "" // it runs a file
		}
	}
	return input
}

func newCall(words []string) Call {
	return append(Call{strings.TrimSuffix(path.Base(words[0]), ".exe")}, words[1:]...)
}

func wordsOf(words []*syntax.Word) []string {
	return slice.Map(words, func(word *syntax.Word) string { return plainWord(word.Parts, false) })
}

// plainWord returns a word without its quotes. A variable stays as "$NAME", and any other expansion becomes "$".
func plainWord(parts []syntax.WordPart, quoted bool) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(unescape(part.Value, quoted))
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(plainWord(part.Parts, true))
		default:
			b.WriteString("$")
			if variable, ok := part.(*syntax.ParamExp); ok && variable.Param != nil {
				b.WriteString(variable.Param.Value)
			}
		}
	}
	return b.String()
}

// unescape removes the backslashes that a shell would. Between double quotes, only a few characters can be escaped.
func unescape(s string, quoted bool) string {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (!quoted || strings.IndexByte("\"\\$`", s[i+1]) >= 0) {
			i++
		}
		b.WriteByte(s[i])
	}
	return b.String()
}
