package check

import (
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/doc/rules"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// Answers returns what the document says to each of the lessons, whether or not it sets them off.
func (judged Judgment) Answers(fired []lesson.Firing) []answer.Answer {
	if judged.frame == nil || len(fired) == 0 {
		return nil
	}
	// A document's answers are told apart by the lessons that they name, so all that it might name are offered.
	offered := *judged.frame
	offered.Asked = slices.Concat(fired, offered.Asked)
	items := judged.Document.Analysis(&offered).Sections.Get(analysis.TrapAnswers).Decoded(value.List).Items
	return slice.Map(fired, func(f lesson.Firing) answer.Answer {
		at, why := rules.AnswerAmong(items, &offered, f.Lesson)
		return answer.Answer{Text: at.Joined(), Line: at.Line, Why: why}
	})
}

// noteLessons gives f the lessons that its document was asked, and then those that are suggested to it.
func (judged Judgment) noteLessons(f *File) {
	fired := slices.Concat(judged.frame.Asked, judged.frame.Suggested)
	for i, a := range judged.Answers(fired) {
		s := answer.NewStanding(fired[i])
		s.Path, s.RepoPath = f.Path, f.RepoPath
		if a.Why == "" && !s.Personal {
			s.SetAnswer(a.Text, f.Path)
		}
		if s.State == answer.NotApplicable && fired[i].NeedsAnswer() {
			f.Exemptions = append(f.Exemptions, Exemption{s.ID, text.Clip(a.Text, maxQuote), a.Line})
		}
		f.Lessons = append(f.Lessons, s)
	}
}

// Asked returns, for each document, the lessons of a set that it must answer. All that
// says which documents a lesson fires on goes by this, and so agrees with a check.
func (p *Project) Asked(lessons *lesson.Set, names []string) [][]lesson.Firing {
	return parallel.Map(len(names), func(i int) []lesson.Firing {
		data, err := p.Read(names[i])
		doc, fault := p.Parse(names[i], data)
		if err != nil || !asksLessons(fault) {
			return nil
		}
		request := doc.Claim.Request
		request.Closed = doc.IsClosed()
		return slice.Keep(request.Fire(lessons), lesson.Firing.NeedsAnswer)
	})
}

// AskedOf returns the paths of those of the named documents that must answer each of the lessons.
func (p *Project) AskedOf(lessons []*lesson.Lesson, names []string) map[*lesson.Lesson][]string {
	paths := map[*lesson.Lesson][]string{}
	if !slices.ContainsFunc(lessons, func(l *lesson.Lesson) bool { return len(l.Triggers) > 0 }) {
		return paths
	}
	for i, asked := range p.Asked(lesson.NewSet(lessons...), names) {
		for _, f := range asked {
			paths[f.Lesson] = append(paths[f.Lesson], p.Shown(names[i]))
		}
	}
	return paths
}
