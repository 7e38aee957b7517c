package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// This file says what a change to a lesson does.

// verdictOn says in a few words whether a lesson now catches more or less. It returns "" if that was not tried.
func verdictOn(c catalog.Change, effects []history.Effect) string {
	var before, gained, lost int
	for _, e := range effects {
		before, gained, lost = before+e.Before, gained+e.GainedCount, lost+max(e.LostCount, e.WavedOff+len(e.Silenced))
	}
	switch {
	case len(effects) == 0 || c.Action != catalog.Changed:
		return ""
	case gained > 0 && lost > 0 && gained != lost:
		return fmt.Sprintf("catches %s in all, but not the same: %d gained, %d lost", map[bool]string{true: "more", false: "less"}[gained > lost], gained, lost)
	case gained > 0 && lost > 0:
		return fmt.Sprintf("catches other things: %d gained, %d lost", gained, lost)
	case gained > 0 && c.Weakened:
		return fmt.Sprintf("catches more here, with %d gained and none lost, but may miss what it caught elsewhere", gained)
	case gained > 0:
		return fmt.Sprintf("catches more: %d gained, none lost", gained)
	case lost > 0:
		return fmt.Sprintf("catches less: %d lost, none gained", lost)
	case c.Weakened:
		return "may catch less, though no match here is lost"
	case before > 0:
		return "catches the same here as before"
	}
	return "may catch more, though nothing here matches"
}

// countsOf says where a lesson was tried, and how often it fired there before and after.
func countsOf(c catalog.Change, e history.Effect) string {
	change := func(n history.Counts) string {
		if c.Was == nil {
			return strconv.Itoa(n.After)
		}
		return fmt.Sprintf("%d → %d", n.Before, n.After)
	}
	var parts []string
	if e.Commits.Seen > 0 {
		parts = append(parts, fmt.Sprintf("%s of the last %s", change(e.Commits), text.Count(e.Commits.Seen, "commit")))
	}
	if e.Shallow {
		parts = append(parts, "no more history than that, since the clone is shallow")
	}
	if e.Code.Before+e.Code.After > 0 {
		parts = append(parts, change(e.Code)+" in today's code")
	}
	if e.Documents.Seen > 0 && e.Documents.Before+e.Documents.After+len(c.Lesson.Triggers) > 0 {
		parts = append(parts, fmt.Sprintf("%s of %s", change(e.Documents), text.Count(e.Documents.Seen, "document")))
	}
	if lesson.NoisyOnCommits(e.Commits.After, e.Commits.Seen) || lesson.NoisyOnDocuments(e.Documents.After, e.Documents.Seen) {
		parts = append(parts, "that is noisy")
	}
	return strings.Join(parts, "; ")
}

func matchLine(m history.Match) string {
	if m.Commit == "" {
		return placeLine(m.Place)
	}
	return short(m.Commit) + " " + placeLine(m.Place)
}

func wavedOffInWords(e history.Effect) string {
	return "now quiet on " + text.Count(e.WavedOff, "match") + " that people had waved off"
}

// effects writes what a change does, for a terminal.
func (p *page) effects(c catalog.Change, effects []history.Effect) {
	if verdict := verdictOn(c, effects); verdict != "" {
		p.line("    It %s.", verdict)
	}
	for _, e := range effects {
		p.labelled("    ", "fires"+history.In(e.Repository), countsOf(c, e))
		for _, m := range e.Gained {
			p.line("      + %s", matchLine(m))
		}
		for _, m := range e.Lost {
			p.line("      - %s", matchLine(m))
		}
		if e.WavedOff > 0 {
			p.line("    It is %s.", wavedOffInWords(e))
		}
		for _, a := range slice.First(e.Silenced, maxInline) {
			p.line("    warning: it is now quiet on `%s` in %s, which was really answered: \"%s\" (%s)",
				text.Clip(a.Text, maxQuote), text.Clip(cmp.Or(a.Path, "a command"), maxName), text.Clip(a.Answer, maxName), text.Clip(a.AnsweredIn, maxName))
		}
	}
}

// changeEntry writes one change to the store for a reviewer. With isBrief it quotes no code.
func changeEntry(c catalog.Change, effects []history.Effect, isBrief bool) string {
	var p page
	label := "**" + strings.ToUpper(c.Action[:1]) + c.Action[1:] + "**"
	details := c.Details
	if c.Rewritten {
		label = "**Rewritten**"
	} else if c.Weakened {
		label = "⚠️ **Weakened**"
		if c.Action != catalog.Changed {
			details = append([]string{c.Action}, details...)
		}
	}
	heading := fmt.Sprintf("\n#### %s %s %s", label, c.Noun(), code(c.Name))
	if verdict := verdictOn(c, effects); verdict != "" {
		heading += ": it " + verdict
	}
	p.line("%s\n", heading)
	if c.Lesson != nil {
		p.line("**What happened:** %s\n", prose(c.Lesson.Statement))
	}
	for _, e := range effects {
		p.effectItems(c, e)
	}
	if t := c.Lesson; t != nil && c.Action != catalog.Changed {
		p.line("- **The lesson** %s (severity %s)", prose(asksOn(t)), t.Severity)
	}
	if len(details) > 0 {
		p.line("- **Edit:** %s", prose(strings.Join(details, "; ")))
	}
	for _, e := range slice.Keep(effects, func(e history.Effect) bool { return !isBrief && e.GainedCount+e.LostCount > 0 }) {
		var lines []string
		lines = append(lines, sampleLines("-", "No longer caught", e.Lost, e.LostCount)...)
		lines = append(lines, sampleLines("+", "Newly caught", e.Gained, e.GainedCount)...)
		p.WriteString("\n" + fenced("diff", strings.Join(lines, "\n")))
	}
	return p.String()
}

func (p *page) effectItems(c catalog.Change, e history.Effect) {
	if counts := countsOf(c, e); counts != "" {
		p.line("- **Fires on:** %s", prose(counts))
	}
	for _, a := range slice.First(e.Silenced, maxInline/2) {
		p.line("- ⚠️ **Now quiet on code that was really answered:** %s in %s. The answer was: %s",
			code(a.Text), code(cmp.Or(a.Path, "a command")), escape(a.Answer, maxName))
	}
	if e.WavedOff > 0 {
		p.line("- It is %s.", wavedOffInWords(e))
	}
}

func sampleLines(sign, heading string, sample []history.Match, count int) []string {
	if count == 0 {
		return nil
	}
	if count > len(sample) {
		heading += fmt.Sprintf(" (%d of %d)", len(sample), count)
	}
	// The code goes first, since a long path would push it off the screen.
	return append([]string{"# " + heading}, slice.Map(sample, func(m history.Match) string {
		where := strings.TrimSuffix(fmt.Sprintf("%s:%d %s", text.Clip(m.Path, maxName), m.Line, short(m.Commit)), " ")
		if m.Text == "" {
			return sign + " " + where
		}
		return fmt.Sprintf("%s %s    ← %s", sign, text.Clip(m.FromMatch(), maxQuote), where)
	})...)
}
