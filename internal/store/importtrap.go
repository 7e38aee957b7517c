package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// severities maps the words that people gave the Python server, which took any.
var severities = map[string]catalog.Severity{
	"high": catalog.High, "critical": catalog.High, "blocker": catalog.High, "severe": catalog.High, "major": catalog.High,
	"medium": catalog.Medium, "low": catalog.Low, "minor": catalog.Low, "trivial": catalog.Low, "info": catalog.Low,
}

// idWordsFromContext is how much of a context's name tells two traps with one id apart.
const idWordsFromContext = 4

// trap reads one of the Python server's traps, and reports whether there is anything to learn from it.
func (im *importer) trap(context string, v value.Value) (catalog.TrapChange, bool) {
	where := fmt.Sprintf("context %s, trap on line %d", text.Quote(context), v.Line)
	t := catalog.TrapChange{ID: im.text(where, v, "trap_id")}
	if t.ID != "" {
		where = fmt.Sprintf("context %s, trap %s", text.Quote(context), text.Quote(t.ID))
	}
	im.unknownKeys(where, v, "trap_id", "statement", "mandatory_question", "triggers", "schema_version", "severity", "source", "active")
	t.Statement, t.Question, t.Triggers = im.text(where, v, "statement"), im.text(where, v, "mandatory_question"), im.texts(where, v, "triggers")
	switch {
	case t.Statement == "" && t.Question == "":
		im.notice(where, "it has neither a statement nor a question, and was left out")
		return t, false
	case t.Statement == "" || t.Question == "":
		im.notice(where, "it lacks a statement or a question, so the one that it has stands for both")
		t.Statement, t.Question = cmp.Or(t.Statement, t.Question), cmp.Or(t.Question, t.Statement)
	}
	if known, ok := im.ideas[match.Key(t.Statement)]; ok {
		return im.sameLesson(where, t, known)
	}
	if source := im.text(where, v, "source"); source != "" && source != "explicit_learning" {
		t.Source = source
	}
	if written := strings.ToLower(im.text(where, v, "severity")); written != "" {
		t.Severity = cmp.Or(severities[written], catalog.Medium)
		if string(t.Severity) != written {
			im.notice(where, "severity %s became %s", text.Quote(written), t.Severity)
		}
	}
	if active := v.Get("active"); active.Text == "false" || active.Text == "0" {
		t.Active = new(false)
	}
	if len(t.Triggers) == 0 {
		im.notice(where, "it has no triggers, so it is kept as a retired trap; give it some, and set active to true")
		t.Triggers, t.Active = []string{context}, new(false)
	}
	written := cmp.Or(t.ID, catalog.DeriveID(t.Statement))
	t.ID = written
	for im.ids[text.Fold(t.ID)] > 0 || im.catalog.TrapFile(t.ID) != nil {
		t.ID = written + "-" + match.Slug(context, idWordsFromContext, false)
		if taken := im.ids[text.Fold(t.ID)]; taken > 0 || im.catalog.TrapFile(t.ID) != nil {
			im.ids[text.Fold(t.ID)] = max(taken, 1) + 1
			t.ID += fmt.Sprint("-", max(taken, 1)+1)
		}
	}
	if t.ID != written {
		im.notice(where, "another trap has that id, so it became %s", text.Quote(t.ID))
	}
	im.ids[text.Fold(t.ID)]++
	im.ideas[match.Key(t.Statement)] = catalog.Trap{ID: t.ID, Question: t.Question, Triggers: t.Triggers}
	return t, true
}

// sameLesson joins the triggers of a trap to those of the one that already says the same.
func (im *importer) sameLesson(where string, t catalog.TrapChange, known catalog.Trap) (catalog.TrapChange, bool) {
	triggers := slices.Clone(known.Triggers)
	for _, trigger := range t.Triggers {
		if !slices.ContainsFunc(triggers, func(have string) bool { return catalog.SameName(have, trigger) }) {
			triggers = append(triggers, trigger)
		}
	}
	if match.Key(t.Question) != match.Key(known.Question) {
		im.notice(where, "it is the same lesson as trap %s, whose question stays; this one asked \"%s\"", text.Quote(known.ID), t.Question)
	}
	if len(triggers) == len(known.Triggers) {
		return t, false
	}
	im.notice(where, "it is the same lesson as trap %s, which got its triggers", text.Quote(known.ID))
	known.Triggers = triggers
	im.ideas[match.Key(t.Statement)] = known
	return catalog.TrapChange{ID: known.ID, Triggers: triggers}, true
}
