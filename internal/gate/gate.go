// Package gate judges a change by the rules of its base. The change can add to
// those rules and cannot take from them. Its documents answer only for what it
// makes worse, and its code for the lessons that it sets off.
//
// It sees both versions through package source, so the working tree and a
// commit get the same verdict.
package gate

import (
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
)

// A Result is what a check found, and what the change does to the store.
type Result struct {
	check.Result
	Base       string           `json:"base,omitempty"`
	Changes    []catalog.Change `json:"store_changes,omitempty"`
	Questioned []Questioned     `json:"questioned,omitempty"`

	// The two halves of Files and Lessons: the lessons on code, and the documents with the store's faulty files.
	Code      []Question   `json:"-"`
	Documents []check.File `json:"-"`

	IsChange bool `json:"-"` // also before the first commit, when there is no Base
	Edits    int  `json:"-"` // files that the change touches
}

// Judge gives the change its verdict. The gate must be in a repository.
func (g *Gate) Judge() (*Result, error) {
	if g.noBase != "" {
		g.notice("only what is uncommitted was judged, because %s", g.noBase)
	}
	if !g.HasStore && !g.options.Purpose.makesDo() {
		g.notice(check.NoStore)
	}
	if err := g.compare(); err != nil {
		return nil, err
	}
	if err := g.checkBase(); err != nil {
		return nil, err
	}
	fired, err := g.fire()
	if err != nil {
		return nil, err
	}
	ledger := g.ledger(g.change)
	names, documents, err := g.judgeDocuments(slice.Keep(fired, lesson.Firing.NeedsAnswer), ledger)
	if err != nil {
		return nil, err
	}
	r := &Result{Base: string(g.base), Changes: g.storeChanges(), IsChange: true, Edits: len(g.whole.Edits),
		Code: g.ask(fired, ledger), Documents: append(documents, g.StoreFiles(g.newProblems(), nil)...)}
	if slices.ContainsFunc(r.Code, Question.IsUnanswered) {
		g.noticeStrays()
	}
	r.Questioned, err = g.questioned(names)
	r.Result = *check.NewResult(slices.Concat(r.Documents, byFile(r.Code), g.unused(r.Code, ledger)), g.Notices)
	r.Lessons = append(slice.Map(r.Code, func(q Question) answer.Standing { return q.Standing }), r.Lessons...)
	r.AddLastAnswers(g.InBase(), g.InBase().AllDocuments)
	return r, err
}

// judgeDocuments judges those that the change touches, and adds to the ledger what they say to the lessons on code.
func (g *Gate) judgeDocuments(fired []lesson.Firing, ledger *answer.Ledger) (names []string, files []check.File, err error) {
	ours, err := g.editedDocuments(g.change)
	if err != nil {
		return nil, nil, err
	}
	names, histories := ours.names, []*editedSet{ours}
	if g.merged != nil {
		theirs, err := g.editedDocuments(g.merged.Folder(g.Folder()))
		if err != nil {
			return nil, nil, err
		}
		names = slice.Keep(names, func(name string) bool { return slices.Contains(theirs.names, name) })
		histories = append(histories, theirs)
	}
	duplicates, err := g.duplicateNumbers(names, ours)
	if err != nil {
		return nil, nil, err
	}
	answers := make([][]answer.Answer, len(names))
	files, err = g.JudgeAll(names, g.options.Fix, func(name string, judged check.Judgment) []analysis.Finding {
		at, _ := slices.BinarySearch(names, name)
		answers[at] = ours.newAnswers(name, judged, fired)
		for _, history := range histories {
			judged.Findings = history.newFindings(name, judged)
		}
		return slices.Concat(judged.Findings, duplicates[name])
	})
	for i := range files {
		if was, ok := ours.earlier[names[i]]; ok && was != names[i] {
			files[i].RenamedFrom = g.Shown(was)
		}
		for n, a := range answers[i] {
			if a.Why != answer.NoAnswer {
				ledger.Given.Add(fired[n].Lesson, answer.Answer{Text: a.Text, Path: files[i].RepoPath, Why: a.Why, Covers: answer.Everything})
			}
		}
	}
	return names, files, err
}
