package lesson

import (
	"errors"
	"slices"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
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
			tallies[l] = &tally{lesson: l, origin: origin, watch: s.watch}
			readers = append(readers, tallies[l])
		}
	}
	toRead := slice.Keep(change.Edits, func(e source.Edit) bool {
		isFile := e.Was == source.File || e.Is == source.File
		return isFile && slices.ContainsFunc(readers, func(t *tally) bool { return t.takes(e.Name) })
	})
	var absent error
	change.Read(toRead, maxFileSize, func(e source.Edit, contents source.Contents) {
		switch {
		case gitrepo.IsAbsent(contents.Err):
			absent = contents.Err
		case errors.Is(contents.Err, disk.ErrTooLarge):
			noteUnread(readers, e, "it is larger than 100 MiB")
		case contents.Err != nil:
			noteUnread(readers, e, disk.Reason(contents.Err))
		default:
			countLines(readers, e, text.Code(contents.Before), text.Code(contents.After))
		}
	})
	return s.fire(func(l *Lesson, origin Origin) (places []Place) {
		if l.ReadsLines() {
			return tallies[l].places()
		}
		for _, e := range change.Edits {
			if l.OnCode() && l.Takes(e.Name) && s.watch.Takes(origin, e.Name) {
				places = append(places, Place{Path: e.Name, Line: 1, Removed: e.Is == source.Absent})
			}
		}
		return places
	}), absent
}

func noteUnread(readers []*tally, e source.Edit, reason string) {
	for _, t := range readers {
		if t.takes(e.Name) {
			t.unread = append(t.unread, Place{Path: e.Name, Line: 1, Unread: reason})
		}
	}
}
