package learn

import (
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// pointToPersonal returns a better remedy for a learn that the team's store refused, if the lesson that it names is a personal one, or "".
func pointToPersonal(request catalog.Request) string {
	personal := store.PersonalIfAny()
	if personal == nil {
		return ""
	}
	snapshot, err := personal.Snapshot()
	for _, edit := range request.Lessons {
		if err == nil && edit.Statement == "" && snapshot.LessonFile(edit.ID) != nil {
			return text.Quote(edit.ID) + " is one of your personal lessons; to change that one, add --personal, or set personal to true"
		}
	}
	return ""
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
