package lesson

import (
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/code"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/text"
)

// A Fault is a key that loads, and does not do what its author meant.
type Fault struct{ Key, Message, Fix string }

// FailedExamples tries the lesson on its fires_on and quiet_on.
func (l *Lesson) FailedExamples() (failed []Fault) {
	kind, narrow := "trigger", `narrow the trigger to a phrase, or to one word form with "=" before it`
	if l.OnCode() || len(l.Commands) > 0 {
		kind, narrow = "trigger or pattern", "narrow it, or change the example"
	}
	for _, example := range l.FiresOn {
		if l.setOffBy(example) == "" {
			failed = append(failed, Fault{"fires_on", "no " + kind + " fires on " + text.Quote(example),
				"add a " + kind + " that fits it, or change the example"})
		}
	}
	for _, example := range l.QuietOn {
		if cause := l.setOffBy(example); cause != "" {
			failed = append(failed, Fault{"quiet_on", cause + " fires on " + text.Quote(example), narrow})
		}
	}
	return failed
}

// KeepsExamplesOf reports whether the lesson fires on all that an older version had to.
func (l *Lesson) KeepsExamplesOf(old *Lesson) bool {
	return !slices.ContainsFunc(old.FiresOn, func(example string) bool { return l.setOffBy(example) == "" })
}

// MayMatch reports whether the lesson could fire on one statement of the named file, if the right code stood around it.
func (l *Lesson) MayMatch(name, statement string) bool {
	c := l.patterns()
	matches, _ := pattern.Filters{Unless: c.filters.Unless}.Find(slices.Concat(c.keys[:]...), pattern.NewText(statement, code.LanguageOf(name, "")))
	return len(matches) > 0 || l.OnCode() && !l.ReadsLines()
}

// setOffBy tries an example as a subject, as code and as a command, and for a
// lesson of paths alone as a path. It names what fired, or returns "".
func (l *Lesson) setOffBy(example string) string {
	alone := NewSet(l)
	if fired := alone.OnProse(Subject(example)); len(fired) > 0 {
		return "trigger " + text.Quote(fired[0].Places[0].Text)
	}
	for _, language := range l.languagesFor(example) {
		c := l.patterns()
		filters := c.filters
		if filters.UnlessIn == pattern.InChange {
			filters.UnlessIn = pattern.InFile
		}
		if matches, _ := filters.Find(slices.Concat(c.keys[:]...), pattern.NewText(example, language)); len(matches) > 0 {
			return "pattern " + text.Quote(matches[0].Pattern.Written)
		}
	}
	if fired := alone.OnCommand(pattern.ReadScript(example)); len(fired) > 0 {
		return "command " + text.Quote(fired[0].Places[0].Text)
	}
	if l.NamesFiles() && !l.ReadsLines() && l.Takes(example) {
		return "one of its paths"
	}
	return ""
}

// languagesFor returns the languages that the lesson's paths name. If they name none, or the one that an example looks like, it returns that one.
func (l *Lesson) languagesFor(example string) (named []*code.Language) {
	for _, written := range slices.DeleteFunc(slices.Clone(l.Paths), leavesOut) {
		_, extensions, _ := strings.Cut(path.Base(written), ".")
		for _, name := range append(strings.FieldsFunc(extensions, func(r rune) bool { return strings.ContainsRune("{,}", r) }), "") {
			language := code.LanguageOf(strings.TrimSuffix(strings.Trim(path.Base(written), "*")+"."+name, "."), "")
			if language != code.Other && !slices.Contains(named, language) && name != "ipynb" {
				named = append(named, language)
			}
		}
	}
	if guessed, isSure := code.Guess(example); l.ReadsLines() && (len(named) == 0 || isSure && slices.Contains(named, guessed)) {
		return []*code.Language{guessed}
	}
	return named
}
