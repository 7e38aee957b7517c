package render

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// GitHub drops a summary over 1 MiB whole. Each part has a budget of its own,
// so that no flood of findings can push a weakened lesson out.
const (
	findingsBudget    = 280 << 10
	changesBudget     = 180 << 10
	lessonsBudget     = 250 << 10
	partBudget        = 90 << 10
	suggestionsBudget = 10 << 10
)

// escaper shows text as it is. The invisible joiner breaks what GitHub would
// turn into a link, a mention or an emoji even when it is escaped.
var escaper = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "|", "&vert;", `\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "$", `\$`,
	"[", `\[`, "]", `\]`, "#", `\#`, "@", "@\u2060", ": ", ": ", ":", ":\u2060", "www.", "www\u2060.", "WWW.", "WWW\u2060.")

// ourCommand matches an escaped `multidim check` in one of our messages, to show it as code again.
var ourCommand = text.LazyRegexp("\\\\`([a-z][a-z -]*)\\\\`")

var issueNumber = text.LazyRegexp(`(#|GH-)(\d)`)

func escape(s string, limit int) string {
	return issueNumber().ReplaceAllString(escaper.Replace(text.Clip(s, limit)), "$1\u2060$2")
}

func prose(s string) string {
	return ourCommand().ReplaceAllString(escape(s, maxProse), "<code>$1</code>")
}

func code(s string) string { return "<code>" + escape(s, maxName) + "</code>" }

func fenced(language, s string) string {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimRight(text.Mask(text.Visible(s)), "\n") + "\n" + fence + "\n"
}

var marks = map[analysis.Verdict]string{analysis.Accept: "✅", analysis.Warning: "⚠️", analysis.Reject: "❌"}

// part writes a heading and as many of the entries as its budget holds.
func (p *page) part(heading string, budget int, entries []string) {
	if len(entries) == 0 {
		return
	}
	p.line("%s", heading)
	for i, entry := range entries {
		budget -= len(entry) + 1
		if budget < 0 {
			p.line("\n%d more did not fit here. The command at the end shows them all.", len(entries)-i)
			break
		}
		p.line("%s", entry)
	}
	p.line("")
}

// Summary writes a check as a job summary for a reviewer, with what there is to decide first.
// effects are those of its changes to lessons, and command reproduces it.
func Summary(r *gate.Result, effects []history.Effect, command string, branch Branch) string {
	var p page
	titles := map[analysis.Verdict]string{analysis.Accept: "passed", analysis.Warning: "passed with warnings", analysis.Reject: "rejected"}
	p.line("## %s multidim: %s\n\n%s.\n", marks[r.Verdict], titles[r.Verdict], Tally(r))
	if weakened := slice.Keep(r.Changes, func(c catalog.Change) bool { return c.Weakened }); len(weakened) > 0 {
		p.line("> **This change weakens the store in %s.** Decide whether what it lets through is safe.\n", text.Count(len(weakened), "place"))
	} else if len(effects) > 0 {
		p.line("> **This changes what the lessons catch.** Decide whether you would want each new match questioned.\n")
	}
	for _, notice := range slice.First(r.Notices, maxInline) {
		p.line("> ⚠️ %s\n", prose(notice))
	}
	files := slices.Clone(r.Files)
	slices.SortStableFunc(files, func(a, b check.File) int { return GravestFirst(a.Verdict, b.Verdict) })
	var rows, findings, questions, settle []string
	for _, f := range files {
		rows, findings = append(rows, row(f)), append(findings, findingEntries(f)...)
		if f.Questions != "" {
			questions = append(questions, "\n"+code(f.RepoPath)+"\n\n"+fenced(strings.TrimPrefix(path.Ext(f.RepoPath), "."), f.Questions))
		}
		settle = append(settle, toSettle(f)...)
	}
	p.part("### Changes to the lessons\n\nNew lessons apply already. Everything else takes effect once merged.", changesBudget, changeEntries(r, effects))
	heading := "### Lessons and their answers"
	if slices.ContainsFunc(r.Lessons, func(l answer.Standing) bool { return l.Answer != "" }) {
		heading += "\n\nmultidim cannot tell whether an answer is true. That is for the reviewer."
	}
	p.part(heading, lessonsBudget, questionEntries(r, branch))
	p.part("| Verdict | File | Template | Findings |\n| --- | --- | --- | --- |", partBudget, rows)
	p.part("### Findings", findingsBudget, findings)
	p.part("### Lessons to answer\n\nPaste these in, or run `multidim check --fix` on the file, and write an answer under each.", partBudget, questions)
	p.part("### Suggested lessons\n\nThe documents mention these in passing. They need no answer.\n", suggestionsBudget, suggestionEntries(r.Lessons))
	p.part("### For the reviewer to settle\n", partBudget, settle)
	p.line("### Run it yourself\n\n%s", fenced("sh", command))
	return p.String()
}

// GravestFirst compares verdicts for sorting.
func GravestFirst(a, b analysis.Verdict) int {
	order := []analysis.Verdict{analysis.Reject, analysis.Warning, analysis.Accept}
	return slices.Index(order, a) - slices.Index(order, b)
}

func row(f check.File) string {
	name, count := code(f.RepoPath), fmt.Sprint(len(f.Findings))
	if f.RenamedFrom != "" {
		name += " (was " + code(f.RenamedFrom) + ")"
	}
	if f.Existing > 0 {
		count += fmt.Sprintf(" new, %d earlier", f.Existing)
	}
	return fmt.Sprintf("| %s %s | %s | %s | %s |", marks[f.Verdict], f.Verdict, name, prose(cmp.Or(f.Template, "none")), count)
}

func findingEntries(f check.File) []string {
	var entries []string
	heading := "\n#### " + code(f.RepoPath) + "\n\n" // part of the first entry, so that it never stands alone
	for _, finding := range f.Findings {
		next := "**Fix:** " + prose(finding.Fix)
		if finding.Waived != "" {
			next = "**Waived:** " + prose(finding.Waived)
		}
		entries = append(entries, fmt.Sprintf("%s- %s **Line %d:** %s `%s`<br>%s", heading, marks[finding.Verdict], finding.Line, prose(finding.Message), finding.Code, next))
		heading = ""
	}
	return entries
}

func toSettle(f check.File) []string {
	var entries []string
	for _, finding := range f.Findings {
		if finding.Waived != "" {
			entries = append(entries, fmt.Sprintf("- %s, line %d, waives `%s`: %s", code(f.RepoPath), finding.Line, finding.Code, prose(finding.Waived)))
		}
	}
	for _, e := range f.Exemptions {
		entries = append(entries, fmt.Sprintf("- %s, line %d, sets lesson %s aside: %s", code(f.RepoPath), e.Line, code(e.Lesson), prose(e.Answer)))
	}
	return entries
}

// maxWithCode is how many changed lessons get their matches quoted, so that the others still fit.
const maxWithCode = 50

func changeEntries(r *gate.Result, effects []history.Effect) (entries []string) {
	for i, c := range r.Changes {
		entry := changeEntry(c, history.Diff{Effects: effects}.Of(c), i >= maxWithCode)
		if q, ok := slice.Find(r.Questioned, func(q gate.Questioned) bool { return c.Lesson != nil && q.Lesson == c.Name }); ok {
			entry += fmt.Sprintf("\n**Would question %s** (none is blocked): %s\n",
				text.Count(len(q.Documents), "existing document"), text.List(slice.Map(q.Documents, code), maxInline))
		}
		entries = append(entries, entry)
	}
	return entries
}

// Failure writes a job summary for a check that could not be made.
func Failure(err error) string {
	return fmt.Sprintf("## ❌ multidim: nothing was checked\n\n%s\n\n**Fix:** %s\n", prose(err.Error()), prose(cmp.Or(hint.Of(err), "see the log")))
}
