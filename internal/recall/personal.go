package recall

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// personalBeside returns the user's own lessons, less those that the team has word for word. personal is nil
// if there is no place for such a store. A fault in it is a notice: it must not cost anyone the team's lessons.
func personalBeside(team *store.Store, known *catalog.Catalog, personal *store.Store) (*catalog.Catalog, []string) {
	none := catalog.New(catalog.DefaultSettings(), nil)
	if personal == nil || personal.Root == team.Root {
		return none, nil
	}
	snapshot, err := personal.Snapshot()
	if err != nil {
		return none, []string{fmt.Sprintf("your personal lessons are left out: %v", err)}
	}
	var notices []string
	for _, notice := range snapshot.Notices {
		notices = append(notices, "in "+personal.Name()+": "+notice)
	}
	isShared := func(f *catalog.File) bool {
		if f.Trap == nil {
			return false
		}
		theirs := known.TrapFile(f.Trap.ID)
		return theirs != nil && theirs.Trap.Active && theirs.Trap.Statement == f.Trap.Statement && theirs.Trap.FiresOnWhat() == f.Trap.FiresOnWhat()
	}
	if !slices.ContainsFunc(snapshot.Files(), isShared) {
		return snapshot.Catalog, notices
	}
	return catalog.New(snapshot.Settings, slices.DeleteFunc(slices.Clone(snapshot.Files()), isShared)), notices
}

func markPersonal(lessons []Lesson) []Lesson {
	for i := range lessons {
		lessons[i].Personal, lessons[i].Evidence, lessons[i].HowToAnswer = true, nil, "it is a personal reminder, and needs no answer"
	}
	return lessons
}

// personalInChange returns the personal lessons that the change's code, or the named documents, set off.
func (a *asking) personalInChange(o gate.Options, documents []string) (lessons []Lesson, err error) {
	if a.personal.TrapCount() == 0 {
		return nil, nil
	}
	add := func(trap *catalog.Trap, shown string, line int, places []check.Place) {
		if slices.ContainsFunc(lessons, func(l Lesson) bool { return l.trap == trap }) {
			return
		}
		listed := places[:min(len(places), check.MaxPlaces)]
		lesson := newLesson(trap, firedAt(shown, line, listed, len(places)-len(listed)))
		lesson.State, lesson.Path, lesson.Line, lesson.Places = check.Suggested, shown, line, listed
		lessons = append(lessons, lesson)
	}
	fired, err := gate.FireOthers(o, a.personal)
	for _, f := range fired {
		shown, _ := filepath.Rel(a.Dir, filepath.Join(a.repo.Root, f.Places[0].Path))
		add(f.Trap, filepath.ToSlash(shown), f.Places[0].Line, f.Places)
	}
	for i, asked := range a.project.Asked(a.personal, documents) {
		for _, f := range asked {
			add(f.Trap, a.project.Shown(documents[i]), f.Line, nil)
		}
	}
	return markPersonal(lessons), err
}

// PersonalNotices names the personal lessons that a subject sets off, for a frame that was built from another store.
func PersonalNotices(s *store.Store, known *catalog.Catalog, personal *store.Store, subject string) []string {
	own, notices := personalBeside(s, known, personal)
	asked, _ := frame.Request{Subject: subject}.Fire(own)
	for _, f := range asked[:min(len(asked), maxNamed)] {
		trap := asFrameTrap(f.Trap)
		notices = append(notices, strings.TrimSpace(fmt.Sprintf("your personal lesson %s applies too; it is not in the frame, and needs no answer. %s %s",
			text.OneLine(trap.ID), text.AsSentence(text.Clip(trap.Incident(), maxTitle)), text.Clip(trap.Question+" "+trap.Guidance(), 2*maxTitle))))
	}
	if more := len(asked) - maxNamed; more > 0 {
		notices = append(notices, fmt.Sprintf("%d more of your personal lessons apply; `multidim lessons` with this subject lists them", more))
	}
	return notices
}

// pointToPersonal gives a better remedy to a learn that the team's store refused, if the trap that it names is a personal one.
func pointToPersonal(refusal error, lesson catalog.Lesson) error {
	personal := store.PersonalIfAny()
	if personal == nil {
		return refusal
	}
	snapshot, err := personal.Snapshot()
	for _, change := range lesson.Traps {
		if err == nil && change.Statement == "" && snapshot.TrapFile(change.ID) != nil {
			return hint.Errorf("%s", refusal.Error()).Fix("%s is one of your personal lessons; to change that one, set personal to true", text.Quote(change.ID))
		}
	}
	return refusal
}

// unaskedPersonal tells someone who learns inside a repository without a store that the team will not get the lesson.
func unaskedPersonal(s *store.Store, o LearnOptions) []string {
	if !s.Personal || o.Personal {
		return nil
	}
	if repo, err := gitrepo.Open(store.Absolute(o.Dir, "")); err != nil || repo.Root == s.Root {
		return nil
	}
	return []string{"there is no multidim.toml here or above in this repository, so the lesson is yours alone, and `check` does not ask it; " +
		"for the team, learn it again after `multidim init`, or with --repo if their store is elsewhere"}
}
