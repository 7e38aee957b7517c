package lesson

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/words"
)

// A Key is one thing that a lesson can say. Its row is all that the lesson's file, the flags of
// `learn`, the schema of multidim_learn, diffs, merges and listings need to know of it.
type Key struct {
	Name string // in files and in JSON
	Flag string // of `learn`, or "" if it has none of the usual kind
	Noun string // what a diff calls one value, if that is not Name
	Doc  string // for --help and the schema; the word in backquotes is what --help calls the value

	// Field points to the value in a lesson. It is a *string, a *[]string or a *bool.
	Field func(*Lesson) any
	Form  Form
	Role  Role

	Choices  []string                      // the values that are allowed, if there are few
	Check    func(entry string) error      // refuses a value; the error completes "it is X, which …"
	Weakens  func(old, now *Lesson) bool   // whether a change to this key lets more through; nil if none can
	Describe func(old, now *Lesson) string // words a change for a diff, if the usual words will not do
}

// A Role says what a key has to do with setting a lesson off.
type Role int

const (
	Describes Role = iota // nothing
	SetsOff               // a lesson that has only this key can fire
	Narrows               // it leaves out some of what the other keys find
)

// A Form says how a key's values are written.
type Form int

const (
	Plain   Form = iota // white space at either end is dropped
	Phrase              // it is also put in lower case, and on the command line commas part the values
	Pattern             // every character is kept, and `match` says how it is read
)

// Keys has every key, in the order of a new file.
var Keys = []Key{{
	Name: "trap_id", Flag: "id", Noun: "id", Field: func(l *Lesson) any { return &l.ID },
	Doc: "A short `name` for a new lesson, or the id of the one to update.",
}, {
	Name: "statement", Flag: "statement", Field: func(l *Lesson) any { return &l.Statement },
	Doc: "What happened and what it cost, in one `sentence`.",
}, {
	Name: "mandatory_question", Flag: "question", Noun: "question", Field: func(l *Lesson) any { return &l.Question },
	Doc: "The `question` that would have prevented it. Ask for a fact (when, which, how long), not a yes.",
}, {
	Name: "triggers", Flag: "trigger", Noun: "trigger", Field: func(l *Lesson) any { return &l.Triggers },
	Doc:  "`Words` in risky tasks and documents, never code. Any English form matches; =word only that one.",
	Form: Phrase, Role: SetsOff, Weakens: losesTrigger,
}, {
	Name: "paths", Flag: "path", Field: func(l *Lesson) any { return &l.Paths },
	Doc:  "A `glob` such as *.tf or !**/examples/**. Alone, any change to such a file fires.",
	Role: SetsOff, Check: pattern.CheckPath, Weakens: takesFewerFiles,
}, {
	Name: "changes", Flag: "changes", Noun: "kind of change", Field: func(l *Lesson) any { return &l.Changes },
	Doc:  "Take only files that are of these `kinds`: added, edited, renamed, deleted.",
	Form: Phrase, Role: Narrows, Choices: []string{fileAdded, fileEdited, fileRenamed, fileDeleted},
	Weakens: func(old, now *Lesson) bool { return keepsLess(old.Changes, now.Changes) },
}, {
	Name: "without", Flag: "without", Field: func(l *Lesson) any { return &l.Without },
	Doc:  "Quiet if the change also alters a file of this `glob`.",
	Role: Narrows, Check: pattern.CheckPath, Weakens: func(old, now *Lesson) bool { return gains(old.Without, now.Without) },
}, {
	Name: "match", Flag: "match", Field: func(l *Lesson) any { return &l.Match },
	Doc:  "The `form` of all patterns: regex (default; Go's, for one line), or code, where ... is any run, $X one operand and /re/ a regex.",
	Role: Narrows, Choices: []string{AsRegexps, AsCode}, Weakens: func(old, now *Lesson) bool { return old.ReadsLines() && old.isCode() != now.isCode() },
}, {
	Name: "adds", Flag: "adds", Field: func(l *Lesson) any { return &l.Adds },
	Doc:  "A `pattern` that is risky to add.",
	Form: Pattern, Role: SetsOff, Weakens: takesFewerLines,
}, {
	Name: "removes", Flag: "removes", Field: func(l *Lesson) any { return &l.Removes },
	Doc:  "A `pattern` that is risky to remove.",
	Form: Pattern, Role: SetsOff, Weakens: takesFewerLines,
}, {
	Name: "touches", Flag: "touches", Field: func(l *Lesson) any { return &l.Touches },
	Doc:  "A `pattern` that is risky to add, edit or remove.",
	Form: Pattern, Role: SetsOff, Weakens: takesFewerLines,
}, {
	Name: "inside", Flag: "inside", Field: func(l *Lesson) any { return &l.Inside },
	Doc:  "Keep a match only within the block or brackets that this `pattern` opens.",
	Form: Pattern, Role: Narrows, Weakens: func(old, now *Lesson) bool { return keepsLess(old.Inside, now.Inside) },
}, {
	Name: "outside", Flag: "outside", Field: func(l *Lesson) any { return &l.Outside },
	Doc:  "Drop a match within what this `pattern` opens.",
	Form: Pattern, Role: Narrows, Weakens: func(old, now *Lesson) bool { return gains(old.Outside, now.Outside) },
}, {
	Name: "unless", Flag: "unless", Field: func(l *Lesson) any { return &l.Unless },
	Doc:  "Drop a match if this `pattern` is in its statement or argument.",
	Form: Pattern, Role: Narrows, Weakens: func(old, now *Lesson) bool { return gains(old.Unless, now.Unless) },
}, {
	Name: "unless_in", Flag: "unless-in", Field: func(l *Lesson) any { return &l.UnlessIn },
	Doc:  "Where unless is looked for: the match's `part` (default), block, file or change.",
	Role: Narrows, Choices: reaches, Weakens: looksFurther,
}, {
	Name: "commands", Flag: "command", Field: func(l *Lesson) any { return &l.Commands },
	Doc:  "A `program` with the arguments that make it risky for an agent to run: git push --force.",
	Role: SetsOff, Check: compiles(pattern.NewCommand), Weakens: losesCommand,
}, {
	Name: "forbid", Flag: "forbid", Field: func(l *Lesson) any { return &l.Forbid },
	Doc:     "No answer passes: only changing the code or the command does.",
	Weakens: func(old, now *Lesson) bool { return old.Forbid && !now.Forbid }, Describe: describeForbid,
}, {
	Name: "evidence", Flag: "evidence", Field: func(l *Lesson) any { return &l.Evidence },
	Doc:  "An answer must hold one of these `kinds`: figure, file or link.",
	Form: Phrase, Choices: []string{Figure, File, Link}, Weakens: takesMoreAnswers,
}, {
	Name: "advice", Flag: "advice", Field: func(l *Lesson) any { return &l.Advice },
	Doc: "What to do instead, in a `sentence`.",
}, {
	Name: "owner", Flag: "owner", Field: func(l *Lesson) any { return &l.Owner },
	Doc: "The `team` or person to ask.",
}, {
	Name: "caused_by", Flag: "caused-by", Field: func(l *Lesson) any { return &l.CausedBy },
	Doc: "The `commit` that caused it. The lesson must fire on it.",
}, {
	Name: "fixed_by", Flag: "fixed-by", Field: func(l *Lesson) any { return &l.FixedBy },
	Doc: "The `commit` that mended it, or uncommitted. The lesson must fire when that is undone, and be quiet on it.",
}, {
	Name: "severity", Flag: "severity", Field: func(l *Lesson) any { return (*string)(&l.Severity) },
	Doc:     "The `level`: high, medium (default) or low, which only warns.",
	Choices: severities, Weakens: lowersSeverity, Describe: describeSeverity,
}, {
	Name: "source", Flag: "source", Field: func(l *Lesson) any { return &l.Source },
	Doc: "A `note` on where the lesson comes from, such as a postmortem.",
}, {
	Name: "active", Field: func(l *Lesson) any { return &l.Active },
	Doc:     "false retires the lesson.",
	Weakens: func(_, now *Lesson) bool { return !now.Active }, Describe: describeActive,
}, {
	Name: "fires_on", Flag: "fires-on", Noun: "fires_on example", Field: func(l *Lesson) any { return &l.FiresOn },
	Doc: "An `example` subject, line or command that must set it off.",
}, {
	Name: "quiet_on", Flag: "quiet-on", Noun: "quiet_on example", Field: func(l *Lesson) any { return &l.QuietOn },
	Doc: "An `example` that must not.",
}}

// IsList reports whether the key holds a list.
func (k Key) IsList() bool {
	_, isList := k.Field(&Lesson{}).(*[]string)
	return isList
}

// IsSwitch reports whether the key holds true or false.
func (k Key) IsSwitch() bool {
	_, isSwitch := k.Field(&Lesson{}).(*bool)
	return isSwitch
}

// Tidy returns the entries of a list as they compare.
func (k Key) Tidy(entries []string) []string {
	if k.Form == Phrase {
		return words.Tidy(entries)
	}
	return entries
}

// Values returns what a lesson has under the key, as text.
func (k Key) Values(l *Lesson) []string {
	switch field := k.Field(l).(type) {
	case *[]string:
		return *field
	case *string:
		return slice.Without([]string{*field}, []string{""})
	}
	return nil
}

// Texts returns all that the lesson says, under every key.
func (l *Lesson) Texts() (texts []string) {
	for _, key := range Keys {
		texts = append(texts, key.Values(l)...)
	}
	return texts
}

// FiresOnWhat lists the keys that decide when the lesson fires.
func (l *Lesson) FiresOnWhat() string {
	given := slice.Keep(Keys, func(k Key) bool { return k.Role != Describes && len(k.Values(l)) > 0 })
	return strings.Join(slice.Map(given, func(k Key) string {
		return strings.TrimPrefix(k.Name+" ", "triggers ") + strings.Join(k.Values(l), ", ")
	}), "; ")
}

// HasPatternsBeyond reports whether the lesson has a pattern that another lacks.
func (l *Lesson) HasPatternsBeyond(other *Lesson) bool {
	return slices.ContainsFunc(Keys, func(k Key) bool { return k.Form == Pattern && gains(k.Values(other), k.Values(l)) })
}

// NeverFires reports whether the lesson has nothing that could set it off.
func (l *Lesson) NeverFires() bool {
	return !slices.ContainsFunc(Keys, func(k Key) bool { return k.Role == SetsOff && len(k.Values(l)) > 0 })
}

func compiles[T any](compile func(string) (T, error)) func(string) error {
	return func(entry string) error {
		_, err := compile(entry)
		return err
	}
}
