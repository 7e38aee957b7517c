package learn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// This file explains why a lesson missed a change.

// A remedy quotes this many of a commit's files or lines, and this many characters of a line.
const shownOfCommit, shownOfLine = 4, 100

func quotePlaces(places []lesson.Place) string {
	return text.List(slice.Map(places, func(place lesson.Place) string {
		if place.Text == "" {
			return text.OneLine(place.Path)
		}
		return "`" + text.Clip(place.OwnLine(), shownOfLine) + "`"
	}), shownOfCommit)
}

// whyMissed tries wider forms of a lesson on a change, to say which part of it is too narrow. what names that change.
func (p past) whyMissed(l *lesson.Lesson, change source.Change, what string) string {
	if !l.OnCode() {
		return "only paths and line patterns fire on code, and triggers on a design document that the commit wrote; " +
			"add one of those, or name the commit in source"
	}
	placesOf := func(wider *lesson.Lesson) string {
		matched, _, _ := p.placesIn(wider, change) // it has just been read
		return quotePlaces(matched)
	}
	changed := placesOf(&lesson.Lesson{Paths: []string{"**"}})
	if changed == "" {
		return what + " changes no file that the store watches; check the hash, and the settings scope and ignore"
	}
	withLines := func(touches ...string) *lesson.Lesson {
		return &lesson.Lesson{Paths: l.Paths, Match: l.Match, Touches: touches}
	}
	if len(l.Paths) > 0 && placesOf(withLines()) == "" {
		return "its paths take none of the files that " + what + " changes: " + changed +
			`. A pattern with a slash starts at the repository's top, unless it starts with "**/"`
	}
	unfiltered := withLines(l.Touches...)
	unfiltered.Adds, unfiltered.Removes = l.Adds, l.Removes
	unplaced := unfiltered.Clone()
	unplaced.Unless, unplaced.UnlessIn = l.Unless, l.UnlessIn
	if matched := cmp.Or(placesOf(unplaced), placesOf(unfiltered)); matched != "" {
		filters := slice.Keep(lesson.Keys, func(k lesson.Key) bool { return k.Role == lesson.Narrows && k.IsList() && len(k.Values(l)) > 0 })
		return "its filters (" + strings.Join(slice.Map(filters, func(k lesson.Key) string { return k.Name }), ", ") + ") drop " + matched
	}
	if matched := placesOf(withLines(slices.Concat(l.Adds, l.Removes)...)); len(l.Adds)+len(l.Removes) > 0 && matched != "" {
		return "adds fires only on a new match, and removes on one that goes, but " + what + " does otherwise with " + matched +
			". Put what tells the two versions apart under unless, or else use touches"
	}
	if around := p.matchesAround(unfiltered, change); around != "" {
		return "it matches " + around + " both before and after " + what + ". Put what the mend adds under unless, " +
			"and if that stands in another statement, widen unless_in to block or file"
	}
	anyLine := placesOf(&lesson.Lesson{Paths: l.Paths, Touches: []string{`\w`}})
	return "no pattern matches a line that " + what + " changes, such as " + cmp.Or(anyLine, "none: it only moves them")
}

// matchesAround quotes where a lesson matches in the files that a change edits, on any line.
func (p past) matchesAround(l *lesson.Lesson, change source.Change) string {
	edited := slice.Keep(change.Edits, func(e source.Edit) bool { return e.Was == source.File && e.Is == source.File })
	matched, _, _ := p.placesIn(l, source.Adding(change.After, slice.Map(edited, func(e source.Edit) string { return e.Name })))
	return quotePlaces(matched)
}
