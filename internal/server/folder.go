package server

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// withFolder adds to a tool's schema the argument that every tool takes.
func withFolder(schema string) string {
	const folder = `"folder":{"type":"string","description":"Your worktree, if you moved."}`
	return strings.TrimSuffix(strings.TrimSpace(schema), "}}") + "," + folder + "}}"
}

// in returns the server as it works in a folder of its own repository. An agent may move to a worktree, and its client does not tell us.
func (s *Server) in(folder string) (*Server, error) {
	if text.Blank(folder) {
		return s, nil
	}
	dir, home := store.Absolute(folder, s.Dir), s.Store.Root
	if s.Store.Personal {
		home = s.Dir
	}
	served, servedErr := gitrepo.Open(home)
	named, namedErr := gitrepo.Open(dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || servedErr != nil || namedErr != nil || !named.SharesHistoryWith(served) {
		return nil, hint.Errorf("folder %s is no folder of the repository that this server was started for", text.Quote(folder)).
			Fix("name a worktree of that repository, or leave it out; elsewhere, use the multidim command")
	}
	nearest, found, err := store.Search{From: dir}.OnDisk()
	if within, _ := filepath.Rel(served.Root, s.Store.Root); !found && !s.Store.Personal {
		nearest, found = &store.Store{Root: filepath.Join(named.Root, within)}, true
	}
	moved := *s
	moved.Dir = dir
	if found && nearest.Root != s.Store.Root {
		moved.Store, nearest.ReadOnly = nearest, s.Store.ReadOnly
		nearest.Prepare()
	}
	return &moved, err
}
