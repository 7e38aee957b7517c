package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/share"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// recentAnswers is how many answers of each lesson a report on all of them shows.
const recentAnswers = 3

// sparkline draws one bar for each count, against the largest. A month without a firing is a dot.
func sparkline(counts []int) string {
	bars, most := []rune("·▁▂▃▄▅▆▇█"), slices.Max(append([]int{1}, counts...))
	return string(slice.Map(counts, func(n int) rune { return bars[(n*(len(bars)-1)+most-1)/most] }))
}

func usageScope(r *history.Report) string {
	scope := fmt.Sprintf("%s, tried on %s", text.Count(len(r.Lessons), "lesson"), text.Count(r.CommitsSeen, "commit"))
	if len(r.Months) > 1 {
		scope += fmt.Sprintf(" (one bar for each month from %s to %s)", r.Months[0], r.Months[len(r.Months)-1])
	}
	flagged := len(slice.Keep(r.Lessons, func(u *history.Usage) bool { return len(u.Flags) > 0 }))
	return fmt.Sprintf("%s and %s; %d flagged.", scope, text.Count(r.DocumentsSeen, "document"), flagged)
}

func answerCount(answers []history.PastAnswer) string {
	count := text.Count(len(answers), "answer")
	if n := len(slice.Keep(answers, func(a history.PastAnswer) bool { return a.NotApplicable })); n > 0 {
		count += fmt.Sprintf(` (%d "does not apply")`, n)
	}
	return count
}

func stateIn(there history.InRepository) string {
	switch there.State {
	case share.Current, share.Behind:
		return string(there.State)
	case share.Absent:
		return "absent, never taken"
	}
	return string(there.State) + " there"
}

// shownAnswers returns the answers that a report has room for: for one lesson, all.
func shownAnswers(r *history.Report, u *history.Usage) []history.PastAnswer {
	if len(r.Lessons) == 1 {
		return u.Answers
	}
	return slice.First(u.Answers, recentAnswers)
}

// bySilence parts the lessons that have something to report from the ids of the others. A report on one lesson shows it either way.
func bySilence(r *history.Report) (active []*history.Usage, silent []string) {
	for _, u := range r.Lessons {
		if len(r.Lessons) > 1 && u.IsSilent() {
			silent = append(silent, u.ID)
		} else {
			active = append(active, u)
		}
	}
	return active, silent
}

func localInWords(l history.Local) string {
	if l == (history.Local{}) {
		return ""
	}
	return fmt.Sprintf("asked in %s, mended in %d, answered in %d", text.Count(l.Asked, "session"), l.Mended, l.Answered)
}

// byWhom ends a sentence with an answer's author and commit, if it is committed.
func byWhom(a history.PastAnswer) string {
	if a.Commit == "" {
		return ""
	}
	return fmt.Sprintf(" — %s, in %s", text.Clip(a.Author, maxName), short(a.Commit))
}

func (p *page) pastAnswer(indent string, a history.PastAnswer) {
	p.line("%s\"%s\" (%s)%s", indent, text.Clip(a.Text, maxProse), text.OneLine(a.Path), byWhom(a))
	var given []string
	if !a.Time.IsZero() {
		given = append(given, "on "+a.Time.Format(time.DateOnly))
	}
	if len(a.Files) > 0 {
		given = append(given, "for "+text.OneLine(text.List(a.Files, maxInline)))
	}
	if len(given) > 0 {
		p.line("%s  given %s", indent, strings.Join(given, " "))
	}
}

// Usage writes a report for a terminal. One on a single lesson also lists its commits and documents.
func Usage(r *history.Report, c Colours) string {
	var p page
	p.line("%s", usageScope(r))
	active, silent := bySilence(r)
	for _, u := range active {
		p.line("\n%s: %s", c.paint("1", text.OneLine(u.ID)), text.Clip(u.Statement, maxProse))
		p.labelled("  ", "source", u.Source, "owner", u.Owner, "asks", u.Question, "advice", u.Advice)
		p.line("  %s", strings.TrimSpace(fmt.Sprintf("%s %s, %s, %s", sparkline(u.ByMonth), text.Count(len(u.Commits), "commit"), text.Count(len(u.Documents), "document"), answerCount(u.Answers))))
		p.labelled("  ", "on this machine", localInWords(u.Local))
		if len(r.Lessons) == 1 {
			p.commits("  ", u.Firings, len(u.Firings))
			for _, name := range u.Documents {
				p.line("  %s", text.OneLine(name))
			}
		}
		for _, there := range u.Repositories {
			p.line("  in %s: %s; %d of %s, %s", text.OneLine(there.Path), stateIn(there), len(there.Commits), text.Count(there.CommitsSeen, "commit"), answerCount(there.Answers))
			for _, a := range slice.First(there.Answers, recentAnswers) {
				p.pastAnswer("    ", a)
			}
		}
		shown := shownAnswers(r, u)
		for _, a := range shown {
			p.pastAnswer("  ", a)
		}
		if len(shown) < len(u.Answers) {
			p.line("  and %d more, which a report on this lesson alone shows", len(u.Answers)-len(shown))
		}
		for _, mend := range u.Mends {
			p.line("  %s %s:\n    %s", c.paint("1;33", string(mend.Flag)+":"), mend.Reason, mend.Command)
		}
	}
	if len(silent) > 0 {
		p.line("\nSilent: %s.", text.OneLine(text.List(silent, maxItemized)))
	}
	if len(r.Lessons) == 0 {
		p.line("`multidim learn` adds a lesson, and `multidim add --starter` a pack of them.")
	}
	p.notices("warning", r.Notices)
	return p.String()
}

// UsageMarkdown writes a report as Markdown, within the size of a job summary.
func UsageMarkdown(r *history.Report) string {
	var p page
	p.line("## multidim: what the lessons asked\n\n%s\n", usageScope(r))
	for _, notice := range slice.First(r.Notices, maxInline) {
		p.line("> ⚠️ %s\n", prose(notice))
	}
	var rows, elsewhere, mends, answers, firings []string
	active, silent := bySilence(r)
	for _, u := range active {
		var flags []string
		for _, mend := range u.Mends {
			flags = append(flags, "⚠️ `"+string(mend.Flag)+"`")
			mends = append(mends, fmt.Sprintf("\n%s is `%s`. %s:\n\n%s", code(u.ID), mend.Flag, mend.Reason, fenced("sh", mend.Command)))
		}
		about := code(u.ID) + "<br>" + prose(u.Statement)
		if u.Source != "" {
			about += " (" + prose(u.Source) + ")"
		}
		if u.Advice != "" {
			about += "<br>**Advice:** " + prose(u.Advice)
		}
		if local := localInWords(u.Local); local != "" {
			about += "<br>**On this machine:** " + local
		}
		rows = append(rows, fmt.Sprintf("| %s | %s | %s | %d | %d | %s | %s |", about, prose(u.Owner),
			sparkline(u.ByMonth), len(u.Commits), len(u.Documents), answerCount(u.Answers), strings.Join(flags, "<br>")))
		for _, there := range u.Repositories {
			elsewhere = append(elsewhere, fmt.Sprintf("| %s | %s | %s | %d of %d | %s |",
				code(u.ID), code(there.Path), stateIn(there), len(there.Commits), there.CommitsSeen, answerCount(there.Answers)))
		}
		heading := fmt.Sprintf("\n%s: **%s**\n\n", code(u.ID), prose(strings.TrimSpace(u.Question)))
		for _, a := range shownAnswers(r, u) {
			answers, heading = append(answers, heading+"- "+code(a.Path)+": "+escape(a.Text, maxAnswerShown)+" "+escape(byWhom(a), maxName)), ""
		}
		for i := 0; i < len(u.Firings) && len(r.Lessons) == 1; i++ {
			firings = append(firings, fmt.Sprintf("- %s %s", u.Firings[i].Hash, escape(u.Firings[i].Subject, maxName)))
		}
		for i := 0; i < len(u.Documents) && len(r.Lessons) == 1; i++ {
			firings = append(firings, "- "+code(u.Documents[i]))
		}
	}
	p.part("| Lesson | Owner | By month | Commits | Documents | Answers | Flags |\n| --- | --- | --- | --- | --- | --- | --- |", findingsBudget, rows)
	if len(silent) > 0 {
		p.line("Silent: %s.\n", text.List(slice.Map(silent, code), maxItemized))
	}
	p.part("### In each repository\n\n| Lesson | Repository | State | Commits | Answers |\n| --- | --- | --- | --- | --- |", partBudget, elsewhere)
	p.part("### To mend", partBudget, mends)
	p.part("### What it questioned\n", partBudget, firings)
	p.part("### The latest answers", lessonsBudget, answers)
	p.line("`multidim report --format json` has everything, and `multidim report ID` all about one lesson.")
	return p.String()
}
