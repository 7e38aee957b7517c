package store

import (
	"context"
	"maps"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/starter"
	"github.com/multidim-go/multidim/internal/text"
)

// AddStarters commits starter packs as ordinary files. From then on they are
// the team's own: a pack that is here already is left as it is.
func (s *Store) AddStarters(asked []string) (Brought, error) {
	names, err := starter.Choose(asked)
	if err != nil {
		return Brought{}, err
	}
	var brought Brought
	brought.Written, err = s.commit(context.Background(), "", func(d *draft) error {
		a := adding{draft: d, ideas: d.catalog.Ideas(), notices: []string{}}
		var added []string
		for _, name := range names {
			planned := len(d.edits)
			a.planPack(name)
			if len(d.edits) > planned {
				added = append(added, name)
			}
		}
		d.subject = "Add starter lessons: " + text.List(added, len(added))
		brought.Notices = a.notices
		return nil
	})
	return brought, err
}

func (a *adding) planPack(name string) {
	pack := map[string]*catalog.File{}
	a.place(pack, name, starter.Read(name))
	paths := slices.Sorted(maps.Keys(pack))
	isHere := func(path string) bool {
		lesson := pack[path].Lesson
		return lesson != nil && (a.current(path) != nil || a.catalog.LessonFile(lesson.ID) != nil)
	}
	addedBefore := slices.ContainsFunc(paths, isHere)
	for _, path := range paths {
		switch f := pack[path]; {
		case addedBefore && f.Lesson != nil && !isHere(path):
			a.notice("the %s pack was added before, so %s, which is not here, stays out", name, f.Lesson.ID)
		case !addedBefore && a.current(path) == nil:
			a.planFile(path, nil, f)
		}
	}
}
