package catalog

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// A merger joins two sets of edits to one file by what they mean, and notes
// where they cannot both hold.
type merger struct{ conflicts []string }

// Merge returns ours with the changes from base to theirs. A nil file is one
// that does not exist. Where the sides disagree on a lesson that both have, the result keeps ours.
// After any other conflict it means nothing.
func Merge(dir, name string, base, ours, theirs []byte) (merged []byte, conflicts []string) {
	same := func(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }
	switch {
	case same(base, theirs), same(ours, theirs):
		return ours, nil
	case same(base, ours):
		return theirs, nil
	}
	var m merger
	switch {
	case name == SettingsFile:
		merged = m.settings(base, ours, theirs)
	case path.Ext(name) == ".toml":
		merged = m.file(dir, name, base, ours, theirs)
	default:
		m.conflict("both sides changed it")
	}
	for i, conflict := range m.conflicts {
		m.conflicts[i] = text.OneLine(name) + ": " + conflict
	}
	return merged, m.conflicts
}

func (m *merger) conflict(format string, args ...any) {
	m.conflicts = append(m.conflicts, fmt.Sprintf(format, args...))
}

func (m *merger) file(dir, name string, versions ...[]byte) []byte {
	var lessons [3]*lesson.Lesson
	var layers [3]Layer
	for i, data := range versions {
		if data == nil && path.Base(path.Dir(name)) == lessonsFolder {
			continue
		}
		f := ParseFile(dir, name, data)
		if f.Problem != nil {
			m.conflict("both sides changed it, and one version is broken: %s", f.Problem.Message)
			return nil
		}
		lessons[i] = f.Lesson
		if f.Layer != nil {
			layers[i] = *f.Layer
		}
	}
	ours := versions[1]
	if layers[1].Name != "" {
		layer := m.layer(layers[0], layers[1], layers[2])
		if versions[2] == nil && layer.Name != layers[1].Name && len(layer.Keywords)+len(layer.Axes)+len(layer.Description) > 0 {
			layer.Name = layers[1].Name // what is left of the context still needs its name
		}
		return writeLayer(ours, layers[1], layer)
	}
	if lessons[1] == nil || lessons[2] == nil {
		if kept := cmp.Or(lessons[1], lessons[2]); len(lessonDetails(lessons[0], kept)) > 0 {
			m.conflict("one side removes lesson %s, and the other changed it", text.Quote(kept.ID))
		}
		return nil
	}
	return writeLesson(ours, lessons[1], m.lesson(cmp.Or(lessons[0], blank()), lessons[1], lessons[2]))
}

// blank is the base of a lesson that both sides have made.
func blank() *lesson.Lesson {
	l := lesson.New("")
	l.Question = lesson.DefaultQuestion
	return l
}

func mergeValue[T comparable](m *merger, field string, base, ours, theirs T) T {
	if ours == base {
		return theirs
	}
	if theirs != base && theirs != ours {
		m.conflict("%s is %s on one side and %s on the other", field, text.Quote(fmt.Sprint(ours)), text.Quote(fmt.Sprint(theirs)))
	}
	return ours
}

// wording takes two spellings of one idea for agreement.
func (m *merger) wording(field, base, ours, theirs string) string {
	if ours != base && words.Key(ours) == words.Key(theirs) {
		return ours
	}
	return mergeValue(m, field, base, ours, theirs)
}

// mergeList keeps what either side added, and drops what either side removed.
func mergeList(base, ours, theirs []string) []string {
	merged := slices.DeleteFunc(slices.Clone(ours), func(s string) bool {
		return slices.Contains(base, s) && !slices.Contains(theirs, s)
	})
	for _, s := range theirs {
		if !slices.Contains(base, s) && !slices.Contains(merged, s) {
			merged = append(merged, s)
		}
	}
	if len(merged) == 0 && theirs == nil {
		return nil
	}
	return merged
}

func (m *merger) lesson(base, ours, theirs *lesson.Lesson) *lesson.Lesson {
	merged := &lesson.Lesson{}
	for _, key := range lesson.Keys {
		was, here, there := key.Field(base), key.Field(ours), key.Field(theirs)
		if key.Name == "trap_id" && ours.ID != base.ID {
			there = was // a lesson that both sides have named keeps the name that it has here
		}
		switch field := key.Field(merged).(type) {
		case *string:
			*field = m.wording(key.Name, *was.(*string), *here.(*string), *there.(*string))
		case *[]string:
			*field = mergeList(*was.(*[]string), *here.(*[]string), *there.(*[]string))
		case *bool:
			*field = mergeValue(m, key.Name, *was.(*bool), *here.(*bool), *there.(*bool))
		}
	}
	ofValues := len(m.conflicts)
	for _, limit := range limits {
		meant := mergeValue(m, limit.name, limit.holds(base), limit.holds(ours), limit.holds(theirs))
		if got := limit.holds(merged); got && !meant {
			m.conflict("one side removes all %s, and the other adds some", limit.name)
		} else if meant && !got {
			m.conflict("between them, the two sides remove all %s", limit.name)
		}
	}
	for _, side := range []*lesson.Lesson{ours, theirs} {
		if side.Match != merged.Match && side.HasPatternsBeyond(base) {
			m.conflict("one side changes match, and the other adds patterns of the old form")
		}
	}
	if merged.NeverFires() {
		m.conflict("between them, the two sides remove every trigger and pattern")
	}
	if len(m.conflicts) > ofValues {
		return ours
	}
	return merged
}

// limits are the keys whose absence means "any". Joining them entry by entry could give what neither side meant.
var limits = []struct {
	name  string
	holds func(*lesson.Lesson) bool
}{
	{"paths", (*lesson.Lesson).NamesFiles},
	{"line patterns", (*lesson.Lesson).ReadsLines},
	{"patterns under inside", func(l *lesson.Lesson) bool { return len(l.Inside) > 0 }},
	{"kinds of change", func(l *lesson.Lesson) bool { return len(l.Changes) > 0 }},
	{"kinds of evidence", func(l *lesson.Lesson) bool { return len(l.Evidence) > 0 }},
}

// mergeKeyed merges lists whose entries have names. An entry that one side
// removed goes, unless the other side changed it.
func mergeKeyed[T any](m *merger, what string, base, ours, theirs []T,
	name func(T) string, same func(a, b T) bool, merge func(base, ours, theirs T) T) []T {
	find := func(list []T, like T) (T, bool) {
		return slice.Find(list, func(t T) bool { return words.SameName(name(t), name(like)) })
	}
	var merged []T
	for i, entry := range slices.Concat(ours, theirs) {
		b, inBase := find(base, entry)
		_, inOurs := find(ours, entry)
		t, inTheirs := find(theirs, entry)
		switch {
		case inOurs && inTheirs && i < len(ours):
			merged = append(merged, merge(b, entry, t))
		case inOurs && inTheirs:
		case !inBase:
			merged = append(merged, entry)
		case !same(b, entry):
			m.conflict("one side removes %s %s, and the other changed it", what, text.Quote(name(entry)))
		}
	}
	return merged
}

func (m *merger) layer(base, ours, theirs Layer) Layer {
	return Layer{
		Name:        m.wording("name", base.Name, ours.Name, theirs.Name),
		Description: m.wording("description", base.Description, ours.Description, theirs.Description),
		Keywords:    mergeList(base.Keywords, ours.Keywords, theirs.Keywords),
		Replace:     mergeValue(m, "replace", base.Replace, ours.Replace, theirs.Replace),
		Axes: mergeKeyed(m, "axis", base.Axes, ours.Axes, theirs.Axes, axisName, sameAxis,
			func(base, ours, theirs Axis) Axis {
				question := m.wording("the question of axis "+text.Quote(ours.Name), base.Question, ours.Question, theirs.Question)
				return Axis{ours.Name, question, mergeList(base.Sublenses, ours.Sublenses, theirs.Sublenses)}
			}),
	}
}

// settings merges the filler and the sources. The other settings are written
// by hand, and are taken whole from the side that changed them.
func (m *merger) settings(versions ...[]byte) []byte {
	var all [3]Settings
	var byHand [3][]string
	for i, data := range versions {
		var err error
		all[i], err = ParseSettings(data)
		if err != nil {
			m.conflict("both sides changed it, and one version is broken: %v", err)
			return nil
		}
		byHand[i] = settingLines(data, "filler", "sources", "format")
	}
	base, ours, theirs := all[0], all[1], all[2]
	from := 1
	if slices.Equal(byHand[0], byHand[1]) && !slices.Equal(byHand[0], byHand[2]) {
		from = 2
	} else if !slices.Equal(byHand[0], byHand[2]) && !slices.Equal(byHand[1], byHand[2]) {
		m.conflict("both sides changed the settings")
	}
	return WriteSettings(versions[from], all[from], Settings{
		Filler: mergeList(base.Filler, ours.Filler, theirs.Filler),
		Sources: mergeKeyed(m, "source", base.Sources, ours.Sources, theirs.Sources, sourceURL, sameSource,
			func(base, ours, theirs Source) Source {
				return Source{ours.URL, mergeValue(m, "the source's ref", base.Ref, ours.Ref, theirs.Ref),
					mergeValue(&merger{}, "", base.Commit, ours.Commit, theirs.Commit), // the lock says what was taken
					mergeList(base.Contexts, ours.Contexts, theirs.Contexts)}
			}),
	})
}
