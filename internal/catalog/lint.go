package catalog

import (
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

func (f *File) lineOf(path ...string) int {
	source, _ := text.Decode(f.Data)
	return value.TOMLLine(source.Text, path...)
}

// ProblemAt returns a problem on the line of one of the file's keys.
func (f *File) ProblemAt(key, message, fix string) *Problem {
	return &Problem{f.Path, f.lineOf(key), message, fix}
}

// A failedExample is one that the trap gets wrong, with the key that holds it.
type failedExample struct{ key, message, fix string }

func (t *Trap) failedExamples() []failedExample {
	if len(t.FiresOn)+len(t.QuietOn) == 0 {
		return nil
	}
	var failed []failedExample
	matcher, kind := NewMatcher(t), "trigger"
	narrow := `narrow the trigger to a phrase, or to one word form with "=" before it`
	if t.OnCode() || len(t.Commands) > 0 {
		kind, narrow = "trigger or pattern", "narrow it, or change the example"
	}
	for _, example := range t.FiresOn {
		if matcher.setOffBy(example) == "" {
			failed = append(failed, failedExample{"fires_on", "no " + kind + " fires on " + text.Quote(example), "add a " + kind + " that fits it, or change the example"})
		}
	}
	for _, example := range t.QuietOn {
		if cause := matcher.setOffBy(example); cause != "" {
			failed = append(failed, failedExample{"quiet_on", cause + " fires on " + text.Quote(example), narrow})
		}
	}
	return failed
}

func (t *Trap) checkExamples() error {
	if failed := t.failedExamples(); len(failed) > 0 {
		return hint.Errorf("%s", failed[0].message).Fix("%s", failed[0].fix)
	}
	return nil
}

// Errors returns what must be mended: broken files, repeated ids and lessons,
// and traps that fail their own examples.
func (c *Catalog) Errors() []*Problem {
	problems := slices.Clone(c.Problems)
	first := map[string]*File{}
	for _, f := range c.activeTraps() {
		for _, failed := range f.Trap.failedExamples() {
			problems = append(problems, f.ProblemAt(failed.key, failed.message, failed.fix))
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

func (c *Catalog) activeTraps() []*File {
	return slices.DeleteFunc(slices.Clone(c.files), func(f *File) bool {
		return f.Trap == nil || !f.Trap.Active || c.byID[f.id] != f
	})
}

// Warnings returns what deserves a look: hidden characters, near-duplicates, and keys that do nothing or too much.
func (c *Catalog) Warnings() []*Problem {
	var problems []*Problem
	for _, f := range c.files {
		problems = append(problems, f.HiddenText()...)
	}
	if f := c.byName[Fallback].file; f != nil && len(f.Layer.Keywords) > 0 {
		problems = append(problems, f.ProblemAt("keywords", "generic takes whatever matches nothing, so its keywords are ignored",
			"move them to another context"))
	}
	traps := c.activeTraps()
	stems := make([][]string, len(traps))
	holders := map[string][]*File{}
	for i, f := range traps {
		stems[i] = slices.Compact(slices.Sorted(slices.Values(words.Stems(f.idea().Key))))
		for _, w := range stems[i] {
			holders[w] = append(holders[w], f)
		}
	}
	for i, f := range traps {
		if j := slices.IndexFunc(f.Trap.Triggers, substance.IsGrammar); j >= 0 {
			problems = append(problems, f.ProblemAt("triggers", fmt.Sprintf("trigger %s is in almost every subject", text.Quote(f.Trap.Triggers[j])),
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
