package catalog

import (
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// ProblemAt returns a problem on the line of one of the file's keys.
func (f *File) ProblemAt(key, message, fix string) *value.Problem {
	source, _ := text.Decode(f.Data)
	return &value.Problem{Path: f.Path, Line: value.TOMLLine(source.Text, key), Message: message, Fix: fix}
}

// Errors returns what must be mended: broken files, repeated ids and lessons,
// and lessons that fail their own examples.
func (c *Catalog) Errors() []*value.Problem {
	problems := slices.Clone(c.Problems)
	first := map[string]*File{}
	for _, f := range c.Active() {
		for _, failed := range f.Lesson.FailedExamples() {
			problems = append(problems, f.ProblemAt(failed.Key, failed.Message, failed.Fix))
		}
		if other := first[f.idea().Key]; other != nil {
			problems = append(problems, f.ProblemAt("statement", "this is the same lesson as "+text.OneLine(other.Path),
				"keep one, and delete or retire the other"))
		} else {
			first[f.idea().Key] = f
		}
	}
	return problems
}

// Warnings returns what deserves a look: hidden characters, near-duplicates, and keys that do nothing or too much.
func (c *Catalog) Warnings() []*value.Problem {
	var problems []*value.Problem
	for _, f := range c.files {
		problems = append(problems, f.HiddenText()...)
	}
	if f := c.byName[Fallback].file; f != nil && len(f.Layer.Keywords) > 0 {
		problems = append(problems, f.ProblemAt("keywords", "generic takes whatever matches nothing, so its keywords are ignored",
			"move them to another context"))
	}
	active := c.Active()
	stems := make([][]string, len(active))
	holders := map[string][]*File{}
	for i, f := range active {
		stems[i] = slices.Compact(slices.Sorted(slices.Values(words.Stems(f.idea().Key))))
		for _, w := range stems[i] {
			holders[w] = append(holders[w], f)
		}
	}
	for i, f := range active {
		for _, mistake := range f.Lesson.Mistakes() {
			problems = append(problems, f.ProblemAt(mistake.Key, mistake.Message, mistake.Fix))
		}
		if j := slices.IndexFunc(f.Lesson.Triggers, substance.IsGrammar); j >= 0 {
			problems = append(problems, f.ProblemAt("triggers", fmt.Sprintf("trigger %s is in almost every subject", text.Quote(f.Lesson.Triggers[j])),
				"use a word that only the risky subjects hold"))
		}
		if len(stems[i]) == 0 {
			continue
		}
		// A near copy holds every word of f, its rarest among them.
		rarest := slices.MinFunc(stems[i], func(a, b string) int { return len(holders[a]) - len(holders[b]) })
		for _, other := range holders[rarest] {
			longer := other.idea().Size() - f.idea().Size()
			if (longer > 0 || longer == 0 && other.Path > f.Path) && f.idea().Compare(other.idea()) == words.Near {
				problems = append(problems, other.ProblemAt("statement", "this is nearly the same lesson as "+text.OneLine(f.Path),
					"if they are one lesson, join their triggers and retire one"))
				break
			}
		}
	}
	return problems
}
