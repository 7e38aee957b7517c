package answer

import (
	"cmp"
	"slices"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A Ledger holds the answers that some work gives. The gate, a held command and `answer` all go by it.
type Ledger struct {
	Standard
	Given Filed

	// Shown turns a path from the top of the repository into the one that the user knows.
	Shown func(path string) string
}

// Judge says how a firing stands: which answers count, and which of its places they leave open.
func (l *Ledger) Judge(f lesson.Firing) Standing {
	s := NewStanding(f)
	if !s.IsUnanswered() {
		return s
	}
	var sound, faulty []*Answer
	for _, a := range l.Given.To(f.Lesson) {
		if l.Fault(f.Lesson, a) == "" {
			sound = append(sound, &a)
		} else {
			faulty = append(faulty, &a)
		}
	}
	c := cover(f.Places, sound)
	s.Open = c.open()
	if len(s.Open) > 0 {
		s.Why = l.whyOpen(f.Lesson, s.Open[0], faulty)
		s.setPlaces(s.Open)
	}
	for _, a := range slice.Keep(sound, func(a *Answer) bool { return c.used[a] }) {
		s.Used = append(s.Used, *a)
		if first := slices.Index(c.by, a); first >= 0 {
			s.placed = append(s.placed, Placed{a.Text, f.Places[first]})
		}
		if len(s.Open) == 0 && a == c.by[0] {
			s.SetAnswer(a.Text, l.Shown(a.Path))
		} else {
			s.MoreAnswers = append(s.MoreAnswers, MoreAnswer{text.Cut(a.Text, maxText), l.Shown(a.Path)})
		}
	}
	return s
}

func (l *Ledger) whyOpen(asked *lesson.Lesson, place lesson.Place, faulty []*Answer) string {
	if a := cover([]lesson.Place{place}, faulty).by[0]; a != nil {
		return l.Fault(asked, *a) + ", in " + text.OneLine(l.Shown(a.Path))
	}
	if slices.ContainsFunc(l.Given.To(asked), func(a Answer) bool { return slices.ContainsFunc(a.Covers, Entry.NamesCode) }) {
		return "is answered for other code only"
	}
	return NoAnswer
}

// Fault returns "" if an answer counts, and otherwise words that complete "the lesson …".
func (l *Ledger) Fault(asked *lesson.Lesson, a Answer) string {
	return cmp.Or(a.Why, l.Standard.Fault(asked, a.Text))
}

// Only returns the ledger with some of its answers.
func (l Ledger) Only(wanted func(Answer) bool) *Ledger {
	all := l.Given
	l.Given = Filed{}
	for key, answers := range all {
		l.Given[key] = slice.Keep(answers, wanted)
	}
	return &l
}

// Since returns what an answer adds to its earlier version: the entries with a text or a hash that the earlier one lacked.
func (a Answer) Since(earlier Answer) Answer {
	had := map[pattern.Digest]bool{0: true}
	for _, e := range earlier.Covers {
		had[e.Digest()] = true
	}
	if added := slice.Keep(a.Covers, func(e Entry) bool { return !had[e.Digest()] }); len(added) > 0 {
		a.Covers = added
	} else {
		a.Covers, a.Why = Everything, OnlyEdited // so that whatever is open is told why
	}
	return a
}

// OnlyEdited is the reason where an answer was there before the work.
const OnlyEdited = "has no answer of its own, only an earlier one that was edited or moved"
