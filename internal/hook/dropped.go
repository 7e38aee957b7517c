package hook

import "github.com/multidim-go/multidim/internal/text"

// tellOfDropped names the lessons that git's index has lost. A hook writes nothing in a repository, so it cannot put them back.
func (t *turn) tellOfDropped() reply {
	repo := worktreeOf(t.dir)
	if repo == nil {
		return reply{}
	}
	// Looking means running git, so each state of the index is looked at once.
	if index := repo.SuspectIndex(); index == "" || !t.session.claim(askedFolder, index) {
		return reply{}
	}
	dropped := repo.Dropped()
	if len(dropped) == 0 || !t.session.claim(t.session.said(), dropped...) {
		return reply{}
	}
	return reply{text: compose(aboutDropped, []entry{{title: text.List(dropped, maxLessons)}}, droppedRemedy)}
}
