// Package frame turns a catalog, a subject and a depth into a thinking frame,
// and proves that a frame which comes back is the one that went out. It does no I/O.
package frame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

const (
	// MaxSubject is the size of the longest subject, in bytes.
	MaxSubject = 4 << 10

	// MaxTraps is the most lessons that one frame holds.
	MaxTraps = 25

	forcedScore = -1
)

// A Request is what a frame is built from, beside the catalog.
type Request struct {
	Subject string
	Depth   analysis.Depth
	Context string // forces one

	// For a document: the line of its title, and the other text that lessons fire on.
	SubjectLine int
	Text        lesson.Text
	Closed      bool // no lesson fires on a record that is done with
	Concluded   bool // the text is that of an analysis which was written for a frame, and so is no part of that frame

	// Lessons are those in force, if they are not just the catalog's.
	Lessons *lesson.Set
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
	Sent               []SentLesson             `json:"learned_traps"`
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

	// Asked are the lessons behind Sent, and after them those that must be answered all the same: the ones that did not fit, and
	// those of the conclusion. Suggested need no answer: the personal ones, and those that a document mentions in passing.
	Asked, Suggested []lesson.Firing `json:"-"`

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

// A SentLesson is a lesson in the form that a frame sends it in.
type SentLesson struct {
	ID            string          `json:"trap_id"`
	Statement     string          `json:"statement"`
	Question      string          `json:"mandatory_question"`
	Triggers      []string        `json:"triggers"`
	Severity      lesson.Severity `json:"severity"`
	Source        string          `json:"source"`
	Active        bool            `json:"active"`
	SchemaVersion int             `json:"schema_version"`
	Advice        string          `json:"advice,omitempty"`
	Evidence      []string        `json:"evidence,omitempty"`
}

func newSentLesson(f lesson.Firing) SentLesson {
	l := f.Lesson
	return SentLesson{
		ID: l.ID, Statement: l.Statement, Question: l.Question, Triggers: l.Triggers,
		Severity: l.Severity, Source: cmp.Or(l.Source, lesson.UnknownSource),
		Active: true, SchemaVersion: 1, Advice: l.Advice, Evidence: l.Evidence,
	}
}

// Standard returns what the answers to the frame's lessons are judged against.
func (f *Frame) Standard() answer.Standard {
	return answer.Standard{Subject: f.Subject, Filler: f.Filler, HasFile: f.HasFile}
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
		Context: why, Subject: r.Subject, Depth: r.Depth, Axes: c.AxesOf(context, r.Subject),
		SubLensesNote:     "Sub-lenses are ways into an axis. Use those that bite on this subject; none needs an answer of its own.",
		CrossTalkRequired: true,
		Constraints:       r.Depth.Constraints(), MaxRounds: r.Depth.Rounds(),
		GenericBlacklist: slices.Concat(fillerExamples, c.Settings.Filler),
		HostHints:        hostHints,
		Filler:           c.Settings.Filler, Policy: c.Settings.Rules,
	}
	lessons := cmp.Or(r.Lessons, c.Lessons())
	fired := r.Fire(lessons)
	asked := slice.Keep(fired, lesson.Firing.NeedsAnswer)
	if r.Concluded { // the frame went out before there was a conclusion
		asked = slice.Keep(Request{Subject: r.Subject, SubjectLine: r.SubjectLine}.Fire(lessons), lesson.Firing.NeedsAnswer)
	}
	// The base's lessons come first, so MaxTraps cuts off a change's own.
	slices.SortStableFunc(asked, func(a, b lesson.Firing) int { return cmp.Compare(a.Origin, b.Origin) })
	f.Suggested = slice.First(slice.Keep(fired, isSuggestion), MaxTraps)
	f.TrapsOmitted = max(0, len(asked)-MaxTraps)
	sent := slice.First(asked, MaxTraps)
	f.askWithinBounds(slices.Clone(sent))
	f.Asked = append(f.Asked, slice.Keep(fired, func(l lesson.Firing) bool {
		return l.NeedsAnswer() && !slices.ContainsFunc(sent, func(s lesson.Firing) bool { return s.Lesson == l.Lesson })
	})...)
	return f, nil
}

// isSuggestion reports whether a lesson is personal or only mentioned in passing. One that is both is not shown.
func isSuggestion(f lesson.Firing) bool { return f.Suggested != (f.Origin == lesson.Personal) }

// With returns the request for judging an analysis that is given as data. Its synthesis is its decision, as in a document.
func (r Request) With(sections value.Value) Request {
	passage := func(v value.Value) analysis.Passage { return analysis.Passage{Text: v.Text, Line: v.Line} }
	synthesis := sections.Get(analysis.Synthesis).Decoded(value.Object)
	if statement := synthesis.Get(analysis.Statement); statement.Kind != value.Null {
		synthesis = statement
	}
	r.Concluded, r.Text.Decision = true, slice.Map(synthesis.Strings(), passage)
	r.Text.Body = func() (body []analysis.Passage) {
		for _, section := range slice.Keep(sections.Fields, func(f value.Field) bool { return f.Name != analysis.TrapAnswers }) {
			body = append(body, slice.Map(section.Value.Strings(), passage)...)
		}
		return body
	}
	return r
}

// Fire returns the lessons that the request sets off.
func (r Request) Fire(lessons *lesson.Set) []lesson.Firing {
	if r.Closed {
		return nil
	}
	t := r.Text
	t.Titles = append([]analysis.Passage{{Text: r.Subject, Line: r.SubjectLine}}, t.Titles...)
	return lessons.OnProse(t)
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

// ask sets the lessons and all that follows from them, and seals the frame.
func (f *Frame) ask(lessons []lesson.Firing) {
	f.Asked, f.Sent, f.MandatoryQuestions = lessons, slice.Map(lessons, newSentLesson), []string{}
	for _, axis := range f.Axes {
		if axis.Question != "" {
			f.MandatoryQuestions = append(f.MandatoryQuestions, axis.Question)
		}
	}
	for _, t := range f.Sent {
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
	return slice.Keep(analysis.Sections, func(s analysis.Section) bool {
		if s.Name == analysis.TrapAnswers {
			return len(f.Sent) > 0
		}
		return f.Depth.AtLeast(s.From)
	})
}
