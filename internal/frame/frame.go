// Package frame turns a catalog, a subject and a depth into a thinking frame,
// and proves that a frame which comes back is the one that went out. It does no I/O.
package frame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	// MaxSubject is the size of the longest subject, in bytes.
	MaxSubject = 4 << 10

	// MaxTraps is the most traps that one frame asks.
	MaxTraps = 25

	forcedScore = -1
)

// A Request is what a frame is built from, beside the catalog.
type Request struct {
	Subject string
	Depth   analysis.Depth
	Context string // forces one

	// For a document: the line of its title, and the other text that traps fire on.
	SubjectLine int
	Text        catalog.Text
	Closed      bool // no trap fires on a record that is done with

	// Added holds traps that a change brings. They get the places that the catalog's leave.
	Added *catalog.Catalog
}

// A Frame says what to think about and what the analysis must hold. It names
// no path, time or commit, so every clone builds the same one.
type Frame struct {
	SchemaVersion      int                      `json:"analysis_schema_version"`
	StoreVersion       int                      `json:"store_version"`
	Context            Context                  `json:"context"`
	Subject            string                   `json:"subject"`
	Depth              analysis.Depth           `json:"depth"`
	Axes               []catalog.Axis           `json:"axes"`
	SubLensesNote      string                   `json:"sub_lenses_note"`
	CrossTalkRequired  bool                     `json:"cross_talk_required"`
	MandatoryQuestions []string                 `json:"mandatory_questions"`
	Traps              []Trap                   `json:"learned_traps"`
	TrapsOmitted       int                      `json:"traps_omitted,omitempty"`
	RequiredSections   []string                 `json:"required_sections"`
	SectionSchemas     map[string]SectionSchema `json:"section_schemas"`
	Constraints        analysis.Constraints     `json:"constraints"`
	ValidationRules    []Rule                   `json:"validation_rules"`
	MaxRounds          int                      `json:"max_validation_rounds"`
	GenericBlacklist   []string                 `json:"generic_blacklist"`
	HostHints          HostHints                `json:"host_hints"`
	Hash               string                   `json:"frame_hash,omitempty"`
	ID                 string                   `json:"frame_id,omitempty"`

	// Suggested are the traps that a document mentions in passing. They need no answer.
	Suggested []Trap `json:"-"`

	// How the team tunes the rules.
	Filler []string        `json:"-"`
	Policy analysis.Policy `json:"-"`

	// HasFile says whether a path that an answer gives as evidence exists. If it is nil, any path will do.
	HasFile func(path string) bool `json:"-"`
}

// Context is the context that a frame was built on, and why.
type Context struct {
	Name        string `json:"name"`
	Score       int    `json:"score"`
	Explanation string `json:"explanation"`
}

// Forced reports whether the caller named the context.
func (c Context) Forced() bool { return c.Score == forcedScore }

// A Trap is a lesson that the frame asks.
type Trap struct {
	ID            string           `json:"trap_id"`
	Statement     string           `json:"statement"`
	Question      string           `json:"mandatory_question"`
	Triggers      []string         `json:"triggers"`
	Severity      catalog.Severity `json:"severity"`
	Source        string           `json:"source"`
	Active        bool             `json:"active"`
	SchemaVersion int              `json:"schema_version"`
	Advice        string           `json:"advice,omitempty"`
	Evidence      []string         `json:"evidence,omitempty"`

	Owner string `json:"-"`

	// What set it off, and on which line of a document.
	Trigger string `json:"-"`
	Line    int    `json:"-"`
}

// unknownSource is what the Python server gave as the source of a lesson that names none.
const unknownSource = "explicit_learning"

// NewTrap returns the lesson that a firing asks. A secret in a hand-written one is masked, since these texts are copied into documents.
func NewTrap(firing catalog.Firing) Trap {
	t := firing.Trap
	return Trap{ID: t.ID, Statement: text.Mask(t.Statement), Question: text.Mask(t.Question), Triggers: t.Triggers, Severity: t.Severity,
		Source: cmp.Or(text.Mask(t.Source), unknownSource), Active: true, SchemaVersion: 1, Advice: text.Mask(t.Advice), Evidence: t.Evidence,
		Owner: t.Owner, Trigger: firing.Trigger, Line: firing.Line}
}

// Incident says what happened last time, and where that is on record.
func (t Trap) Incident() string {
	if t.Source == "" || t.Source == unknownSource {
		return t.Statement
	}
	return t.Statement + " (" + t.Source + ")"
}

// Guidance is the advice, and what an answer must hold, as sentences; or "".
func (t Trap) Guidance() string {
	var sentences []string
	if t.Advice != "" {
		sentences = append(sentences, "Advice: "+text.AsSentence(t.Advice))
	}
	if len(t.Evidence) > 0 {
		sentences = append(sentences, "The answer must hold "+catalog.EvidenceInWords(t.Evidence)+".")
	}
	return strings.Join(sentences, " ")
}

// Build makes the frame that c gives for the request.
func Build(c *catalog.Catalog, r Request) (*Frame, error) {
	if text.Blank(r.Subject) {
		return nil, hint.Errorf("subject is blank").Fix("say in a sentence what is to be thought through")
	}
	if len(r.Subject) > MaxSubject {
		return nil, hint.Errorf("subject is longer than 4 KiB").Fix("give a sentence or two; the details belong in the analysis")
	}
	r.Subject = text.Mask(text.Visible(r.Subject)) // as it will come back from a client
	context, why, err := choose(c, r)
	if err != nil {
		return nil, err
	}
	f := &Frame{
		SchemaVersion: 2, StoreVersion: catalog.Format,
		Context: why, Subject: r.Subject, Depth: r.Depth, Axes: c.AxesOf(context),
		SubLensesNote:     "Sub-lenses are ways into an axis. Use those that bite on this subject; none needs an answer of its own.",
		CrossTalkRequired: true,
		Constraints:       r.Depth.Constraints(), MaxRounds: r.Depth.Rounds(),
		GenericBlacklist: slices.Concat(fillerExamples, c.Settings.Filler),
		HostHints:        hostHints,
		Filler:           c.Settings.Filler, Policy: c.Settings.Rules,
	}
	fired, suggested := r.Fire(c)
	if r.Added != nil {
		added, addedSuggested := r.Fire(r.Added)
		fired, suggested = append(fired, added...), append(suggested, addedSuggested...)
	}
	for _, firing := range suggested[:min(len(suggested), MaxTraps)] {
		f.Suggested = append(f.Suggested, NewTrap(firing))
	}
	f.TrapsOmitted = max(0, len(fired)-MaxTraps)
	traps := []Trap{}
	for _, firing := range fired[:len(fired)-f.TrapsOmitted] {
		traps = append(traps, NewTrap(firing))
	}
	f.askWithinBounds(traps)
	return f, nil
}

// Fire returns the traps of c that the request must answer, and those that are only suggested to it.
func (r Request) Fire(c *catalog.Catalog) (asked, suggested []catalog.Firing) {
	if r.Closed {
		return nil, nil
	}
	t := r.Text
	t.Titles = append([]analysis.Passage{{Text: r.Subject, Line: r.SubjectLine}}, t.Titles...)
	return c.Fire(t)
}

func choose(c *catalog.Catalog, r Request) (*catalog.Context, Context, error) {
	if !text.Blank(r.Context) {
		context, err := c.Context(r.Context)
		if err != nil {
			return nil, Context{}, err
		}
		return context, Context{context.Name, forcedScore, "named by the caller"}, nil
	}
	context, keywords := c.Route(r.Subject)
	if len(keywords) == 0 {
		return context, Context{context.Name, 0, "no keyword of any context matched"}, nil
	}
	explanation := fmt.Sprintf("matched %s: %s", text.Count(len(keywords), "keyword"), strings.Join(keywords, ", "))
	return context, Context{context.Name, len(keywords), explanation}, nil
}

// ask sets the traps and all that follows from them, and seals the frame.
func (f *Frame) ask(traps []Trap) {
	f.Traps, f.MandatoryQuestions = traps, []string{}
	for _, axis := range f.Axes {
		if axis.Question != "" {
			f.MandatoryQuestions = append(f.MandatoryQuestions, axis.Question)
		}
	}
	for _, t := range traps {
		f.MandatoryQuestions = append(f.MandatoryQuestions, t.Question)
	}
	f.RequiredSections, f.SectionSchemas = nil, map[string]SectionSchema{}
	for _, s := range f.Sections() {
		f.RequiredSections = append(f.RequiredSections, s.Name)
		f.SectionSchemas[s.Name] = f.schemaOf(s)
	}
	f.ValidationRules = f.rules()
	f.seal()
}

// Sections returns the sections that the frame requires, in order.
func (f *Frame) Sections() []analysis.Section {
	return slices.DeleteFunc(slices.Clone(analysis.Sections), func(s analysis.Section) bool {
		if s.Name == analysis.TrapAnswers {
			return len(f.Traps) == 0
		}
		return !f.Depth.AtLeast(s.From)
	})
}
