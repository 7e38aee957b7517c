package store

import (
	"cmp"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// A push that lost a race is tried again after a random pause, whose bound doubles each time: 13 seconds in all at most.
const maxPushes, firstPause = 8, 50 * time.Millisecond

// namesInASentence is how many files or contexts a message lists before it counts the rest.
const namesInASentence = 3

// Synced is the result of a sync.
type Synced struct {
	Remote   string           `json:"remote"`
	Branch   string           `json:"branch"`
	Commit   string           `json:"commit"`
	Received []catalog.Change `json:"received"`
	Sent     []catalog.Change `json:"sent"`
	Pushed   bool             `json:"pushed"`
	Notices  []string         `json:"notices"`
}

// Sync fetches, merges by meaning and pushes. The checkout moves last, so a
// failure leaves it as it was. Progress goes to terminal, if it is not nil.
func (s *Store) Sync(terminal io.Writer) (Synced, error) {
	snapshot, err := s.Snapshot()
	if err != nil {
		return Synced{}, err
	}
	place, err := s.Place()
	if err := cmp.Or(snapshot.SettingsErr, err); err != nil {
		return Synced{}, err
	}
	place.MayFetch = true
	x, err := place.Exchange(terminal)
	if err != nil {
		return Synced{}, err
	}
	defer x.End()
	for attempt := range maxPushes {
		synced, err := place.syncOnce(x, snapshot.Settings)
		if !errors.Is(err, gitrepo.ErrPushRace) {
			return synced, err
		}
		time.Sleep(rand.N(firstPause << attempt))
	}
	return Synced{}, hint.Errorf("the push to %s was refused again and again, as if others kept pushing first", x.Remote).Fix("sync again later; nothing was changed")
}

func (p Place) syncOnce(x *gitrepo.Exchange, settings catalog.Settings) (Synced, error) {
	synced := Synced{Remote: x.Remote, Branch: x.Head.Branch, Notices: []string{}}
	theirs, err := x.Fetch()
	if err == nil {
		err = x.CheckSameBranch(theirs == "")
	}
	if err != nil {
		return synced, err
	}
	outgoing, err := x.Outgoing(theirs)
	if err != nil {
		return synced, err
	}
	if others := slices.DeleteFunc(outgoing, func(name string) bool {
		return name == p.path(catalog.SettingsFile) || name == p.path(catalog.LockFile) || source.Within(name, p.path(settings.Contexts))
	}); len(others) > 0 {
		return synced, hint.Errorf("sync never pushes other files, and this branch has unpushed commits to %s", text.OneLine(text.List(others, namesInASentence))).
			Fix("use `git pull` and `git push` here: lessons travel with the rest")
	}
	ours, err := p.At(x.Head.Commit)
	if err != nil {
		return synced, err
	}
	defer ours.Close()
	remote, err := p.beside(ours, theirs)
	if err != nil {
		return synced, err
	}
	if _, err := catalog.LoadSettings(remote); errors.Is(err, catalog.ErrNewerFormat) {
		return synced, err
	}
	j := joining{Place: p, x: x, ours: ours, settings: settings}
	target, err := j.join(theirs)
	if err != nil {
		return synced, err
	}
	synced.Notices = append(synced.Notices, j.notices...)
	joined, err := p.beside(ours, target)
	if err != nil {
		return synced, err
	}
	var receivedErr, sentErr error
	synced.Received, receivedErr = Compare(ours, joined, settings.Contexts)
	synced.Sent, sentErr = Compare(remote, joined, settings.Contexts)
	synced.Commit, synced.Pushed = string(target), target != theirs
	err = cmp.Or(receivedErr, sentErr)
	if err == nil && target != x.Head.Commit {
		err = x.CanAdvance(target)
	}
	if err == nil && synced.Pushed {
		err = x.Push(theirs, target)
	}
	if err == nil && target != "" {
		x.NoteInStep(target)
	}
	if err == nil && target != x.Head.Commit {
		err = x.Advance(target)
	}
	return synced, err
}
