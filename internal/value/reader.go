package value

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

const maxEchoed = 60 // characters of a key or a number that a message repeats

// A FieldError is a value of the wrong type, or a name that nothing reads.
type FieldError struct {
	Path   []string // keys and list positions, from the top
	Reason string
	Remedy string
}

// NotKnown is the Reason for a name that nothing reads.
const NotKnown = "is not known"

func (e *FieldError) Error() string { return e.Name() + " " + e.Reason }

// Name writes the path as traps[0].severity.
func (e *FieldError) Name() string {
	var b strings.Builder
	for _, step := range e.Path {
		if _, err := strconv.Atoi(step); err == nil {
			b.WriteString("[" + step + "]")
		} else {
			b.WriteString("." + text.Clip(step, maxEchoed))
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// A Reader takes typed fields out of an object, and keeps the first mistake.
// Tool arguments and store files both pass through one, so a slip gets the
// same words wherever it is made.
type Reader struct {
	object Value
	path   []string
	asked  []string
	loose  bool
	err    **FieldError
}

// NewReader reads object. A loose reader is for what agents send: it decodes values sent as JSON
// strings, and takes "" as left out, since a client in strict mode must send every field.
func NewReader(object Value, loose bool) *Reader {
	return &Reader{object: object, loose: loose, err: new(*FieldError)}
}

// Fail records a mistake in the named field, unless there is an earlier one.
func (r *Reader) Fail(name, reason, remedy string) {
	if *r.err == nil {
		*r.err = &FieldError{append(slices.Clone(r.path), name), reason, remedy}
	}
}

// FailItem records a mistake in one item of the named list.
func (r *Reader) FailItem(name string, i int, reason, remedy string) {
	r.child(Value{}, name).Fail(strconv.Itoa(i), reason, remedy)
}

// Has reports whether the field is given.
func (r *Reader) Has(name string) bool { return !r.leftOut(r.object.Get(name)) }

func (r *Reader) leftOut(v Value) bool {
	return v.Kind == Null || r.loose && v.Kind == String && v.Text == ""
}

// IsEmptyList reports whether the field is [], and if so takes it as read.
func (r *Reader) IsEmptyList(name string) bool {
	v := r.object.Get(name)
	return v.Kind == List && r.Value(name, List).Empty()
}

// Names lists the fields, for an object whose keys are the user's to choose.
func (r *Reader) Names() []string { return r.object.Names() }

// Value returns the field if it has the wanted kind, and otherwise null.
func (r *Reader) Value(name string, want Kind) Value {
	r.asked = append(r.asked, name)
	v := r.object.Get(name)
	if r.leftOut(v) {
		return Value{}
	}
	if r.loose {
		v = v.Decoded(want)
	}
	if v.Kind == want {
		return v
	}
	reason := fmt.Sprintf("is %s, not %s", v.Kind, want)
	if v.Kind == String && r.loose && strings.ContainsAny(v.Text, "[{") {
		if _, err := ParseJSON(v.Text, false); err != nil {
			reason += " (" + err.Error() + ")"
		}
	}
	remedy := "write it as " + want.String()
	if want == List {
		remedy += `, in brackets: ["one", "two"]`
	}
	r.Fail(name, reason, remedy)
	return Value{}
}

// String returns a string field, or "".
func (r *Reader) String(name string) string { return r.Value(name, String).Text }

// Filled returns a string field without its padding, or "" if it is left out. A blank one is a mistake.
func (r *Reader) Filled(name string) string {
	v := r.Value(name, String)
	if v.Kind == String && v.Empty() {
		r.Fail(name, "is blank", "fill it in")
	}
	return strings.TrimSpace(v.Text)
}

// Required returns a string field that must be there and not be blank.
func (r *Reader) Required(name string) string {
	s := r.Filled(name)
	if s == "" {
		r.Missing(name)
	}
	return s
}

// Missing records that a required field is absent. A misspelling of it is the
// likelier mistake, so that is named first.
func (r *Reader) Missing(name string) {
	for _, given := range r.Names() {
		if given != name && !slices.Contains(r.asked, given) && text.Closest(given, []string{name}) != "" {
			r.Fail(given, NotKnown, fmt.Sprintf("did you mean %q?", name))
		}
	}
	if r.object.Get(name).Kind == String {
		r.Fail(name, "is blank", "fill it in")
	}
	r.Fail(name, "is missing", "add it")
}

// Choice returns a string field that must be one of choices, or "".
func (r *Reader) Choice(name string, choices ...string) string {
	s := r.Filled(name)
	if i := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(c, s) }); i >= 0 {
		return choices[i]
	}
	if s != "" {
		r.Fail(name, "cannot be "+text.Quote(s), "use one of: "+strings.Join(choices, ", "))
	}
	return ""
}

// Bool returns a boolean field, or nil.
func (r *Reader) Bool(name string) *bool {
	if v := r.Value(name, Bool); v.Kind == Bool {
		return new(v.Text == "true")
	}
	return nil
}

// IsTrue reports whether a boolean field is given, and true.
func (r *Reader) IsTrue(name string) bool { return r.Value(name, Bool).Text == "true" }

// Int returns a field that is a whole number and not negative, or 0.
func (r *Reader) Int(name string) int {
	const largest = 1e9 // fits an int on every system
	v := r.Value(name, Number)
	n, err := strconv.ParseFloat(cmp.Or(v.Text, "0"), 64)
	if err != nil || n < 0 || n > largest || n != float64(int(n)) {
		r.Fail(name, "cannot be "+text.Clip(v.Text, maxEchoed), "use a whole number that is not negative")
		return 0
	}
	return int(n)
}

// Strings returns a list of strings without their padding: nil if the field is
// absent, and empty if the list is.
func (r *Reader) Strings(name string) []string {
	list := r.Value(name, List)
	if list.Kind == Null {
		return nil
	}
	all := make([]string, 0, len(list.Items))
	for i, item := range list.Items {
		if item.Kind != String {
			r.FailItem(name, i, "is "+item.Kind.String()+", not a string", "write it in quotes")
		} else if item.Empty() {
			r.FailItem(name, i, "is blank", "fill it in or remove it")
		}
		all = append(all, strings.TrimSpace(item.Text))
	}
	return all
}

// Object calls read with a field that is an object, if it is given.
func (r *Reader) Object(name string, read func(*Reader)) {
	if v := r.Value(name, Object); v.Kind == Object {
		child := r.child(v, name)
		read(child)
		child.Close()
	}
}

// Objects calls read with each object of a list.
func (r *Reader) Objects(name string, read func(*Reader)) {
	for i, item := range r.Value(name, List).Items {
		r.child(Value{Fields: []Field{{strconv.Itoa(i), item}}}, name).item(i, read)
	}
}

// ObjectsApart is Objects for items that stand or fall alone. A mistake in one is returned at its position, and is none of r's.
func (r *Reader) ObjectsApart(name string, read func(position int, r *Reader)) (mistakes []*FieldError) {
	for i, item := range r.Value(name, List).Items {
		holder := r.child(Value{Fields: []Field{{strconv.Itoa(i), item}}}, name)
		holder.err = new(*FieldError)
		holder.item(i, func(r *Reader) { read(i, r) })
		mistakes = append(mistakes, holder.Err())
	}
	return mistakes
}

// item reads the one item of a list that r holds.
func (r *Reader) item(position int, read func(*Reader)) {
	at := strconv.Itoa(position)
	r.Object(at, read)
	if item := r.object.Get(at); r.leftOut(item) {
		r.Fail(at, "is "+item.Kind.String()+", not an object", "remove it")
	}
}

func (r *Reader) child(v Value, name string) *Reader {
	return &Reader{object: v, path: append(slices.Clone(r.path), name), loose: r.loose, err: r.err}
}

// Err returns the first mistake so far, or nil.
func (r *Reader) Err() *FieldError { return *r.err }

// IgnoreRest lets the fields pass that have not been read.
func (r *Reader) IgnoreRest() { r.asked = append(r.asked, r.Names()...) }

// Close returns the first mistake, or nil. A field that was not read is one.
func (r *Reader) Close() *FieldError {
	for _, f := range r.object.Fields {
		if *r.err == nil && !slices.Contains(r.asked, f.Name) {
			r.Fail(f.Name, NotKnown, text.Suggest(f.Name, slices.Compact(r.asked)))
		}
	}
	return *r.err
}
