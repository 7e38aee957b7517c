package catalog

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// find returns the trap file that wanted accepts, looking first at what this lesson wrote.
func (l *learning) find(wanted func(*File) bool) *File {
	if i := slices.IndexFunc(l.Files, wanted); i >= 0 {
		return l.Files[i]
	}
	for _, f := range l.catalog.files {
		if f.Trap != nil && wanted(f) && !slices.ContainsFunc(l.Files, func(kept *File) bool { return kept.Path == f.Path }) {
			return f
		}
	}
	return nil
}

func (l *learning) withID(id string) *File {
	key := nameKey(id)
	if i := slices.IndexFunc(l.Files, func(f *File) bool { return f.id == key }); i >= 0 {
		return l.Files[i]
	}
	return l.catalog.byID[key]
}

// target returns the trap that change updates, or nil if it makes a new one.
func (l *learning) target(change TrapChange) (*File, error) {
	byID, key := l.withID(change.ID), words.Key(change.Statement)
	if change.Statement == "" || byID != nil && byID.idea().Key == key {
		return byID, nil
	}
	byIdea := l.find(func(f *File) bool { return f.idea().Key == key })
	switch {
	case byID == nil:
		return byIdea, nil
	case byIdea != nil:
		return nil, hint.Errorf("its id belongs to one trap and its statement to another, %s", text.Quote(byIdea.Trap.ID)).
			Fix("send the id alone with the fields to change")
	case l.elsewhere(byID) != nil:
		return nil, hint.Errorf("its id belongs to another lesson, in context %s", text.Quote(l.elsewhere(byID).Name)).
			Fix("choose another id, or name that context to reword that lesson")
	}
	return byID, nil
}

// elsewhere returns the context of f, if that is not the lesson's.
func (l *learning) elsewhere(f *File) *Context {
	if context := l.catalog.byFolder[f.folder]; context != l.context {
		return context
	}
	return nil
}

func (l *learning) learnTrap(change TrapChange) error {
	old, err := l.target(change)
	if err != nil {
		return err
	}
	if change.Triggers != nil {
		change.Triggers = tidyKeys(change.Triggers)
	}
	var f *File
	if old == nil {
		f, err = l.addTrap(change)
	} else {
		f, err = l.updateTrap(old, change)
	}
	if err == nil && !slices.Contains(l.TrapIDs, f.Trap.ID) {
		l.TrapIDs = append(l.TrapIDs, f.Trap.ID)
	}
	return err
}

func (l *learning) addTrap(change TrapChange) (*File, error) {
	if missing := change.missing(); len(missing) > 0 {
		if change.ID != "" && change.Statement == "" {
			return nil, hint.Errorf("no trap has the id %s", text.Quote(change.ID)).Fix("%s", l.catalog.SuggestTrap(change.ID))
		}
		return nil, hint.Errorf("it lacks %s", strings.Join(missing, " and ")).
			Fix("a new trap needs statement, mandatory_question and triggers; one on code or commands needs only statement, and one of paths, adds, removes, touches and commands")
	}
	trap := Trap{ID: cmp.Or(norm.NFC.String(change.ID), DeriveID(change.Statement)), Severity: Medium, Active: true}
	if change.ID == "" && l.withID(trap.ID) != nil {
		// A trap that was reworded keeps the id of its first words.
		trap.ID = withHash(trap.ID, l.withID(trap.ID).Trap.Statement)
	}
	change.applyTo(&trap)
	name := path.Join(l.context.folder, trapsFolder, fileName(trap.ID)+".toml")
	if err := cmp.Or(l.vacant(name), trap.checkExamples()); err != nil {
		return nil, err
	}
	idea := words.NewIdea(trap.Statement)
	near := l.find(func(f *File) bool { return f.Trap.Active && f.idea().Compare(idea) == words.Near })
	f, err := l.keep(name, writeTrap(nil, Trap{ID: fileName(trap.ID), Severity: Medium, Active: true}, trap))
	if err != nil {
		return nil, err
	}
	l.TrapsAdded++
	if near != nil {
		l.notice("trap %s is nearly the same lesson as %s; if they are one, retire one of them", text.Quote(trap.ID), text.Quote(near.Trap.ID))
	}
	for _, trigger := range trap.Triggers {
		if substance.IsGrammar(trigger) {
			l.notice("trigger %s is in almost every subject; a narrower one keeps the lesson from becoming noise", text.Quote(trigger))
		}
	}
	return f, nil
}

func (l *learning) updateTrap(old *File, change TrapChange) (*File, error) {
	trap := *old.Trap
	statement := change.Statement
	if !SameName(change.ID, trap.ID) {
		change.Statement = "" // found by its idea, so the wording that was reviewed stays
	}
	if slices.Equal(change.Triggers, tidyKeys(trap.Triggers)) {
		change.Triggers = nil
	}
	change.applyTo(&trap)
	if err := l.checkMeant(old, trap, change.ID, statement); err != nil {
		return nil, err
	}
	if trap.neverFires() {
		return nil, hint.Errorf("triggers %s", neverFires).Fix(neverFiresRemedy)
	}
	// A trap that fails its examples can still be retired or reworded.
	retested := trap.FiresOnWhat() != old.Trap.FiresOnWhat() || change.FiresOn != nil || change.QuietOn != nil
	if err := trap.checkExamples(); err != nil && retested {
		return nil, err
	}
	f, err := l.keep(old.Path, writeTrap(old.Data, *old.Trap, trap))
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(f.Data, old.Data) {
		l.TrapsUpdated++
	}
	if change.ID != "" && !SameName(change.ID, trap.ID) {
		l.notice("this lesson is already known as trap %s, and keeps that id", text.Quote(trap.ID))
	}
	if context := l.elsewhere(old); context != nil {
		l.notice("trap %s belongs to context %s, and stays there", text.Quote(trap.ID), text.Quote(context.Name))
	}
	if !trap.Active && change.Active == nil {
		l.notice("trap %s is retired; set active to true to have it asked again", text.Quote(trap.ID))
	}
	return f, nil
}

// checkMeant refuses to change a trap that was found by its statement, if the learn may be meant as a second lesson. That must not
// cost the team the first. One that names another context changes nothing; one with another id or other words may only add.
func (l *learning) checkMeant(old *File, now Trap, id, statement string) error {
	was := old.Trap
	if SameName(id, was.ID) {
		return nil
	}
	details := trapDetails(was, &now)
	replaces := slices.ContainsFunc(details, func(d detail) bool { return d.weakens }) ||
		was.Question != DefaultQuestion && now.Question != was.Question || was.Advice != "" && now.Advice != was.Advice
	mayBeAnother := id != "" || !sameWords(statement, was.Statement) || slices.Contains(l.Files, old)
	if l.elsewhere(old) != nil && len(details) > 0 || mayBeAnother && replaces {
		context := cmp.Or(l.elsewhere(old), l.context)
		return hint.Errorf("trap %s in context %s has the same statement, and this would replace what it asks", text.Quote(old.Trap.ID), text.Quote(context.Name)).
			Fix("to change that trap, give its id, and whole lists with their old entries; for a second lesson, say in the statement what sets it apart")
	}
	return nil
}

// sameWords is stricter than the same idea, for which "YYYY" is "yyyy". It ignores only spacing, the first letter's case and a last full stop.
func sameWords(a, b string) bool {
	tidy := func(s string) string {
		s = strings.TrimSuffix(text.OneLine(norm.NFC.String(s)), ".")
		first, size := utf8.DecodeRuneInString(s)
		return string(unicode.ToLower(first)) + s[size:]
	}
	return tidy(a) == tidy(b)
}

// SuggestTrap is the remedy for an id that no trap has.
func (c *Catalog) SuggestTrap(id string) string {
	var ids []string
	for _, f := range c.files {
		if f.Trap != nil {
			ids = append(ids, f.Trap.ID)
		}
	}
	if closest := text.Closest(id, ids); closest != "" {
		return "did you mean " + text.Quote(closest) + "?"
	}
	return "the listing of contexts shows every trap's id"
}
