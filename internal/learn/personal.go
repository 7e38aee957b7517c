package learn

import (
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// pointToPersonal gives a better remedy to a learn that the team's store refused, if the lesson that it names is a personal one.
func pointToPersonal(refusal error, request catalog.Request) error {
	personal := store.PersonalIfAny()
	if personal == nil {
		return refusal
	}
	snapshot, err := personal.Snapshot()
	for _, edit := range request.Lessons {
		if err == nil && edit.Statement == "" && snapshot.LessonFile(edit.ID) != nil {
			return hint.Errorf("%w", refusal).Fix("%s is one of your personal lessons; to change that one, add --personal, or set personal to true", text.Quote(edit.ID))
		}
	}
	return refusal
}

// unaskedPersonal tells someone who learns inside a repository without a store that the team will not get the lesson.
func unaskedPersonal(s *store.Store, o Options) []string {
	if !s.Personal || o.Personal {
		return nil
	}
	if repo, err := gitrepo.Open(store.Absolute(o.Dir, "")); err != nil || repo.Root == s.Root {
		return nil
	}
	return []string{"there is no multidim.toml here or above in this repository, so the lesson is yours alone, and `check` does not ask it; " +
		"for the team, learn it again after `multidim init`, or with --repo if their store is elsewhere"}
}
