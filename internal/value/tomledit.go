package value

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/slice"
)

// A TOMLEditor changes values in valid TOML and leaves every other byte alone.
// Paths are keys and list positions; values are written TOML.
type TOMLEditor struct{ source string }

// EditTOML starts from source, which may be empty.
func EditTOML(source string) *TOMLEditor { return &TOMLEditor{source} }

// Text returns the file as it now stands.
func (e *TOMLEditor) Text() string { return e.source }

func (e *TOMLEditor) splice(start, end int, s string) {
	e.source = e.source[:start] + s + e.source[end:]
}

func (e *TOMLEditor) lineStart(at int) int { return strings.LastIndexByte(e.source[:at], '\n') + 1 }

// lineEnd returns the offset after the line that holds at, ending the line if need be.
func (e *TOMLEditor) lineEnd(at int) int {
	if !strings.Contains(e.source[at:], "\n") {
		e.source += "\n"
	}
	return at + strings.IndexByte(e.source[at:], '\n') + 1
}

// Inline reports whether the key at path is written as `key = value`, not as tables.
func (e *TOMLEditor) Inline(path ...string) bool {
	s := locate(e.source).spans[pathKey(path)]
	return s != nil && !s.header
}

// Set replaces a value, or adds its key at the end of its table. That table
// must exist, and have a header or be the top one.
func (e *TOMLEditor) Set(value string, path ...string) {
	l := locate(e.source)
	if s := l.spans[pathKey(path)]; s != nil {
		e.splice(s.value, s.end, value)
		return
	}
	line := path[len(path)-1] + " = " + value + "\n"
	at := 0
	if table := l.spans[pathKey(path[:len(path)-1])]; table != nil && table.end > 0 {
		at = e.lineEnd(table.end)
	} else if len(l.spans) == 1 && e.source != "" {
		at = e.lineEnd(len(e.source) - 1) // below the comments that are all the file holds
	} else if e.source != "" {
		line += "\n"
	}
	e.splice(at, at, line)
}

// Delete removes the lines of a key, or of a table with a header.
func (e *TOMLEditor) Delete(path ...string) {
	s := locate(e.source).spans[pathKey(path)]
	if s == nil || s.inline {
		return
	}
	start, end := e.lineStart(s.start), e.lineEnd(max(s.start, s.end))
	if s.header && strings.HasSuffix(e.source[:start], "\n\n") {
		start--
	}
	e.splice(start, end, "")
}

// AppendTable adds an entry to the list of tables called name.
func (e *TOMLEditor) AppendTable(name string) {
	e.source = strings.TrimRight(e.source, "\n")
	if e.source != "" {
		e.source += "\n\n"
	}
	e.source += "[[" + name + "]]\n"
}

// SetStrings turns the list at path, which holds old, into want. Entries that
// stay keep their lines and comments.
func (e *TOMLEditor) SetStrings(old, want []string, path ...string) {
	l := locate(e.source)
	list := l.spans[pathKey(path)]
	entry := func(i int) *span { return l.spans[pathKey(append(slices.Clone(path), strconv.Itoa(i)))] }
	if list == nil || len(old) == 0 || entry(len(old)-1) == nil || !strings.Contains(e.source[list.value:list.end], "\n") {
		e.Set(TOMLStrings(want), path...)
		return
	}
	last := entry(len(old) - 1)
	indent := e.source[e.lineStart(last.start):last.start]
	if strings.TrimSpace(indent) != "" {
		indent = "  "
	}
	added := ""
	for _, s := range want {
		if !slices.Contains(old, s) {
			added += indent + TOMLString(s) + ",\n"
		}
	}
	// From the end backwards, so that the offsets stay true.
	closing := list.end - 1
	if start := e.lineStart(closing); strings.TrimSpace(e.source[start:closing]) == "" {
		e.splice(start, start, added)
	} else if added != "" {
		e.splice(closing, closing, "\n"+added)
	}
	for i, s := range slices.Backward(old) {
		at := entry(i)
		comma := e.commaAfter(at.end)
		switch {
		case !slices.Contains(want, s):
			if comma >= 0 {
				e.splice(comma, comma+1, "")
			}
			e.splice(at.start, at.end, "")
			if start, end := e.lineStart(at.start), e.lineEnd(at.start); strings.TrimSpace(e.source[start:end]) == "" {
				e.splice(start, end, "")
			}
		case comma < 0 && added != "":
			e.splice(at.end, at.end, ",")
		}
	}
}

func (e *TOMLEditor) commaAfter(at int) int {
	for {
		at = len(e.source) - len(strings.TrimLeft(e.source[at:], " \t\n"))
		switch e.source[at] {
		case ',':
			return at
		case '#':
			at = e.lineEnd(at)
		default:
			return -1
		}
	}
}

// TOMLString writes s as a TOML string, over several lines if it has several.
func TOMLString(s string) string {
	var b strings.Builder
	for _, r := range strings.ToValidUTF8(s, "\ufffd") {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r != '\n' && (r < ' ' || r >= 0x7f && r < 0xa0 || r == 0xfeff || r >= 0x2028 && r <= 0x202e || r >= 0x2066 && r <= 0x2069):
			fmt.Fprintf(&b, `\u%04X`, r) // a reviewer should see what would otherwise hide
		default:
			b.WriteRune(r)
		}
	}
	// A regular expression is easier to review without its backslashes doubled.
	if onlyQuoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s); strings.Contains(s, `\`) && !strings.ContainsAny(s, "'\n") && b.String() == onlyQuoted {
		return "'" + s + "'"
	}
	if strings.Contains(s, "\n") {
		return "\"\"\"\n" + b.String() + `"""`
	}
	return `"` + b.String() + `"`
}

// maxListLine is the widest list that is written on one line.
const maxListLine = 80

// TOMLStrings writes a list, one entry a line if it is long, so that a diff shows
// the entry that changed.
func TOMLStrings(list []string) string {
	written := slice.Map(list, TOMLString)
	if line := "[" + strings.Join(written, ", ") + "]"; len(line) <= maxListLine {
		return line
	}
	return "[\n  " + strings.Join(written, ",\n  ") + ",\n]"
}
