package store

import (
	"context"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// Learned is the result of a learn.
type Learned struct {
	catalog.Outcome
	Written
}

// Learn commits a lesson, on the branch that is checked out unless another is named.
func (s *Store) Learn(ctx context.Context, request catalog.Request, branch string) (Learned, error) {
	var learned Learned
	var err error
	learned.Written, err = s.commit(ctx, branch, func(d *draft) error { return d.learn(request, &learned) })
	return learned, err
}

// Preview returns what Learn would do, and writes nothing.
func (s *Store) Preview(request catalog.Request, branch string) (Learned, error) {
	learned := Learned{Written: Written{Store: s.Root, Personal: s.Personal, Paths: []string{}}}
	d, err := s.previewDraft(branch)
	if err == nil {
		err = d.learn(request, &learned)
	}
	if err == nil {
		learned.Changes, err = d.review()
	}
	return learned, err
}

// previewDraft starts where a learn to the branch would: from another branch's commit, or from the store as it is.
func (s *Store) previewDraft(branch string) (*draft, error) {
	if place, err := s.Place(); err == nil && branch != "" {
		head, _ := place.Head()
		if start := place.StartOf(branch, head); start != "" && branch != head.Branch {
			files, err := s.versionAt(place, string(start))
			if err != nil {
				return nil, err
			}
			defer files.Close()
			c, err := catalog.Load(files)
			return &draft{catalog: c}, err
		}
	}
	snapshot, err := s.Current()
	if err != nil {
		return nil, err
	}
	return &draft{catalog: snapshot.Written}, snapshot.SettingsErr
}

func (d *draft) learn(request catalog.Request, learned *Learned) (err error) {
	if what := text.SecretIn(request.Reason); what != "" {
		return hint.Errorf("the reason holds %s, and git would keep it for good; nothing was written", what).Fix("take it out, and try again")
	}
	d.giveReason("", request.Reason)
	learned.Outcome, err = d.catalog.Learn(request)
	for _, f := range learned.Files {
		d.put(f.Path, f.Data)
	}
	return err
}
