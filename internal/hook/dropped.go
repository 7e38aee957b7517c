package hook

import (
	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/text"
)

// tellOfDropped names the lessons that git's index has lost. A hook writes nothing in a repository, so it cannot put them back.
func (t *turn) tellOfDropped() agent.Reply {
	repo := worktreeOf(t.Dir)
	if repo == nil {
		return agent.Reply{}
	}
	// Looking means running git, so each state of the index is looked at once.
	if index := repo.SuspectIndex(); index == "" || !t.session.claim(askedFolder, index) {
		return agent.Reply{}
	}
	dropped := repo.Dropped()
	said := mark{t.session.said(), disk.NameFor(dropped...)}
	if len(dropped) == 0 || !t.isNew(said) {
		return agent.Reply{}
	}
	t.marks = []mark{said}
	return agent.Reply{Text: compose(aboutDropped, []entry{{title: text.List(dropped, maxLessons)}}, droppedRemedy)}
}
