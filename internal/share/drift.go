package share

import (
	"cmp"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
)

// A State says how a store's copy of a shared lesson stands.
type State string

const (
	Current State = "current"
	Behind  State = "behind" // it is as it was taken, and the source has changed since
	Absent  State = "absent" // it was never taken

	// The kinds of drift.
	Deleted  State = "deleted"
	Retired  State = "retired"
	Weakened State = "weakened"
	Edited   State = "edited"
)

// A Drift is a lesson that differs from what was taken.
type Drift struct {
	Lesson string `json:"trap_id"`
	Source string `json:"source"`
	Kind   State  `json:"kind"`
}

// Drift returns the lessons of the source that a store no longer has as they were taken.
func (t Taken) Drift(ours *catalog.Catalog) []Drift {
	drift, lessons := []Drift{}, slice.Keep(t.Items, Item.isShared)
	for i, here := range findHere(lessons, ours, stillResembles) {
		if kind := driftOf(lessons[i].file.Lesson, here); kind != Current {
			drift = append(drift, Drift{cmp.Or(here, lessons[i].file).Lesson.ID, t.URL, kind})
		}
	}
	return drift
}

func driftOf(taken *lesson.Lesson, here *catalog.File) State {
	if !taken.Active && (here == nil || !here.Lesson.Active) {
		return Current // nobody asks it
	} else if here == nil {
		return Deleted
	}
	switch differs, weakens := catalog.CompareLessons(taken, here.Lesson); {
	case !here.Lesson.Active:
		return Retired
	case weakens:
		return Weakened
	case differs:
		return Edited
	}
	return Current
}

// A Copy is a shared lesson as another store has it.
type Copy struct {
	State  State
	Lesson *lesson.Lesson // nil if it is not there
}

// CopiesIn says how each of a shared store's lessons stands in a store that may have taken it.
func CopiesIn(service *catalog.Catalog, lock Lock, shared *catalog.Catalog) map[*lesson.Lesson]Copy {
	lessons, copies := slice.Keep(ItemsOf(shared), Item.isLesson), map[*lesson.Lesson]Copy{}
	note := func(l *lesson.Lesson, state State, here *catalog.File) {
		copies[l] = Copy{state, cmp.Or(here, &catalog.File{}).Lesson}
	}
	// What was copied by hand has no record, so any difference is the service's.
	for i, here := range findHere(lessons, service, func(Item, *catalog.File) bool { return false }) {
		if l := lessons[i].file.Lesson; here == nil {
			note(l, Absent, nil)
		} else {
			note(l, driftOf(l, here), here)
		}
	}
	for _, source := range lock.Sources {
		taken := slice.Keep(source.Items, Item.isShared)
		became := follow(slice.Map(taken, Item.mark), slice.Map(lessons, Item.mark), func(old, now int) bool {
			return stillResembles(taken[old], lessons[now].file)
		})
		for i, here := range findHere(taken, service, stillResembles) {
			if became[i] < 0 {
				continue
			}
			was, now := taken[i].file.Lesson, lessons[became[i]].file.Lesson
			switch state := driftOf(was, here); {
			case driftOf(now, here) == Current:
				note(now, Current, here)
			case state == Current:
				note(now, Behind, here)
			default:
				note(now, state, here)
			}
		}
	}
	return copies
}
