package lesson

import (
	"cmp"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/code"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
)

// A search is one change, being tried on the lessons of a set.
type search struct {
	*Set
	change  source.Change // in which a rename is two edits
	joined  source.Change // in which it is one
	digests map[string]pattern.Digest

	progress func(done, total int) // only a scan has it
	absent   error                 // names an object that the clone lacks
}

// isScan reports whether the search is of a whole tree. It then lists every line that matches.
func (s *search) isScan() bool { return s.progress != nil }

// OnChange returns the lessons that a change to a whole repository sets off.
// A file whose lines cannot be read sets off every lesson that takes it. An object that the clone lacks is an error.
func (s *Set) OnChange(change source.Change) ([]Firing, error) {
	return (&search{Set: s, change: change}).run()
}

// OnTree returns where the `adds` patterns match in the named files, as if a change had added them all.
func (s *Set) OnTree(top *source.Tree, names []string, progress func(done, total int)) ([]Firing, error) {
	adding := *s
	originals := map[*Lesson]*Lesson{}
	for origin, p := range s.parts {
		adding.parts[origin].lessons = slice.Map(slice.Keep(p.lessons, func(l *Lesson) bool { return len(l.Adds) > 0 }), func(l *Lesson) *Lesson {
			only := l.Clone()
			only.Removes, only.Touches, only.Without, only.Changes, originals[only] = nil, nil, nil, nil, l
			return only
		})
	}
	fired, err := (&search{Set: &adding, change: source.Adding(top, names), progress: progress}).run()
	for i := range fired {
		fired[i].Lesson = originals[fired[i].Lesson]
	}
	return fired, err
}

func (s *search) run() ([]Firing, error) {
	var readers []*tally
	tallies, needsRenames := map[*Lesson]*tally{}, false
	for _, origin := range Origins {
		for _, l := range s.parts[origin].lessons {
			if l.ReadsLines() && !s.altersAny(l.patterns().without) {
				tallies[l] = s.newTally(l, origin)
				readers = append(readers, tallies[l])
			}
			needsRenames = needsRenames || l.ReadsLines() || len(l.Changes) > 0
		}
	}
	if needsRenames {
		s.change = s.change.WithRenames(s.Watches)
	}
	s.joined, s.digests = s.change.Joined(), map[string]pattern.Digest{}
	s.read(readers)
	submodules := slice.Keep(s.change.Edits, func(e source.Edit) bool { return e.Is == source.Submodule })
	fired := s.fire(func(l *Lesson, origin Origin) (places []Place) {
		switch {
		case tallies[l] != nil:
			places = tallies[l].places(s.excusesOf(l))
		case !l.OnCode() || s.altersAny(l.patterns().without):
			return nil
		default:
			places = s.wholeFiles(l, origin)
		}
		for _, e := range submodules {
			if s.enters(l, origin, e.Name) && (l.ReadsLines() || !s.Takes(l, origin, e.Name)) {
				places = append(places, Place{Path: e.Name, Line: 1, Unread: "it is a submodule"})
			}
		}
		if s.isScan() {
			return slices.CompactFunc(InOrder(places), Place.SharesLineWith)
		}
		return oneForEachStatement(InOrder(places))
	})
	return fired, s.absent
}

func (s *search) altersAny(paths *pattern.Paths) bool {
	return paths != nil && slices.ContainsFunc(s.change.Edits, func(e source.Edit) bool { return slices.ContainsFunc(e.Names(), paths.Takes) })
}

// excusesOf returns a test of whether the change adds, in any file, what a lesson's `unless` asks for. It reads the change only if it is used.
func (s *search) excusesOf(l *Lesson) func(*hit) bool {
	var tests []func([]code.Hole) bool
	return func(h *hit) bool {
		for i := len(tests); i < len(l.Unless) && pattern.Reach(l.UnlessIn) == pattern.InChange; i++ {
			t := s.newTally(&Lesson{Match: l.Match, Touches: l.Unless[i : i+1]}, Personal)
			s.read([]*tally{t})
			cancelMoves(t.files[touches])
			var added [][]code.Hole
			for _, f := range t.files[touches] {
				added = append(added, slice.Map(leftOf(f.after), func(h *hit) []code.Hole { return h.match.Holes })...)
			}
			tests = append(tests, pattern.Agreeing(added))
		}
		return slices.ContainsFunc(tests, func(agrees func([]code.Hole) bool) bool { return agrees(h.match.Holes) })
	}
}

// wholeFiles finds the places of a lesson that goes by paths alone.
func (s *search) wholeFiles(l *Lesson, origin Origin) (places []Place) {
	takes := func(name string) bool { return name != "" && s.Takes(l, origin, name) }
	edits := s.change.Edits
	if len(l.Changes) > 0 {
		edits = s.joined.Edits
	}
	for _, e := range edits {
		if !takes(e.Name) && !takes(e.MergedAs) && !takes(e.RenamedFrom) || !l.takesKindOf(s.joined, e) {
			continue
		}
		if _, known := s.digests[e.Name]; !known {
			s.digests[e.Name], _ = pattern.ParseDigest(s.change.ContentHash(e))
		}
		places = append(places, Place{Path: e.Name, Line: 1, Removed: e.Is == source.Absent, Digest: s.digests[e.Name]})
	}
	return places
}

// The kinds of change to a file.
const (
	fileAdded   = "added"
	fileEdited  = "edited"
	fileRenamed = "renamed"
	fileDeleted = "deleted"
)

// takesKindOf reports whether the lesson's `changes` take an edit, of a change in which a rename is one edit.
func (l *Lesson) takesKindOf(c source.Change, e source.Edit) bool {
	has := func(kind string) bool { return slices.Contains(l.Changes, kind) }
	switch {
	case len(l.Changes) == 0:
		return true
	case e.RenamedFrom != "":
		return has(fileRenamed) || has(fileEdited) && !c.KeepsContent(e)
	case e.Was == source.Absent:
		return has(fileAdded)
	case e.Is == source.Absent:
		return has(fileDeleted)
	}
	return has(fileEdited)
}

// MayFireIn reports whether some edit that leaves these working files as they are could set a lesson off. It needs no commit.
func (s *Set) MayFireIn(working *source.Tree, names []string) bool {
	watching := s.fire(func(l *Lesson, origin Origin) []Place {
		onlyAdds := len(l.Adds) > 0 && len(l.Removes)+len(l.Touches)+len(l.Changes) == 0
		if !onlyAdds && !l.NeedsWholeChange() && slices.ContainsFunc(names, func(name string) bool { return s.Takes(l, origin, name) }) {
			return []Place{{}}
		}
		return nil
	})
	if len(watching) > 0 {
		return true
	}
	asNew, err := s.OnChange(source.CompareFiles(nil, working, names))
	return len(asNew) > 0 || err != nil
}

// InOrder sorts places by file. In a file, the lines that are there now come first.
func InOrder(places []Place) []Place {
	side := map[bool]int{true: 1}
	slices.SortStableFunc(places, func(a, b Place) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), side[a.Removed]-side[b.Removed], a.Line-b.Line)
	})
	return slices.Compact(places)
}

// oneForEachStatement keeps the first of the places in a statement, since an answer covers that whole.
func oneForEachStatement(places []Place) []Place {
	type statement struct {
		path    string
		removed bool
		endLine int
		digest  pattern.Digest
	}
	seen := make(map[statement]bool, len(places))
	return slices.DeleteFunc(places, func(p Place) bool {
		key := statement{p.Path, p.Removed, cmp.Or(p.EndLine, p.Line), p.Digest}
		isSeen := seen[key]
		seen[key] = true
		return isSeen
	})
}
