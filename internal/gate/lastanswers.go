package gate

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/rules"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	maxLastAnswer  = 600  // characters: enough to see what was said; its file has the rest
	maxBrokenNamed = 5    // broken answer files that get a notice of their own
	documentTop    = 1000 // bytes in which a document gives its own date, if it does
)

// LastAnswers returns the latest real answer to each of the traps, by id. It looks in the
// project's answer files, and in the Lessons sections of the named documents. The project
// must not hold the work that is being asked. The notices name broken answer files.
func LastAnswers(p *check.Project, traps []frame.Trap, documents []string) (last map[string]*analysis.LastAnswer, notices []string) {
	last = map[string]*analysis.LastAnswer{}
	if len(traps) == 0 {
		return last, nil
	}
	settings := p.Catalog.Settings
	names := answerNames(p.Files, settings)
	naming := documentsNaming(p, traps, documents)
	var broken []*catalog.Problem
	for i, trap := range traps {
		folder := settings.AnswersOf(trap.ID)
		files := readAnswerFiles(p.Files, slice.Keep(names, func(name string) bool { return catalog.SameName(path.Dir(name), folder) }))
		for _, f := range files {
			if f.Problem != nil {
				broken = append(broken, f.Problem)
			}
		}
		answer, inDocument := latestInFiles(files, trap, settings), latestInDocuments(naming[i], trap)
		if answer == nil || inDocument != nil && inDocument.Date > answer.Date {
			answer = inDocument
		}
		if answer != nil {
			answer.Text, answer.Path = text.Cut(strings.TrimSpace(answer.Text), maxLastAnswer), p.Shown(answer.Path)
			last[trap.ID] = answer
		}
	}
	for _, problem := range broken[:min(len(broken), maxBrokenNamed)] {
		notices = append(notices, fmt.Sprintf("an earlier answer is broken, and is left out: %v; %s", problem, problem.Fix))
	}
	if more := len(broken) - maxBrokenNamed; more > 0 {
		notices = append(notices, fmt.Sprintf("%d more of the earlier answers are broken", more))
	}
	return last, notices
}

// latestInFiles goes by a file's time, or by the date in its name if it gives none.
func latestInFiles(files []AnswerFile, trap frame.Trap, settings catalog.Settings) *analysis.LastAnswer {
	files = slice.Keep(files, func(f AnswerFile) bool { return f.Problem == nil })
	for i, f := range files {
		if f.Time.IsZero() {
			files[i].Time, _ = time.Parse(time.DateOnly, dateIn(path.Base(f.Name)))
		}
	}
	slices.SortFunc(files, func(a, b AnswerFile) int { return cmp.Or(b.Time.Compare(a.Time), byNumbers(b.Name, a.Name)) })
	for _, f := range files {
		if rules.WhyNoAnswer(rules.Lesson{Statement: trap.Statement, Question: trap.Question, Filler: settings.Filler}, f.Text) != "" {
			continue
		}
		answer := &analysis.LastAnswer{Text: f.Text, Path: f.Name}
		if !f.Time.IsZero() {
			answer.Date = f.Time.UTC().Format(time.DateOnly)
		}
		return answer
	}
	return nil
}

// A namingDocument holds a trap's id or question, so it may answer it. It is parsed only if no later one does.
type namingDocument struct {
	name, date string
	judge      func() check.Judgment
}

// documentsNaming returns the documents that name each of the traps.
func documentsNaming(p *check.Project, traps []frame.Trap, names []string) [][]namingDocument {
	var ids, questions []string
	for _, trap := range traps {
		ids, questions = append(ids, text.Lower(trap.ID)), append(questions, text.Lower(trap.Question))
	}
	documents := make([]namingDocument, len(names))
	named := parallel.Map(len(names), func(i int) (named []int) {
		data, _ := p.Read(names[i]) // check reports a document that cannot be read
		content, _ := text.Decode(data)
		lowered := text.Lower(content.Text)
		for t := range traps {
			if strings.Contains(lowered, ids[t]) || strings.Contains(lowered, questions[t]) {
				named = append(named, t)
			}
		}
		if len(named) > 0 {
			date := cmp.Or(dateIn(names[i]), ownDate(lowered))
			documents[i] = namingDocument{names[i], date, sync.OnceValue(func() check.Judgment { return p.Judge(names[i]) })}
		}
		return named
	})
	byTrap := make([][]namingDocument, len(traps))
	for i := range named {
		for _, t := range named[i] {
			byTrap[t] = append(byTrap[t], documents[i])
		}
	}
	return byTrap
}

// latestInDocuments goes by the documents' dates, and by their numbers where one has none.
func latestInDocuments(documents []namingDocument, trap frame.Trap) *analysis.LastAnswer {
	slices.SortFunc(documents, func(a, b namingDocument) int {
		return cmp.Or(strings.Compare(b.date, a.date), byNumbers(b.name, a.name))
	})
	dated := slice.Keep(documents, func(d namingDocument) bool { return d.date != "" })
	latest, undated := firstAnswer(dated, trap), firstAnswer(documents[len(dated):], trap)
	if latest == nil || undated != nil && byNumbers(undated.Path, latest.Path) > 0 {
		return undated
	}
	return latest
}

func firstAnswer(documents []namingDocument, trap frame.Trap) *analysis.LastAnswer {
	for _, d := range documents {
		for _, answer := range d.judge().Answers([]frame.Trap{trap}) {
			if answer.Why == "" {
				return &analysis.LastAnswer{Text: answer.Text, Path: d.name, Date: d.date}
			}
		}
	}
	return nil
}

var (
	isoDate      = text.LazyRegexp(`\d{4}-[01]\d-[0-3]\d`)
	labelledDate = text.LazyRegexp(`\b(?:date|created|datum|fecha)\W{1,10}\d{4}-\d\d-\d\d`)
)

// dateIn returns the first date of the form 2026-05-03 in s, or "".
func dateIn(s string) string { return strings.Clone(isoDate().FindString(s)) }

// ownDate returns the date in a field at the top of a document. Any other may be a deadline or an incident's.
func ownDate(lowered string) string {
	return dateIn(labelledDate().FindString(lowered[:min(len(lowered), documentTop)]))
}

// byNumbers orders names so that "9-a" comes before "10-b".
func byNumbers(a, b string) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	digits := func(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
	return cmp.Or(digits(a[same:])-digits(b[same:]), strings.Compare(a, b))
}

// AddLastAnswers gives each unanswered lesson of a result, and its finding, the answer that the
// project gave last. If no lesson is unanswered it reads nothing, and does not call documents.
func AddLastAnswers(r *check.Result, p *check.Project, documents func() []string) {
	traps := unansweredIn(r, p.Rules)
	if len(traps) == 0 {
		return
	}
	var names []string
	if r.Checked > 0 { // a change to code alone is no reason to read every document
		names = documents()
	}
	last, notices := LastAnswers(p, traps, names)
	r.Notices = append(r.Notices, notices...)
	for i, lesson := range r.Lessons {
		if lesson.State == check.Unanswered {
			r.Lessons[i].LastAnswer = last[lesson.Trap]
		}
	}
	for _, f := range r.Files {
		for i, finding := range f.Findings {
			if finding.Code == analysis.TrapUnanswered {
				f.Findings[i].LastAnswer = last[finding.Item]
			}
		}
	}
}

// unansweredIn returns each trap that the result lacks an answer to, once.
func unansweredIn(r *check.Result, judged *check.Rules) (traps []frame.Trap) {
	seen := map[string]bool{}
	for _, lesson := range r.Lessons {
		if lesson.State != check.Unanswered || seen[lesson.Trap] {
			continue
		}
		seen[lesson.Trap] = true
		f := judged.Catalog.TrapFile(lesson.Trap)
		if f == nil && judged.Added != nil {
			f = judged.Added.TrapFile(lesson.Trap)
		}
		if f != nil {
			traps = append(traps, asked(f.Trap))
		}
	}
	return traps
}

// AllDocuments returns the function that lists a project's documents for AddLastAnswers.
func AllDocuments(p *check.Project) func() []string {
	return func() []string {
		names, _ := p.Documents(nil) // a reminder is never worth failing for
		return names
	}
}
