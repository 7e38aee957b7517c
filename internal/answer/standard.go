package answer

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// A Standard is what an answer is judged against, beside its lesson.
type Standard struct {
	Subject string   // of the work that is asked; may be empty
	Filler  []string // the team's own stock phrases

	// HasFile says whether a path that an answer gives as evidence exists. If it is nil, any path will do.
	HasFile func(path string) bool
}

// NoAnswer is the reason where nothing was written at all.
const NoAnswer = "has no answer"

var (
	notApplicable = text.LazyRegexp(`(?i)^\W*(n/a\b|n\.a\.|na\s*([,:;.(—–-]\B|$)|([\pL'’]+ ){0,3}(does not apply|doesn.t apply|not applicable|not relevant|irrelevant))`)

	// beforeReason matches all that leads up to a reason: a conjunction, or failing that a pause.
	beforeReason = text.LazyRegexp(`(?is)^(?:.*?\b(?:because|since)\b|(?:[\pL ]*?(?:[,:;.(—–\n-]|\bas\b))?)\W*`)

	denies     = text.LazyRegexp(`(?i)\b(no|not|never|nothing|none)\b|n't\b`)
	statesFact = text.LazyRegexp(`(?i)^\W*(?:none|nobody|no one|nothing|never|all|only|each)\b(?: \pL+){1,4}[:;,]|\b(?:before|after|until|while)(?: \pL+){3}`)
	evades     = text.LazyRegexp(`(?i)\b(?:will|should|may|might|could|would|some\w*|\w*things?|sure|we.ll|i.ll)\b`)
	because    = text.LazyRegexp(`(?i)\b(because|since)\b`)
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

// wordsPerHedge is how rare hedges are in a plain sentence, where "issue" or "address" is meant literally.
const wordsPerHedge = 10

// isPlainFact reports whether general words still say what happens, and when or to what it does not.
func isPlainFact(answer string, terms substance.Terms) bool {
	return terms.Literal && terms.Hedges*wordsPerHedge <= terms.Words && statesFact().MatchString(answer) && !evades().MatchString(answer)
}

// Fault returns "" if answer answers the lesson. Otherwise it returns words
// that complete "the lesson …", such as "has only filler for an answer".
func (s Standard) Fault(l *lesson.Lesson, answer string) string {
	why := s.WhyHollow(l, answer)
	if why == "" && len(l.Evidence) > 0 && !DoesNotApply(answer) && !s.holdsEvidence(l.Evidence, answer) {
		return "is answered without its evidence, which is " + lesson.EvidenceInWords(l.Evidence)
	}
	return why
}

// WhyHollow is Fault without the evidence. An old answer stays one when the file that it names is gone.
func (s Standard) WhyHollow(l *lesson.Lesson, answer string) string {
	if text.Blank(answer) {
		return NoAnswer
	}
	classifier := substance.NewClassifier(s.Subject, s.Filler)
	result, terms := classifier.Classify(answer), substance.TermsOf(answer)
	switch {
	case slices.Contains([]string{"never", "nobody", "no one", "nowhere", "both", "neither"}, words.Key(answer)):
		return "" // all there is to say to a when, a who, a where or a which
	case len(terms.Stems) == 0 && isPlainReason(classifier, reasonIn(answer)):
		return "" // a reason may be given in general words alone
	case len(terms.Stems) == 0 && result.StandIn == "" && !result.Stock && isPlainFact(answer, terms):
		return ""
	case result.StandIn != "":
		return "has only " + text.Quote(answer) + " for an answer"
	case result.MostlyFiller() || len(terms.Stems) == 0:
		return "has only filler for an answer"
	}
	idea, statement, question := words.NewIdea(answer), l.Statement, l.Question
	for _, given := range []string{question, statement, statement + " " + question, question + " " + statement, s.Subject} {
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
