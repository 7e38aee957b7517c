package lesson

import (
	"iter"
	"strings"
)

const (
	// resyncWithin is how many lines are searched for the end of an insertion or a deletion. Most are that short.
	resyncWithin = 16

	// linesAtOnce bounds the memory that the lines of a large file take.
	linesAtOnce = 2000
)

// unequalLines walks both sides in step, and yields in batches the lines that it finds no partner for. It is no
// diff, and need not be: equal lines that it misses cancel each other later. Skipping the rest only saves time.
func unequalLines(before, after string) iter.Seq[[]Place] {
	return func(yield func([]Place) bool) {
		old, now := newSide(before), newSide(after)
		var batch []Place
		for old.left+now.left > 0 {
			switch {
			case old.left > 0 && now.left > 0 && old.line == now.line:
				old.next()
				now.next()
			case old.left == 0 || now.left > 0 && isInserted(old, now):
				batch = append(batch, Place{Line: now.number, Text: now.line})
				now.next()
			default:
				batch = append(batch, Place{Line: old.number, Text: old.line, Removed: true})
				old.next()
			}
			if len(batch) == linesAtOnce || len(batch) > 0 && old.left+now.left == 0 {
				if !yield(batch) {
					return
				}
				batch = batch[:0]
			}
		}
	}
}

// isInserted guesses whether the new side's line was put in, or else the old side's taken out.
func isInserted(old, now *side) bool {
	return !old.comesSoon(now.line) && (now.comesSoon(old.line) || now.left >= old.left)
}

// A side is one version of a file, at one of its lines.
type side struct {
	line, rest   string
	number, left int // left counts this line too
}

func newSide(content string) *side {
	s := &side{rest: content, left: 1}
	if content != "" {
		s.left += 1 + strings.Count(strings.TrimSuffix(content, "\n"), "\n")
	}
	s.next()
	return s
}

func (s *side) next() {
	s.line, s.rest, _ = strings.Cut(s.rest, "\n")
	s.line, s.number, s.left = strings.TrimSuffix(s.line, "\r"), s.number+1, s.left-1
}

func (s side) comesSoon(line string) bool {
	for i := 0; i < resyncWithin && s.left > 0; i++ {
		if s.line == line {
			return true
		}
		s.next()
	}
	return false
}
