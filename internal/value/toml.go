package value

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// maxReason is how much of a parser's message is repeated, since it may quote a whole line.
const maxReason = 200

// ParseTOML reads decoded text. Its values have no lines, since finding those
// takes a second pass: see ParseTOMLWithLines and TOMLLine.
func ParseTOML(source string) (Value, error) {
	if err := checkLimits(source); err != nil {
		return Value{}, err
	}
	var table any // a map type here would have the decoder copy it
	if _, err := toml.Decode(source, &table); err != nil {
		return Value{}, syntaxError(source, err)
	}
	return convert(table), nil
}

// ParseTOMLWithLines is ParseTOML with the lines of every value.
func ParseTOMLWithLines(source string) (Value, error) {
	v, err := ParseTOML(source)
	if err == nil {
		locate(source).addLines(&v, nil, &Value{Line: 1})
	}
	return v, err
}

func syntaxError(source string, err error) error {
	n := 0
	for line := range strings.Lines(source) {
		n++
		if strings.HasPrefix(line, "<<<<<<<") {
			return &SyntaxError{Line: n, Reason: "a merge conflict marker is left in the file"}
		}
	}
	parse, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return &SyntaxError{Line: 1, Reason: "not valid TOML: " + text.Clip(err.Error(), maxReason)}
	}
	reason := "not valid TOML: " + text.Clip(parse.Message, maxReason)
	if strings.Contains(source, "= “") || strings.Contains(source, "[“") {
		reason += `; the file has curly quotes where TOML needs "`
	}
	if strings.Contains(parse.Message, `\u00a0`) {
		reason += "; that is a no-break space, where TOML needs a plain one"
	}
	return &SyntaxError{Line: max(1, parse.Position.Line), Reason: reason}
}

func convert(v any) Value {
	switch v := v.(type) {
	case string:
		return Text(v, 0)
	case bool:
		return Value{Kind: Bool, Text: strconv.FormatBool(v)}
	case int64, float64:
		return Value{Kind: Number, Text: fmt.Sprint(v)}
	case []any:
		return Value{Kind: List, Items: slice.Map(v, convert)}
	case []map[string]any:
		return Value{Kind: List, Items: slice.Map(v, func(table map[string]any) Value { return convert(table) })}
	case map[string]any:
		object := Value{Kind: Object, Fields: make([]Field, 0, len(v))}
		for _, name := range slices.Sorted(maps.Keys(v)) {
			object.Fields = append(object.Fields, Field{Name: name, Value: convert(v[name])})
		}
		return object
	}
	// A date or a time. Written by the encoder, it does not depend on the machine's zone.
	written, _ := toml.Marshal(map[string]any{"v": v})
	return Text(strings.TrimSpace(strings.TrimPrefix(string(written), "v = ")), 0)
}

// checkLimits finds where brackets and dotted keys nest too deeply, or are too
// many. The parser has no limit, and a few kilobytes can cost it gigabytes.
func checkLimits(s string) error {
	var open []int // the depth outside each open bracket
	depth, floor, parts := 0, 0, 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '#':
			for i+1 < len(s) && s[i+1] != '\n' {
				i++
			}
		case '"', '\'':
			i = stringEnd(s, i) - 1
		case '[', '{':
			open = append(open, floor)
			depth++
			floor = depth
		case ']', '}':
			if n := len(open); n > 0 {
				floor, open = open[n-1], open[:n-1]
			}
			depth = floor
		case '.':
			depth++
		case ',', '\n':
			depth = floor
		}
		if strings.IndexByte("[{.,=", s[i]) >= 0 {
			parts++
		}
		if depth > MaxNesting {
			return TooDeep(1 + strings.Count(s[:i], "\n"))
		} else if parts > MaxValues {
			return &SyntaxError{Line: 1 + strings.Count(s[:i], "\n"), Reason: "more than 100,000 keys and values"}
		}
	}
	return nil
}

// stringEnd returns the offset after the string that opens at start.
func stringEnd(s string, start int) int {
	quote := s[start : start+1]
	if triple := quote + quote + quote; strings.HasPrefix(s[start:], triple) {
		quote = triple
	}
	for i := start + len(quote); i < len(s); i++ {
		switch {
		case s[i] == '\\' && quote[0] == '"':
			i++
		case s[i] == '\n' && len(quote) == 1:
			return i
		case strings.HasPrefix(s[i:], quote):
			end := i + len(quote)
			for len(quote) == 3 && end < len(s) && end < i+5 && s[end] == quote[0] {
				end++
			}
			return end
		}
	}
	return len(s)
}
