package store

import (
	"github.com/multidim-go/multidim/internal/catalog"
)

// Learned is the result of a learn.
type Learned struct {
	catalog.Outcome
	Written
}

// Learn commits a lesson, on the branch that is checked out unless another is named.
func (s *Store) Learn(lesson catalog.Lesson, branch string) (Learned, error) {
	var learned Learned
	var err error
	learned.Written, err = s.commit(branch, func(d *draft) (err error) {
		learned.Outcome, err = d.catalog.Learn(lesson)
		for _, f := range learned.Files {
			d.put(f.Path, f.Data)
		}
		return err
	})
	return learned, err
}
