package lesson

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// An Edit makes a lesson or updates one. A text that is "" and a list that is nil are left out, and stay as they are.
type Edit struct {
	*Lesson
	Sets []string // the names of the keys that it sets even if their values are false or ""
}

// maxPatterns is how many patterns one key may hold. A lesson that needs more is several lessons.
const maxPatterns = 50

// ReadEdit reads the keys that an object gives. Mistakes stay with the reader.
func ReadEdit(r *value.Reader) Edit {
	e := Edit{Lesson: &Lesson{}}
	for _, key := range Keys {
		switch field := key.Field(e.Lesson).(type) {
		case *string:
			if key.Name != "trap_id" && key.Name != "statement" && r.IsEmptyList(key.Name) { // as for a list, that removes the key
				e.Sets = append(e.Sets, key.Name)
			} else {
				*field = key.readText(r)
			}
		case *[]string:
			*field = key.readList(r)
		case *bool:
			if given := r.Bool(key.Name); given != nil {
				*field, e.Sets = *given, append(e.Sets, key.Name)
			}
		}
	}
	return e
}

func (k Key) readText(r *value.Reader) string {
	if k.Choices != nil {
		return r.Choice(k.Name, k.Choices...)
	}
	given := r.Filled(k.Name)
	if reason, remedy := k.fault(given); given != "" && reason != "" {
		r.Fail(k.Name, reason, remedy)
	}
	return given
}

func (k Key) readList(r *value.Reader) []string {
	entries := r.Strings(k.Name)
	if (k.Check != nil || k.Form == Pattern) && len(entries) > maxPatterns {
		r.Fail(k.Name, fmt.Sprintf("has more than %d entries", maxPatterns), "split it into several lessons")
		return nil
	}
	for i := range entries {
		if k.Form == Pattern {
			entries[i] = r.Value(k.Name, value.List).Items[i].Text
		}
		if reason, remedy := k.fault(entries[i]); reason != "" {
			r.FailItem(k.Name, i, reason, remedy)
		}
	}
	return entries
}

// fault says why the key cannot hold a value, or returns "".
func (k Key) fault(entry string) (reason, remedy string) {
	if k.Choices != nil && !slices.Contains(k.Choices, entry) {
		return "cannot be " + text.Quote(entry), "use one of: " + strings.Join(k.Choices, ", ")
	}
	if k.Check == nil {
		return "", ""
	}
	if err := k.Check(entry); err != nil {
		return fmt.Sprintf("is %s, which %v", text.Quote(entry), err), hint.Of(err)
	}
	return "", ""
}

// With returns a copy of the lesson that has what the edit gives.
func (l *Lesson) With(e Edit) *Lesson {
	edited := &Lesson{}
	for _, key := range Keys {
		switch field := key.Field(edited).(type) {
		case *string:
			*field = *key.Field(e.Lesson).(*string)
			if !slices.Contains(e.Sets, key.Name) {
				*field = cmp.Or(*field, *key.Field(l).(*string))
			}
		case *[]string:
			*field = *key.Field(l).(*[]string)
			if given := *key.Field(e.Lesson).(*[]string); given != nil {
				*field = given
			}
		case *bool:
			*field = *key.Field(l).(*bool)
			if slices.Contains(e.Sets, key.Name) {
				*field = *key.Field(e.Lesson).(*bool)
			}
		}
	}
	return edited
}

// Clone returns a copy whose fields may be replaced. It shares the lists.
func (l *Lesson) Clone() *Lesson { return l.With(Edit{Lesson: &Lesson{}}) }

// Read reads a lesson's file. The id is the one that it has if the file gives none.
func Read(r *value.Reader, id string) *Lesson {
	given := ReadEdit(r)
	l := New(id).With(given)
	if given.Triggers != nil && l.NeverFires() {
		r.Fail("triggers", "is empty, so the lesson would never fire", hint.Of(ErrNeverFires))
	}
	l.checkPatterns(isReadable, func(key string, i int, err error) { r.FailItem(key, i, err.Error(), hint.Of(err)) })
	for _, name := range l.Missing() {
		r.Missing(name)
	}
	l.Question = cmp.Or(l.Question, DefaultQuestion)
	return l
}

func isReadable(written string, isCode bool) error {
	_, err := pattern.New(written, isCode)
	return err
}

// checkPatterns reports each pattern that check refuses. That takes the whole lesson, since `match` says how they are read.
func (l *Lesson) checkPatterns(check func(written string, isCode bool) error, report func(key string, i int, err error)) {
	for _, key := range Keys {
		for i := 0; key.Form == Pattern && i < len(key.Values(l)); i++ {
			if err := check(key.Values(l)[i], l.isCode()); err != nil {
				report(key.Name, i, hint.Errorf("is %s, which %v", text.Quote(key.Values(l)[i]), err).Fix("%s", hint.Of(err)))
			}
		}
	}
}

// ErrNeverFires refuses an edit that leaves a lesson with nothing to set it off.
var ErrNeverFires = hint.Errorf("it would never fire").
	Fix("give it triggers, paths, a line pattern or commands; to retire a lesson, set active to false")

// Missing names the keys that a new lesson needs, and this one lacks.
func (l *Lesson) Missing() (names Incomplete) {
	if l.Statement == "" {
		names = append(names, "statement")
	}
	if l.Question == "" && (len(l.Triggers) > 0 || l.NeverFires()) {
		names = append(names, "mandatory_question")
	}
	if l.NeverFires() {
		names = append(names, "triggers")
	}
	return names
}

// Incomplete is the error for a new lesson that lacks these keys.
type Incomplete []string

func (i Incomplete) Error() string { return "it lacks " + strings.Join(i, " and ") }

// Remedy says what a new lesson needs. call gives the name that the user knows a key by.
func (Incomplete) Remedy(call func(name string) string) string {
	onCode := slice.Keep(Keys, func(k Key) bool { return k.Role == SetsOff && k.Name != "triggers" })
	return fmt.Sprintf("a new lesson needs %s, and either %s with %s, or one of %s",
		call("statement"), call("triggers"), call("mandatory_question"),
		strings.Join(slice.Map(onCode, func(k Key) string { return call(k.Name) }), ", "))
}
