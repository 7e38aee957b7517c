package lesson

import (
	"hash/maphash"
	"path"
	"slices"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
)

// A hit is a line that a pattern matches.
type hit struct {
	number    int
	text      string // as much as is shown
	digest    pattern.Digest
	cancelled bool
}

// fileHits are one file's hits for one key of one lesson.
type fileHits struct {
	edit          source.Edit
	name          string
	whole         bool   // the change adds or deletes the file, which is how a move looks
	content       uint64 // of a whole file: a hash that is equal for the two halves of a plain move
	before, after []*hit
	sum           *sum // in place of both, if there were too many to keep
}

// A sum stands for all of a file's hits. Those that are the same before and after cancel out of it.
type sum struct {
	first  *hit
	more   int // hits after the change, less those before
	digest pattern.Digest
}

func (f *fileHits) add(h *hit, removed bool) {
	switch {
	case f.sum == nil && removed:
		f.before = append(f.before, h)
	case f.sum == nil:
		f.after = append(f.after, h)
	case removed:
		f.sum.more, f.sum.digest = f.sum.more-1, f.sum.digest-h.digest
	default:
		f.sum.more, f.sum.digest = f.sum.more+1, f.sum.digest+h.digest
	}
}

// sumUp frees the file's hits. Its lines then cancel with no other file's.
func (f *fileHits) sumUp() {
	before, after := f.before, f.after
	f.before, f.after, f.sum = nil, nil, &sum{first: slices.Concat(slice.First(after, 1), slice.First(before, 1))[0]}
	for i, h := range slices.Concat(before, after) {
		f.add(h, i < len(before))
	}
}

// cancel drops the lines that are the same before and after: within a file, and
// across files if one of the two is added or deleted. The likeliest moves go
// first, so that what is left is the line that is really new.
func cancel(files []*fileHits) []*fileHits {
	if len(files) == 0 {
		return nil
	}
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
	return files
}

// cancelBetween pairs lines that left one of the files in from with the same lines in one of to, if both files are of one group.
func cancelBetween(from, to []*fileHits, groupOf func(*fileHits) uint64) {
	gone := map[[2]uint64][]*hit{}
	for _, f := range from {
		group := groupOf(f)
		for _, h := range f.before {
			key := [2]uint64{group, uint64(h.digest)}
			if !h.cancelled {
				gone[key] = append(gone[key], h)
			}
		}
	}
	for i := 0; i < len(to) && len(gone) > 0; i++ {
		group := groupOf(to[i])
		for _, h := range to[i].after {
			key := [2]uint64{group, uint64(h.digest)}
			if !h.cancelled && len(gone[key]) > 0 {
				h.cancelled, gone[key][0].cancelled, gone[key] = true, true, gone[key][1:]
			}
		}
	}
}
