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
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// find returns the lesson file that wanted accepts, looking first at what this lesson wrote.
func (l *learning) find(wanted func(*File) bool) *File {
	if i := slices.IndexFunc(l.Files, wanted); i >= 0 {
		return l.Files[i]
	}
	for _, f := range l.catalog.files {
		if f.Lesson != nil && wanted(f) && !slices.ContainsFunc(l.Files, func(kept *File) bool { return kept.Path == f.Path }) {
			return f
		}
	}
	return nil
}

func (l *learning) withID(id string) *File {
	key := words.NameKey(id)
	if i := slices.IndexFunc(l.Files, func(f *File) bool { return f.id == key }); i >= 0 {
		return l.Files[i]
	}
	return l.catalog.byID[key]
}

// target returns the lesson that change updates, or nil if it makes a new one.
func (l *learning) target(edit lesson.Edit) (*File, error) {
	byID, key := l.withID(edit.ID), words.Key(edit.Statement)
	if edit.Statement == "" || byID != nil && byID.idea().Key == key {
		return byID, nil
	}
	byIdea := l.find(func(f *File) bool { return f.idea().Key == key })
	switch {
	case byID == nil:
		return byIdea, nil
	case byIdea != nil:
		return nil, hint.Errorf("its id belongs to one lesson and its statement to another, %s", text.Quote(byIdea.Lesson.ID)).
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

func (l *learning) learnLesson(edit lesson.Edit) error {
	old, err := l.target(edit)
	if err != nil {
		return err
	}
	edit.Lesson = edit.Clone() // it is the caller's
	if edit.Triggers != nil {
		edit.Triggers = words.Tidy(edit.Triggers)
	}
	var f *File
	if old == nil {
		f, err = l.addLesson(edit)
	} else {
		f, err = l.updateLesson(old, edit)
	}
	if err == nil && !slices.Contains(l.LessonIDs, f.Lesson.ID) {
		l.LessonIDs = append(l.LessonIDs, f.Lesson.ID)
	}
	return err
}

func (l *learning) addLesson(edit lesson.Edit) (*File, error) {
	now := lesson.New(DeriveID(edit.Statement)).With(edit)
	now.ID = norm.NFC.String(now.ID)
	if edit.ID != "" && edit.Statement == "" {
		return nil, l.catalog.NoSuchLesson(edit.ID)
	}
	if missing := now.Missing(); missing != nil {
		return nil, hint.Errorf("%w", missing).Fix("%s", missing.Remedy(func(key string) string { return key }))
	}
	if edit.ID == "" && l.withID(now.ID) != nil {
		// A lesson that was reworded keeps the id of its first words.
		now.ID = words.WithHash(now.ID, l.withID(now.ID).Lesson.Statement)
	}
	name := path.Join(l.context.folder, lessonsFolder, words.FileName(now.ID)+".toml")
	if err := cmp.Or(l.vacant(name), checkWorks(now)); err != nil {
		return nil, err
	}
	idea := words.NewIdea(now.Statement)
	near := l.find(func(f *File) bool { return f.Lesson.Active && f.idea().Compare(idea) == words.Near })
	f, err := l.keep(name, writeLesson(nil, lesson.New(words.FileName(now.ID)), now))
	if err != nil {
		return nil, err
	}
	l.LessonsAdded++
	if near != nil {
		l.notice("lesson %s is nearly the same lesson as %s; if they are one, retire one of them", text.Quote(now.ID), text.Quote(near.Lesson.ID))
	}
	for _, trigger := range now.Triggers {
		if substance.IsGrammar(trigger) {
			l.notice("trigger %s is in almost every subject; a narrower one keeps the lesson from becoming noise", text.Quote(trigger))
		}
	}
	return f, nil
}

func (l *learning) updateLesson(old *File, edit lesson.Edit) (*File, error) {
	now := old.Lesson.With(edit)
	now.ID = old.Lesson.ID
	if !words.SameName(edit.ID, now.ID) {
		now.Statement = old.Lesson.Statement // found by its idea, so the wording that was reviewed stays
	}
	if slices.Equal(now.Triggers, words.Tidy(old.Lesson.Triggers)) {
		now.Triggers = old.Lesson.Triggers
	}
	if err := l.checkMeant(old, now, edit.ID, edit.Statement); err != nil {
		return nil, err
	}
	if now.NeverFires() {
		return nil, lesson.ErrNeverFires
	}
	// A lesson that fails its examples can still be retired or reworded.
	retested := now.FiresOnWhat() != old.Lesson.FiresOnWhat() || edit.FiresOn != nil || edit.QuietOn != nil
	if err := checkWorks(now); err != nil && retested {
		return nil, err
	}
	f, err := l.keep(old.Path, writeLesson(old.Data, old.Lesson, now))
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(f.Data, old.Data) {
		l.LessonsUpdated++
	}
	if edit.ID != "" && !words.SameName(edit.ID, now.ID) {
		l.notice("this lesson is already known as lesson %s, and keeps that id", text.Quote(now.ID))
	}
	if context := l.elsewhere(old); context != nil {
		l.notice("lesson %s belongs to context %s, and stays there", text.Quote(now.ID), text.Quote(context.Name))
	}
	if !now.Active && !slices.Contains(edit.Sets, "active") {
		l.notice("lesson %s is retired; set active to true to have it asked again", text.Quote(now.ID))
	}
	return f, nil
}

// checkMeant refuses to change a lesson that was found by its statement, if the learn may be meant as a second lesson. That must not
// cost the team the first. One that names another context changes nothing; one with another id or other words may only add.
func (l *learning) checkMeant(old *File, now *lesson.Lesson, id, statement string) error {
	was := old.Lesson
	if words.SameName(id, was.ID) {
		return nil
	}
	details := lessonDetails(was, now)
	replaces := slices.ContainsFunc(details, func(d detail) bool { return d.weakens }) ||
		was.Question != lesson.DefaultQuestion && now.Question != was.Question || was.Advice != "" && now.Advice != was.Advice
	mayBeAnother := id != "" || !sameWords(statement, was.Statement) || slices.Contains(l.Files, old)
	if l.elsewhere(old) != nil && len(details) > 0 || mayBeAnother && replaces {
		context := cmp.Or(l.elsewhere(old), l.context)
		return hint.Errorf("lesson %s in context %s has the same statement, and this would replace what it asks", text.Quote(old.Lesson.ID), text.Quote(context.Name)).
			Fix("to change that lesson, give its id, and whole lists with their old entries; for a second lesson, say in the statement what sets it apart")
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

func checkWorks(l *lesson.Lesson) error {
	failed := l.Mistakes()
	if failed == nil {
		failed = l.FailedExamples()
	}
	if len(failed) > 0 {
		return hint.Errorf("%s", failed[0].Message).Fix("%s", failed[0].Fix)
	}
	return nil
}

// NoSuchLesson is the error for an id that no lesson has.
func (c *Catalog) NoSuchLesson(id string) error {
	remedy := "`multidim list`, or the tool multidim_contexts, shows every lesson's id"
	ids := slice.Map(slice.Keep(c.files, func(f *File) bool { return f.Lesson != nil }), func(f *File) string { return f.Lesson.ID })
	if closest := text.Closest(id, ids); closest != "" {
		remedy = "did you mean " + text.Quote(closest) + "?"
	}
	return hint.Errorf("no lesson has the id %s", text.Quote(id)).Fix("%s", remedy)
}
