package check

import (
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/rules"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// A State says how a lesson stands.
type State string

const (
	Answered      State = "answered"
	NotApplicable State = "not_applicable"
	Unanswered    State = "unanswered"
	Suggested     State = "suggested" // it may apply, and needs no answer
)

// A Lesson is one question that was put to a document or to a change, and its
// answer. multidim cannot tell whether an answer is true, so a reviewer sees them all.
type Lesson struct {
	Trap       string `json:"trap_id"`
	State      State  `json:"state"`
	Path       string `json:"path"` // of what set it off, from the working directory
	Line       int    `json:"line"`
	Question   string `json:"question"`
	Answer     string `json:"answer"`
	AnsweredIn string `json:"answered_in"`

	Severity      catalog.Severity `json:"severity"`
	Incident      string           `json:"last_time"`
	Advice        string           `json:"advice,omitempty"`
	Evidence      []string         `json:"evidence,omitempty"`
	Owner         string           `json:"owner,omitempty"`
	Places        []Place          `json:"places,omitempty"` // on code: the first MaxPlaces
	PlacesOmitted int              `json:"places_omitted,omitempty"`
	MoreAnswers   []MoreAnswer     `json:"more_answers,omitempty"` // on code: those for other files

	LastAnswer *analysis.LastAnswer `json:"last_answer,omitempty"` // of an unanswered one

	RepoPath string `json:"-"` // Path, from the top of the repository
}

// MaxPlaces is how many places a lesson lists: as many as a reviewer will look at.
const MaxPlaces = 10

// A Place is a line that set a lesson off.
type Place struct {
	Path    string `json:"path"` // from the top of the repository
	Line    int    `json:"line"` // for a removed line, where it was
	Text    string `json:"text,omitempty"`
	Removed bool   `json:"removed,omitempty"`
}

// maxLessonText is how many characters of a lesson or an answer a result keeps: several paragraphs.
const maxLessonText = 2000

// NewLesson returns the unanswered lesson that a trap puts to a file.
func NewLesson(trap frame.Trap, f File) Lesson {
	return Lesson{Trap: trap.ID, State: Unanswered, Path: f.Path, RepoPath: f.RepoPath, Line: trap.Line, Question: text.Cut(trap.Question, maxLessonText),
		Severity: trap.Severity, Incident: text.Cut(trap.Incident(), maxLessonText), Advice: text.Cut(trap.Advice, maxLessonText),
		Evidence: trap.Evidence, Owner: text.Clip(trap.Owner, maxQuote)}
}

// SetAnswer notes a real answer, and the path of the file that holds it.
func (l *Lesson) SetAnswer(answer, in string) {
	l.State, l.Answer, l.AnsweredIn = Answered, text.Cut(strings.TrimSpace(answer), maxLessonText), in
	if rules.DoesNotApply(answer) {
		l.State = NotApplicable
	}
}

// A MoreAnswer is a further answer to a lesson.
type MoreAnswer struct {
	Answer     string `json:"answer"`
	AnsweredIn string `json:"answered_in"`
}

// AddAnswer notes a further answer, which leaves the lesson's state as it is.
func (l *Lesson) AddAnswer(answer, in string) {
	l.MoreAnswers = append(l.MoreAnswers, MoreAnswer{text.Cut(answer, maxLessonText), in})
}

// An Answer is what a document says to one trap.
type Answer struct {
	Trap frame.Trap
	Text string
	Line int
	Why  string // it is no answer; "" if it is one
}

// Answers returns what the document says to each of the traps, whether or not it sets them off.
func (judged Judgment) Answers(traps []frame.Trap) []Answer {
	if judged.frame == nil || len(traps) == 0 {
		return nil
	}
	// A document's answers are told apart by the traps that they name, so all that it might name are offered.
	asked := *judged.frame
	asked.Traps = slices.Concat(traps, asked.Traps)
	items := judged.Document.Analysis(&asked).Sections.Get(analysis.TrapAnswers).Decoded(value.List).Items
	answers := make([]Answer, len(traps))
	for i, trap := range traps {
		at, why := rules.AnswerAmong(items, &asked, trap)
		answers[i] = Answer{trap, at.Joined(), at.Line, why}
	}
	return answers
}

// lessons returns the lessons that the document, which is f, was asked, and then those that are suggested to it.
func (judged Judgment) lessons(f File) []Lesson {
	var lessons []Lesson
	for i, answer := range judged.Answers(slices.Concat(judged.frame.Traps, judged.frame.Suggested)) {
		lesson := NewLesson(answer.Trap, f)
		if i >= len(judged.frame.Traps) {
			lesson.State = Suggested
		}
		if answer.Why == "" {
			lesson.SetAnswer(answer.Text, f.Path)
		}
		lessons = append(lessons, lesson)
	}
	return lessons
}

// IsSuggested reports whether the lesson needs no answer, and has none.
func (l Lesson) IsSuggested() bool { return l.State == Suggested }

// suggestionsLast orders lessons so that an output which is cut short loses the suggestions first.
func suggestionsLast(lessons []Lesson) []Lesson {
	return append(slices.DeleteFunc(slices.Clone(lessons), Lesson.IsSuggested), slice.Keep(lessons, Lesson.IsSuggested)...)
}

// EvidenceIn returns the test for a path that an answer gives as evidence. The
// path may start at the repository's top or at the store's folder, which files is.
// A folder counts only if it is written with a slash, since many are named by plain words.
func EvidenceIn(files *source.Tree, settings catalog.Settings) func(string) bool {
	top, answers := files.Top(), files.FromTop(settings.AnswersFolder())
	return func(written string) bool {
		name := path.Clean(strings.TrimLeft(written, "/"))
		for strings.HasPrefix(name, "../") {
			name = name[len("../"):] // a document links from its own folder
		}
		return name != "." && slices.ContainsFunc([]string{name, files.FromTop(name)}, func(name string) bool {
			info, err := top.Stat(name)
			return err == nil && (!info.IsDir() || strings.Contains(written, "/")) && top.Holds(name) && !source.Within(name, answers)
		})
	}
}
