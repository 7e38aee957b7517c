package lesson

import (
	"math"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/words"
)

// A Text is the prose that triggers are matched on.
type Text struct {
	Titles   []analysis.Passage
	Decision []analysis.Passage
	Body     func() []analysis.Passage // all of a document's prose, perhaps with inline markup; or nil
}

// Subject returns a text that is a title and no more, as a task or a prompt is.
func Subject(s string) Text { return Text{Titles: []analysis.Passage{{Text: s}}} }

// The thresholds between asking and suggesting. docs/lessons.md says how they were measured.
const (
	shortDocument  = 150  // words; whatever so short a decision mentions is what it is about
	askedFrom      = 0.28 // the weight from which a document dwells on a lesson
	suggestedFrom  = 0.10 // and from which it is worth showing
	wordsAllowance = 100  // added to a document's length, so that one mention in a few words weighs little
)

// OnProse returns the lessons that a text is about, and as suggested those that it mentions in passing.
// The places are the triggers in the title and the decision, or else the first one in the body.
func (s *Set) OnProse(t Text) (fired []Firing) {
	for _, origin := range Origins {
		if len(s.parts[origin].lessons) > 0 {
			fired = append(fired, s.parts[origin].onProse(t, origin)...)
		}
	}
	Sort(fired)
	return fired
}

func (p part) onProse(t Text, origin Origin) (fired []Firing) {
	found := mentionsByLesson{index: p.triggers(), of: map[*Lesson]*mentions{}}
	for _, title := range t.Titles {
		found.note(title, func(m *mentions) { m.inTitle = true })
	}
	for _, passage := range t.Decision {
		// Most paragraphs hold no trigger, which skimming shows sooner. It passes over addresses, though.
		if strings.Contains(passage.Text, "://") || len(found.index.Skim(passage.Text)) > 0 {
			found.note(passage, func(m *mentions) { m.inDecision = true })
		}
	}
	var body []analysis.Passage
	if t.Body != nil {
		body = t.Body()
	}
	for _, passage := range body {
		found.count(passage)
	}
	length := 0
	for i := 0; i < len(body) && len(found.of) > 0; i++ {
		length += words.Count(body[i].Text)
	}
	for l, m := range found.of {
		weight := m.weight(length)
		asked := m.inTitle || m.inDecision && (l.Severity == High || length < shortDocument || weight >= askedFrom)
		if asked || m.inDecision || weight >= suggestedFrom {
			fired = append(fired, Firing{Lesson: l, Origin: origin, Suggested: !asked, Places: m.places})
		}
	}
	return fired
}

// A trigger is the nth of a lesson.
type trigger struct {
	lesson *Lesson
	n      int
	form   string // equal for two that are forms of the same words
}

func indexTriggers(lessons []*Lesson) *words.Index[trigger] {
	compiled := parallel.Map(len(lessons), func(i int) []words.Pattern { return slice.Map(lessons[i].Triggers, words.Compile) })
	index := words.NewIndex[trigger](len(lessons))
	for i, l := range lessons {
		for n, p := range compiled[i] {
			index.Add(p, trigger{l, n, p.Form()})
		}
	}
	return index
}

// mentions are the places where one text holds one lesson's triggers.
type mentions struct {
	places              []Place
	inTitle, inDecision bool
	count               int      // in the body
	forms               []string // of the triggers there, each once
}

// weight says how much a document of that many words dwells on the lesson.
func (m *mentions) weight(length int) float64 {
	return float64(m.count) * math.Sqrt(float64(len(m.forms))/float64(length+wordsAllowance))
}

type mentionsByLesson struct {
	index *words.Index[trigger]
	of    map[*Lesson]*mentions
}

// mention returns the mentions of a hit's lesson so far, and the place of the hit in its passage.
func (all mentionsByLesson) mention(hit words.Hit[trigger], passage analysis.Passage) (*mentions, Place) {
	l := hit.Value.lesson
	place := Place{Text: l.Triggers[hit.Value.n]}
	if passage.Line > 0 {
		place.Line = passage.Line + hit.Line
	}
	if all.of[l] == nil {
		all.of[l] = &mentions{places: []Place{place}}
	}
	return all.of[l], place
}

// note marks the lessons that a title or a passage of the decision triggers.
func (all mentionsByLesson) note(passage analysis.Passage, mark func(*mentions)) {
	for _, hit := range all.index.Find(passage.Text) {
		m, place := all.mention(hit, passage)
		mark(m)
		if !slices.ContainsFunc(m.places, func(p Place) bool { return p.Text == place.Text }) {
			m.places = append(m.places, place)
		}
	}
}

// count adds the mentions in a paragraph. Two triggers of a lesson that begin at the same word are one mention.
func (all mentionsByLesson) count(passage analysis.Passage) {
	lastStart := map[*mentions]int{}
	for _, hit := range all.index.Skim(passage.Text) {
		m, _ := all.mention(hit, passage)
		if start, seen := lastStart[m]; seen && start == hit.Start {
			continue
		}
		lastStart[m] = hit.Start
		m.count++
		if !slices.Contains(m.forms, hit.Value.form) {
			m.forms = append(m.forms, hit.Value.form)
		}
	}
}
