package lesson

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
)

// maxFileSize is the size of the largest file whose lines are read.
const maxFileSize = 100 << 20

// OnChange returns the lessons that a change to a whole repository sets off. It holds one file in memory at a time.
// A file whose lines cannot be read sets off every lesson that takes it. An object that the clone lacks is an error.
func (s *Set) OnChange(change source.Change) ([]Firing, error) {
	var readers []*tally
	tallies := map[*Lesson]*tally{}
	for _, origin := range Origins {
		for _, l := range slice.Keep(s.parts[origin].lessons, (*Lesson).ReadsLines) {
			tallies[l] = &tally{set: s, lesson: l, origin: origin}
			readers = append(readers, tallies[l])
		}
	}
	isRead := func(name string) bool {
		return !s.watch.leavesAlone(name) && slices.ContainsFunc(readers, func(t *tally) bool { return s.Takes(t.lesson, t.origin, name) })
	}
	if len(readers) > 0 {
		change = change.WithRenames(isRead)
	}
	toRead := slice.Keep(change.Edits, func(e source.Edit) bool {
		return (e.Was == source.File || e.Is == source.File) && slices.ContainsFunc(e.Names(), isRead)
	})
	var absent error
	change.Read(toRead, maxFileSize, func(e source.Edit, contents source.Contents) {
		switch {
		case gitrepo.IsAbsent(contents.Err):
			absent = contents.Err
		case errors.Is(contents.Err, disk.ErrTooLarge):
			if change.After.IsText(e.Name) || e.Is == source.Absent && change.Before.IsText(e.Name) {
				noteUnread(readers, e, "it is larger than 100 MiB")
			}
		case contents.Err != nil:
			noteUnread(readers, e, disk.Reason(contents.Err))
		default:
			countLines(readers, e, contents)
		}
	})
	whole := wholeFiles{s, change, map[string]pattern.Digest{}}
	submodules := slice.Keep(change.Edits, func(e source.Edit) bool { return e.Is == source.Submodule })
	return s.fire(func(l *Lesson, origin Origin) (places []Place) {
		if l.ReadsLines() {
			places = tallies[l].places()
		} else if l.OnCode() {
			places = whole.places(l, origin)
		}
		for _, e := range submodules {
			if s.enters(l, origin, e.Name) && (l.ReadsLines() || !s.Takes(l, origin, e.Name)) {
				places = append(places, Place{Path: e.Name, Line: 1, Unread: "it is a submodule"})
			}
		}
		return InOrder(places)
	}), absent
}

// MayFireIn reports whether some edit that leaves these working files as they are could set a lesson off. It needs no commit.
func (s *Set) MayFireIn(working *source.Tree, names []string) bool {
	watching := s.fire(func(l *Lesson, origin Origin) []Place {
		onlyAdds := len(l.Adds) > 0 && len(l.Removes)+len(l.Touches) == 0
		if !onlyAdds && slices.ContainsFunc(names, func(name string) bool { return s.Takes(l, origin, name) }) {
			return []Place{{}}
		}
		return nil
	})
	if len(watching) > 0 {
		return true
	}
	asNew, err := s.OnChange(source.CompareFiles(nil, working, names))
	return len(asNew) > 0 || err != nil
}

func noteUnread(readers []*tally, e source.Edit, reason string) {
	for _, t := range readers {
		mayMatch := e.Is != source.Absent || len(t.lesson.Removes)+len(t.lesson.Touches) > 0
		if mayMatch && t.takes(e) {
			t.unread = append(t.unread, Place{Path: e.Name, Line: 1, Unread: reason})
		}
	}
}

// wholeFiles finds the places of the lessons that go by paths alone.
type wholeFiles struct {
	set     *Set
	change  source.Change
	digests map[string]pattern.Digest
}

func (w wholeFiles) places(l *Lesson, origin Origin) (places []Place) {
	for _, e := range w.change.Edits {
		if !w.set.Takes(l, origin, e.Name) && (e.MergedAs == "" || !w.set.Takes(l, origin, e.MergedAs)) {
			continue
		}
		if _, known := w.digests[e.Name]; !known {
			w.digests[e.Name], _ = pattern.ParseDigest(w.change.ContentHash(e))
		}
		places = append(places, Place{Path: e.Name, Line: 1, Removed: e.Is == source.Absent, Digest: w.digests[e.Name]})
	}
	return places
}

// InOrder sorts places by file. In a file, the lines that are there now come first.
func InOrder(places []Place) []Place {
	side := map[bool]int{true: 1}
	slices.SortFunc(places, func(a, b Place) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), side[a.Removed]-side[b.Removed], a.Line-b.Line)
	})
	return slices.Compact(places)
}
