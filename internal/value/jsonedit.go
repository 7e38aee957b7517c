package value

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A JSONEditor changes members of a JSON object and leaves every other byte alone.
//
// What it adds is written JSON, indented with tabs. It gets the indentation of
// the file, or goes on one line where its neighbours are on one.
type JSONEditor struct {
	source string
	plain  string // the source with spaces for its comments, so that offsets agree
	root   Value
}

// EditJSON starts from source, which may be blank. Comments are a mistake unless they are allowed.
func EditJSON(source string, allowComments bool) (*JSONEditor, error) {
	e := &JSONEditor{source: source, plain: source}
	if allowComments {
		e.plain = blankComments(source)
	}
	if strings.TrimSpace(e.plain) == "" {
		if source != "" && !strings.HasSuffix(source, "\n") {
			e.insert(len(e.source), "\n")
		}
		e.insert(len(e.source), "{}\n")
	}
	if err := e.parse(); err != nil {
		return nil, err
	}
	if e.root.Kind != Object {
		return nil, fmt.Errorf("it holds %s, and not an object", e.root.Kind)
	}
	return e, nil
}

// Text returns the file as it now stands.
func (e *JSONEditor) Text() string { return e.source }

// Value returns what the file now holds.
func (e *JSONEditor) Value() Value { return e.root }

// Add gives the key at path a value, as the last member of its object. It makes
// the objects on the way. A key that is there keeps its value.
func (e *JSONEditor) Add(written string, path ...string) error {
	return e.addMember(written, path, false)
}

// AddFirst is Add, as the first member.
func (e *JSONEditor) AddFirst(written string, path ...string) error {
	return e.addMember(written, path, true)
}

// Append adds an item to the end of the list at path, which it makes if need be.
func (e *JSONEditor) Append(written string, path ...string) error {
	if err := e.Add("[]", path...); err != nil {
		return err
	}
	list, err := e.find(path, List)
	if err != nil {
		return err
	}
	return e.put(list, written, false)
}

func (e *JSONEditor) addMember(written string, path []string, first bool) error {
	parent, name := path[:len(path)-1], path[len(path)-1]
	if len(parent) > 0 {
		if err := e.Add("{}", parent...); err != nil {
			return err
		}
	}
	object, err := e.find(parent, Object)
	if err != nil || slices.Contains(object.Names(), name) {
		return err
	}
	key, _ := json.Marshal(name) // a string always encodes
	return e.put(object, string(key)+": "+written, first)
}

// A container is a list or an object, with the offsets of its brackets.
type container struct {
	Value
	opening, closing int
}

// find returns the container at a path of keys that exist.
func (e *JSONEditor) find(path []string, want Kind) (container, error) {
	found := container{e.root, strings.IndexByte(e.plain, '{'), strings.LastIndexByte(e.plain, '}')}
	for _, name := range path {
		names := found.Names()
		position := slices.Index(names, name)
		if slices.Contains(names[position+1:], name) {
			return found, fmt.Errorf("it has the key %q twice", name)
		}
		found = e.member(found, position)
	}
	if found.Kind != want {
		return found, fmt.Errorf("line %d: %s is %s, and not %s", found.Line, strings.Join(path, "."), found.Kind, want)
	}
	return found, nil
}

// member locates the value of an object's member.
func (e *JSONEditor) member(object container, position int) container {
	at := e.entry(object, position)
	return container{object.Fields[position].Value, at.value, at.end - 1}
}

// An entry is where an item of a list lies, or a member of an object with its key.
type entry struct{ start, value, end int }

// entry locates one of a container's entries. The text is known to be valid, so decoding cannot fail.
func (e *JSONEditor) entry(c container, position int) (at entry) {
	decoder := json.NewDecoder(strings.NewReader(e.plain[c.opening:]))
	_, _ = decoder.Token() // the opening bracket
	at.end = c.opening + 1
	for range position + 1 {
		at.start = len(e.plain) - len(strings.TrimLeft(e.plain[at.end:], jsonSpace+","))
		if c.Kind == Object {
			_, _ = decoder.Token() // the key
		}
		var written json.RawMessage
		_ = decoder.Decode(&written)
		at.end = c.opening + int(decoder.InputOffset())
		at.value = at.end - len(written)
	}
	return at
}

const jsonSpace = " \t\r\n"

// put writes a member or an item at one end of a container.
func (e *JSONEditor) put(c container, written string, first bool) error {
	firstAt := c.closing - len(strings.TrimLeft(e.plain[c.opening+1:c.closing], jsonSpace))
	lastEnd := len(strings.TrimRight(e.plain[:c.closing], jsonSpace))
	isEmpty := firstAt == c.closing
	outer := e.indentAt(c.opening)
	switch {
	case e.staysOnOneLine(c, isEmpty):
		written = onOneLine(written)
		if isEmpty {
			e.insert(c.closing, written)
		} else if first {
			e.insert(firstAt, written+", ")
		} else {
			e.insert(lastEnd, ", "+written)
		}
	case isEmpty:
		at := e.afterComments(c.opening + 1)
		if !strings.Contains(e.source[at:c.closing], "\n") {
			e.insert(at, "\n"+outer)
		}
		e.insert(at, e.onNewLine(written, outer+e.indentUnit()))
	case first:
		e.insert(e.afterComments(c.opening+1), e.onNewLine(written, e.indentAt(firstAt))+",")
	default:
		e.insert(e.afterComments(lastEnd), e.onNewLine(written, e.indentAt(firstAt)))
		e.insert(lastEnd, ",")
	}
	return e.parse()
}

// staysOnOneLine reports whether a container is written on one line by choice:
// it has content there, or shares its line with the start of another.
func (e *JSONEditor) staysOnOneLine(c container, isEmpty bool) bool {
	before := e.plain[strings.LastIndexByte(e.plain[:c.opening], '\n')+1 : c.opening]
	return !strings.Contains(e.source[c.opening:c.closing], "\n") && (!isEmpty || strings.ContainsAny(before, "{["))
}

// afterComments returns the offset after the comments that follow at, so that they stay with what they describe.
func (e *JSONEditor) afterComments(at int) int {
	next := len(e.plain) - len(strings.TrimLeft(e.plain[at:], jsonSpace))
	if strings.ContainsAny(e.plain[next:next+1], "]}") {
		return len(strings.TrimRight(e.source[:next], jsonSpace))
	}
	// A member follows, and the comments on later lines are its own.
	sameLine, _, hasMore := strings.Cut(e.source[at:next], "\n")
	if !hasMore || strings.LastIndex(sameLine, "/*") > strings.LastIndex(sameLine, "*/") && !strings.HasPrefix(strings.TrimSpace(sameLine), "//") {
		return at
	}
	return at + len(strings.TrimRight(sameLine, jsonSpace))
}

var onOneLine = strings.NewReplacer(",\n", ", ", "\n", "", "\t", "").Replace

func (e *JSONEditor) onNewLine(written, indent string) string {
	return strings.NewReplacer("\n", "\n"+indent, "\t", e.indentUnit()).Replace("\n" + written)
}

// indentAt returns the indentation of the line that holds an offset.
func (e *JSONEditor) indentAt(at int) string {
	line := e.source[strings.LastIndexByte(e.source[:at], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// indentUnit is the indentation of the file's first key, or two spaces.
func (e *JSONEditor) indentUnit() string {
	return cmp.Or(e.indentAt(max(0, strings.IndexByte(e.plain, '"'))), "  ")
}

func (e *JSONEditor) insert(at int, s string) {
	e.source = e.source[:at] + s + e.source[at:]
	e.plain = e.plain[:at] + s + e.plain[at:]
}

func (e *JSONEditor) cut(start, end int) {
	e.source = e.source[:start] + e.source[end:]
	e.plain = e.plain[:start] + e.plain[end:]
}

func (e *JSONEditor) parse() (err error) {
	e.root, err = ParseJSON(e.plain, true)
	return err
}

// blankComments puts spaces in the place of // and /* */ comments, and keeps their
// line ends. A comment that is never closed stays, for the parser to refuse.
func blankComments(source string) string {
	plain := []byte(source)
	inString := false
	for at := 0; at < len(source); at++ {
		rest, length := source[at:], 0
		switch {
		case inString && rest[0] == '\\':
			at++
		case rest[0] == '"':
			inString = !inString
		case !inString && strings.HasPrefix(rest, "//"):
			length = strings.IndexAny(rest, "\r\n")
			if length < 0 {
				length = len(rest)
			}
		case !inString && strings.HasPrefix(rest, "/*"):
			body, _, isClosed := strings.Cut(rest[len("/*"):], "*/")
			if !isClosed {
				return string(plain)
			}
			length = len("/*") + len(body) + len("*/")
		}
		for i := range length {
			if rest[i] != '\n' {
				plain[at+i] = ' '
			}
		}
		at += max(0, length-1)
	}
	return string(plain)
}
