// Package lesson is the centre of multidim: what a lesson is, and what sets it off. Every driver
// matches through a Set, so they all agree. It reads no store and judges no answer.
package lesson

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A Lesson is what happened, and what to ask whenever it could recur. Files and JSON call it a trap.
// Each field has a row in Keys. Once a lesson has been matched, it must not change: edit a Clone.
type Lesson struct {
	ID        string   `json:"trap_id"`
	Statement string   `json:"statement"`
	Question  string   `json:"mandatory_question"`
	Triggers  []string `json:"triggers"`
	Severity  Severity `json:"severity"`
	Source    string   `json:"source,omitempty"`
	Active    bool     `json:"active"`
	FiresOn   []string `json:"fires_on,omitempty"`
	QuietOn   []string `json:"quiet_on,omitempty"`
	Paths     []string `json:"paths,omitempty"`
	Changes   []string `json:"changes,omitempty"`
	Without   []string `json:"without,omitempty"`
	Match     string   `json:"match,omitempty"`
	Adds      []string `json:"adds,omitempty"`
	Removes   []string `json:"removes,omitempty"`
	Touches   []string `json:"touches,omitempty"`
	Inside    []string `json:"inside,omitempty"`
	Outside   []string `json:"outside,omitempty"`
	Unless    []string `json:"unless,omitempty"`
	UnlessIn  string   `json:"unless_in,omitempty"`
	Commands  []string `json:"commands,omitempty"`
	Advice    string   `json:"advice,omitempty"`
	Evidence  []string `json:"evidence,omitempty"`
	Owner     string   `json:"owner,omitempty"`
	CausedBy  string   `json:"caused_by,omitempty"`
	FixedBy   string   `json:"fixed_by,omitempty"`
	Forbid    bool     `json:"forbid,omitempty"`

	compileOnce sync.Once
	compiled    *patterns
}

// New returns a lesson with the values that a file may leave out.
func New(id string) *Lesson {
	return &Lesson{ID: id, Triggers: []string{}, Severity: Medium, Active: true}
}

// DefaultQuestion is asked by a lesson that has no triggers and no question of its own.
const DefaultQuestion = "Why is it safe here?"

// Severity says how hard an unanswered lesson counts.
type Severity string

const (
	High   Severity = "high"
	Medium Severity = "medium"
	Low    Severity = "low" // only warns
)

var severities = []string{string(High), string(Medium), string(Low)}

// Rank orders severities, gravest first.
func (s Severity) Rank() int { return slices.Index(severities, string(s)) }

// GravestFirst orders lessons by severity, and then by id.
func GravestFirst(a, b *Lesson) int {
	return cmp.Or(a.Severity.Rank()-b.Severity.Rank(), strings.Compare(a.ID, b.ID))
}

// The kinds of evidence.
const (
	Figure = "figure"
	File   = "file"
	Link   = "link"
)

// EvidenceInWords names kinds of evidence, of which an answer must hold one.
func EvidenceInWords(kinds []string) string {
	inWords := map[string]string{Figure: "a figure", File: "the path of a file in the repository", Link: "a link"}
	return strings.Join(slice.Map(kinds, func(kind string) string { return inWords[kind] }), " or ")
}

// UnknownSource is what the Python server gives as the source of a lesson that names none.
const UnknownSource = "explicit_learning"

// Incident says what happened last time, and where that is on record.
func (l *Lesson) Incident() string {
	if l.Source == "" || l.Source == UnknownSource {
		return l.Statement
	}
	return l.Statement + " (" + l.Source + ")"
}

// Guidance is the advice, and what an answer must hold, as sentences; or "".
func (l *Lesson) Guidance() string {
	var sentences []string
	if l.Advice != "" {
		sentences = append(sentences, "Advice: "+text.AsSentence(l.Advice))
	}
	if len(l.Evidence) > 0 {
		sentences = append(sentences, "The answer must hold "+EvidenceInWords(l.Evidence)+".")
	}
	return strings.Join(sentences, " ")
}

// OnCode reports whether a change to files can set the lesson off.
func (l *Lesson) OnCode() bool { return len(l.Paths) > 0 || l.ReadsLines() }

// ReadsLines reports whether the lesson has a line pattern. One on code without any goes by paths alone.
func (l *Lesson) ReadsLines() bool { return len(l.Adds)+len(l.Removes)+len(l.Touches) > 0 }

// NarrowsPaths reports whether it takes more than just any change to its files to set the lesson off.
func (l *Lesson) NarrowsPaths() bool { return l.ReadsLines() || len(l.Changes)+len(l.Without) > 0 }

// The ways to read a lesson's patterns.
const (
	AsRegexps = "regex"
	AsCode    = "code"
)

func (l *Lesson) isCode() bool { return l.Match == AsCode }

// NeedsWholeChange reports whether an edit to another file can still clear the lesson, so that it is too early to say it after one edit.
func (l *Lesson) NeedsWholeChange() bool {
	return len(l.Without) > 0 || len(l.Unless) > 0 && pattern.Reach(l.UnlessIn) == pattern.InChange
}

// NamesFiles reports whether the paths take only some files, and do not just leave some out.
func (l *Lesson) NamesFiles() bool {
	return slices.ContainsFunc(l.Paths, func(path string) bool { return !leavesOut(path) })
}

func leavesOut(path string) bool { return strings.HasPrefix(path, "!") }

// Takes reports whether the lesson's paths take a file, which is named from the top of the repository.
func (l *Lesson) Takes(name string) bool { return l.patterns().paths.Takes(name) }

// patterns are a lesson's keys, ready to be matched.
type patterns struct {
	paths      pattern.Paths
	without    *pattern.Paths // or nil
	keys       [touches + 1][]*pattern.Pattern
	filters    pattern.Filters
	allFilters []*pattern.Pattern
	commands   []pattern.Command
}

// patterns compiles the keys on first use, since most events concern few of a store's lessons.
func (l *Lesson) patterns() *patterns {
	l.compileOnce.Do(func() {
		compile := func(entries []string) []*pattern.Pattern {
			return compileAll(entries, func(entry string) (*pattern.Pattern, error) { return pattern.New(entry, l.isCode()) })
		}
		c := &patterns{paths: pattern.NewPaths(l.Paths), commands: compileAll(l.Commands, pattern.NewCommand)}
		c.keys = [...][]*pattern.Pattern{adds: compile(l.Adds), removes: compile(l.Removes), touches: compile(l.Touches)}
		c.filters = pattern.Filters{Unless: compile(l.Unless), Inside: compile(l.Inside), Outside: compile(l.Outside), UnlessIn: pattern.Reach(l.UnlessIn)}
		if len(l.Without) > 0 {
			c.without = new(pattern.NewPaths(l.Without))
		}
		c.allFilters, l.compiled = c.filters.All(), c
	})
	return l.compiled
}

func compileAll[T any](entries []string, compile func(string) (T, error)) []T {
	return slice.Map(entries, func(entry string) T {
		compiled, _ := compile(entry) // it was checked when the lesson was read
		return compiled
	})
}
