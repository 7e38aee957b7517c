package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
)

// A Result is what a check found.
type Result struct {
	Verdict  analysis.Verdict  `json:"verdict"`
	Checked  int               `json:"checked"`  // documents
	Rejected int               `json:"rejected"` // files
	Warnings int               `json:"warnings"` // findings
	Files    []File            `json:"files"`
	Notices  []string          `json:"notices"`
	Lessons  []answer.Standing `json:"lessons"` // every question that was asked, with its answer
}

// These stand for the template of a file that is no document.
const (
	StoreFile   = "store"  // it belongs to the store
	ChangedCode = "change" // a change to it set a lesson off
)

// A File is one document, one faulty file of the store, or one file of code with an unanswered lesson.
type File struct {
	Path     string             `json:"path"` // from the working directory
	Verdict  analysis.Verdict   `json:"verdict"`
	Template string             `json:"template"`
	FrameID  string             `json:"frame_id"`
	Findings []analysis.Finding `json:"findings"`

	RenamedFrom  string      `json:"renamed_from,omitempty"`
	Existing     int         `json:"existing_findings,omitempty"` // that its earlier version had too
	Exemptions   []Exemption `json:"not_applicable,omitempty"`
	Questions    string      `json:"questions_to_add,omitempty"` // Markdown, ready to paste
	Added        int         `json:"questions_added,omitempty"`  // by --fix
	TrapsOmitted int         `json:"traps_omitted,omitempty"`

	RepoPath string               `json:"-"` // from the top of the repository
	Quotes   map[int]lesson.Place `json:"-"` // what findings point to, by their lines
	Lessons  []answer.Standing    `json:"-"`

	HasLessons bool `json:"-"` // it has a section for answers, whether or not it is asked any now
}

// An Exemption is an answer that says a lesson does not apply.
type Exemption struct {
	Lesson string `json:"trap_id"`
	Answer string `json:"answer"`
	Line   int    `json:"line"`
}

// NewResult counts up the files.
func NewResult(files []File, notices []string) *Result {
	r := &Result{Verdict: analysis.Accept, Files: append([]File{}, files...), Notices: append([]string{}, notices...), Lessons: []answer.Standing{}}
	slices.SortStableFunc(r.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	for _, f := range r.Files {
		r.Verdict = r.Verdict.Worse(f.Verdict)
		r.Lessons = append(r.Lessons, f.Lessons...)
		if f.Template != StoreFile && f.Template != ChangedCode {
			r.Checked++
		}
		if f.Verdict == analysis.Reject {
			r.Rejected++
		}
		for _, finding := range f.Findings {
			if finding.Verdict == analysis.Warning {
				r.Warnings++
			}
		}
	}
	// An output that is cut short loses the suggestions first.
	suggested := slice.Keep(r.Lessons, answer.Standing.IsSuggested)
	r.Lessons = append(slices.DeleteFunc(r.Lessons, answer.Standing.IsSuggested), suggested...)
	return r
}

// Add joins another result to r. A file that both have judged is listed once, with the findings of both.
func (r *Result) Add(more *Result) {
	files, at := slices.Clone(r.Files), map[string]int{}
	for i, f := range files {
		at[f.Path] = i
	}
	for _, f := range more.Files {
		i, isListed := at[f.Path]
		if !isListed {
			files = append(files, f)
			continue
		}
		listed := &files[i]
		listed.Findings = append(listed.Findings, slice.Keep(f.Findings, func(finding analysis.Finding) bool {
			return !slices.ContainsFunc(listed.Findings, func(had analysis.Finding) bool { return had.Line == finding.Line && had.Message == finding.Message })
		})...)
		listed.Verdict = analysis.VerdictOf(listed.Findings)
		maps.Copy(listed.Quotes, f.Quotes)
	}
	lessons := slices.Concat(r.Lessons, more.Lessons)
	*r = *NewResult(files, append(r.Notices, slice.Without(more.Notices, r.Notices)...))
	r.Lessons = append([]answer.Standing{}, lessons...)
}

// FailOn lists the thresholds that Fails takes.
var FailOn = []string{"reject", "warning", "never"}

// Fails reports whether the result is bad enough to fail at that threshold.
func (r *Result) Fails(threshold string) bool {
	return threshold != "never" && r.Verdict == analysis.Reject || threshold == "warning" && r.Verdict == analysis.Warning
}
