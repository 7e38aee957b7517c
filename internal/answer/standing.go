package answer

import (
	"cmp"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A State says how a lesson stands.
type State string

const (
	Answered      State = "answered"
	NotApplicable State = "not_applicable"
	Unanswered    State = "unanswered"
	Repeated      State = "repeated"  // it forbids, so only changing the code clears it
	Suggested     State = "suggested" // it may apply, and needs no answer
)

// A Standing is a lesson that fired, and its answer, as every output shows them.
// multidim cannot tell whether an answer is true, so a reviewer sees them all.
type Standing struct {
	ID         string `json:"trap_id"`
	State      State  `json:"state,omitempty"` // work that is still to be done has none
	Path       string `json:"path,omitempty"`  // of what set it off, from the working directory
	Line       int    `json:"line,omitempty"`
	Question   string `json:"question"`
	Answer     string `json:"answer"`
	AnsweredIn string `json:"answered_in"`

	Severity      lesson.Severity `json:"severity"`
	Forbid        bool            `json:"forbid,omitempty"`
	Personal      bool            `json:"personal,omitempty"`
	Incident      string          `json:"last_time"`
	Advice        string          `json:"advice,omitempty"`
	Source        string          `json:"source,omitempty"`
	Evidence      []string        `json:"evidence,omitempty"`
	Owner         string          `json:"owner,omitempty"`
	Places        []lesson.Place  `json:"places,omitempty"` // on code: the first few that are open, or else that fired
	PlacesOmitted int             `json:"places_omitted,omitempty"`
	MoreAnswers   []MoreAnswer    `json:"more_answers,omitempty"` // on code: those for other matches

	LastAnswer *analysis.LastAnswer `json:"last_answer,omitempty"` // of an unanswered one

	Firing   lesson.Firing  `json:"-"`
	RepoPath string         `json:"-"` // Path, from the top of the repository
	Open     []lesson.Place `json:"-"` // all the places that no answer covers
	Folder   string         `json:"-"` // on code: where its answers go, from the top of the repository
	Flags    string         `json:"-"` // and what `multidim answer` needs to find it
	Used     []Answer       `json:"-"` // those that cover a place
	placed   []Placed
	Why      string `json:"-"` // they are open; it completes "the lesson …"
}

// A MoreAnswer is a further answer to a lesson.
type MoreAnswer struct {
	Answer     string `json:"answer"`
	AnsweredIn string `json:"answered_in"`
}

const (
	maxPlaces = 10   // as many as a reviewer will look at
	maxText   = 2000 // characters of a lesson or an answer: several paragraphs
	maxNote   = 400  // characters of an owner or a source
)

// NewStanding returns how a firing stands before any answer is looked at.
func NewStanding(f lesson.Firing) Standing {
	l := f.Lesson
	s := Standing{ID: l.ID, State: Unanswered, Firing: f, Severity: l.Severity, Evidence: l.Evidence,
		Question: text.Cut(l.Question, maxText), Incident: text.Cut(l.Incident(), maxText), Advice: text.Cut(l.Advice, maxText),
		Source: text.Clip(l.Source, maxNote), Owner: text.Clip(l.Owner, maxNote)}
	s.setPlaces(f.Places)
	forbidden := f.Forbidden()
	if len(forbidden) > 0 {
		s.Forbid, s.Question, s.Evidence = true, "", nil
	}
	if !f.NeedsAnswer() {
		s.State = Suggested
	} else if s.Forbid {
		s.State, s.Open = Repeated, forbidden
		s.setPlaces(forbidden)
	}
	if f.Origin == lesson.Personal {
		s.Personal, s.Evidence = true, nil
	}
	return s
}

func (s *Standing) setPlaces(places []lesson.Place) {
	s.RepoPath, s.Line = places[0].Path, places[0].Line
	if s.RepoPath != "" {
		s.Places, s.PlacesOmitted = slice.First(places, maxPlaces), max(0, len(places)-maxPlaces)
	}
}

// SetAnswer notes an answer that counts, and the path of the file that holds it.
func (s *Standing) SetAnswer(answer, in string) {
	s.State, s.Answer, s.AnsweredIn = Answered, text.Cut(strings.TrimSpace(answer), maxText), in
	if DoesNotApply(answer) {
		s.State = NotApplicable
	}
}

// Placed is an answer, and the first place that it covers.
type Placed struct {
	Answer string
	Place  lesson.Place
}

// AnswersInPlace returns each answer that counts.
func (s Standing) AnswersInPlace() []Placed {
	if len(s.placed) == 0 && s.Answer != "" {
		return []Placed{{s.Answer, lesson.Place{Path: s.RepoPath, Line: s.Line}}}
	}
	return s.placed
}

// IsSuggested reports whether the lesson needs no answer, and has none.
func (s Standing) IsSuggested() bool { return s.State == Suggested }

// IsUnanswered reports whether the lesson still needs an answer.
func (s Standing) IsUnanswered() bool { return s.State == Unanswered }

// IsOpen reports whether the work must still be answered for or changed.
func (s Standing) IsOpen() bool { return s.State == Unanswered || s.State == Repeated }

// maxShown is how many characters of a lesson's text a finding has, so that one lesson cannot flood a report.
const maxShown = 400

// Finding words the fault of a lesson that lacks an answer, for the reason why. cause says what set it off.
func Finding(l *lesson.Lesson, line int, why, cause string) analysis.Finding {
	f := analysis.TrapUnanswered.At(analysis.TrapAnswers, l.ID, line,
		"lesson %s %s: \"%s\" (%s)", text.OneLine(l.ID), why, text.Clip(l.Question, maxShown), cause)
	f.Guidance = text.Clip(l.Guidance(), 2*maxShown)
	return about(l, f)
}

// Repetition words the fault of code that a lesson forbids. It leads with the advice.
func Repetition(l *lesson.Lesson, line int, cause string) analysis.Finding {
	advice := text.Clip(text.AsSentence(cmp.Or(l.Advice, "Change this code")), maxShown)
	return about(l, analysis.TrapRepeated.At(analysis.TrapAnswers, l.ID, line, "%s Lesson %s forbids it (%s)", advice, text.OneLine(l.ID), cause))
}

func about(l *lesson.Lesson, f analysis.Finding) analysis.Finding {
	f.Incident = text.Clip(l.Incident(), 2*maxShown)
	if l.Severity == lesson.Low {
		f.Verdict = analysis.Warning
	}
	return f
}

// MendFirst comes before the way to answer a lesson on code.
const MendFirst = "mend the code, which clears the lesson; if it is right as it is, "
