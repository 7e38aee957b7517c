package lesson

import (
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
	for _, written := range l.Paths {
		note("paths", written, pattern.IdlePath(written, top))
	}
	paths := l.patterns().paths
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
