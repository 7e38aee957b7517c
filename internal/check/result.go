// Package check decides which documents are judged and by which rules, and
// tells the findings that a change brings from those that were already there.
// The command line, the Action and the MCP server all call it, so they agree.
package check

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
)

// A Result is what a check found.
type Result struct {
	Verdict  analysis.Verdict `json:"verdict"`
	Checked  int              `json:"checked"`  // documents
	Rejected int              `json:"rejected"` // files
	Warnings int              `json:"warnings"` // findings
	Files    []File           `json:"files"`
	Notices  []string         `json:"notices"`

	// Of a change only.
	Base       string           `json:"base,omitempty"`
	Changes    []catalog.Change `json:"store_changes,omitempty"`
	Questioned []Questioned     `json:"questioned,omitempty"`

	// Of a lint only.
	Reach []Reach `json:"trigger_reach,omitempty"`
}

// StoreFile stands for the template of a file that belongs to the store.
const StoreFile = "store"

// A File is one document, or one faulty file of the store.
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

	RepoPath string         `json:"-"` // from the top of the repository
	Quotes   map[int]string `json:"-"` // the lines that findings point to
}

// An Exemption is an answer that says a lesson does not apply.
type Exemption struct {
	Trap   string `json:"trap_id"`
	Answer string `json:"answer"`
	Line   int    `json:"line"`
}

// Questioned lists the untouched documents that a new trap fires on.
type Questioned struct {
	Trap      string   `json:"trap_id"`
	Documents []string `json:"documents"`
}

// Reach is how many documents one trigger fires on.
type Reach struct {
	Trap      string `json:"trap_id"`
	Trigger   string `json:"trigger"`
	Documents int    `json:"documents"`
}

func (f *File) setFindings(findings []analysis.Finding, source string) {
	analysis.SortByLine(findings)
	f.Findings, f.Verdict, f.Quotes = append([]analysis.Finding{}, findings...), analysis.VerdictOf(findings), map[int]string{}
	n := 0
	for line := range strings.Lines(source) {
		for n++; len(findings) > 0 && findings[0].Line <= n; findings = findings[1:] {
			f.Quotes[n] = strings.Clone(line[:min(len(line), 400)])
		}
		if len(findings) == 0 {
			break
		}
	}
}

func newResult(files []File, notices []string) *Result {
	r := &Result{Verdict: analysis.Accept, Files: append([]File{}, files...), Notices: append([]string{}, notices...)}
	slices.SortStableFunc(r.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	for _, f := range r.Files {
		if r.Verdict = r.Verdict.Worse(f.Verdict); f.Template != StoreFile {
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
	return r
}

// FailOn lists the thresholds that Fails takes.
var FailOn = []string{"reject", "warning", "never"}

// Fails reports whether the result is bad enough to fail at that threshold.
func (r *Result) Fails(threshold string) bool {
	return threshold != "never" && r.Verdict == analysis.Reject || threshold == "warning" && r.Verdict == analysis.Warning
}
