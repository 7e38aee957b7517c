package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/learn"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

func short(commit string) string { return gitrepo.Hash(commit).Short() }

func (p *page) changes(changes []catalog.Change, limit int, effects ...history.Effect) {
	for _, c := range slice.First(changes, limit) {
		described := text.Clip(c.String(), maxProse)
		if c.Weakened {
			described += " (weakened)"
		} else if c.Rewritten {
			described += " (rewritten)"
		}
		p.line("  %s", described)
		p.labelled("    ", "reason", c.Reason)
		if c.Action == catalog.Added && c.Lesson != nil {
			p.line("    %s", asksOn(c.Lesson))
		}
		p.effects(c, history.Diff{Effects: effects}.Of(c))
	}
	if len(changes) > limit {
		p.line("  and %d more", len(changes)-limit)
	}
}

// asksOn says what a lesson does, and when.
func asksOn(l *lesson.Lesson) string {
	if l.Forbid {
		return "forbids: " + text.Clip(l.InWords(), maxProse)
	}
	return fmt.Sprintf("asks \"%s\" on: %s", text.Clip(l.Question, maxProse), text.Clip(l.InWords(), maxProse))
}

// labelled writes a line for each of the texts that is not empty. They are given as labels and texts in turn.
func (p *page) labelled(indent string, labelsAndTexts ...string) {
	for pair := range slices.Chunk(labelsAndTexts, 2) {
		if pair[1] != "" {
			p.line("%s%s: %s", indent, pair[0], text.Clip(pair[1], maxProse))
		}
	}
}

// Changes writes a difference between two versions of a store.
func Changes(changes []catalog.Change, effects ...history.Effect) string {
	if len(changes) == 0 {
		return "No lesson, context or setting differs.\n"
	}
	var p page
	p.changes(changes, len(changes), effects...)
	return strings.ReplaceAll("\n"+p.String(), "\n  ", "\n")[1:]
}

// Diff writes a difference between two versions of a store, and what it does.
func Diff(d history.Diff) string { return Inert(Changes(d.Changes, d.Effects...)) }

// History writes commits by what they meant.
func History(log store.Log) string {
	if len(log.Commits) == 0 {
		return "No commit has changed the store yet.\n"
	}
	var p page
	for _, e := range log.Commits {
		p.line("%s %s %s: %s", short(e.Commit), e.Date.Format("2006-01-02"), text.Clip(e.Author, maxName), text.Clip(e.Subject, maxName))
		p.changes(e.Changes, maxListed)
		if e.ChangesLeft > 0 {
			p.line("  and %d more", e.ChangesLeft)
		}
	}
	return p.String()
}

func storeName(root string, personal bool) string {
	return text.OneLine((&store.Store{Root: root, Personal: personal}).Name())
}

// written says what a command committed, or else gives the reason that it committed nothing.
func written(w store.Written, reason string, effects ...history.Effect) string {
	where := fmt.Sprintf("on branch %s of %s", text.OneLine(w.Branch), storeName(w.Store, w.Personal))
	if w.Commit == "" {
		return fmt.Sprintf("%s, so nothing was committed %s.\n", reason, where)
	}
	var p page
	p.line("Committed %s %s:", short(w.Commit), where)
	p.changes(w.Changes, maxListed, effects...)
	if w.PushCommand != "" {
		p.line("Your checkout is unchanged. To open a pull request: %s", text.Visible(w.PushCommand))
	}
	return p.String()
}

// Learned writes what a learn did, what its lessons would have asked, and what to do next.
func Learned(l learn.Learned) string {
	var p page
	what := "Learned in context " + text.OneLine(l.Context) + ". "
	if len(l.LessonIDs) > 0 {
		what = "Learned " + text.OneLine(text.List(l.LessonIDs, maxItemized)) + ". "
	}
	switch {
	case l.DryRun && len(l.Changes) == 0:
		p.line("This was a dry run, and would change nothing.")
	case l.DryRun:
		p.line("This was a dry run, so nothing was written. It would change:")
		p.changes(l.Changes, maxListed, l.Effects...)
	case l.Commit == "" && len(l.Refused) > 0:
		p.line("Nothing was written.")
	case l.Commit == "":
		p.WriteString(written(l.Written, "All of it was known already"))
	default:
		p.WriteString(what + written(l.Written, "", l.Effects...))
	}
	for _, refused := range l.Refused {
		p.line("Refused %s: %s", text.OneLine(refused.Lesson), text.OneLine(refused.Reason))
	}
	p.outcomes(l.Changes)
	p.trials(l.Trials)
	p.notices("notice", l.Notices)
	if l.Commit != "" && l.PushCommand == "" && !l.Personal {
		p.line("Next: push the commit, or open a pull request with it. To undo it, run `multidim revert %s`.", short(l.Commit))
	}
	return p.String()
}

// outcomes says where each new lesson lies, and all that now sets off each changed one, since an update keeps the keys that it does not name.
func (p *page) outcomes(changes []catalog.Change) {
	for _, c := range slice.First(changes, maxListed) {
		switch {
		case c.Lesson != nil && c.Action == catalog.Added:
			p.line("The file of %s is %s.", text.OneLine(c.Name), text.Clip(c.Path, maxName))
		case c.Lesson != nil && c.Action == catalog.Changed && c.Lesson.OnCode():
			p.line("With that, %s fires on: %s. `learn --clear KEY` removes a key.", text.OneLine(c.Name), text.Clip(c.Lesson.InWords(), maxProse))
		}
	}
}

// Reverted writes the result of a revert.
func Reverted(w store.Written) string { return written(w, "That commit's changes are already undone") }

// Brought writes the result of an add or an import.
func Brought(b store.Brought) string {
	return written(b.Written, "There was nothing new") + Notices(b.Notices)
}

// Notices writes one notice a line.
func Notices(notices []string) string {
	var p page
	p.notices("notice", notices)
	return p.String()
}

// Synced writes the result of a sync.
func Synced(s store.Synced) string {
	var p page
	if len(s.Received) > 0 {
		p.line("Received:")
		p.changes(s.Received, maxListed)
	}
	if len(s.Sent) > 0 {
		p.line("Sent:")
		p.changes(s.Sent, maxListed)
	}
	p.line("Branch %s is in step with %s.", text.OneLine(s.Branch), text.OneLine(s.Remote))
	p.notices("notice", s.Notices)
	return p.String()
}

// Listing writes contexts with their keywords, axes and lessons.
func Listing(l catalog.Listing) string {
	if len(l.Contexts) == 0 {
		return "No context or lesson matches.\n"
	}
	var p page
	for i, c := range l.Contexts {
		if i > 0 {
			p.line("")
		}
		p.line("%s", strings.TrimSuffix(text.OneLine(c.Name+": "+c.Description), ":"))
		if len(c.Keywords) > 0 {
			p.line("  keywords: %s", text.OneLine(strings.Join(c.Keywords, ", ")))
		}
		for _, axis := range c.Axes {
			p.line("  axis %s", axis.Line())
			for _, lens := range axis.Sublenses {
				p.line("    - %s", text.OneLine(lens))
			}
		}
		for _, t := range c.Lessons {
			state := string(t.Severity)
			if !t.Active {
				state = "retired"
			}
			p.line("  lesson %s (%s): %s", text.OneLine(t.ID), state, text.OneLine(t.Statement))
			p.line("    %s", asksOn(t))
			p.labelled("    ", "advice", t.Advice, "source", t.Source, "owner", t.Owner, "caused by", t.CausedBy, "fixed by", t.FixedBy, "evidence", strings.Join(t.Evidence, " or "))
		}
	}
	if l.NextCursor != "" {
		p.line("\n%s and %s are left. Call again with cursor %q, or narrow with context or query.",
			text.Count(l.ContextsLeft, "context"), text.Count(l.LessonsLeft, "lesson"), l.NextCursor)
	}
	return p.String()
}
