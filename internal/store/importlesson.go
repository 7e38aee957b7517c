package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// severities maps the words that people gave the Python server, which took any.
var severities = map[string]lesson.Severity{
	"high": lesson.High, "critical": lesson.High, "blocker": lesson.High, "severe": lesson.High, "major": lesson.High,
	"medium": lesson.Medium, "low": lesson.Low, "minor": lesson.Low, "trivial": lesson.Low, "info": lesson.Low,
}

// idWordsFromContext is how much of a context's name tells two lessons with one id apart.
const idWordsFromContext = 4

// readLesson reads one of the Python server's lessons, and reports whether there is anything to learn from it.
func (im *importer) readLesson(context string, v value.Value) (lesson.Edit, bool) {
	where := fmt.Sprintf("context %s, lesson on line %d", text.Quote(context), v.Line)
	t := lesson.Edit{Lesson: &lesson.Lesson{ID: im.text(where, v, "trap_id")}, Sets: []string{"active"}}
	if t.ID != "" {
		where = fmt.Sprintf("context %s, lesson %s", text.Quote(context), text.Quote(t.ID))
	}
	im.unknownKeys(where, v, "trap_id", "statement", "mandatory_question", "triggers", "schema_version", "severity", "source", "active")
	t.Statement = im.text(where, v, "statement")
	t.Question = im.text(where, v, "mandatory_question")
	t.Triggers = im.texts(where, v, "triggers")
	switch {
	case t.Statement == "" && t.Question == "":
		im.notice(where, "it has neither a statement nor a question, and was left out")
		return t, false
	case t.Statement == "" || t.Question == "":
		im.notice(where, "it lacks a statement or a question, so the one that it has stands for both")
		t.Statement, t.Question = cmp.Or(t.Statement, t.Question), cmp.Or(t.Question, t.Statement)
	}
	if source := im.text(where, v, "source"); source != "" && source != lesson.UnknownSource {
		t.Source = source
	}
	t.Severity = lesson.Medium
	if written := strings.ToLower(im.text(where, v, "severity")); written != "" {
		t.Severity = cmp.Or(severities[written], lesson.Medium)
		if string(t.Severity) != written {
			im.notice(where, "severity %s became %s", text.Quote(written), t.Severity)
		}
	}
	active := v.Get("active").Text
	t.Active = active != "false" && active != "0" && len(t.Triggers) > 0
	if twin := im.files[im.lessonAt[im.ideas[words.Key(t.Statement)]]]; twin != nil {
		return im.joinTwins(where, t, twin.Lesson), true
	}
	t.ID = im.freeID(where, context, cmp.Or(t.ID, catalog.DeriveID(t.Statement)))
	im.ideas[words.Key(t.Statement)] = t.ID
	if len(t.Triggers) == 0 {
		im.notice(where, "it has no triggers, so it is kept as a retired lesson; give it some, and set active to true")
		t.Triggers, im.unaimed[t.ID] = []string{context}, true
	}
	return t, true
}

// freeID returns the id that a lesson asks for, or if that is taken one with its context's name added.
func (im *importer) freeID(where, context, written string) string {
	id := written
	for im.ids[text.Fold(id)] > 0 || im.catalog.LessonFile(id) != nil {
		id = written + "-" + words.Slug(context, idWordsFromContext, false)
		if taken := im.ids[text.Fold(id)]; taken > 0 || im.catalog.LessonFile(id) != nil {
			im.ids[text.Fold(id)] = max(taken, 1) + 1
			id += fmt.Sprint("-", max(taken, 1)+1)
		}
	}
	if id != written {
		im.notice(where, "another lesson has that id, so it became %s", text.Quote(id))
	}
	im.ids[text.Fold(id)]++
	return norm.NFC.String(id)
}

// joinTwins returns the change that makes a known lesson stand for another of the same statement too.
// It gets the triggers of both, and is as live and as grave as either was.
func (im *importer) joinTwins(where string, t lesson.Edit, known *lesson.Lesson) lesson.Edit {
	wasHere := im.catalog.LessonFile(known.ID) != nil
	written := text.Fold(cmp.Or(t.ID, catalog.DeriveID(t.Statement)))
	if wasHere && strings.HasPrefix(text.Fold(known.ID)+"-", written+"-") { // freeID may have added to it
		im.again[known.ID] = true
	}
	joined := lesson.Edit{Lesson: &lesson.Lesson{ID: known.ID, Triggers: slices.Clone(known.Triggers), Source: cmp.Or(known.Source, t.Source)}}
	if im.unaimed[known.ID] && len(t.Triggers) > 0 {
		joined.Triggers, im.unaimed[known.ID] = nil, false
	}
	for _, trigger := range t.Triggers {
		if !hasName(joined.Triggers, trigger) {
			joined.Triggers = append(joined.Triggers, trigger)
		}
	}
	if !slices.Equal(joined.Triggers, known.Triggers) {
		im.notice(where, "it is the same lesson as %s, which got its triggers", text.Quote(known.ID))
	} else if !im.again[known.ID] {
		im.notice(where, "it is the same lesson as %s, which stands for both", text.Quote(known.ID))
	}
	if t.Source != "" && t.Source != joined.Source {
		im.notice(where, "its source was left out: \"%s\"", t.Source)
	}
	revives := t.Active && !known.Active
	graver := t.Active == known.Active && t.Severity.Rank() < known.Severity.Rank()
	switch {
	case !revives && !graver:
	case im.again[known.ID]: // the team's edits since that import win
		im.notice(where, "it was imported before, and lesson %s stays as it is here: %s", text.Quote(known.ID), stateOf(known.Active, known.Severity))
	default:
		joined.Active, joined.Sets, joined.Severity = t.Active, t.Sets, t.Severity
		im.notice(where, "it is the same lesson as %s, which is now %s", text.Quote(known.ID), stateOf(t.Active, t.Severity))
	}
	joined.Question = im.joinQuestions(where, t, known, wasHere)
	return joined
}

func stateOf(active bool, severity lesson.Severity) string {
	if !active {
		return "retired"
	}
	return "asked, with severity " + string(severity)
}

// joinQuestions asks what both twins asked, if both are live. A question that was here before the import stays as it was reviewed.
func (im *importer) joinQuestions(where string, t lesson.Edit, known *lesson.Lesson, wasHere bool) string {
	const leftOut = "it is the same lesson as %s; of their two questions, this one was left out: \"%s\""
	switch {
	case strings.Contains(" "+words.Key(known.Question)+" ", " "+words.Key(t.Question)+" "):
		return known.Question
	case wasHere || known.Active && !t.Active:
		im.notice(where, leftOut, text.Quote(known.ID), t.Question)
		return known.Question
	case t.Active && !known.Active:
		im.notice(where, leftOut, text.Quote(known.ID), known.Question)
		return t.Question
	}
	im.notice(where, "it is the same lesson as %s, which now asks both questions", text.Quote(known.ID))
	return text.AsSentence(known.Question) + " " + t.Question
}
