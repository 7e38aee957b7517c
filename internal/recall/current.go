package recall

import (
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/slice"
)

// current answers for the change that the pull request would hold.
func (a *asking) current() (lessons []Lesson, related []Decision, err error) {
	if a.repo == nil {
		a.project.Notices = append(a.project.Notices, "there is no repository here, and so no current change; give a task, a path or a command")
		return nil, nil, nil
	}
	o := gate.Options{Options: check.Options{Dir: a.Dir, Repo: a.team.Root}, Changed: true, Offline: true}
	result, err := gate.Run(o)
	if err != nil {
		return nil, nil, err
	}
	for _, notice := range result.Notices {
		isNews := notice != check.NoStore && notice != a.project.NothingMatches(nil) // neither bears on which lessons apply
		if isNews {
			a.project.Notices = append(a.project.Notices, notice)
		}
	}
	for _, l := range result.Lessons {
		var trap *catalog.Trap
		if f := a.project.Catalog.TrapFile(l.Trap); f != nil {
			trap = f.Trap
		}
		lesson := fromCheck(l, trap, firedAt(l.Path, l.Line, l.Places, l.PlacesOmitted))
		lesson.HowToAnswer = a.howToAnswerNow(l)
		lessons = append(lessons, lesson)
	}
	slices.SortStableFunc(lessons, func(a, b Lesson) int { return urgency(a.State) - urgency(b.State) })
	var changed []string
	for _, f := range result.Files {
		if f.Template != check.StoreFile && f.Template != check.ChangedCode {
			changed = append(changed, a.project.NameOf(f.Path))
		}
	}
	own, err := a.personalInChange(o, changed)
	return append(lessons, own...), a.relatedToDocuments(changed), err
}

// urgency puts first what the author must still do.
func urgency(s check.State) int {
	return slices.Index([]check.State{check.Unanswered, check.Answered, check.NotApplicable, check.Suggested}, s)
}

// relatedToDocuments returns the decisions that are close to the titles of the first few changed documents.
func (a *asking) relatedToDocuments(changed []string) (related []Decision) {
	if len(changed) == 0 {
		return nil
	}
	earlier := slice.Keep(gate.AllDocuments(a.project)(), func(name string) bool { return !slices.Contains(changed, name) })
	for _, name := range changed[:min(len(changed), maxRelated)] {
		data, _ := a.project.Read(name)
		if doc, _ := a.project.Parse(name, data); doc != nil && len(related) < maxRelated {
			found := Related(a.project, earlier, doc.Claim.Request.Subject)
			related = append(related, slice.Keep(found, func(d Decision) bool { return !slices.Contains(related, d) })...)
		}
	}
	return related[:min(len(related), maxRelated)]
}
