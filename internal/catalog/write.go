package catalog

import (
	"slices"
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// An edit changes only the values that differ, so a file keeps the comments,
// key order and line ends that people gave it.
type edit struct {
	*value.TOMLEditor
	source text.Source
}

// newEdit starts from a file that is known to be valid, or from nothing.
func newEdit(data []byte) edit {
	source, _ := text.Decode(data)
	return edit{value.EditTOML(source.Text), source}
}

func (e edit) bytes() []byte {
	if e.Text() == e.source.Text {
		return e.source.Raw
	}
	return e.source.Rewrite(e.Text())
}

// unixLines is s as it will read back from a file.
func unixLines(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

func (e edit) text(old, want string, path ...string) {
	want = unixLines(want)
	if want == old {
		return
	}
	if want == "" {
		e.Delete(path...)
	} else {
		e.Set(value.TOMLString(want), path...)
	}
}

func (e edit) list(old, want []string, path ...string) {
	if slices.Equal(old, want) {
		return
	}
	// Only an edit that keeps the order of what stays can be made in place.
	kept := slices.DeleteFunc(slices.Clone(old), func(s string) bool { return !slices.Contains(want, s) })
	if len(kept) > len(want) || !slices.Equal(kept, want[:len(kept)]) {
		old = nil
	}
	e.SetStrings(old, want, path...)
}

// writeLesson returns data, which says old, changed to say want. It leaves no empty list behind.
func writeLesson(data []byte, old, want *lesson.Lesson) []byte {
	e := newEdit(data)
	for _, key := range lesson.Keys {
		switch was := key.Field(old).(type) {
		case *string:
			e.text(*was, *key.Field(want).(*string), key.Name)
		case *[]string:
			if is := *key.Field(want).(*[]string); len(is) == 0 && len(*was) > 0 {
				e.Delete(key.Name)
			} else {
				e.list(*was, is, key.Name)
			}
		case *bool:
			if is := *key.Field(want).(*bool); is != *key.Field(lesson.New("")).(*bool) {
				e.Set(strconv.FormatBool(is), key.Name)
			} else if is != *was {
				e.Delete(key.Name)
			}
		}
	}
	return e.bytes()
}

// writeLayer returns data, which says old, changed to say want.
func writeLayer(data []byte, old, want Layer) []byte {
	e := newEdit(data)
	e.text(old.Name, want.Name, "name")
	e.text(old.Description, want.Description, "description")
	e.list(old.Keywords, want.Keywords, "keywords")
	if old.Replace != want.Replace {
		e.Set(strconv.FormatBool(want.Replace), "replace")
	}
	editTables(e, "axes", old.Axes, want.Axes, axisName, sameAxis, e.axis)
	return e.bytes()
}

// editTables turns the list of tables called name, which holds old, into want.
// It removes and appends entries by their key, and has write set each one's values.
func editTables[T any](e edit, name string, old, want []T, key func(T) string, same func(a, b T) bool, write func(old, want T, at string)) {
	if slices.EqualFunc(old, want, func(a, b T) bool { return key(a) == key(b) && same(a, b) }) {
		return
	}
	old = slices.Clone(old)
	if e.Inline(name) {
		e.Delete(name)
		old = nil
	}
	index := func(list []T, like T) int {
		return slices.IndexFunc(list, func(t T) bool { return words.SameName(key(t), key(like)) })
	}
	for i, entry := range slices.Backward(old) {
		if index(want, entry) < 0 {
			e.Delete(name, strconv.Itoa(i))
			old = slices.Delete(old, i, i+1)
		}
	}
	for _, entry := range want {
		i := index(old, entry)
		if i < 0 {
			i = len(old)
			old = append(old, *new(T))
			e.AppendTable(name)
		}
		write(old[i], entry, strconv.Itoa(i))
	}
}

func (e edit) axis(old, want Axis, at string) {
	e.text(old.Name, want.Name, "axes", at, "name")
	e.text(old.Question, want.Question, "axes", at, "question")
	switch {
	case want.Sublenses == nil:
		e.Delete("axes", at, "sublenses")
	case old.Sublenses == nil:
		e.Set(value.TOMLStrings(want.Sublenses), "axes", at, "sublenses")
	default:
		e.list(old.Sublenses, want.Sublenses, "axes", at, "sublenses")
	}
}

// WriteSettings returns multidim.toml, which says old, with the filler and the
// sources of want. Those are the settings that multidim itself writes.
func WriteSettings(data []byte, old, want Settings) []byte {
	e := newEdit(data)
	if len(data) == 0 {
		e.Set(strconv.Itoa(Format), "format")
	}
	e.list(old.Filler, want.Filler, "filler")
	editTables(e, "sources", old.Sources, want.Sources, sourceURL, sameSource, func(old, want Source, at string) {
		e.text(old.URL, want.URL, "sources", at, "url")
		e.text(old.Ref, want.Ref, "sources", at, "ref")
		e.text(old.Commit, want.Commit, "sources", at, "commit")
		e.list(old.Contexts, want.Contexts, "sources", at, "contexts")
	})
	return e.bytes()
}

func axisName(a Axis) string    { return a.Name }
func sourceURL(s Source) string { return s.URL }

func sameSource(a, b Source) bool {
	return a.URL == b.URL && a.Ref == b.Ref && a.Commit == b.Commit && slices.Equal(a.Contexts, b.Contexts)
}
