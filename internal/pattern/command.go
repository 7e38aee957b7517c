package pattern

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/multidim-go/multidim/internal/code"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// A Command is a program's name, words that must be among its arguments in order, and flags
// that must be there in any order. Each may hold "*".
type Command struct {
	Excepts bool // it was written with "!", and names calls that the lesson is not about
	words   []string
}

// star stands for an escaped "*" while a pattern is read. It is a character for private use.
const star = "\ue000"

// NewCommand reads a pattern. An error completes the sentence "the pattern …".
func NewCommand(written string) (Command, error) {
	const remedy = `name the program, then the arguments that make it risky: "git push --force"`
	written, excepts := strings.CutPrefix(written, "!")
	file, err := syntax.NewParser().Parse(strings.NewReader(strings.ReplaceAll(written, `\*`, star)), "")
	if err != nil {
		return Command{}, hint.Errorf("is no shell command: %w", err).Fix(remedy)
	}
	var call *syntax.CallExpr
	if len(file.Stmts) == 1 && len(file.Stmts[0].Redirs) == 0 {
		call, _ = file.Stmts[0].Cmd.(*syntax.CallExpr)
	}
	if call == nil || len(call.Args) == 0 || len(call.Assigns) > 0 {
		return Command{}, hint.Errorf("is not one program with its arguments").Fix(remedy)
	}
	pattern := Command{excepts, newCall(wordsOf(call.Args))}
	if strings.Trim(strings.Join(pattern.words, ""), "*") == "" {
		return Command{}, hint.Errorf("matches every command").Fix(remedy)
	}
	return pattern, nil
}

// regexpSyntax matches what means something in a regular expression, and in a command pattern only itself.
var regexpSyntax = text.LazyRegexp(`^\^|^\(\?|\\[sSbwd]|\w\$$|^[^\s/]*\.\*|\.\*--|\(\w+\|`)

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
	if !fitsWord(p.words[0], call[0]) || call[0] == "multidim" && (p.words[0] != call[0] || slices.Contains(call, "answer")) {
		return false
	}
	for _, harmless := range []string{"--help", "--dry-run"} {
		isNamed := slices.ContainsFunc(p.words, func(word string) bool { return strings.HasPrefix(word, harmless) })
		if !p.Excepts && !isNamed && call.hasFlag(harmless) {
			return false
		}
	}
	rest := call[1:]
	for wanted := p.words[1:]; len(wanted) > 0; wanted = wanted[1:] {
		flag, value, hasValue := strings.Cut(strings.TrimSuffix(wanted[0], "=true"), "=")
		switch {
		case !isFlag(flag):
			at := slices.IndexFunc(rest, func(argument string) bool { return fitsWord(wanted[0], argument) })
			if at < 0 {
				return false
			}
			rest = rest[at+1:]
		case hasValue && !call.gives(flag, value), !hasValue && !call.hasFlag(flag):
			return false
		case !hasValue && len(wanted) > 1 && call.gives(flag, wanted[1]):
			wanted = wanted[1:] // the word is the flag's value, and goes wherever that does
		}
	}
	return true
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") && strings.Trim(word, "-") != "" }

// gives reports whether a flag has that value, after "=" or as the next argument.
func (c Call) gives(flag, value string) bool {
	for i := 1; i < len(c); i++ {
		if fitsWord(flag+"="+value, c[i]) || i+1 < len(c) && fitsWord(flag, c[i]) && fitsWord(value, c[i+1]) {
			return true
		}
	}
	return false
}

// hasFlag reports whether a flag is given and not switched off. For "-fd", that may be as "-d -f" or within "-xdf".
func (c Call) hasFlag(flag string) bool {
	letters, takesWords := "", hasWordFlags().MatchString(c[0])
	for _, argument := range c[1:] {
		name, value, _ := strings.Cut(argument, "=")
		isIt := fitsWord(flag, name) || takesWords && isFlag(name) && fitsWord(strings.TrimLeft(flag, "-"), strings.TrimLeft(name, "-"))
		if isIt && value != "false" && (value != "none" || name != "--dry-run") {
			return true
		}
		if shortFlags().MatchString(argument) {
			letters += argument
		}
	}
	isMissing := func(letter rune) bool { return !strings.ContainsRune(letters, letter) }
	return shortFlags().MatchString(flag) && !takesWords && !strings.ContainsFunc(flag, isMissing)
}

var (
	shortFlags = text.LazyRegexp(`^-[A-Za-z]{1,6}$`)

	// hasWordFlags matches the programs in which one dash does as well as two, as in "find -delete". The last is a PowerShell command.
	hasWordFlags = text.LazyRegexp(`^(find|go|terraform|terragrunt|tofu|packer|vault|consul|nomad|java|gcc|clang|ffmpeg|openssl|xcodebuild|[A-Z]\w+-\w+)$`)
)

// fitsWord matches a word in which "*" stands for any characters, slashes too. One with a space is text, such as SQL, and its case does not count.
func fitsWord(pattern, word string) bool {
	if strings.Contains(pattern, " ") {
		pattern, word = text.Lower(pattern), text.Lower(word)
	}
	pieces := strings.Split(pattern, "*")
	for i := range pieces {
		pieces[i] = strings.ReplaceAll(pieces[i], star, "*")
	}
	return code.FitsPieces(pieces, word)
}
