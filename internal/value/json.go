package value

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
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
	r := jsonReader{Decoder: json.NewDecoder(strings.NewReader(s)), source: s, line: 1}
	r.UseNumber()
	return r.value(0, isFile)
}

// MaxValues bounds the members of one list or object, and with it the memory
// that a small file of tiny values can claim.
const MaxValues = 100_000

// maxValuesInAll bounds a whole text likewise. A value takes about 100 bytes,
// and a store of 50,000 lessons has fewer than this.
const maxValuesInAll = 1_000_000

// A jsonReader takes valid JSON token by token, since decoding it whole would lose the lines and the order of keys.
type jsonReader struct {
	*json.Decoder
	source string
	line   int   // of the last token
	end    int64 // of that token
	values int   // read so far
}

func (r *jsonReader) next() json.Token {
	token, _ := r.Token() // the text is valid
	r.line += strings.Count(r.source[r.end:r.InputOffset()], "\n")
	r.end = r.InputOffset()
	return token
}

func (r *jsonReader) value(depth int, withLines bool) (v Value, err error) {
	token := r.next()
	if withLines {
		v.Line = r.line
	}
	switch token := token.(type) {
	case string:
		v.Kind, v.Text = String, token
	case json.Number:
		v.Kind, v.Text = Number, token.String()
	case bool:
		v.Kind, v.Text = Bool, strconv.FormatBool(token)
	case json.Delim:
		v.Kind = map[json.Delim]Kind{'[': List, '{': Object}[token]
		err = r.members(&v, depth, withLines)
	}
	return v, err
}

func (r *jsonReader) members(v *Value, depth int, withLines bool) (err error) {
	if depth == MaxNesting {
		return TooDeep(r.line)
	}
	for err == nil && r.More() {
		var member Value
		r.values++
		switch {
		case len(v.Items)+len(v.Fields) == MaxValues:
			return &SyntaxError{r.line, fmt.Sprintf("more than %d values in one list or object", MaxValues)}
		case r.values > maxValuesInAll:
			return &SyntaxError{r.line, fmt.Sprintf("more than %d values in all", maxValuesInAll)}
		case v.Kind == List:
			member, err = r.value(depth+1, withLines)
			v.Items = append(v.Items, member)
		default:
			key, _ := r.value(depth+1, withLines)
			member, err = r.value(depth+1, withLines)
			member.Line = key.Line
			v.Fields = append(v.Fields, Field{key.Text, member})
		}
	}
	r.next() // the closing bracket
	return err
}
