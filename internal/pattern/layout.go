package pattern

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// WithoutLayout drops what formatters change: white space, trailing commas and semicolons, the kind of quotes and Python's "u" before them, quotes around
// a key, and round brackets around a whole value. It also drops the braces of a block at the end. It knows no language.
func WithoutLayout(code string) string {
	code = strings.ReplaceAll(strings.ReplaceAll(code, `{" "}`, ""), `{' '}`, "") // a space at a line's end in JSX
	l := layout{kept: make([]byte, 0, len(code))}
	for i := 0; i < len(code); {
		r, size := utf8.DecodeRuneInString(code[i:])
		rest := code[i+size:]
		switch {
		case unicode.IsSpace(r):
			l.noteSpace()
		case r == '\\' && rest != "" && strings.IndexByte("'\"\r\n", rest[0]) >= 0:
		case r == 'u' && rest != "" && (rest[0] == '"' || rest[0] == '\'') && (i == 0 || strings.IndexByte(" ([{,=", code[i-1]) >= 0):
		case r == '\'' || r == '"':
			l.addQuote(rest)
		case r == '(' || r == '[' || r == '{':
			isTag := strings.HasPrefix(strings.TrimLeft(rest, " \t\r\n"), "<")
			l.open = append(l.open, openBracket{at: len(l.kept), startsValue: r == '(' && (l.expectsValue() || isTag)})
			l.kept = append(l.kept, byte(r))
		case r == ')' || r == ']' || r == '}':
			l.addCloser(byte(r), rest)
		default:
			if r == ',' && len(l.open) > 0 {
				l.open[len(l.open)-1].commas++
			}
			l.kept = append(l.kept, code[i:i+size]...)
		}
		i += size
	}
	plain := strings.TrimRight(string(slices.DeleteFunc(l.kept, func(c byte) bool { return c == dropped })), ",;")
	return strings.TrimSuffix(strings.TrimSuffix(plain, "{}"), "{")
}

// dropped stands for a byte that is taken out at the end. Text holds none.
const dropped = 0

type layout struct {
	kept         []byte
	open         []openBracket
	word         int // where the last word starts
	afterKeyword int // where the last keyword ends
}

type openBracket struct {
	at, commas  int
	startsValue bool
}

var beforeValues = []string{"return", "yield", "await", "assert", "import", "del", "if", "elif", "while", "for", "in", "with", "except", "async"}

func (l *layout) noteSpace() {
	start := len(l.kept)
	for start > l.word && l.kept[start-1] >= 'a' && l.kept[start-1] <= 'z' {
		start--
	}
	if start < len(l.kept) && slices.Contains(beforeValues, string(l.kept[start:])) {
		l.afterKeyword = len(l.kept)
	}
	l.word = len(l.kept)
}

func (l *layout) last() byte {
	if len(l.kept) == 0 {
		return ','
	}
	return l.kept[len(l.kept)-1]
}

func (l *layout) expectsValue() bool {
	return l.afterKeyword == len(l.kept) || strings.IndexByte("=([{,:?", l.last()) >= 0 || bytes.HasSuffix(l.kept, []byte("=>"))
}

func (l *layout) addCloser(c byte, rest string) {
	trailing := 0
	if len(l.kept) > 0 && (l.last() == ',' || l.last() == ';') {
		l.kept, trailing = l.kept[:len(l.kept)-1], 1
	}
	if len(l.open) > 0 {
		b := l.open[len(l.open)-1]
		l.open, rest = l.open[:len(l.open)-1], strings.TrimLeft(rest, " \t\r\n")
		endsValue := rest == "" || strings.IndexByte(",;:)]}", rest[0]) >= 0 || rest[0] == '=' && !strings.HasPrefix(rest, "==") ||
			strings.HasPrefix(rest, "in ") || strings.HasPrefix(rest, "as ")
		isTupleInList := b.commas > trailing && b.at > 0 && strings.IndexByte("([{,:", l.kept[b.at-1]) >= 0
		if c == ')' && b.startsValue && endsValue && !isTupleInList && len(l.kept) > b.at+1 {
			l.kept[b.at] = dropped
			return
		}
	}
	l.kept = append(l.kept, c)
}

// addQuote drops both quotes of a key that would need none, when it meets the second.
func (l *layout) addQuote(rest string) {
	start := len(l.kept)
	for start > 0 && (l.kept[start-1] == '_' || unicode.IsLetter(rune(l.kept[start-1])) || unicode.IsDigit(rune(l.kept[start-1]))) {
		start--
	}
	isKey := start > 0 && start < len(l.kept) && l.kept[start-1] == '"' && (start == 1 || l.kept[start-2] == '{' || l.kept[start-2] == ',')
	if isKey && strings.HasPrefix(strings.TrimLeft(rest, " "), ":") {
		l.kept[start-1] = dropped
	} else {
		l.kept = append(l.kept, '"')
	}
}
