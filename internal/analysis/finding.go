package analysis

import (
	"cmp"
	"fmt"
	"slices"
)

// A Verdict is the outcome for a finding, a section, a document or a run.
type Verdict string

const (
	Accept  Verdict = "ACCEPT"
	Warning Verdict = "WARNING"
	Reject  Verdict = "REJECT"
)

// Worse returns the graver of two verdicts.
func (v Verdict) Worse(other Verdict) Verdict {
	if other == Reject || other == Warning && v != Reject {
		return other
	}
	return v
}

// A Finding is one fault, where it is, and how to mend it.
type Finding struct {
	Code    Code    `json:"code"`
	Verdict Verdict `json:"verdict"`
	Section string  `json:"section"`
	Item    string  `json:"item"`
	Line    int     `json:"line"` // 0 outside a file
	Message string  `json:"message"`
	Fix     string  `json:"fix"`
	Waived  string  `json:"waived,omitempty"` // the author's reason

	// Of an unanswered lesson: what happened last time, and the advice with the evidence that it asks for.
	Incident string `json:"last_time,omitempty"`
	Guidance string `json:"advice,omitempty"`

	LastAnswer *LastAnswer `json:"last_answer,omitempty"`

	// The rest of the range that starts on Line. Columns count characters from 1,
	// and EndColumn is the first one past the range. What a rule leaves at 0,
	// check fills in from the file: the text of the lines, less their indent.
	Column    int `json:"column,omitempty"`
	EndLine   int `json:"end_line,omitempty"`
	EndColumn int `json:"end_column,omitempty"`

	// Anchor is the item's text, if its id was not written but counted.
	Anchor string `json:"-"`
}

// A LastAnswer is what was last said to a lesson, for other work. It is a reminder, and answers nothing.
type LastAnswer struct {
	Text string `json:"answer"`
	Path string `json:"answered_in"`    // from the working directory
	Date string `json:"date,omitempty"` // as 2026-05-03, if its file gives one
}

// Where names the answer's file, and its date if it has one.
func (a *LastAnswer) Where() string {
	if a.Date == "" {
		return a.Path
	}
	return a.Path + ", " + a.Date
}

// String is the answer with where it stands, or "" if there is none.
func (a *LastAnswer) String() string {
	if a == nil {
		return ""
	}
	return `"` + a.Text + `" (` + a.Where() + ")"
}

// At starts a finding of this code, with its usual verdict and remedy.
func (c Code) At(section, item string, line int, format string, args ...any) Finding {
	rule, _ := RuleFor(c)
	return Finding{Code: c, Verdict: rule.Verdict, Section: section, Item: item, Line: line,
		Message: fmt.Sprintf(format, args...), Fix: rule.Fix}
}

// WithFix returns f with a remedy of its own.
func (f Finding) WithFix(format string, args ...any) Finding {
	f.Fix = fmt.Sprintf(format, args...)
	return f
}

// Identity is the same for the same fault in two versions of a document,
// wherever it has moved.
type Identity struct {
	code          Code
	verdict       Verdict
	section, item string
}

// Identity returns what identifies f.
func (f Finding) Identity() Identity {
	return Identity{f.Code, f.Verdict, f.Section, cmp.Or(f.Anchor, f.Item)}
}

// VerdictOf returns the worst verdict among findings.
func VerdictOf(findings []Finding) Verdict {
	verdict := Accept
	for _, f := range findings {
		verdict = verdict.Worse(f.Verdict)
	}
	return verdict
}

// SortByLine puts findings in reading order.
func SortByLine(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Line - b.Line })
}

// A Policy holds the verdicts that a team gives to codes in place of the usual
// ones. Accept switches a code off.
type Policy map[Code]Verdict

// IsOff reports whether the team has switched a code off.
func (p Policy) IsOff(code Code) bool { return p[code] == Accept }

// Apply returns findings as the policy has them.
func (p Policy) Apply(findings []Finding) []Finding {
	kept := make([]Finding, 0, len(findings))
	for _, f := range findings {
		// A finding that is milder than its code, such as a low lesson's, stays so.
		if rule, _ := RuleFor(f.Code); p[f.Code] != "" && (p[f.Code] != Reject || rule.Verdict != Reject) {
			f.Verdict = p[f.Code]
		}
		if f.Verdict != Accept {
			kept = append(kept, f)
		}
	}
	return kept
}

// Explained returns the message with all that goes with it, each on a line of its own.
func (f Finding) Explained() []string {
	lines := []string{f.Message}
	if f.Incident != "" {
		lines = append(lines, "Last time: "+f.Incident)
	}
	if f.Guidance != "" {
		lines = append(lines, f.Guidance)
	}
	if f.LastAnswer != nil {
		lines = append(lines, "Last answer, from elsewhere: "+f.LastAnswer.String())
	}
	return append(lines, "Fix: "+f.Fix)
}
