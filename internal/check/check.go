// Package check says which files are documents, and judges them. The command
// line, the Action and the MCP server all call it, so they agree. It knows one
// version of a store at a time; package gate compares two.
package check

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// Run judges the documents of one store.
func Run(o Options) (*Result, error) {
	p, err := Open(o)
	if err != nil {
		return nil, err
	}
	defer p.Files.Close()
	return p.Run(o)
}

// Run judges the documents that the options name.
func (p *Project) Run(o Options) (*Result, error) {
	r, err := p.Check(o.Paths, o.Fix)
	if err == nil {
		r.AddLastAnswers(p, func() []string { return p.mayHoldAnswers(r, len(o.Paths) == 0) })
	}
	return r, err
}

// Check judges the documents that the given paths stand for, or all.
func (p *Project) Check(given []string, fix bool) (*Result, error) {
	names, err := p.Documents(given)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 && len(given) == 0 && p.WatchesOnlyCode() {
		p.Notices = append(p.Notices, "this judged no code, and there are no design documents; `multidim check --changed` asks the lessons of your change")
	} else if len(names) == 0 {
		p.Notices = append(p.Notices, p.NothingMatches(given))
	}
	files, err := p.JudgeAll(names, fix, nil)
	return p.result(files), err
}

func (p *Project) result(files []File) *Result {
	return NewResult(append(files, p.StoreFiles(slices.Concat(p.MissingBlanks, p.Catalog.Problems), nil)...), p.Notices)
}

// ResultOf returns the result for one document that has been judged.
func (p *Project) ResultOf(name string, judged Judgment) *Result {
	return NewResult([]File{judged.describe(p.File(name), judged.Findings)}, nil)
}

// A Filter returns those of a document's findings that count.
type Filter func(name string, judged Judgment) []analysis.Finding

// JudgeAll judges the named documents. With fix, it writes into each the questions that it lacks.
func (p *Project) JudgeAll(names []string, fix bool, filter Filter) ([]File, error) {
	if fix && !p.Files.OnDisk() {
		return nil, hint.Errorf("--fix cannot change a commit").Fix("leave out --rev, to fix the working tree")
	}
	if filter == nil {
		filter = func(_ string, judged Judgment) []analysis.Finding { return judged.Findings }
	}
	errs := make([]error, len(names))
	files := parallel.Map(len(names), func(i int) File {
		name := names[i]
		judged := p.Judge(name)
		findings := filter(name, judged)
		unasked := judged.unasked(findings)
		if !fix || len(unasked) == 0 {
			return judged.describe(p.File(name), findings)
		}
		data := judged.Document.WithQuestions(unasked)
		fixed := p.JudgeData(name, data)
		remaining := filter(name, fixed)
		if fixed.frame == nil || len(fixed.unasked(remaining)) > 0 {
			// An unclosed comment or code fence has swallowed the questions, and would on every run.
			return judged.describe(p.File(name), findings)
		}
		errs[i] = p.edit(name, judged.Document.Source.Raw, data)
		f := fixed.describe(p.File(name), remaining)
		f.Added = len(unasked)
		return f
	})
	return files, cmp.Or(errs...)
}

func (p *Project) edit(name string, old, data []byte) error {
	real := store.Absolute(p.OnDisk(name), "")
	err := disk.Edit(filepath.Dir(real), filepath.Base(real), old, data)
	if now, _ := p.Read(name); err == nil || bytes.Equal(now, data) { // it may have been fixed through a link to it
		return nil
	}
	remedy := "check that the disk has room and that you may write there"
	if errors.Is(err, disk.ErrReadOnly) {
		remedy = "make it writable, or paste the questions in yourself"
	} else if errors.Is(err, disk.ErrChanged) {
		remedy = "run this again"
	}
	return hint.Errorf("cannot fix %s: %s", text.OneLine(p.Shown(name)), disk.Reason(err)).Fix("%s; the file is as it was", remedy)
}

// One judges a single document of the store's folder, or content that would be
// saved there. It reads nothing outside that folder.
func One(o Options, given string, content *string) (*Result, error) {
	p, err := Open(o)
	if err != nil {
		return nil, err
	}
	defer p.Files.Close()
	p.Dir = p.Files.Dir
	if given == "" {
		given = "document.md"
		if len(*content) > 0 && (*content)[0] == '{' {
			given = "document.analysis.json"
		}
	}
	name := p.NameOf(given)
	if !source.IsInside(name) || content == nil && o.Store.Personal && !p.Files.InRepository() {
		return nil, hint.Errorf("path %s is not in a repository that this server was started for", text.Quote(given)).
			Fix("give a path below %s, or send the text as content", p.Dir)
	}
	if o.Store.Personal {
		p.Notices = []string{"a check never uses the personal store's lessons, so that it agrees with the pull request"}
	}
	var files []File
	if content != nil {
		judged := p.JudgeData(name, []byte(*content))
		files = append(files, judged.describe(p.File(name), judged.Findings))
	} else {
		names, err := p.Documents([]string{given})
		if err != nil {
			return nil, err
		}
		files, _ = p.JudgeAll(names, false, nil) // only a fix can fail
	}
	r := p.result(files)
	r.AddLastAnswers(p, p.AllDocuments)
	return r, nil
}

// Plan judges an agent's plan as a design document. What the team asks of its records, it does not ask of a plan.
func Plan(settings catalog.Settings, lessons *lesson.Set, plan string) File {
	settings.Documents = nil
	rules, _ := NewRules(catalog.New(settings, nil), nil, catalog.Free) // that template is always there
	rules.Lessons = lessons
	judged := rules.JudgeData("plan.md", []byte(plan))
	return judged.describe(File{}, judged.Findings)
}
