package hook

import (
	"slices"
	"strconv"

	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
)

// This file counts, for the report, what becomes of the lessons that are said. It works once the reply is out.

// An outcome is a count that is still to be made.
type outcome struct {
	site *site
	id   string
	kind history.Outcome
}

// onCodeRecord remembers that a lesson was said of the agent's code, so that a stop can tell what became of it.
type onCodeRecord struct{ Root, ID string }

// isCounted leaves out a personal lesson beside a team's store, whose report it is no part of.
func (l told) isCounted() bool {
	return l.site.repo != nil && (l.Origin != lesson.Personal || !l.site.TakesAnswers)
}

// countSaid counts the lessons of a reply that was delivered.
func (t *turn) countSaid() {
	for _, l := range slice.Keep(t.saying, told.isCounted) {
		t.count(outcome{l.site, l.Lesson.ID, history.Asked})
		if l.Places[0].Path != "" && !l.inProse {
			_, _ = t.session.save(onCodeFolder, l.site.root+"\x00"+l.Lesson.ID, onCodeRecord{l.site.root, l.Lesson.ID}) // or it is never settled
		}
	}
}

// count makes a count once in a session. A lesson is either mended or answered.
func (t *turn) count(o outcome) {
	if t.session.claim(countedFolder, o.site.root, o.id, strconv.FormatBool(o.kind == history.Asked)) {
		history.Count(o.site.repo, o.site.Folder, o.id, o.kind)
	}
}

// settle notes the outcome of each lesson that was said of the agent's code in a site, and is open no more.
func (t *turn) settle(s *site, open openWork) {
	for _, said := range recordsIn[onCodeRecord](t.session, onCodeFolder) {
		switch {
		case said.Root != s.root || s.isMerging():
		case slices.ContainsFunc(open.code, func(f lesson.Firing) bool { return f.Lesson.ID == said.ID }):
		case open.answered[said.ID]:
			t.outcomes = append(t.outcomes, outcome{s, said.ID, history.Answered})
		default:
			t.outcomes = append(t.outcomes, outcome{s, said.ID, history.Mended})
		}
	}
}
