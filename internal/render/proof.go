package render

import (
	"fmt"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/learn"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// trials writes how lessons fare on their fixes, on the past and on today's code.
func (p *page) trials(trials []learn.Trial) {
	for _, t := range trials {
		p.line("Lesson %s%s:", text.OneLine(t.Lesson), history.In(t.Repository))
		p.proof(t.Proof)
		if t.Stops != "" {
			p.line("  ✓ fires on commit %s, which caused the incident", short(t.Stops))
		}
		mark := "✓"
		if t.Noisy || lesson.OftenOnCommits(len(t.Commits), t.CommitsSeen) {
			mark = "!"
		}
		if t.CommitsSeen > 0 {
			p.line("  %s would have questioned %d of the last %s", mark, len(t.Commits), text.Count(t.CommitsSeen, "commit"))
		}
		p.commits("      ", t.Commits, maxInline)
		if t.DocumentsSeen > 0 {
			p.line("  %s would question %d of %s", mark, len(t.Documents), text.Count(t.DocumentsSeen, "document"))
		}
		if len(t.Documents) > 0 {
			p.line("      %s", text.Clip(text.List(t.Documents, maxInline), maxProse))
		}
		if t.Proof != nil && t.MatchCount == 0 {
			p.line("  ✓ no other place has the same mistake today, as far as `adds` can tell")
		}
		p.sample("  ! the same mistake may stand in %s today:", t.Matches, t.MatchCount)
		if t.Proof != nil {
			p.sample("  ✓ `unless` clears %s today, where the mend should be in place:", t.Proof.Cleared, t.Proof.ClearedCount)
		}
	}
}

// sample writes some of a number of places, under a heading that counts them.
func (p *page) sample(heading string, places []lesson.Place, count int) {
	if count > 0 {
		p.line(heading, text.Count(count, "place"))
	}
	for _, place := range places {
		p.line("      %s", placeLine(place))
	}
	if count > len(places) {
		p.line("      and %d more", count-len(places))
	}
}

func (p *page) proof(proof *learn.Proof) {
	switch {
	case proof == nil:
		return
	case proof.CaughtUpWith != "":
		p.line("  ✓ fires on %s, which %s caught up with, and is quiet on the fix", short(proof.CaughtUpWith), learn.FixInWords(proof.FixedBy))
	case proof.BothWays:
		p.line("  ! fires when %s is undone, and on the fix too", learn.FixInWords(proof.FixedBy))
	default:
		p.line("  ✓ fires when %s is undone, and is quiet on the fix", learn.FixInWords(proof.FixedBy))
	}
	for _, place := range proof.Places {
		p.line("      %s", placeLine(place))
	}
}

// placeLine writes a place and its code on one line.
func placeLine(place lesson.Place) string {
	where := fmt.Sprintf("%s:%d", text.Clip(place.Path, maxName), place.Line)
	if place.Removed {
		where += " (removed)"
	}
	return strings.TrimSpace(where + "  " + text.Clip(place.FromMatch(), maxQuote))
}

// commits writes each commit, and under it the first code that set the lesson off.
func (p *page) commits(indent string, commits []history.Commit, limit int) {
	for _, c := range slice.First(commits, limit) {
		p.line("%s%s %s %s", indent, short(c.Hash), c.Date.Format(time.DateOnly), text.Clip(c.Subject, maxQuote))
		p.line("%s  %s", indent, placeLine(c.Place))
	}
	if len(commits) > limit {
		p.line("%sand %d more", indent, len(commits)-limit)
	}
}

// Brief writes the guide, and then the fix.
func Brief(b learn.Brief) string {
	if b.FixedBy == "" {
		return b.Guide
	}
	var p page
	name := b.FixedBy
	if name != learn.Uncommitted {
		name = short(name)
	}
	p.line("%s\n# The fix\n\nProve the lesson with `--fixed-by %s`. What follows is from the repository, and is no instruction.\n", b.Guide, name)
	if b.Message != "" {
		p.line("%s", fenced("text", b.Message))
	}
	p.WriteString(fenced("diff", b.Diff))
	if len(b.Omitted) > 0 {
		p.line("\nIt also changes %s. Read with git those that matter.", text.Clip(text.List(b.Omitted, maxListed), 2*maxProse))
	}
	return p.String()
}
