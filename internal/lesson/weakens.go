package lesson

import (
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/words"
)

// This file says which changes to a lesson let more through.

func loses(old, now []string) bool { return len(slice.Without(old, now)) > 0 }
func gains(old, now []string) bool { return loses(now, old) }

// keepsLess is for a list that takes all while it is empty.
func keepsLess(old, now []string) bool { return len(now) > 0 && (len(old) == 0 || loses(old, now)) }

// reaches are the values of unless_in, the narrowest first.
var reaches = []string{string(pattern.InPart), string(pattern.InBlock), string(pattern.InFile), string(pattern.InChange)}

func looksFurther(old, now *Lesson) bool {
	was, is := max(0, slices.Index(reaches, old.UnlessIn)), max(0, slices.Index(reaches, now.UnlessIn))
	return is > was || is != was && pattern.Reach(old.UnlessIn) == pattern.InChange && is > 0 // old code then excuses too
}

func losesTrigger(old, now *Lesson) bool {
	return loses(words.Tidy(old.Triggers), words.Tidy(now.Triggers))
}

func losesCommand(old, now *Lesson) bool {
	isKept := func(written string) bool { return !leavesOut(written) }
	return slices.ContainsFunc(slice.Without(old.Commands, now.Commands), isKept) ||
		slices.ContainsFunc(slice.Without(now.Commands, old.Commands), leavesOut)
}

// takesFewerFiles knows that a lesson on lines which names no files takes them all.
func takesFewerFiles(old, now *Lesson) bool {
	switch {
	case !old.OnCode():
		return false
	case slices.ContainsFunc(slice.Without(now.Paths, old.Paths), leavesOut):
		return true
	case !old.NamesFiles() || !now.NamesFiles():
		return now.NamesFiles() || !now.OnCode()
	}
	return slices.ContainsFunc(slice.Without(old.Paths, now.Paths), func(path string) bool { return !leavesOut(path) })
}

// takesFewerLines knows that a lesson of paths alone takes every line, and that touches does all that the others do.
func takesFewerLines(old, now *Lesson) bool {
	if !old.ReadsLines() || !now.ReadsLines() {
		return old.OnCode() && (now.ReadsLines() || !now.OnCode())
	}
	return losesPattern(old.Touches, now.Touches, now.isCode()) ||
		losesPattern(old.Adds, slices.Concat(now.Adds, now.Touches), now.isCode()) ||
		losesPattern(old.Removes, slices.Concat(now.Removes, now.Touches), now.isCode())
}

func takesMoreAnswers(old, now *Lesson) bool {
	return len(old.Evidence) > 0 && (len(now.Evidence) == 0 || gains(old.Evidence, now.Evidence))
}

func lowersSeverity(old, now *Lesson) bool { return now.Severity.Rank() > old.Severity.Rank() }

func describeSeverity(old, now *Lesson) string {
	verb := "raised"
	if lowersSeverity(old, now) {
		verb = "lowered"
	}
	return fmt.Sprintf("severity %s from %s to %s", verb, old.Severity, now.Severity)
}

func describeForbid(_, now *Lesson) string {
	if now.Forbid {
		return "now forbids, and takes no answer"
	}
	return "no longer forbids, and takes an answer"
}

func describeActive(_, now *Lesson) string {
	if now.Active {
		return "asked again"
	}
	return "retired"
}

// losesPattern reports whether some old pattern is no longer there whole, as an entry or as an alternative of one.
func losesPattern(old, now []string, isCode bool) bool {
	var kept []string
	for _, written := range now {
		kept = append(kept, pattern.Alternatives(written, isCode)...)
	}
	return slices.ContainsFunc(old, func(written string) bool {
		return slices.ContainsFunc(pattern.Alternatives(written, isCode), func(one string) bool {
			return !slices.Contains(kept, one) && !slices.Contains(kept, pattern.AnyCase+one)
		})
	})
}

// Rewrites reports whether the lesson has a new pattern that sets it off, and still looks for each kind of edit that the old one did.
func (l *Lesson) Rewrites(old *Lesson) bool {
	keepsKinds := (len(old.Adds) == 0 || len(l.Adds)+len(l.Touches) > 0) && (len(old.Removes) == 0 || len(l.Removes)+len(l.Touches) > 0) &&
		(len(old.Touches) == 0 || len(l.Touches) > 0)
	isNew := gains(old.Adds, l.Adds) || gains(old.Removes, l.Removes) || gains(old.Touches, l.Touches) || old.isCode() != l.isCode()
	return old.ReadsLines() && keepsKinds && isNew
}

// WithPatternsOf returns a copy that is set off by another lesson's patterns.
func (l *Lesson) WithPatternsOf(other *Lesson) *Lesson {
	mixed := l.Clone()
	mixed.Match, mixed.Adds, mixed.Removes, mixed.Touches = other.Match, other.Adds, other.Removes, other.Touches
	return mixed
}
