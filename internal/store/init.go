package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
)

// MinimalSettings is the least that marks a store.
var MinimalSettings = fmt.Sprintf("format = %d\n", catalog.Format)

// At returns the store in dir, with a repository around it: a new one if there was none.
func At(dir string) (s *Store, madeRepository bool, err error) {
	s = &Store{Root: realPath(dir)}
	if err := guard(s.Root); err != nil {
		return nil, false, err
	}
	if err := os.MkdirAll(s.Root, 0o777); err != nil {
		return nil, false, hint.Errorf("cannot make the folder: %w", err).Fix("name a folder that you may write in")
	}
	_, err = s.Place()
	if errors.Is(err, gitrepo.ErrNoRepository) {
		_, err = gitrepo.Init(s.Root)
		return s, true, err
	}
	return s, false, err
}

// CommitFiles commits files that opt a repository in. Their paths are from the repository's root.
func (s *Store) CommitFiles(subject string, files []gitrepo.File) (gitrepo.Committed, error) {
	place, err := s.Place()
	if err != nil {
		return gitrepo.Committed{}, err
	}
	settings, _ := catalog.LoadSettings(os.DirFS(s.Root))
	return place.Commit(context.Background(), gitrepo.CommitOptions{Sign: settings.Sign}, func(gitrepo.Base) (gitrepo.Edit, error) {
		return gitrepo.Edit{Message: subject, Files: files}, nil
	})
}

// create makes the personal store. Its first commit marks it as one, so that a plain clone is a store too.
func (s *Store) create() (Place, error) {
	err := os.MkdirAll(s.Root, privateFolder)
	if err == nil {
		s.keepPrivate()
		_, err = gitrepo.Init(s.Root)
	}
	if err != nil {
		return Place{}, hint.Errorf("cannot make the personal store: %w", err).Fix("set MULTIDIM_MCP_HOME to a folder that you may write in")
	}
	if _, err := os.Lstat(filepath.Join(s.Root, catalog.SettingsFile)); err != nil {
		if _, err := s.CommitFiles("Start a store of lessons", []gitrepo.File{{Path: catalog.SettingsFile, Data: []byte(MinimalSettings)}}); err != nil {
			return Place{}, err
		}
	}
	return s.Place()
}
