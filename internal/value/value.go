// Package value reads JSON, TOML and YAML into one model that keeps lines and
// order, and edits TOML so that its comments stay. It does not know what any key means.
package value

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// Kind is the type of a Value.
type Kind uint8

const (
	Null Kind = iota // or absent
	String
	Number
	Bool
	List
	Object
)

func (k Kind) String() string {
	return [...]string{"null", "a string", "a number", "true or false", "a list", "an object"}[k]
}

// A Value is something a user wrote, with its line. It keeps wrong shapes as
// they are, because naming them is the validator's job.
type Value struct {
	Kind    Kind
	Line    int    // 0 outside a file
	EndLine int    // the last line that it takes up; 0 if that is Line, or not known
	Text    string // of a string, number or boolean
	Items   []Value
	Fields  []Field

	// Counted marks an id that the author left out and the reader supplied.
	Counted bool
}

// A Field is one member of an object.
type Field struct {
	Name  string
	Value Value
}

// Text returns a string value.
func Text(s string, line int) Value { return Value{Kind: String, Text: s, Line: line} }

// Get returns a field, or the null value.
func (v Value) Get(name string) Value {
	for _, f := range slices.Backward(v.Fields) {
		if f.Name == name {
			return f.Value
		}
	}
	return Value{}
}

// Set adds a field, or replaces it.
func (v *Value) Set(name string, value Value) {
	for i, f := range v.Fields {
		if f.Name == name {
			v.Fields[i].Value = value
			return
		}
	}
	v.Fields = append(v.Fields, Field{name, value})
}

// Names lists the fields of an object.
func (v Value) Names() []string {
	return slice.Map(v.Fields, func(f Field) string { return f.Name })
}

// Equal reports whether two values say the same, wherever they stand and in whichever order their keys do.
func (v Value) Equal(other Value) bool {
	differs := func(f Field) bool { return !f.Value.Equal(other.Get(f.Name)) }
	return v.Kind == other.Kind && v.Text == other.Text && slices.EqualFunc(v.Items, other.Items, Value.Equal) &&
		len(v.Fields) == len(other.Fields) && !slices.ContainsFunc(v.Fields, differs)
}

// Empty reports whether v is absent, blank, or a container of nothing.
func (v Value) Empty() bool {
	return text.Blank(v.Text) && len(v.Items) == 0 && len(v.Fields) == 0
}

// Strings returns the strings that are not blank, at any depth of v.
func (v Value) Strings() []Value {
	if v.Kind == String && !v.Empty() {
		return []Value{v}
	}
	var all []Value
	for _, item := range v.Items {
		all = append(all, item.Strings()...)
	}
	for _, f := range v.Fields {
		all = append(all, f.Value.Strings()...)
	}
	return all
}

// Joined returns those strings as one text, each on its own line.
func (v Value) Joined() string {
	return strings.Join(slice.Map(v.Strings(), func(s Value) string { return s.Text }), "\n")
}

// Decoded returns the value that v holds as JSON text, if v is a string and
// that value has the wanted kind; otherwise v. Agents often send one for the other.
func (v Value) Decoded(want Kind) Value {
	if v.Kind != String || want == String {
		return v
	}
	inner, err := ParseJSON(v.Text, false)
	if err == nil && inner.Kind == String {
		inner, err = ParseJSON(inner.Text, false)
	}
	if err != nil || inner.Kind != want {
		return v
	}
	return inner
}
