package lesson

import (
	"slices"
	"sync/atomic"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
)

// A key is one of the three that hold a lesson's patterns.
type key int

const (
	adds key = iota
	removes
	touches
)

// A tally gathers, file by file, the hits of one lesson that only one side of a change has.
type tally struct {
	search *search
	lesson *Lesson
	origin Origin

	files  [touches + 1][]*fileHits
	hits   *atomic.Int64 // in all of its branches
	unread []Place
}

func (s *search) newTally(l *Lesson, origin Origin) *tally {
	return &tally{search: s, lesson: l, origin: origin, hits: new(atomic.Int64)}
}

// branch returns a tally for other files, which may be read at the same time.
func (t *tally) branch() *tally {
	return &tally{search: t.search, lesson: t.lesson, origin: t.origin, hits: t.hits}
}

const (
	// maxHits is how many hits one lesson keeps to look for moves. Past that, memory comes first, and a move may fire.
	maxHits = 200_000

	// maxApart is how many hits of one file are still told apart after that.
	maxApart = 20
)

// fileHits are one file's hits for one key.
type fileHits struct {
	name          string
	before, after []*hit
	sum           *sum // in place of both, if there were too many to keep
}

// A sum stands for all of a file's hits. Those that are the same before and after cancel out of it.
type sum struct {
	first      *Place
	came, left int
	digest     pattern.Digest
}

func (s *sum) add(before, after []*hit) {
	s.left, s.came = s.left+len(before), s.came+len(after)
	for _, h := range before {
		s.digest -= h.digest
	}
	for _, h := range after {
		s.digest += h.digest
	}
}

func (t *tally) takesName(name string) bool { return t.search.Takes(t.lesson, t.origin, name) }

// takes goes by either name of a file that is renamed.
func (t *tally) takes(e source.Edit) bool {
	return slices.ContainsFunc(e.Names(), t.takesName) && t.lesson.takesKindOf(t.search.joined, e)
}

// read adds the hits of one view of an edited file.
func (t *tally) read(e source.Edit, v *view) {
	compiled := t.lesson.patterns()
	filters := compiled.allFilters
	if cameIntoReach := e.RenamedFrom != "" && !t.takesName(e.RenamedFrom); cameIntoReach {
		v = v.asNew()
	}
	for k, patterns := range compiled.keys {
		if len(patterns) == 0 {
			continue
		} else if v.onlyRegexps {
			patterns = slice.Keep(patterns, (*pattern.Pattern).IsRegexp)
		}
		looksFor := patterns
		if v.isPiece && len(patterns) > 0 {
			looksFor = slices.Concat(patterns, filters)
		}
		if !v.mayDiffer(looksFor, len(filters) > 0) || !t.takes(e) {
			continue
		}
		if v.isPiece && (len(filters) > 0 || slices.ContainsFunc(patterns, isCode)) {
			t.noteUnread(e, "it is larger than 4 MiB, and so is not read as code")
			continue
		}
		before, after, err := v.compare(query{patterns, compiled.filters, key(k), t.search.isScan()})
		if err != nil {
			t.noteUnread(e, err.Error())
		} else if len(before)+len(after) > 0 {
			t.keep(key(k), e.Name, v, before, after)
		}
	}
}

func isCode(p *pattern.Pattern) bool { return !p.IsRegexp() }

func (t *tally) noteUnread(e source.Edit, reason string) {
	mayMatch := e.Is != source.Absent || len(t.lesson.Removes)+len(t.lesson.Touches) > 0
	if mayMatch && (len(t.unread) == 0 || t.unread[len(t.unread)-1].Path != e.Name) {
		t.unread = append(t.unread, Place{Path: e.Name, Line: 1, Unread: reason})
	}
}

// keep quotes the hits, since the file's text is not kept.
func (t *tally) keep(k key, name string, v *view, before, after []*hit) {
	if len(t.files[k]) == 0 || t.files[k][len(t.files[k])-1].name != name {
		t.files[k] = append(t.files[k], &fileHits{name: name})
	}
	f := t.files[k][len(t.files[k])-1]
	hits := t.hits.Add(int64(len(before) + len(after)))
	if f.sum == nil && hits > maxHits && !t.search.isScan() && len(f.before)+len(f.after)+len(before)+len(after) > maxApart {
		f.sum = &sum{}
		if len(after) > 0 {
			f.sum.first = v.after.placeOf(after[0])
		} else {
			f.sum.first = v.before.placeOf(before[0])
			f.sum.first.Removed = true
		}
		f.sum.add(f.before, f.after)
		f.before, f.after = nil, nil
	}
	if f.sum != nil {
		f.sum.add(before, after)
		return
	}
	for i := 0; i < len(before) && k != adds; i++ {
		before[i].place = v.before.placeOf(before[i])
		before[i].place.Removed = true
	}
	for i := 0; i < len(after) && k != removes; i++ {
		after[i].place = v.after.placeOf(after[i])
	}
	f.before, f.after = append(f.before, before...), append(f.after, after...)
}

// cancelMoves cancels the hits that have moved: within a file that has several views, and then to other files.
func cancelMoves(files []*fileHits) {
	var before, after []*hit
	for _, f := range files {
		cancelEqual(f.before, f.after, func(h *hit) uint64 { return h.identity })
		before, after = append(before, f.before...), append(after, f.after...)
	}
	cancelEqual(before, after, func(h *hit) uint64 {
		if h.isSetting {
			return 0 // in another file it sets something else
		}
		return h.identity
	})
}

// newHits returns the hits of a file that fire under a key.
func (f *fileHits) newHits(k key) (fired []*hit) {
	for _, h := range f.before {
		if now := h.became; now != nil && !h.cancelled && !now.cancelled {
			h.cancelled = k != removes || now.count >= h.count
			now.cancelled = k == adds && now.count <= h.count
		}
	}
	return slice.Keep(slices.Concat(f.after, f.before), func(h *hit) bool { return h.place != nil && !h.cancelled })
}

// places returns what is left, and fires. isExcused may drop a hit.
func (t *tally) places(isExcused func(*hit) bool) []Place {
	places := t.unread
	for k, files := range t.files {
		cancelMoves(files)
		for _, f := range files {
			for _, h := range slices.DeleteFunc(f.newHits(key(k)), isExcused) {
				h.place.Path = f.name
				places = append(places, *h.place)
			}
			if s := f.sum; s != nil && s.digest != 0 && (key(k) != adds || s.came > 0) && (key(k) != removes || s.left > 0) {
				places = append(places, Place{Path: f.name, Line: s.first.Line, Text: s.first.Text, Removed: s.first.Removed, Digest: s.digest})
			}
		}
	}
	return places
}
