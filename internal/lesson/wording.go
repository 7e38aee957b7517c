package lesson

import (
	"cmp"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// maxNamed is how many entries of one key a sentence names before it counts the rest.
const maxNamed = 3

// either names some entries, and counts the rest and those that are "".
func either(entries []string) string {
	shown := slice.Map(slice.First(slice.Without(entries, []string{""}), maxNamed), func(entry string) string { return text.Clip(entry, 100) })
	switch rest := len(entries) - len(shown); {
	case rest > 0 && len(shown) == 0:
		return "a certain pattern"
	case rest > 0:
		shown = append(shown, text.Count(rest, "other"))
	}
	return strings.Join(shown, " or ")
}

func (l *Lesson) eitherPattern(patterns []string) string {
	return either(slice.Map(patterns, func(written string) string {
		if expr, isRegexp := pattern.RegexpIn(written, l.isCode()); isRegexp {
			return pattern.Readable(expr)
		}
		return written
	}))
}

// CauseAt says what set the lesson off at one place.
func (l *Lesson) CauseAt(p Place) string {
	only := l.Clone()
	if p.pattern != "" {
		isIt := func(written string) bool { return written == p.pattern }
		only.Adds, only.Removes, only.Touches = slice.Keep(l.Adds, isIt), slice.Keep(l.Removes, isIt), slice.Keep(l.Touches, isIt)
	}
	return only.CauseInWords()
}

// editsInWords says which edits set the lesson off, as in "adding requests.get(...) without timeout=".
func (l *Lesson) editsInWords() string {
	var edits []string
	for k, patterns := range [][]string{adds: l.Adds, removes: l.Removes, touches: l.Touches} {
		if len(patterns) > 0 {
			edits = append(edits, []string{adds: "adding ", removes: "removing ", touches: "changing "}[k]+l.eitherPattern(patterns))
		}
	}
	words := strings.Join(edits, ", or ")
	if len(l.Inside) > 0 {
		words += " inside " + l.eitherPattern(l.Inside)
	}
	if len(l.Outside) > 0 {
		words += " outside " + l.eitherPattern(l.Outside)
	}
	if len(l.Unless) > 0 {
		words += " without " + l.eitherPattern(l.Unless)
		if reach := pattern.Reach(cmp.Or(l.UnlessIn, string(pattern.InPart))); reach != pattern.InPart {
			words += " in the " + string(reach)
		}
	}
	return words
}

// CauseInWords says which changes to a file that the paths take set the lesson off.
func (l *Lesson) CauseInWords() string {
	words := "any change"
	switch {
	case l.ReadsLines() && len(l.Changes) > 0:
		words = l.editsInWords() + " in a file that is " + either(l.Changes)
	case l.ReadsLines():
		words = l.editsInWords()
	case len(l.Changes) > 0:
		words = "a file that is " + either(l.Changes)
	}
	if len(l.Without) > 0 {
		words += ", with no change to " + either(l.Without)
	}
	return words
}

// OnCodeInWords says which changes to which files set the lesson off, or returns "" if none does.
func (l *Lesson) OnCodeInWords() string {
	files := either(slices.DeleteFunc(slices.Clone(l.Paths), leavesOut))
	if left := slice.Map(slice.Keep(l.Paths, leavesOut), func(path string) string { return path[1:] }); len(left) > 0 {
		files = cmp.Or(files, "any file") + " (but not " + either(left) + ")"
	}
	switch {
	case !l.OnCode():
		return ""
	case files == "":
		return l.CauseInWords()
	}
	return "in " + files + ", " + l.CauseInWords()
}

// InWords says all that sets the lesson off, on one line.
func (l *Lesson) InWords() string {
	ways := []string{l.OnCodeInWords()}
	if len(l.Triggers) > 0 {
		ways = append(ways, "the words "+either(l.Triggers))
	}
	if runs := slices.DeleteFunc(slices.Clone(l.Commands), leavesOut); len(runs) > 0 {
		ways = append(ways, "running "+either(runs))
	}
	return strings.Join(slice.Without(ways, []string{""}), "; ")
}
