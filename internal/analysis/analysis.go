package analysis

import (
	"iter"

	"github.com/multidim-go/multidim/internal/value"
)

// An Analysis is a filled-in frame, whichever format it was written in.
type Analysis struct {
	// Sections is an object with one field for each section.
	Sections value.Value

	// Prose is set for a document that follows a team's template. It stands
	// in place of the frame's sections, except for the answers to lessons.
	Prose []Prose

	// AnswerHeading says how a design document writes the heading of an answer. It is nil
	// for JSON and TOML, whose remedies speak of keys, not of headings and lines.
	AnswerHeading func(lessonID string) string
}

// A Demand is how much a template asks of a section.
type Demand uint8

const (
	Required Demand = iota // it must be there, and have content
	Expected               // it is there, and warns if it is left unfinished
	Whole                  // it is all of a document that has no required heading, and must have content
)

// Prose is one section of such a document that its template asks something of.
type Prose struct {
	Demand   Demand
	Section  string
	Headings []string // those that would do
	MinItems int

	Heading string // as written; "" if the document has none
	Line    int
	EndLine int // the last line of the section; 0 if the document has none

	// Both are read on demand: a few sentences settle most sections, however long.
	Paragraphs iter.Seq[Paragraph]
	Items      func() []value.Value // the options, where the section lists any
}

// A Paragraph is one block of a section, without its comments.
type Paragraph struct {
	Text     string
	Exhibit  bool // it is a code block or an image
	Leftover bool // all of it is left from the blank template

	// Dismisses is set if what is left from the template is a word such as "None", which an author may mean.
	Dismisses bool
}

// A Passage is text that lessons are matched on.
type Passage struct {
	Text string
	Line int // of its first word; 0 outside a file
}
