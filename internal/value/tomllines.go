package value

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A span is where a key or table stands in the source, in bytes.
type span struct {
	start      int
	value, end int  // of the value; for a table, end is that of its last key
	header     bool // a table written as [name] or [[name]]
	inline     bool // inside braces or brackets
}

// A layout holds the span of every key, by its pathKey.
type layout struct {
	source   string
	spans    map[string]*span
	newlines []int
}

// pathKey quotes each part, since a TOML key may be empty or hold any character.
func pathKey(path []string) string {
	var key []byte
	for _, part := range path {
		key = strconv.AppendQuote(key, part)
	}
	return string(key)
}

// locate maps every key of valid TOML to its place. The decoder tells no
// positions, so a second parser, which builds no values, supplies them.
func locate(source string) *layout {
	l := &layout{source: source, spans: map[string]*span{"": {header: true}}}
	for i := range len(source) {
		if source[i] == '\n' {
			l.newlines = append(l.newlines, i)
		}
	}
	var parser unstable.Parser
	parser.Reset([]byte(source))
	var table []string
	lengths := map[string]int{}
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			l.spans[pathKey(table)].end = l.addKeyValue(node, table, false)
			continue
		}
		table = nil
		var first, last unstable.Range
		for key := node.Key(); key.Next(); {
			last = key.Node().Raw
			if table == nil {
				first = last
			}
			table = append(table, string(key.Node().Data))
			name := pathKey(table)
			if l.spans[name] == nil {
				l.spans[name] = &span{start: int(first.Offset), header: true}
			}
			if key.IsLast() && node.Kind == unstable.ArrayTable {
				lengths[name]++
			}
			if n := lengths[name]; n > 0 {
				table = append(table, strconv.Itoa(n-1))
			}
		}
		l.spans[pathKey(table)] = &span{start: int(first.Offset), end: int(last.Offset + last.Length), header: true}
	}
	return l
}

func (l *layout) addKeyValue(node *unstable.Node, table []string, inline bool) (end int) {
	path, keyEnd := slices.Clone(table), 0
	for key := node.Key(); key.Next(); {
		path = append(path, string(key.Node().Data))
		keyEnd = int(key.Node().Raw.Offset + key.Node().Raw.Length)
	}
	end = int(node.Raw.Offset + node.Raw.Length)
	value := len(l.source) - len(strings.TrimLeft(l.source[keyEnd:], " \t="))
	l.spans[pathKey(path)] = &span{start: int(node.Raw.Offset), value: value, end: end, inline: inline}
	l.addChildren(node.Value(), path)
	return end
}

func (l *layout) addChildren(value *unstable.Node, path []string) {
	children := value.Children()
	for i := 0; children.Next(); i++ {
		child := children.Node()
		if value.Kind == unstable.InlineTable {
			l.addKeyValue(child, path, true)
			continue
		}
		at := append(slices.Clone(path), strconv.Itoa(i))
		if start := int(child.Raw.Offset); start > 0 {
			l.spans[pathKey(at)] = &span{start: start, value: start, end: start + int(child.Raw.Length), inline: true}
		}
		l.addChildren(child, at)
	}
}

func (l *layout) lineAt(offset int) int { return 1 + sort.SearchInts(l.newlines, offset) }

// addLines gives v and its members their lines. One with no place of its own starts with the table around it.
func (l *layout) addLines(v *Value, path []string, outer *Value) {
	v.Line = outer.Line
	if s := l.spans[pathKey(path)]; s != nil {
		v.Line = l.lineAt(s.start)
		v.ExtendTo(l.lineAt(s.end))
	}
	for i := range v.Items {
		l.addLines(&v.Items[i], append(path, strconv.Itoa(i)), v)
	}
	for i := range v.Fields {
		l.addLines(&v.Fields[i].Value, append(path, v.Fields[i].Name), v)
	}
	outer.ExtendTo(max(v.Line, v.EndLine))
}

// ExtendTo makes v take up the lines as far as this one, if it does not already.
func (v *Value) ExtendTo(line int) {
	if line > max(v.Line, v.EndLine) {
		v.EndLine = line
	}
}

// TOMLLine returns the line of the key at path, or of the nearest table around it.
func TOMLLine(source string, path ...string) int {
	l := locate(source)
	for l.spans[pathKey(path)] == nil {
		path = path[:len(path)-1]
	}
	return l.lineAt(l.spans[pathKey(path)].start)
}
