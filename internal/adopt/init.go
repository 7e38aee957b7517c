// Package adopt opts a repository in: it finds the team's documents, writes
// multidim.toml, and wires up agents and CI. It never replaces what people wrote.
package adopt

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/store"
)

// Options say where to make a store, and what to wire up.
type Options struct {
	Dir    string // the working directory
	Folder string // the store's, if it was named
	Built  string // the commit that this program was built from, or ""
	Action string // the Action for the workflows, if it was named
	GitHub bool
	MCP    bool
	Agents []string // the clients to wire up

	Documents bool // look for documents even if the store exists
}

// A Result is what an init did and found.
type Result struct {
	Store     string         `json:"store"`
	Created   bool           `json:"repository_created"`
	Commit    string         `json:"commit"`
	Files     []string       `json:"files"`
	Found     int            `json:"documents_found"`
	WouldFail int            `json:"documents_failing"`
	Kinds     []Kind         `json:"documents"`
	Starters  []string       `json:"starter_packs"` // those that fit, and are not in the store yet
	Wired     []agent.Wiring `json:"agents"`
	Notices   []string       `json:"notices"`

	Searched   bool   `json:"-"` // it looked for documents
	Protection string `json:"-"` // how to protect the workflow, if one was asked for
}

// An adoption gathers the files of the one commit that an init makes.
type adoption struct {
	Options
	Result
	store *store.Store
	place store.Place
	files []gitrepo.File // by their paths from the repository's top
}

// Init makes a store, and a repository around it if there is none.
func Init(o Options) (Result, error) {
	if err := cmp.Or(o.checkAgents(), o.checkAction()); err != nil {
		return Result{}, err
	}
	s, created, err := store.At(o.root())
	if err != nil {
		return Result{}, err
	}
	place, err := s.Place()
	if err != nil {
		return Result{}, err
	}
	a := &adoption{Options: o, store: s, place: place, Result: Result{Store: s.Root, Created: created, Files: []string{}, Kinds: []Kind{}, Notices: []string{}}}
	a.Notices = append(a.Notices, store.Recover(place.Repo)...) // first undo what a killed init left
	steps := []func() error{
		a.planSettings, a.planWorkflows, a.planAgents, a.commit,
		a.reportAgents, a.countDocuments, a.suggestStarters,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			if created {
				place.RemoveIfEmpty()
			}
			return a.Result, err
		}
	}
	return a.Result, nil
}

// asksForNothing reports whether the options name no part to set up. Such an init updates the parts that are there, and such a removal takes all.
func (o Options) asksForNothing() bool { return !o.GitHub && !o.MCP && !o.Documents && o.Agents == nil }

// root is the folder that was named, else the store that is there, else the top of the repository.
func (o Options) root() string {
	named := cmp.Or(o.Folder, os.Getenv("MULTIDIM_REPO"))
	if s, _, err := store.NewSearch("", o.Dir).OnDisk(); err == nil && named == "" {
		if _, err := s.Place(); err == nil {
			return s.Root
		}
	}
	return store.Absolute(named, o.Dir)
}

// existing returns the file at a path from the repository's top, and whether there is one.
func (a *adoption) existing(name string) ([]byte, bool) {
	data, err := os.ReadFile(filepath.Join(a.place.Root, name))
	return data, !errors.Is(err, fs.ErrNotExist)
}

func (a *adoption) plan(name string, data []byte) {
	a.files = append(a.files, gitrepo.File{Path: name, Data: data})
}

func (a *adoption) commit() error {
	err := a.commitAs("Set up multidim")
	if a.GitHub {
		a.Protection = Protection(a.store)
	}
	return err
}

func (a *adoption) commitAs(subject string) (err error) {
	var done gitrepo.Committed
	if len(a.files) > 0 {
		done, err = a.store.CommitFiles(subject, a.files)
	}
	a.Commit, a.Files = string(done.Commit), append(a.Files, done.Paths...)
	return err
}
