package share

import (
	"cmp"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/words"
)

// This file follows a lesson through a new id, a new context and new words.

// A mark is what a file is known by.
type mark struct{ id, idea, patterns string }

func markOf(f *catalog.File, context string) mark {
	if f.Lesson == nil {
		name := "\x00" + words.NameKey(context)
		return mark{id: name, idea: name}
	}
	m := mark{id: words.NameKey(f.Lesson.ID), idea: f.Idea()}
	if f.Lesson.ReadsLines() { // many lessons may have the same paths or triggers
		m.patterns = f.Lesson.FiresOnWhat()
	}
	return m
}

func (it Item) mark() mark { return markOf(it.file, it.Context) }

// markHere is the mark that the item had in this store. A lesson of the team's own may well have the same patterns.
func (it Item) markHere() mark {
	m := it.mark()
	m.id, m.patterns = cmp.Or(words.NameKey(it.Here), m.id), ""
	if it.HereSays != "" {
		m.idea = words.NewIdea(it.HereSays).Key
	}
	return m
}

// follow returns for each old mark the index of the new one that it has become, or -1. The statement
// counts before the id, which another lesson may have taken. mayBeReworded decides where only the id, or only the
// patterns, are the same.
func follow(olds, news []mark, mayBeReworded func(old, now int) bool) []int {
	became, isTaken := slices.Repeat([]int{-1}, len(olds)), make([]bool, len(news))
	for round, part := range []func(mark) mark{
		func(m mark) mark { return mark{id: m.id, idea: m.idea} },
		func(m mark) mark { return mark{idea: m.idea} },
		func(m mark) mark { return mark{id: m.id} },
		func(m mark) mark { return mark{patterns: m.patterns} },
	} {
		free := map[mark]int{}
		for i, m := range slices.Backward(news) {
			if !isTaken[i] && part(m) != (mark{}) {
				free[part(m)] = i
			}
		}
		for i, m := range olds {
			if n, found := free[part(m)]; found && became[i] < 0 && !isTaken[n] && (round < 2 || mayBeReworded(i, n)) {
				became[i], isTaken[n] = n, true
			}
		}
	}
	return became
}

func always(int, int) bool { return true }

// findHere returns for each item the file that it is in this store, or nil.
func findHere(items []Item, ours *catalog.Catalog, mayBeReworded func(Item, *catalog.File) bool) []*catalog.File {
	files := ItemsOf(ours)
	became := follow(slice.Map(items, Item.markHere), slice.Map(files, Item.mark), func(old, now int) bool {
		return mayBeReworded(items[old], files[now].file)
	})
	return slice.Map(became, func(i int) *catalog.File {
		if i < 0 {
			return nil
		}
		return files[i].file
	})
}

// stillResembles tells a shared lesson that was reworded from a lesson of the team's own that has taken its id.
func stillResembles(it Item, f *catalog.File) bool {
	was, now := it.file.Lesson, f.Lesson
	sharesPattern := slices.ContainsFunc(lesson.Keys, func(k lesson.Key) bool {
		return k.Role == lesson.SetsOff && k.Name != "paths" && len(slice.Without(k.Values(was), k.Values(now))) < len(k.Values(was))
	})
	sameQuestion := was.Question == now.Question && was.Question != lesson.DefaultQuestion
	nearlySame := words.NewIdea(was.Statement).Compare(words.NewIdea(now.Statement)) == words.Near
	return !it.Declined && (sharesPattern || sameQuestion || nearlySame || was.FiresOnWhat() == now.FiresOnWhat())
}

// StillIn returns those of the items that another store has, in whichever version.
func StillIn(items, other []Item) (still []Item) {
	resembles := func(old, now int) bool { return stillResembles(items[old], other[now].file) }
	for i, became := range follow(slice.Map(items, Item.mark), slice.Map(other, Item.mark), resembles) {
		if became >= 0 {
			still = append(still, items[i])
		}
	}
	return still
}

// Overlaps reports whether another store has at least half of the lessons that were taken from this source.
func (t Taken) Overlaps(other []Item) bool {
	lessons := slice.Keep(t.Items, Item.isShared)
	return len(lessons) > 0 && 2*len(StillIn(lessons, other)) >= len(lessons)
}

// HasAnyIn reports whether a store still has any lesson that was taken.
func (t Taken) HasAnyIn(ours *catalog.Catalog) bool {
	return slices.ContainsFunc(findHere(slice.Keep(t.Items, Item.isShared), ours, stillResembles), func(f *catalog.File) bool { return f != nil })
}

// RenamedTo returns the context that now holds the lessons of one that is gone, or "".
func RenamedTo(context string, was, now []Item) string {
	lessons := slice.Keep(was, func(it Item) bool { return it.isLesson() && words.SameName(it.Context, context) })
	var moved []Item
	for _, became := range slice.Without(follow(slice.Map(lessons, Item.mark), slice.Map(now, Item.mark), always), []int{-1}) {
		moved = append(moved, now[became])
	}
	if contexts := ContextsOf(moved); len(contexts) == 1 {
		return contexts[0]
	}
	return ""
}
