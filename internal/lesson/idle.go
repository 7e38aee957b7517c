package lesson

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// Idle returns the keys that load, but could never set the lesson off. top is where the repository lies on disk.
func (l *Lesson) Idle(w Watch, top string) (faults []Fault) {
	note := func(key, entry string, err error) {
		if err != nil {
			faults = append(faults, Fault{key, key + " has " + text.Quote(entry) + ", which " + err.Error(), hint.Of(err)})
		}
	}
	for _, written := range l.Commands {
		note("commands", written, pattern.IdleCommand(written))
	}
	if len(l.Commands) > 0 && len(slice.Keep(l.Commands, leavesOut)) == len(l.Commands) {
		faults = append(faults, Fault{"commands", `its commands all start with "!", so it would never fire`, "add the command that they are exceptions to"})
	}
	for _, written := range l.Paths {
		note("paths", written, pattern.IdlePath(written, top))
	}
	for _, written := range l.Without {
		note("without", written, pattern.IdlePath(written, top))
	}
	paths := pattern.NewPaths(l.Paths)
	isIgnored := func(written string) bool {
		return leavesOut(written) || slices.Contains(w.Ignore, written) && !pattern.NewPaths([]string{written}).SpellOut(pattern.NewPaths(w.Ignore))
	}
	switch {
	case len(faults) > 0 || !l.NamesFiles():
	case !paths.MayMeet(pattern.Paths{}):
		faults = append(faults, Fault{"paths", "its paths leave out all that they take, so it would never fire", `take out the pattern with "!"`})
	case !paths.MayMeet(w.Scope):
		faults = append(faults, Fault{"paths", "its paths lie outside the store's scope, so it would never fire",
			"write them from the repository's top, or widen `scope` in multidim.toml"})
	case len(slice.Keep(l.Paths, isIgnored)) == len(l.Paths):
		faults = append(faults, Fault{"paths", "the store ignores all that its paths take, so it would never fire",
			"name the folder in its paths, or narrow `ignore` in multidim.toml"})
	}
	return faults
}

// Mistakes returns the patterns that cannot be read or are surely meant otherwise, and the keys that narrow nothing.
func (l *Lesson) Mistakes() (faults []Fault) {
	check := func(written string, isCode bool) error {
		return cmp.Or(isReadable(written, isCode), pattern.Mistaken(written, isCode))
	}
	l.checkPatterns(check, func(key string, i int, err error) {
		faults = append(faults, Fault{key, fmt.Sprintf("%s[%d] %v", key, i, err), hint.Of(err)})
	})
	if l.Forbid && !l.OnCode() && len(l.Commands) == 0 {
		faults = append(faults, Fault{"forbid", "forbid is for code and commands, and the lesson has only triggers", "give it a pattern or a command, or leave forbid out"})
	}
	for _, key := range slice.Keep(Keys, func(k Key) bool { return k.Role == Narrows && len(k.Values(l)) > 0 }) {
		switch {
		case key.Form == Pattern && !l.ReadsLines():
			faults = append(faults, Fault{key.Name, key.Name + " filters the matches of adds, removes and touches, and the lesson has none of those",
				"give it one, or take the filter out"})
		case key.Choices == nil && !l.OnCode(), key.Name == "changes" && !l.OnCode():
			faults = append(faults, Fault{key.Name, key.Name + " narrows paths or patterns, and the lesson has neither", "give it paths"})
		}
	}
	return faults
}
