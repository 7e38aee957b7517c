package gate

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/alike"
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
)

// newFindings returns the findings that the document's earlier version does not
// excuse. That version is judged under its own name, and so by its own table and template.
func (set *editedSet) newFindings(name string, now check.Judgment) []analysis.Finding {
	earlierName, existed := set.earlier[name]
	if !existed || len(now.Findings) == 0 || now.Document == nil {
		return now.Findings
	}
	was := set.before.Judge(earlierName)
	if was.Document == nil || isAnotherDecision(was, now) {
		return now.Findings
	}
	excuses := map[analysis.Identity]int{}
	for _, f := range was.Findings {
		if f.Code != analysis.DocumentUnreadable {
			excuses[f.Identity()]++
		}
	}
	same := map[[2]string]bool{}
	return slice.Keep(now.Findings, func(f analysis.Finding) bool {
		excuses[f.Identity()]--
		if excuses[f.Identity()] < 0 {
			return true
		}
		part := [2]string{f.Section, f.Item}
		if _, known := same[part]; !known {
			same[part] = isSamePart(was, now, f)
		}
		return !same[part]
	})
}

// newAnswers returns what a document says to each of the lessons. One that it had answered before, it answered for other code.
func (set *editedSet) newAnswers(name string, now check.Judgment, fired []lesson.Firing) []answer.Answer {
	answers := now.Answers(fired)
	earlierName, existed := set.earlier[name]
	if !existed || !slices.ContainsFunc(answers, func(a answer.Answer) bool { return a.Why == "" }) {
		return answers
	}
	had := set.before.Judge(earlierName).RealAnswers(slice.Map(fired, func(f lesson.Firing) *lesson.Lesson { return f.Lesson }))
	for i, f := range fired {
		if had[f.Lesson] != "" && answers[i].Why == "" {
			answers[i].Why = answer.OnlyEdited
		}
	}
	return answers
}

// isAnotherDecision reports whether a new record was written over the old one:
// the decision is another, and so is the title or most of the rest.
func isAnotherDecision(was, now check.Judgment) bool {
	title := func(j check.Judgment) alike.Bag { return wordingOf(j.Document.Claim.Request.Subject) }
	return !decisionOf(was).KeptIn(decisionOf(now)) && (!title(was).KeptIn(title(now)) || !wholeOf(was).KeptIn(wholeOf(now)))
}

// isSamePart reports whether the part that a finding is about is mostly as it was.
func isSamePart(was, now check.Judgment, f analysis.Finding) bool {
	if f.Section == analysis.TrapAnswers {
		return decisionOf(was).Likeness(decisionOf(now)) >= alike.Mostly
	}
	before, after := partOf(was, f), partOf(now, f)
	if len(before)+len(after) == 0 {
		return wholeOf(was).KeptIn(wholeOf(now)) // it is about something that is not there
	}
	return before.Likeness(after) >= alike.Mostly
}

func wholeOf(j check.Judgment) alike.Bag { return wordingOf(j.Document.Source.Text) }

// decisionOf returns the text that lessons fire on. An analysis has its subject and its synthesis.
func decisionOf(j check.Judgment) alike.Bag {
	request := j.Document.Claim.Request
	parts := []string{request.Subject}
	for _, passage := range request.Text.Decision {
		if passage.Line != request.SubjectLine {
			parts = append(parts, passage.Text)
		}
	}
	return wordingOf(strings.Join(parts, "\n"))
}

// partOf returns the section that a finding is about, or the item if it names one that has an id of its own.
func partOf(j check.Judgment, f analysis.Finding) alike.Bag {
	if f.Anchor != "" {
		return wordingOf(f.Anchor)
	}
	for _, prose := range j.Analysis.Prose {
		if prose.Section == f.Section {
			var all strings.Builder
			for paragraph := range prose.Paragraphs {
				all.WriteString(paragraph.Text + "\n")
			}
			return wordingOf(all.String())
		}
	}
	section, _ := analysis.SectionNamed(f.Section)
	part := j.Analysis.Sections.Get(f.Section)
	for _, item := range part.Items {
		if f.Item != "" && item.Get(section.IDField).Text == f.Item {
			return wordingOf(item.Joined())
		}
	}
	return wordingOf(part.Joined())
}
