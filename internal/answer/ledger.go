package answer

import (
	"cmp"
	"slices"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// A Ledger holds the answers that some work gives. The gate, a held command and `answer` all go by it.
type Ledger struct {
	Standard
	Given Filed

	// Earlier returns what was said before the work, to any lesson. It is called at most once, when an answer is to be judged.
	Earlier func() []Answer

	// Shown turns a path from the top of the repository into the one that the user knows.
	Shown func(path string) string

	earlier map[string]bool // the ideas of those texts
}

// Judge says how a firing stands: which answers count, and which of its places they leave open.
func (l *Ledger) Judge(f lesson.Firing) Standing {
	s := NewStanding(f)
	if !f.NeedsAnswer() {
		return s
	}
	sound := slice.Keep(l.Given.To(f.Lesson), func(a Answer) bool { return l.Fault(f.Lesson, a) == "" })
	s.Open = slice.Keep(f.Places, func(p lesson.Place) bool {
		return !slices.ContainsFunc(sound, func(a Answer) bool { return a.Covers(p) })
	})
	if len(s.Open) > 0 {
		s.Why = l.whyOpen(f.Lesson, s.Open[0])
		s.setPlaces(s.Open)
	}
	for _, a := range sound {
		if len(s.Open) == 0 && s.State == Unanswered && a.Covers(f.Places[0]) {
			s.SetAnswer(a.Text, l.Shown(a.Path))
		} else {
			s.MoreAnswers = append(s.MoreAnswers, MoreAnswer{text.Cut(a.Text, maxText), l.Shown(a.Path)})
		}
	}
	return s
}

func (l *Ledger) whyOpen(asked *lesson.Lesson, place lesson.Place) string {
	given := l.Given.To(asked)
	if a, ok := slice.Find(given, func(a Answer) bool { return a.Covers(place) }); ok {
		return l.Fault(asked, a) + ", in " + text.OneLine(l.Shown(a.Path))
	}
	if len(given) > 0 {
		return "is answered for other files only"
	}
	return NoAnswer
}

// Fault returns "" if an answer counts, and otherwise words that complete "the lesson …".
func (l *Ledger) Fault(asked *lesson.Lesson, a Answer) string {
	if why := cmp.Or(a.Why, l.Standard.Fault(asked, a.Text)); why != "" {
		return why
	}
	if l.earlier == nil {
		l.earlier = map[string]bool{}
		for _, old := range l.Earlier() {
			l.earlier[words.Key(old.Text)] = true
		}
	}
	if l.earlier[words.Key(a.Text)] {
		return "is answered with a copy of an earlier answer"
	}
	return ""
}

// Since returns the ledger of only a part of the work. The answers that are not of that part count as earlier ones.
func (l *Ledger) Since(isOfPart func(Answer) bool) *Ledger {
	var before []Answer
	part := *l
	part.Given, part.earlier = Filed{}, nil
	part.Earlier = func() []Answer { return append(before, l.Earlier()...) }
	for key, answers := range l.Given {
		part.Given[key] = slice.Keep(answers, isOfPart)
		before = append(before, slices.DeleteFunc(slices.Clone(answers), isOfPart)...)
	}
	return &part
}
