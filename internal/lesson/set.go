package lesson

import (
	"cmp"
	"slices"
	"sync"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// An Origin says where a lesson in force comes from.
type Origin int

const (
	Base     Origin = iota // the team's store, as the base has it
	Added                  // the change brings it
	Personal               // the user's own store; it reminds, and needs no answer
)

// Origins lists them all.
var Origins = [...]Origin{Base, Added, Personal}

// A Set is the lessons that apply to some work. It never changes, and is safe for concurrent use.
type Set struct {
	parts [len(Origins)]part
	watch Watch
}

// A part is the lessons of one origin. Sets share it, so that its triggers are indexed once.
type part struct {
	lessons  []*Lesson
	triggers func() *words.Index[trigger]
}

// NewSet returns a set of these lessons, as the base's. It watches every file.
func NewSet(lessons ...*Lesson) *Set {
	s := &Set{}
	s.parts[Base] = part{lessons, sync.OnceValue(func() *words.Index[trigger] { return indexTriggers(lessons) })}
	return s
}

// With returns the set with the lessons of a new set beside its own, under that origin.
func (s Set) With(origin Origin, others *Set) *Set {
	s.parts[origin] = others.parts[Base]
	return &s
}

// Watching returns the set with its lessons on code kept to some files.
func (s Set) Watching(w Watch) *Set {
	s.watch = w
	return &s
}

// From returns the lessons of some origins, in a new list.
func (s *Set) From(origins ...Origin) (lessons []*Lesson) {
	for _, origin := range origins {
		lessons = append(lessons, s.parts[origin].lessons...)
	}
	return lessons
}

// IsEmpty reports whether the set has no lesson.
func (s *Set) IsEmpty() bool {
	return !slices.ContainsFunc(s.parts[:], func(p part) bool { return len(p.lessons) > 0 })
}

// A Watch says in which files of a repository lessons fire. The zero value takes them all.
type Watch struct {
	Scope   pattern.Paths          // it narrows only the team's lessons
	Ignores func(name string) bool // other people's code, and the files of stores
}

// Takes reports whether lessons of that origin may fire in a file, which is named from the top of the repository.
func (w Watch) Takes(origin Origin, name string) bool {
	return (origin == Personal || w.Scope.Takes(name)) && (w.Ignores == nil || !w.Ignores(name))
}

// A Firing is a lesson, and what set it off.
type Firing struct {
	Lesson    *Lesson
	Origin    Origin
	Suggested bool    // a document only mentions it in passing
	Places    []Place // at least one; on code, by path
}

// NeedsAnswer reports whether the work must answer the lesson.
func (f Firing) NeedsAnswer() bool { return !f.Suggested && f.Origin != Personal }

// Files lists the files in which the lesson fired.
func (f Firing) Files() []string {
	return slices.Compact(slice.Map(f.Places, func(p Place) string { return p.Path }))
}

// KeepPlaces returns the firings with only the places that are wanted, and without those that have none left.
func KeepPlaces(fired []Firing, wanted func(*Lesson, Place) bool) (kept []Firing) {
	for _, f := range fired {
		f.Places = slice.Keep(f.Places, func(p Place) bool { return wanted(f.Lesson, p) })
		if len(f.Places) > 0 {
			kept = append(kept, f)
		}
	}
	return kept
}

// A Place is a line of code, a trigger in prose, or a command.
type Place struct {
	Path    string `json:"path"`           // from the top of the repository; only code has one
	Line    int    `json:"line"`           // for a removed line, where it was
	Text    string `json:"text,omitempty"` // the line, the trigger or the command's pattern; "" for a whole file
	Removed bool   `json:"removed,omitempty"`
	Unread  string `json:"unread,omitempty"` // why the file's lines could not be read
}

// Describe completes "it is set off by …" for places in code. name says what to call the first of them.
func Describe(places []Place, name func(Place) string) string {
	first := places[0]
	cause := name(first)
	switch {
	case first.Unread != "":
		cause = "changing " + cause + ", which could not be read: " + first.Unread
	case first.Text == "" && first.Removed:
		cause = "deleting " + cause
	case first.Text == "":
		cause = "changing " + cause
	case first.Removed:
		cause = "removing " + cause
	}
	if len(places) > 1 {
		cause += " and " + text.Count(len(places)-1, "more place")
	}
	return cause
}

// fire returns the lessons for which find gives a place.
func (s *Set) fire(find func(*Lesson, Origin) []Place) (fired []Firing) {
	for _, origin := range Origins {
		for _, l := range s.parts[origin].lessons {
			if places := find(l, origin); len(places) > 0 {
				fired = append(fired, Firing{Lesson: l, Origin: origin, Places: places})
			}
		}
	}
	Sort(fired)
	return fired
}

// Sort puts the team's lessons before the personal ones, and in both the gravest first.
func Sort(fired []Firing) {
	slices.SortStableFunc(fired, func(a, b Firing) int {
		return cmp.Or(cmp.Compare(max(a.Origin, Added), max(b.Origin, Added)), GravestFirst(a.Lesson, b.Lesson))
	})
}

// OnCommand returns the lessons that a shell command line sets off.
func (s *Set) OnCommand(line string) []Firing {
	calls := pattern.CallsIn(line)
	return s.fire(func(l *Lesson, _ Origin) []Place {
		for i, written := range l.Commands {
			if slices.ContainsFunc(calls, l.patterns().commands[i].Matches) {
				return []Place{{Text: written}}
			}
		}
		return nil
	})
}

// OnPaths returns the lessons that an edit to the named files could set off.
func (s *Set) OnPaths(names []string) []Firing {
	return s.fire(func(l *Lesson, origin Origin) []Place {
		taken := slice.Keep(names, func(name string) bool { return l.OnCode() && l.Takes(name) && s.watch.Takes(origin, name) })
		return slice.Map(taken, func(name string) Place { return Place{Path: name} })
	})
}
