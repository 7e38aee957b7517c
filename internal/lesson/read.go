package lesson

import (
	"cmp"
	"errors"
	"slices"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
)

const (
	// maxFileSize is the size of the largest file whose lines are read.
	maxFileSize = 100 << 20

	// maxSideBySide is that of the largest that is read beside others. The rest are held in memory one at a time.
	maxSideBySide = 256 << 10

	// filesAtOnce is how many files a processor takes at a time.
	filesAtOnce = 64
)

// A reading is some files of a change, being read into tallies of their own.
type reading struct {
	*search
	tallies []*tally
	tooBig  []source.Edit // for its limit, and left to a later reading
	absent  error
}

// read gives the tallies the hits of every file that one of them takes.
func (s *search) read(tallies []*tally) {
	isRead := func(name string) bool {
		return !s.watch.leavesAlone(name) && slices.ContainsFunc(tallies, func(t *tally) bool { return t.takesName(name) })
	}
	edits := slice.Keep(s.joined.Edits, func(e source.Edit) bool {
		return (e.Was == source.File || e.Is == source.File) && slices.ContainsFunc(e.Names(), isRead)
	})
	last := &reading{search: s, tallies: tallies, tooBig: edits}
	if len(edits) > filesAtOnce {
		last.tooBig = nil
		chunks := slices.Collect(slices.Chunk(edits, filesAtOnce))
		for _, r := range parallel.Map(len(chunks), func(i int) *reading {
			r := &reading{search: s, tallies: slice.Map(tallies, (*tally).branch)}
			r.read(chunks[i], maxSideBySide)
			if s.isScan() {
				s.progress(i*filesAtOnce, len(edits))
			}
			return r
		}) {
			last.join(r)
		}
	}
	last.read(last.tooBig, maxFileSize)
	s.absent = cmp.Or(s.absent, last.absent)
}

func (r *reading) join(other *reading) {
	r.tooBig, r.absent = append(r.tooBig, other.tooBig...), cmp.Or(r.absent, other.absent)
	for i, t := range r.tallies {
		t.unread = append(t.unread, other.tallies[i].unread...)
		for k := range t.files {
			t.files[k] = append(t.files[k], other.tallies[i].files[k]...)
		}
	}
}

func (r *reading) read(edits []source.Edit, limit int64) {
	c := r.joined
	c.Read(edits, limit, func(e source.Edit, contents source.Contents) {
		switch isTooLarge := errors.Is(contents.Err, disk.ErrTooLarge); {
		case gitrepo.IsAbsent(contents.Err):
			r.absent = contents.Err
		case isTooLarge && limit < maxFileSize:
			r.tooBig = append(r.tooBig, e)
		case isTooLarge:
			if c.After.IsText(e.Name) || e.Is == source.Absent && c.Before.IsText(e.Name) {
				r.noteUnread(e, "it is larger than 100 MiB")
			}
		case contents.Err != nil:
			r.noteUnread(e, disk.Reason(contents.Err))
		default:
			for v := range viewsOf(e.Name, contents) {
				for _, t := range r.tallies {
					t.read(e, v)
				}
			}
		}
	})
}

func (r *reading) noteUnread(e source.Edit, reason string) {
	for _, t := range slice.Keep(r.tallies, func(t *tally) bool { return t.takes(e) }) {
		t.noteUnread(e, reason)
	}
}
