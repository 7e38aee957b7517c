package pattern

import (
	"cmp"
	"errors"
	"io"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A Call is one simple command: its program's name without a folder, then its arguments.
type Call []string

// hashed starts the word that stands for a call which cannot be shown.
const hashed = "hash:"

// maxCallShown is the length of the longest call that is written out, in bytes.
const maxCallShown = 200

// mayHoldSecret is generous, since a call that is hashed without need only reads worse.
var mayHoldSecret = text.LazyRegexp(`(?i)passw|passphrase|pwd|secret|token|auth|credential|(?:api|access|private)\W?_?key|cookie|\s'?-p\S|\s(?:-[apuP]|--user|--pass)[\s=]`)

// String writes the call as a command line that reads back to the same digest. One that is long or may hold a secret is a hash.
func (c Call) String() string {
	line := strings.Join(slice.Map(c, text.ShellWord), " ")
	if len(line) <= maxCallShown && text.MaskCode(text.OneLine(line)) == line && !mayHoldSecret().MatchString(line) {
		if again := ReadScript(line).Calls; len(again) > 0 && slices.Equal(again[0], c) {
			return line
		}
	}
	return hashed + c.Digest().String()
}

// IsHash reports whether the call only stands for another.
func (c Call) IsHash() bool { return len(c) == 1 && strings.HasPrefix(c[0], hashed) }

// Digest is equal for calls of the very same words.
func (c Call) Digest() Digest {
	if digest, ok := ParseDigest(strings.TrimPrefix(c[0], hashed)); ok && c.IsHash() {
		return digest
	}
	return digestOf(strings.Join(c, "\x00"))
}

// A Script is what a shell command line would run. Nothing is run or expanded, so it is a reminder and no guard.
type Script struct {
	Calls  []Call
	Unread error // why some of the line could not be read
}

const (
	// maxScript is how many bytes of a command line are read.
	maxScript = 1 << 20

	// maxWrapped is how many programs may stand before the one that does the work, as sudo and env do.
	maxWrapped = 16

	// maxFrames bounds the parser's stack, which allows for a hundred levels of brackets and more.
	maxFrames = 2000
)

var (
	errTooLong = errors.New("it is longer than 1 MiB")
	errTooDeep = errors.New("it is nested too deeply")
)

// ReadScript reads a command line.
func ReadScript(line string) Script {
	var s Script
	if len(line) > maxScript {
		line, s.Unread = line[:maxScript], errTooLong
	}
	s.read(line, 0)
	return s
}

// shallow feeds the parser until that has gone too deep. The parser has no limit on nesting of its own.
type shallow struct{ io.Reader }

func (r shallow) Read(p []byte) (int, error) {
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(p)
}

func (s *Script) read(line string, depth int) {
	var failure error
	piped := map[*syntax.Stmt]string{}
	// The parser ends by itself at an error. It may yield once more first, so a break here would panic.
	for statement, err := range syntax.NewParser().StmtsSeq(shallow{strings.NewReader(line)}) {
		failure = cmp.Or(failure, err)
		if statement != nil && err == nil {
			syntax.Walk(statement, func(node syntax.Node) bool {
				s.readStatement(node, piped, depth)
				return true
			})
		}
	}
	if errors.Is(failure, errTooDeep) {
		s.Unread = errTooDeep
	}
	if failure != nil {
		s.readRoughly(line, depth)
	}
}

// roughToken matches a word, or a sign that ends a command in every shell.
var roughToken = text.LazyRegexp(`(?:'[^']*'|"(?:\\.|[^"\\])*"|[^\s;&|(){}'"])+|[;&|(){}\n]`)

// readRoughly is for syntax that bash lacks, as in PowerShell and zsh.
func (s *Script) readRoughly(line string, depth int) {
	var words []string
	for _, token := range append(roughToken().FindAllString(line, -1), ";") {
		switch {
		case len(token) == 1 && strings.Contains(";&|(){}\n", token):
			s.unwrap(words, "", depth)
			words = nil
		case len(words) > 0 || !slices.Contains(leadingWords, token) && !strings.ContainsAny(token, "=$"):
			words = append(words, quoted().ReplaceAllStringFunc(token, func(q string) string { return q[1 : len(q)-1] }))
		}
	}
}

// leadingWords may stand before a command's program.
var leadingWords = []string{"if", "then", "else", "elif", "while", "until", "do", "!"}

// readStatement is given a pipe before its two sides. piped holds what the left side gives the right one to read.
func (s *Script) readStatement(node syntax.Node, piped map[*syntax.Stmt]string, depth int) {
	statement, ok := node.(*syntax.Stmt)
	if !ok {
		return
	}
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		s.unwrap(wordsOf(command.Args), cmp.Or(inputOf(statement), piped[statement]), depth)
	case *syntax.BinaryCmd:
		if command.Op == syntax.Pipe {
			piped[command.Y] = outputOf(command.X)
		}
	}
}

// inputOf returns a command's here-document.
func inputOf(statement *syntax.Stmt) (input string) {
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil {
			input = plainWord(redirect.Hdoc.Parts, true)
		} else if redirect.Op == syntax.WordHdoc {
			input = plainWord(redirect.Word.Parts, false)
		}
	}
	return input
}

// outputOf returns what a command prints, if that is written in the command line.
func outputOf(statement *syntax.Stmt) string {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return ""
	}
	switch words := wordsOf(call.Args); words[0] {
	case "echo", "printf":
		return strings.Join(slices.DeleteFunc(words[1:], func(word string) bool { return word == "-e" || word == "-n" }), " ")
	case "cat":
		return inputOf(statement)
	}
	return ""
}

// Folders returns those that the line changes to, or names with -C, as they are written.
func (s Script) Folders() (folders []string) {
	at := "."
	for _, call := range s.Calls {
		if (call[0] == "cd" || call[0] == "pushd" || strings.EqualFold(call[0], "Set-Location")) && len(call) > 1 {
			at = from(at, call[len(call)-1])
			folders = append(folders, at)
		}
		for i, argument := range call {
			if folder, ok := strings.CutPrefix(argument, "-chdir="); ok {
				folders = append(folders, from(at, folder))
			} else if i > 0 && call[i-1] == "-C" {
				folders = append(folders, from(at, argument))
			}
		}
	}
	return folders
}

func from(folder, name string) string {
	if filepath.IsAbs(name) || strings.HasPrefix(name, "~") {
		return name
	}
	return path.Join(folder, name)
}

func newCall(words []string) Call {
	return append(Call{strings.TrimSuffix(path.Base(words[0]), ".exe")}, words[1:]...)
}

func wordsOf(words []*syntax.Word) []string {
	return slice.Map(words, func(word *syntax.Word) string { return plainWord(word.Parts, false) })
}

// plainWord returns a word without its quotes. A variable becomes "$NAME". One that is guarded, as in "${NAME:?}",
// and any other expansion stay as they are.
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
			variable, ok := part.(*syntax.ParamExp)
			if ok && variable.Param != nil && (variable.Exp == nil || variable.Exp.Op != syntax.ErrorUnsetOrNull) {
				b.WriteString("$" + variable.Param.Value)
			} else {
				_ = syntax.NewPrinter().Print(&b, part) // to memory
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
