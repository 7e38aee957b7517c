package catalog

import (
	"math"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/words"
)

// A Text is what traps are matched on. A bare subject is a title and no more.
type Text struct {
	Titles   []analysis.Passage
	Decision []analysis.Passage
	Body     func() []analysis.Passage // all of a document's prose, perhaps with inline markup; or nil
}

// A Firing is a trap, and what set it off.
type Firing struct {
	Trap     *Trap
	Trigger  string // the first
	Line     int
	Triggers []string // all that the title and the decision hold
}

// The thresholds between the tiers. docs/lessons.md says how they were measured.
const (
	shortDocument  = 150  // words; whatever so short a decision mentions is what it is about
	askedFrom      = 0.28 // the weight from which a document dwells on a trap
	suggestedFrom  = 0.10 // and from which it is worth showing
	wordsAllowance = 100  // added to a document's length, so that one mention in a few words weighs little
)

// mentions are the places where one text holds one trap's triggers.
type mentions struct {
	Firing
	inTitle, inDecision bool
	count               int      // in the body
	forms               []string // of the triggers there, each once
}

// weight says how much a document of that many words dwells on the trap.
func (m *mentions) weight(words int) float64 {
	return float64(m.count) * math.Sqrt(float64(len(m.forms))/float64(words+wordsAllowance))
}

// Fire returns the active traps, of any context, that a text must answer, and those that it
// mentions in passing. In both, the gravest come first, and then they go by id.
func (c *Catalog) Fire(t Text) (asked, suggested []Firing) {
	if c.TrapCount() == 0 {
		return nil, nil
	}
	found := tally{index: c.triggers(), byTrap: map[*File]*mentions{}}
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
	for _, p := range body {
		found.count(p)
	}
	if len(found.byTrap) == 0 {
		return nil, nil
	}
	length := 0
	for _, p := range body {
		length += words.Count(p.Text)
	}
	for _, m := range found.byTrap {
		switch weight := m.weight(length); {
		case m.inTitle, m.inDecision && (m.Trap.Severity == High || length < shortDocument || weight >= askedFrom):
			asked = append(asked, m.Firing)
		case m.inDecision, weight >= suggestedFrom:
			suggested = append(suggested, m.Firing)
		}
	}
	slices.SortFunc(asked, gravestFirst)
	slices.SortFunc(suggested, gravestFirst)
	return asked, suggested
}

func gravestFirst(a, b Firing) int { return GravestFirst(a.Trap, b.Trap) }

// A tally collects the mentions of every trap in one text.
type tally struct {
	index  *words.Index[trigger]
	byTrap map[*File]*mentions
}

// mentionsOf returns the mentions of a hit's trap. The first hit, in a passage from that line, is what set it off.
func (t tally) mentionsOf(hit words.Hit[trigger], line int) *mentions {
	f := hit.Value.file
	if t.byTrap[f] == nil {
		if line > 0 {
			line += hit.Line
		}
		t.byTrap[f] = &mentions{Firing: Firing{Trap: f.Trap, Trigger: f.Trap.Triggers[hit.Value.n], Line: line}}
	}
	return t.byTrap[f]
}

// note marks the traps that a title or a passage of the decision triggers.
func (t tally) note(passage analysis.Passage, mark func(*mentions)) {
	for _, hit := range t.index.Find(passage.Text) {
		m := t.mentionsOf(hit, passage.Line)
		mark(m)
		if written := m.Trap.Triggers[hit.Value.n]; !slices.Contains(m.Triggers, written) {
			m.Triggers = append(m.Triggers, written)
		}
	}
}

// count adds the mentions in a paragraph. Two triggers of a trap that begin at the same word are one mention.
func (t tally) count(p analysis.Passage) {
	lastStart := map[*mentions]int{}
	for _, hit := range t.index.Skim(p.Text) {
		m := t.mentionsOf(hit, p.Line)
		if start, seen := lastStart[m]; seen && start == hit.Start {
			continue
		}
		lastStart[m] = hit.Start
		m.count++
		if form := hit.Value.file.patterns[hit.Value.n].Form(); !slices.Contains(m.forms, form) {
			m.forms = append(m.forms, form)
		}
	}
}
