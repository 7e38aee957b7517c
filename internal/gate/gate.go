// Package gate judges a change by the rules of its base. The change can add to
// those rules and cannot take from them. Its documents answer only for what it
// makes worse, and its code for the lessons that it sets off.
//
// It sees both versions through package source, so the working tree and a
// commit get the same verdict.
package gate

import (
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/slice"
)

// Options say which change to judge: Rev, or the working tree, since its merge base with Base.
type Options struct {
	check.Options
	Base          string    // with none and without Changed, every document is judged, and no code
	Changed       bool      // the base is the default branch
	CodeOnlyWarns bool      // one commit is judged, and the answer may come in a later one
	Offline       bool      // fetch nothing
	Terminal      io.Writer // where a fetch shows its progress, or nil
}

// A Result is what a check found, and what the change does to the store.
type Result struct {
	check.Result
	Base       string           `json:"base,omitempty"`
	Changes    []catalog.Change `json:"store_changes,omitempty"`
	Questioned []Questioned     `json:"questioned,omitempty"`

	Open     []Open `json:"-"`
	IsChange bool   `json:"-"` // also before the first commit, when there is no Base
	Edits    int    `json:"-"` // files that the change touches
}

// Questioned lists the untouched documents that a new trap fires on.
type Questioned struct {
	Trap      string   `json:"trap_id"`
	Documents []string `json:"documents"`
}

// Run judges a change.
func Run(o Options) (*Result, error) {
	if o.Base == "" && !o.Changed {
		return judgeEverything(o)
	}
	g, err := open(o)
	if err != nil {
		return nil, err
	}
	defer g.baseFiles.Close()
	fired, err := g.fire()
	if err != nil {
		return nil, err
	}
	documents, err := g.judgeDocuments(fired)
	if err != nil {
		return nil, err
	}
	questioned, err := questionedBy(g.review.added, g.after, documents.names)
	lessons, code, open := g.ask(fired, documents.answers)
	checked := check.NewResult(slices.Concat(documents.files, code, g.after.StoreFiles(g.review.problems, nil)), g.after.Notices)
	checked.Lessons = slices.Insert(checked.Lessons, 0, lessons...)
	inBase := &check.Project{Rules: g.after.Rules, Files: g.baseFiles, Dir: g.after.Dir}
	AddLastAnswers(checked, inBase, AllDocuments(inBase))
	return &Result{Result: *checked, Base: string(g.base), Changes: g.review.changes, Questioned: questioned,
		Open: open, IsChange: true, Edits: len(g.whole.Edits)}, err
}

func judgeEverything(o Options) (*Result, error) {
	p, err := check.Open(o.Options)
	if err != nil {
		return nil, err
	}
	defer p.Files.Close()
	checked, err := p.Check(o.Paths, o.Fix)
	if err != nil {
		return nil, err
	}
	AddLastAnswers(checked, p, func() []string { return mayHoldAnswers(p, checked, len(o.Paths) == 0) })
	return &Result{Result: *checked}, nil
}

// mayHoldAnswers returns the project's documents, less those in which a check has just found no Lessons section.
func mayHoldAnswers(p *check.Project, checked *check.Result, checkedAll bool) []string {
	hasLessons := map[string]bool{}
	for _, f := range checked.Files {
		hasLessons[p.NameOf(f.Path)] = f.HasLessons
	}
	names := slices.Sorted(maps.Keys(hasLessons))
	if !checkedAll {
		names = AllDocuments(p)()
	}
	return slice.Keep(names, func(name string) bool {
		has, known := hasLessons[name]
		return has || !known
	})
}

// judgedDocuments are those that a change touches.
type judgedDocuments struct {
	names   []string
	files   []check.File
	answers map[string][]check.Answer // what each says to the lessons that the code sets off, in their order
}

func (g *gate) judgeDocuments(fired []Firing) (judgedDocuments, error) {
	ours, err := editedDocuments(g.change, g.after, g.Paths)
	if err != nil {
		return judgedDocuments{}, err
	}
	d, histories := judgedDocuments{names: ours.names, answers: map[string][]check.Answer{}}, []*editedSet{ours}
	if g.merged != nil {
		theirs, err := editedDocuments(g.merged.Folder(g.change.After.FromTop(".")), g.after, g.Paths)
		if err != nil {
			return d, err
		}
		d.names = slice.Keep(d.names, func(name string) bool { return slices.Contains(theirs.names, name) })
		histories = append(histories, theirs)
	}
	duplicates, err := g.duplicateNumbers(d.names, ours, g.after)
	if err != nil {
		return d, err
	}
	var traps []frame.Trap
	for _, f := range fired {
		traps = append(traps, asked(f.Trap))
	}
	var mu sync.Mutex
	d.files, err = g.after.JudgeAll(d.names, g.Fix, func(name string, judged check.Judgment) []analysis.Finding {
		if answers := judged.Answers(traps); answers != nil {
			mu.Lock()
			d.answers[name] = answers
			mu.Unlock()
		}
		for _, history := range histories {
			judged.Findings = history.newFindings(name, judged)
		}
		return slices.Concat(judged.Findings, duplicates[name])
	})
	for i := range d.files {
		if was, ok := ours.earlier[d.names[i]]; ok && was != d.names[i] {
			d.files[i].RenamedFrom = g.after.Shown(was)
		}
	}
	return d, err
}

// questionedBy finds the untouched documents that the change's new traps fire on.
func questionedBy(added *catalog.Catalog, after *check.Project, judged []string) ([]Questioned, error) {
	if added.TrapCount() == 0 {
		return nil, nil
	}
	names, err := after.Documents(nil)
	names = slice.Keep(names, func(name string) bool {
		_, touched := slices.BinarySearch(judged, name)
		return !touched
	})
	var all []Questioned
	for i, asked := range after.Asked(added, names) {
		for _, firing := range asked {
			at := slices.IndexFunc(all, func(q Questioned) bool { return q.Trap == firing.Trap.ID })
			if at < 0 {
				at, all = len(all), append(all, Questioned{Trap: firing.Trap.ID})
			}
			all[at].Documents = append(all[at].Documents, after.Shown(names[i]))
		}
	}
	return all, err
}
