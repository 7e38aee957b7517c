package check

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A Past is what a project's answer files, and the Lessons sections of its documents, say to some lessons.
type Past struct {
	Notices []string // they name the files that are broken

	project   *Project
	files     answer.Filed
	documents map[*lesson.Lesson][]namingDocument
}

// A namingDocument holds a lesson's id or question, so it may answer it. It is judged only on demand.
type namingDocument struct {
	path    string
	date    time.Time
	answers func() map[*lesson.Lesson]string // the real ones
}

// Past reads the answer files of the lessons, and skims the named documents for them.
func (p *Project) Past(lessons []*lesson.Lesson, documents []string) *Past {
	past := &Past{project: p, documents: map[*lesson.Lesson][]namingDocument{}}
	if len(lessons) == 0 {
		return past
	}
	folder := p.Catalog.Settings.Answers
	files, broken := folder.Read(p.Files, folder.List(p.Files, lessons...))
	past.files, past.Notices = files, answer.Broken(broken)

	names := slice.Map(lessons, func(l *lesson.Lesson) [2]string { return [2]string{text.Lower(l.ID), text.Lower(l.Question)} })
	skimmed := make([]namingDocument, len(documents))
	named := parallel.Map(len(documents), func(i int) (named []*lesson.Lesson) {
		data, _ := p.Read(documents[i]) // check reports a document that cannot be read
		content, _ := text.Decode(data)
		lowered := text.Lower(content.Text)
		for n, l := range lessons {
			if strings.Contains(lowered, names[n][0]) || strings.Contains(lowered, names[n][1]) {
				named = append(named, l)
			}
		}
		if len(named) > 0 {
			answers := sync.OnceValue(func() map[*lesson.Lesson]string { return p.Judge(documents[i]).RealAnswers(named) })
			skimmed[i] = namingDocument{p.Files.FromTop(documents[i]), cmp.Or(dateIn(documents[i]), ownDate(lowered)), answers}
		}
		return named
	})
	for i := range named {
		for _, l := range named[i] {
			past.documents[l] = append(past.documents[l], skimmed[i])
		}
	}
	return past
}

// To returns every answer to a lesson: those in files, the newest first, and then the real ones in documents.
func (past *Past) To(l *lesson.Lesson) []answer.Answer {
	documents := past.documents[l]
	inDocuments := parallel.Map(len(documents), func(i int) answer.Answer { return documents[i].answerTo(l) })
	return slice.Keep(append(past.inFiles(l), inDocuments...), func(a answer.Answer) bool { return a.Text != "" })
}

// inFiles goes by a file's time, or by the date in its name if it gives none.
func (past *Past) inFiles(l *lesson.Lesson) []answer.Answer {
	answers := slices.Clone(past.files.To(l))
	for i, a := range answers {
		answers[i].Time = cmp.Or(a.Time, dateIn(path.Base(a.Path)))
	}
	slices.SortFunc(answers, func(a, b answer.Answer) int { return cmp.Or(b.Time.Compare(a.Time), byNumbers(b.Path, a.Path)) })
	return answers
}

// answerTo returns an answer without text unless the document gives a real one.
func (d namingDocument) answerTo(l *lesson.Lesson) answer.Answer {
	return answer.Answer{Text: d.answers()[l], Path: d.path, Time: d.date}
}

// RealAnswers returns those of the document's answers to the lessons that are not hollow.
func (judged Judgment) RealAnswers(lessons []*lesson.Lesson) map[*lesson.Lesson]string {
	real := map[*lesson.Lesson]string{}
	for i, a := range judged.Answers(slice.Map(lessons, func(l *lesson.Lesson) lesson.Firing {
		asked := l.Clone()
		asked.Evidence = nil // an answer stays what it was when the file that it names is gone
		return lesson.Firing{Lesson: asked}
	})) {
		if a.Why == "" {
			real[lessons[i]] = strings.Clone(a.Text) // or it would keep the whole document in memory
		}
	}
	return real
}

// Last returns the latest real answer to a lesson, or nil.
func (past *Past) Last(l *lesson.Lesson) *analysis.LastAnswer {
	standard := answer.Standard{Filler: past.project.Catalog.Settings.Filler}
	latest, _ := slice.Find(past.inFiles(l), func(a answer.Answer) bool {
		return standard.WhyHollow(l, a.Text) == "" && a.IsBorneOutBy(past.project.Files.Top())
	})
	if inDocument := past.lastInDocuments(l); latest.Text == "" || inDocument.Time.After(latest.Time) {
		latest = inDocument
	}
	if latest.Text == "" {
		return nil
	}
	const maxShown = 600 // characters: enough to see what was said; its file has the rest
	last := &analysis.LastAnswer{Text: text.Cut(strings.TrimSpace(latest.Text), maxShown), Path: past.project.ShownFromTop(latest.Path)}
	if !latest.Time.IsZero() {
		last.Date = latest.Time.UTC().Format(time.DateOnly)
	}
	return last
}

// lastInDocuments goes by the documents' dates, and by their numbers where one has none.
func (past *Past) lastInDocuments(l *lesson.Lesson) answer.Answer {
	documents := slices.SortedFunc(slices.Values(past.documents[l]), func(a, b namingDocument) int {
		return cmp.Or(b.date.Compare(a.date), byNumbers(b.path, a.path))
	})
	var dated, undated answer.Answer
	for _, d := range documents {
		if d.date.IsZero() && undated.Text == "" {
			undated = d.answerTo(l)
		} else if !d.date.IsZero() && dated.Text == "" {
			dated = d.answerTo(l)
		}
	}
	if dated.Text == "" || undated.Text != "" && byNumbers(undated.Path, dated.Path) > 0 {
		return undated
	}
	return dated
}

var (
	isoDate      = text.LazyRegexp(`\d{4}-[01]\d-[0-3]\d`)
	labelledDate = text.LazyRegexp(`\b(?:date|created|datum|fecha)\W{1,10}\d{4}-\d\d-\d\d`)
)

// dateIn returns the first date of the form 2026-05-03 in s, or the zero time.
func dateIn(s string) time.Time {
	date, _ := time.Parse(time.DateOnly, isoDate().FindString(s))
	return date
}

// ownDate returns the date in a field at the top of a document. Any other may be a deadline or an incident's.
func ownDate(lowered string) time.Time {
	const top = 1000 // bytes
	return dateIn(labelledDate().FindString(lowered[:min(len(lowered), top)]))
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

// AddLastAnswers gives each unanswered lesson, and its finding, the answer that p gave last. p must not
// hold the work that is being asked. If no lesson is unanswered it reads nothing, and does not call documents.
func (r *Result) AddLastAnswers(p *Project, documents func() []string) {
	unanswered := map[string]*lesson.Lesson{}
	for _, s := range slice.Keep(r.Lessons, answer.Standing.IsUnanswered) {
		unanswered[s.ID] = s.Firing.Lesson
	}
	var names []string
	if len(unanswered) > 0 && r.Checked > 0 { // a change to code alone is no reason to read every document
		names = documents()
	}
	past, last := p.Past(slices.Collect(maps.Values(unanswered)), names), map[string]*analysis.LastAnswer{}
	for id, l := range unanswered {
		last[id] = past.Last(l)
	}
	r.Notices = append(r.Notices, past.Notices...)
	for i, s := range r.Lessons {
		if s.IsUnanswered() {
			r.Lessons[i].LastAnswer = last[s.ID]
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

// mayHoldAnswers returns the project's documents, less those in which a check has just found no Lessons section.
func (p *Project) mayHoldAnswers(checked *Result, checkedAll bool) []string {
	hasLessons := map[string]bool{}
	for _, f := range checked.Files {
		hasLessons[p.NameOf(f.Path)] = f.HasLessons
	}
	names := slices.Sorted(maps.Keys(hasLessons))
	if !checkedAll {
		names = p.AllDocuments()
	}
	return slice.Keep(names, func(name string) bool {
		has, known := hasLessons[name]
		return has || !known
	})
}
