package lesson

import (
	"hash/maphash"
	"path"
	"slices"

	"github.com/multidim-go/multidim/internal/slice"
)

// A hit is a line that a pattern matches.
type hit struct {
	number    int
	text      string // as much as is shown
	words     uint64 // a hash of the line without its white space
	cancelled bool
}

// fileHits are one file's hits for one key of one lesson.
type fileHits struct {
	name          string
	whole         bool   // the change adds or deletes the file, which is how a move looks
	content       uint64 // of a whole file: a hash that is equal for the two halves of a plain move
	before, after []*hit
	settled       bool // its lines cancel with no other file's
}

// settle cancels the lines within the file, and keeps only as many of the rest as tell which side has more.
func (f *fileHits) settle() {
	cancel([]*fileHits{f})
	before, after := len(f.before), len(f.after)
	f.before = slices.Clone(f.before[:min(before, min(after, 1)+max(before-after, 0), 2)])
	f.after = slices.Clone(f.after[:min(after, min(before, 1)+max(after-before, 0), 2)])
	f.settled = true
}

// cancel drops the lines that are the same before and after: within a file, and
// across files if one of the two is added or deleted. The likeliest moves go
// first, so that what is left is the line that is really new.
func cancel(all []*fileHits) []*fileHits {
	if len(all) == 0 {
		return nil
	}
	files := slice.Keep(all, func(f *fileHits) bool { return !f.settled })
	whole := slice.Keep(files, func(f *fileHits) bool { return f.whole })
	anywhere := func(*fileHits) uint64 { return 0 }
	cancelBetween(files, files, func(f *fileHits) uint64 { return maphash.String(seed, f.name) })
	cancelBetween(whole, whole, func(f *fileHits) uint64 { return f.content })
	cancelBetween(whole, whole, func(f *fileHits) uint64 { return maphash.String(seed, path.Base(f.name)) })
	cancelBetween(whole, whole, anywhere)
	cancelBetween(whole, files, anywhere)
	cancelBetween(files, whole, anywhere)
	for _, f := range files {
		isCancelled := func(h *hit) bool { return h.cancelled }
		f.before, f.after = slices.DeleteFunc(f.before, isCancelled), slices.DeleteFunc(f.after, isCancelled)
	}
	return all
}

// cancelBetween pairs lines that left one of the files in from with the same lines in one of to, if both files are of one group.
func cancelBetween(from, to []*fileHits, groupOf func(*fileHits) uint64) {
	gone := map[[2]uint64][]*hit{}
	for _, f := range from {
		group := groupOf(f)
		for _, h := range f.before {
			key := [2]uint64{group, h.words}
			if !h.cancelled {
				gone[key] = append(gone[key], h)
			}
		}
	}
	for i := 0; i < len(to) && len(gone) > 0; i++ {
		group := groupOf(to[i])
		for _, h := range to[i].after {
			key := [2]uint64{group, h.words}
			if !h.cancelled && len(gone[key]) > 0 {
				h.cancelled, gone[key][0].cancelled, gone[key] = true, true, gone[key][1:]
			}
		}
	}
}
