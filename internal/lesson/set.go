package lesson

import (
	"cmp"
	"slices"
	"sync"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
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
	s.watch, s.watch.ignore = w, pattern.NewPaths(w.Ignore)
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
	Scope       pattern.Paths // it narrows only the team's lessons
	Ignore      []string      // other people's code, unless a lesson's paths spell it out
	IsStoreFile func(name string) bool

	ignore pattern.Paths
}

// Takes reports whether a lesson of that origin may fire in a file, which is named from the top of the repository.
func (s *Set) Takes(l *Lesson, origin Origin, name string) bool {
	return l.OnCode() && l.Takes(name) && s.watch.allows(l, origin, name)
}

func (w Watch) allows(l *Lesson, origin Origin, name string) bool {
	isIgnored := len(w.Ignore) > 0 && w.ignore.Takes(name) && !l.patterns().paths.Overrule(w.ignore, name)
	return !isIgnored && (origin == Personal || w.Scope.Takes(name)) && !w.leavesAlone(name)
}

func (w Watch) leavesAlone(name string) bool { return w.IsStoreFile != nil && w.IsStoreFile(name) }

// Watches reports whether any lesson may fire in a file.
func (s *Set) Watches(name string) bool {
	return !s.watch.leavesAlone(name) && slices.ContainsFunc(Origins[:], func(origin Origin) bool {
		return slices.ContainsFunc(s.parts[origin].lessons, func(l *Lesson) bool { return s.Takes(l, origin, name) })
	})
}

// Concerns reports whether a change to a file, or a bump of a submodule, could set a lesson off.
func (s *Set) Concerns(l *Lesson, origin Origin, e source.Entry) bool {
	return s.Takes(l, origin, e.Name) || e.Kind == source.Submodule && s.enters(l, origin, e.Name)
}

// enters reports whether a lesson's paths lead into a submodule.
func (s *Set) enters(l *Lesson, origin Origin, submodule string) bool {
	return l.patterns().paths.Enters(submodule) && (origin == Personal || s.watch.Scope.Takes(submodule+"/*"))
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

// Forbidden returns the places that no answer can clear. Words are never forbidden, and neither is what could not be read.
func (f Firing) Forbidden() []Place {
	return slice.Keep(f.Places, func(p Place) bool { return f.Lesson.Forbid && p.Unread == "" && p.Path+p.Command != "" })
}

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

// OnCommand returns the lessons that a shell command line sets off, with a place for each simple command.
// If some of the line cannot be read, the other lessons on commands fire too, and say why.
func (s *Set) OnCommand(script pattern.Script) []Firing {
	return s.fire(func(l *Lesson, _ Origin) (places []Place) {
		for i, written := range l.Commands {
			commands := l.patterns().commands
			for _, call := range slice.Keep(script.Calls, commands[i].Matches) {
				isKnown := func(p Place) bool { return p.Digest == call.Digest() }
				excepts := func(c pattern.Command) bool { return c.Excepts && c.Matches(call) }
				if len(places) < maxCalls && !slices.ContainsFunc(places, isKnown) && !slices.ContainsFunc(commands, excepts) {
					places = append(places, Place{Text: written, Command: call.String(), Digest: call.Digest()})
				}
			}
		}
		if len(places) == 0 && len(l.Commands) > 0 && script.Unread != nil {
			return []Place{{Unread: script.Unread.Error()}}
		}
		return places
	})
}

// maxCalls is how many simple commands of one line a lesson tells apart.
const maxCalls = 200

// OnPaths returns the lessons that an edit to the named files of a repository could set off.
func (s *Set) OnPaths(top *source.Tree, names []string) []Firing {
	submodules := slice.Map(names, top.SubmoduleAround)
	return s.fire(func(l *Lesson, origin Origin) (places []Place) {
		for i, name := range names {
			isBump := name == submodules[i] && s.enters(l, origin, name)
			if isBump || s.Takes(l, origin, name) && (submodules[i] == "" || s.enters(l, origin, submodules[i])) {
				places = append(places, Place{Path: name})
			}
		}
		return places
	})
}
