package rules

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// A Lesson is what an answer is judged against.
type Lesson struct {
	Statement, Question string
	Subject             string   // of the work that is asked; may be empty
	Filler              []string // the team's own stock phrases

	Evidence []string               // the kinds of which an answer must hold one
	HasFile  func(path string) bool // nil if no files are at hand
}

// LessonOf returns what an answer to one of a frame's traps is judged against.
func LessonOf(f *frame.Frame, trap frame.Trap) Lesson {
	return Lesson{trap.Statement, trap.Question, f.Subject, f.Filler, trap.Evidence, f.HasFile}
}

// NoAnswer is the reason where nothing was written at all.
const NoAnswer = "has no answer"

var (
	notApplicable = text.LazyRegexp(`(?i)^\W*(n/a\b|n\.a\.|na\s*([,:;.(—–-]\B|$)|([\pL'’]+ ){0,3}(does not apply|doesn.t apply|not applicable|not relevant|irrelevant))`)

	// beforeReason matches all that leads up to a reason: a conjunction, or failing that a pause.
	beforeReason = text.LazyRegexp(`(?is)^(?:.*?\b(?:because|since)\b|(?:[\pL ]*?(?:[,:;.(—–\n-]|\bas\b))?)\W*`)

	denies  = text.LazyRegexp(`(?i)\b(no|not|never|nothing|none)\b|n't\b`)
	because = text.LazyRegexp(`(?i)\b(because|since)\b`)
)

// DoesNotApply reports whether an answer says that its lesson does not apply, with a reason or without.
func DoesNotApply(answer string) bool { return notApplicable().MatchString(answer) }

// reasonIn returns the reason that an answer gives, or "".
func reasonIn(answer string) string {
	opening := notApplicable().FindString(answer)
	if opening == "" && !because().MatchString(answer) {
		return ""
	}
	return beforeReason().ReplaceAllString(strings.TrimRight(answer[len(opening):], ".!) \n"), "")
}

// isPlainReason reports whether general words give a reason: they are content, or deny that something takes place.
func isPlainReason(classifier substance.Classifier, reason string) bool {
	result, terms := classifier.Classify(reason), substance.TermsOf(reason)
	return !result.Hollow() || terms.Negated && terms.Literal && !result.Stock && !DoesNotApply(reason)
}

// WhyNoAnswer returns "" if answer answers the lesson. Otherwise it returns words
// that complete "the lesson …", such as "has only filler for an answer".
func WhyNoAnswer(lesson Lesson, answer string) string {
	if why := whyHollow(lesson, answer); why != "" || len(lesson.Evidence) == 0 || DoesNotApply(answer) || holdsEvidence(lesson, answer) {
		return why
	}
	return "is answered without its evidence, which is " + catalog.EvidenceInWords(lesson.Evidence)
}

func whyHollow(lesson Lesson, answer string) string {
	if text.Blank(answer) {
		return NoAnswer
	}
	classifier := substance.NewClassifier(lesson.Subject, lesson.Filler)
	result, terms := classifier.Classify(answer), substance.TermsOf(answer)
	switch {
	case slices.Contains([]string{"never", "nobody", "no one", "nowhere", "both", "neither"}, words.Key(answer)):
		return "" // all there is to say to a when, a who, a where or a which
	case len(terms.Stems) == 0 && isPlainReason(classifier, reasonIn(answer)):
		return "" // a reason may be given in general words alone
	case result.StandIn != "":
		return "has only " + text.Quote(answer) + " for an answer"
	case result.MostlyFiller() || len(terms.Stems) == 0:
		return "has only filler for an answer"
	}
	idea, statement, question := words.NewIdea(answer), lesson.Statement, lesson.Question
	for _, given := range []string{question, statement, statement + " " + question, question + " " + statement, lesson.Subject} {
		if idea.Key == words.Key(given) {
			return "is answered with the frame's own words"
		}
	}
	// The question's words turned into a statement are a bare yes, also after "because".
	// A denial tells something, and so does picking one of two.
	asked := substance.TermsOf(question)
	borrowed := terms.Shared(asked, substance.TermsOf(statement)) == len(terms.Stems)
	givesReason := because().MatchString(answer) && terms.Shared(asked) < len(terms.Stems)
	if terms.English && borrowed && !givesReason && !denies().MatchString(answer) && !terms.Figure && !asked.Choice {
		return "is answered with its own question"
	}
	return ""
}
