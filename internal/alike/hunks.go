package alike

import (
	"iter"
	"sort"
	"strings"
)

// A Hunk is one run of changed lines, with no context. One of its sides may be empty.
type Hunk struct{ Old, New Lines }

// Lines are some lines of a text. If there are none, First is the number of the next one.
type Lines struct {
	First, Count int
	Start, End   int // their bytes, with their line ends
}

const (
	// window is how many lines of each side are compared at once, which bounds the memory that a large file takes.
	window = 50_000

	// maxDepth is how often the lines between two anchors are searched for anchors of their own.
	maxDepth = 8
)

// Hunks yields the changes from one text to another, in order. It anchors on the lines that
// both have just once, as patience diff does. The result is always right, but need not be the shortest.
func Hunks(before, after string) iter.Seq[Hunk] {
	return func(yield func(Hunk) bool) {
		tail := commonTail(before, after)
		old, now := &side{text: before[:len(before)-tail], number: 1}, &side{text: after[:len(after)-tail], number: 1}
		for skipEqual(old, now); old.at < len(old.text) || now.at < len(now.text); skipEqual(old, now) {
			d := newDiff(old, now)
			d.compare(0, len(old.ids), 0, len(now.ids), 0)
			oldUsed, nowUsed := len(old.ids), len(now.ids)
			last := d.hunks[len(d.hunks)-1]
			if hasMore := old.starts[oldUsed] < len(old.text) || now.starts[nowUsed] < len(now.text); hasMore && len(d.hunks) > 1 {
				// The last hunk may only be where the window ends.
				d.hunks, oldUsed, nowUsed = d.hunks[:len(d.hunks)-1], last.Old.First-old.number, last.New.First-now.number
			}
			for _, h := range d.hunks {
				if !yield(h) {
					return
				}
			}
			old.at, old.number = old.starts[oldUsed], old.number+oldUsed
			now.at, now.number = now.starts[nowUsed], now.number+nowUsed
		}
	}
}

// commonTail returns the size of the whole lines that both texts end in.
func commonTail(a, b string) (size int) {
	for _, step := range []int{1024, 32, 1} {
		for size+step <= min(len(a), len(b)) && a[len(a)-size-step:len(a)-size] == b[len(b)-size-step:len(b)-size] {
			size += step
		}
	}
	startsLine := func(s string) bool { return size == len(s) || s[len(s)-size-1] == '\n' }
	for size > 0 && (!startsLine(a) || !startsLine(b)) {
		size--
	}
	return size
}

// A side is one text, from a line on.
type side struct {
	text       string
	at, number int
	starts     []int   // of the lines in the window, and then their end
	ids        []int32 // equal for equal lines
}

// line returns the line that starts at an offset, without its line end, and where the next one starts.
func (s *side) line(at int) (line string, next int) {
	line, rest, _ := strings.Cut(s.text[at:], "\n")
	return strings.TrimSuffix(line, "\r"), len(s.text) - len(rest)
}

func skipEqual(old, now *side) {
	for old.at < len(old.text) && now.at < len(now.text) {
		oldLine, oldNext := old.line(old.at)
		nowLine, nowNext := now.line(now.at)
		if oldLine != nowLine {
			return
		}
		old.at, old.number, now.at, now.number = oldNext, old.number+1, nowNext, now.number+1
	}
}

func (s *side) lines(from, to int) Lines {
	return Lines{s.number + from, to - from, s.starts[from], s.starts[to]}
}

type diff struct {
	old, now *side
	seen     []struct{ inOld, inNow, where int32 } // by id
	hunks    []Hunk
}

func newDiff(old, now *side) *diff {
	ids, hasBoth := map[string]int32{}, old.at < len(old.text) && now.at < len(now.text)
	for _, s := range []*side{old, now} {
		s.starts, s.ids = append(s.starts[:0], s.at), s.ids[:0]
		for at := s.at; at < len(s.text) && len(s.ids) < window; {
			line, next := s.line(at)
			id, isKnown := ids[line]
			if !isKnown && hasBoth {
				id = int32(len(ids))
				ids[line] = id
			}
			s.ids, s.starts, at = append(s.ids, id), append(s.starts, next), next
		}
	}
	return &diff{old: old, now: now, seen: make([]struct{ inOld, inNow, where int32 }, len(ids))}
}

// compare adds the hunks between the old lines from a to b, and the new ones from x to y.
func (d *diff) compare(a, b, x, y, depth int) {
	for a < b && x < y && d.old.ids[a] == d.now.ids[x] {
		a, x = a+1, x+1
	}
	for a < b && x < y && d.old.ids[b-1] == d.now.ids[y-1] {
		b, y = b-1, y-1
	}
	var anchors [][2]int
	if a < b && x < y && depth < maxDepth {
		anchors = d.anchors(a, b, x, y)
	}
	for _, anchor := range anchors {
		d.compare(a, anchor[0], x, anchor[1], depth+1)
		a, x = anchor[0]+1, anchor[1]+1
	}
	if len(anchors) > 0 {
		d.compare(a, b, x, y, depth+1)
	} else if a < b || x < y {
		d.hunks = append(d.hunks, Hunk{d.old.lines(a, b), d.now.lines(x, y)})
	}
}

// anchors returns the longest run, in order, of the lines that each side has once.
func (d *diff) anchors(a, b, x, y int) (anchors [][2]int) {
	for _, id := range d.old.ids[a:b] {
		d.seen[id].inOld, d.seen[id].inNow = 0, 0
	}
	for _, id := range d.old.ids[a:b] {
		d.seen[id].inOld++
	}
	for i, id := range d.now.ids[x:y] {
		d.seen[id].inNow, d.seen[id].where = d.seen[id].inNow+1, int32(x+i)
	}
	type link struct{ old, now, previous int }
	var links []link
	var best []int // for each length, the link that ends the run of that length which ends first
	for i, id := range d.old.ids[a:b] {
		if s := d.seen[id]; s.inOld == 1 && s.inNow == 1 {
			length, previous := sort.Search(len(best), func(n int) bool { return links[best[n]].now > int(s.where) }), -1
			if length > 0 {
				previous = best[length-1]
			}
			if length == len(best) {
				best = append(best, 0)
			}
			best[length], links = len(links), append(links, link{a + i, int(s.where), previous})
		}
	}
	anchors = make([][2]int, len(best))
	for n := len(best) - 1; n >= 0; n-- {
		l := links[best[n]]
		anchors[n] = [2]int{l.old, l.now}
		if n > 0 {
			best[n-1] = l.previous
		}
	}
	return anchors
}

// Across returns the new lines that stand where the old ones from first to last stood. The hunks are all of the text's.
func Across(hunks []Hunk, first, last int) (newFirst, newLast int) {
	place := func(line int, ofHunk func(Lines) int) int {
		i := sort.Search(len(hunks), func(i int) bool { return hunks[i].Old.First > line }) - 1
		if i < 0 {
			return line
		}
		old, now := hunks[i].Old, hunks[i].New
		if line < old.First+old.Count {
			return ofHunk(now)
		}
		return line - old.First - old.Count + now.First + now.Count
	}
	return place(first, func(l Lines) int { return l.First }), place(last, func(l Lines) int { return l.First + l.Count - 1 })
}

// Reversed returns the hunks of the change that undoes them.
func Reversed(hunks []Hunk) []Hunk {
	reversed := make([]Hunk, len(hunks))
	for i, h := range hunks {
		reversed[i] = Hunk{h.New, h.Old}
	}
	return reversed
}
