// Package render writes findings and store changes as text, JSON, SARIF, GitHub
// annotations and Markdown. Whatever a user wrote comes out as text in each.
package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// These keep output readable; JSON has everything whole.
const (
	maxInline   = 10   // names in one sentence
	maxListed   = 30   // lines in a list that is for the eye: about a screen
	maxItemized = 100  // in a list that a reviewer must check one by one
	maxName     = 300  // characters of a path, a name or a question
	maxProse    = 1200 // characters of a message: a paragraph
	maxQuote    = 110  // characters of a quoted line, which with its number fits a wide terminal
)

// JSON writes v for programs. With indent it is for people too. Secrets are masked, and hidden characters come out as escapes.
func JSON(v any, indent bool) string {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if indent {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(v); err != nil {
		panic(err) // only our own plain types come here
	}
	return text.ReplaceHidden(text.MaskJSON(b.String()), func(r rune) (escaped string) {
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	})
}

// A page gathers lines of output.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// Colours says whether a terminal is reading.
type Colours bool

func (c Colours) paint(code, s string) string {
	if !c {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}

func (c Colours) verdict(v analysis.Verdict) string {
	return c.paint(map[analysis.Verdict]string{analysis.Accept: "1;32", analysis.Warning: "1;33", analysis.Reject: "1;31"}[v], string(v))
}

func (p *page) findings(files []check.File, c Colours) {
	for _, f := range files {
		name := text.OneLine(f.Path)
		if f.Added > 0 {
			p.line("%s: added %s to answer", name, text.Count(f.Added, "question"))
		}
		for _, finding := range f.Findings {
			p.line("%s %s %s: %s", c.paint("1", fmt.Sprintf("%s:%d:", name, finding.Line)), c.verdict(finding.Verdict), finding.Code, text.OneLine(finding.Message))
			quote := f.Quotes[finding.Line]
			p.quote(finding.Line-quote.LinesAbove, quote.Text, c)
			p.labelled("  ", c.paint("36", "last time"), finding.Incident)
			if finding.Guidance != "" {
				p.line("  %s", finding.Guidance)
			}
			p.labelled("  ", c.paint("36", lastAnswerLabel), finding.LastAnswer.String())
			if finding.Waived != "" {
				p.line("  %s %s", c.paint("36", "waived:"), text.OneLine(finding.Waived))
			} else {
				p.line("  %s %s", c.paint("36", "fix:"), text.OneLine(finding.Fix))
			}
		}
	}
}

// quote writes lines of a file, with their numbers.
func (p *page) quote(first int, lines string, c Colours) {
	for i, line := range strings.Split(lines, "\n") {
		if line := strings.TrimRight(text.Printable(strings.ToValidUTF8(line, "")), " "); line != "" {
			p.line("%s %s", c.paint("2", fmt.Sprintf("%5d |", first+i)), text.Cut(line, maxQuote))
		}
	}
}

func (p *page) notices(label string, notices []string) {
	for _, notice := range notices {
		p.line("%s: %s", label, text.OneLine(notice))
	}
}

// Text writes a check's findings, and a closing count.
func Text(r *gate.Result, c Colours) string {
	var p page
	p.findings(r.Files, c)
	if r.IsChange {
		p.answers(r.Lessons)
	}
	p.suggestions(r.Lessons)
	if len(r.Changes) > 0 {
		p.line("This change to the store takes effect once merged; new lessons apply already:")
		p.changes(r.Changes, maxItemized)
	}
	for _, q := range r.Questioned {
		p.line("lesson %s would question %s: %s", text.OneLine(q.Lesson), text.Count(len(q.Documents), "existing document"), text.OneLine(text.List(q.Documents, maxInline)))
	}
	p.notices("warning", r.Notices)
	p.line("%s: %s", c.verdict(r.Verdict), Tally(r))
	return p.String()
}

// Compared says what --changed took for the change, since the user named no base.
func Compared(r *gate.Result) string {
	switch {
	case r.Base == "":
		return ""
	case r.Edits == 0:
		return fmt.Sprintf("Nothing differs from the default branch (%s). To judge commits that are on it, name an earlier one: --base HEAD~1\n", short(r.Base))
	}
	return fmt.Sprintf("Judging the change to %s since the default branch (%s).\n", text.Count(r.Edits, "file"), short(r.Base))
}

// Tally says how many documents were judged, and how they fared.
func Tally(r *gate.Result) string {
	noun := "document"
	if r.Base != "" {
		noun = "changed document"
	}
	existing, rejected := 0, map[string]int{}
	for _, f := range r.Files {
		existing += f.Existing
		if f.Verdict == analysis.Reject {
			rejected[f.Template]++
		}
	}
	documents := r.Rejected - rejected[check.StoreFile] - rejected[check.ChangedCode]
	tally := fmt.Sprintf("%s checked, %d rejected, %s", text.Count(r.Checked, noun), documents, text.Count(r.Warnings, "warning"))
	asked := slice.Keep(r.Code, func(q gate.Question) bool { return q.State != answer.Repeated })
	if len(asked) > 0 {
		open := slice.Keep(r.Code, gate.Question.IsUnanswered)
		tally = fmt.Sprintf("%s on code asked, %d unanswered; %s", text.Count(len(asked), "lesson"), len(open), tally)
	}
	if repeated := len(r.Code) - len(asked); repeated > 0 {
		tally = text.Count(repeated, "forbidden mistake") + " repeated; " + tally
	}
	if rejected[check.StoreFile] > 0 {
		tally += "; " + text.Count(rejected[check.StoreFile], "store file") + " to mend"
	}
	if existing > 0 {
		tally += "; " + text.Count(existing, "earlier finding") + " not counted"
	}
	return tally
}

// Lint writes a lint's findings, and how far the triggers reach.
func Lint(r *check.Linted, c Colours) string {
	var p page
	p.findings(r.Files, c)
	if len(r.Reach) > 0 {
		p.line("Documents that each trigger reaches, of %d:", r.Checked)
	}
	for _, reach := range slice.First(r.Reach, maxListed) {
		p.line("%5d  %s (%s)", reach.Documents, text.OneLine(reach.Trigger), text.OneLine(reach.Lesson))
	}
	if len(r.Reach) > maxListed {
		p.line("       and %d more; --format json lists all", len(r.Reach)-maxListed)
	}
	p.line("%s: %s, %s to mend, %s", c.verdict(r.Verdict), text.Count(r.LessonCount, "lesson"), text.Count(r.Rejected, "file"), text.Count(r.Warnings, "warning"))
	return p.String()
}
