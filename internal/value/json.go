package value

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// MaxNesting is how deep JSON, TOML, YAML and Markdown may nest.
const MaxNesting = 32

// A SyntaxError says where a file stops making sense.
type SyntaxError struct {
	Line   int
	Reason string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// TooDeep is the error for nesting past the limit.
func TooDeep(line int) *SyntaxError {
	return &SyntaxError{line, fmt.Sprintf("nested more than %d levels deep", MaxNesting)}
}

// ParseJSON reads one JSON value, with line numbers if s is a file.
func ParseJSON(s string, isFile bool) (Value, error) {
	if data := []byte(s); !json.Valid(data) {
		err := json.Unmarshal(data, new(json.RawMessage))
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += strings.Count(s[:max(0, syntax.Offset-1)], "\n")
		}
		return Value{}, &SyntaxError{line, "not valid JSON: " + err.Error()}
	}
	w := jsonWalker{rest: s, line: 1, isFile: isFile}
	return w.value(0)
}

// A jsonWalker goes through text that is known to be valid. encoding/json
// reports no positions, and loses the order of keys.
type jsonWalker struct {
	rest   string
	line   int
	isFile bool
	values int // read so far
}

// peek skips to the next token and returns its first byte.
func (w *jsonWalker) peek() byte {
	for {
		switch w.rest[0] {
		case '\n':
			w.line++
		case ' ', '\t', '\r', ',', ':':
		default:
			return w.rest[0]
		}
		w.rest = w.rest[1:]
	}
}

func (w *jsonWalker) position() int {
	if w.isFile {
		return w.line
	}
	return 0
}

func (w *jsonWalker) value(depth int) (Value, error) {
	first := w.peek()
	v := Value{Line: w.position()}
	switch first {
	case '"':
		v.Kind, v.Text = String, w.string()
	case '[', '{':
		if depth == MaxNesting {
			return v, TooDeep(w.line)
		}
		return w.container(v, depth)
	default:
		end := strings.IndexAny(w.rest, ",]} \t\r\n")
		if end < 0 {
			end = len(w.rest)
		}
		if first == 't' || first == 'f' {
			v.Kind, v.Text = Bool, w.rest[:end]
		} else if first != 'n' {
			v.Kind, v.Text = Number, w.rest[:end]
		}
		w.rest = w.rest[end:]
	}
	return v, nil
}

// MaxValues bounds the members of one list or object, and with it the memory
// that a small file of tiny values can claim.
const MaxValues = 100_000

// maxValuesInAll bounds a whole text likewise. A value takes about 100 bytes,
// and a store of 50,000 lessons has fewer than this.
const maxValuesInAll = 1_000_000

func (w *jsonWalker) container(v Value, depth int) (Value, error) {
	v.Kind = List
	if w.rest[0] == '{' {
		v.Kind = Object
	}
	w.rest = w.rest[1:]
	for w.peek() != ']' && w.peek() != '}' {
		if len(v.Items)+len(v.Fields) == MaxValues {
			return v, &SyntaxError{w.line, fmt.Sprintf("more than %d values in one list or object", MaxValues)}
		}
		w.values++
		if w.values > maxValuesInAll {
			return v, &SyntaxError{w.line, fmt.Sprintf("more than %d values in all", maxValuesInAll)}
		}
		name, line := "", w.position()
		if v.Kind == Object {
			name = w.string()
		}
		member, err := w.value(depth + 1)
		if err != nil {
			return v, err
		}
		member.Line = line
		if v.Kind == Object {
			v.Fields = append(v.Fields, Field{name, member})
		} else {
			v.Items = append(v.Items, member)
		}
	}
	w.rest = w.rest[1:]
	return v, nil
}

func (w *jsonWalker) string() string {
	end, escaped := 1, false
	for ; w.rest[end] != '"'; end++ {
		if w.rest[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	quoted, s := w.rest[:end+1], w.rest[1:end]
	w.rest = w.rest[end+1:]
	if escaped {
		_ = json.Unmarshal([]byte(quoted), &s) // valid, as the whole text is
	}
	return strings.ToValidUTF8(s, "\ufffd")
}
