package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
)

// A Scope says whose settings are meant.
type Scope string

// The settings that a repository shares, and those of one person.
const (
	Project Scope = "project"
	User    Scope = "user"
)

// A site is where clients are wired up: a repository, or the user's home.
type site struct {
	scope  Scope
	root   string // the repository's top; "" for the user
	folder string // the store's, from there; "." for the user
	home   string // "" if it is not known
	read   func(name string) ([]byte, error)
}

func projectSite(place store.Place) site {
	home, _ := os.UserHomeDir()
	return site{scope: Project, root: place.Root, folder: place.Folder, home: home, read: func(name string) ([]byte, error) {
		return readSettings(filepath.Join(place.Root, name))
	}}
}

func userSite() (site, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return site{}, hint.Errorf("cannot find your own settings: %w", err).Fix("set that variable to your home folder")
	}
	return site{scope: User, folder: ".", home: home, read: readOnceSaved}, nil
}

// filesOf names a client's files: a project's from its top, and the user's in full.
func (s site) filesOf(c client) settingsFiles {
	if s.scope == User {
		return c.user(s.home)
	}
	return c.project
}

func (s site) open(name string, comments bool) *settingsFile {
	data, err := s.read(name)
	f := newSettingsFile(name, data, err)
	f.comments = comments
	return f
}

// An editing gathers changes to settings files. Clients share files, so each is opened once.
type editing struct {
	site
	files   []*settingsFile
	adds    bool // otherwise only the files that name multidim are of concern
	notices []string
}

// edit applies a change to a file, unless an earlier one has failed there.
func (e *editing) edit(name string, comments bool, change func(*settingsFile) error) {
	at := slices.IndexFunc(e.files, func(f *settingsFile) bool { return f.name == name })
	if at < 0 {
		at = len(e.files)
		e.files = append(e.files, e.open(name, comments))
	}
	if f := e.files[at]; f.err == nil && e.concerns(f) {
		f.err = change(f)
	}
}

func (e *editing) concerns(f *settingsFile) bool {
	return e.adds || strings.Contains(f.original, serverName)
}

// update replaces what an earlier version wrote, for every client, and adds nothing.
func (e *editing) update() {
	for _, c := range clients {
		e.edit(e.filesOf(c).hooks, c.comments, inJSON(c.updateHooks))
		e.edit(e.filesOf(c).skill, false, updateSkill)
	}
}

func (e *editing) wire(wanted []client) {
	for _, c := range wanted {
		files := e.filesOf(c)
		e.edit(files.hooks, c.comments, inJSON(c.addHooks))
		e.edit(files.servers, c.comments, func(f *settingsFile) error { return c.server.add(f, e.site) })
		e.edit(files.skill, false, addSkill)
	}
}

// save hands each changed file to write, and notes the ones that were left alone.
func (e *editing) save(write func(*settingsFile) error) {
	for _, f := range slice.Keep(e.files, e.concerns) {
		if f.err == nil && (f.text != f.original || f.wasUTF16 && e.adds) {
			f.err = write(f)
			if f.err == nil && f.wasUTF16 && !f.isSpent {
				e.notices = append(e.notices, f.name+" was saved as UTF-16, which agents cannot read, and is now UTF-8")
			}
		}
		if f.err != nil {
			e.notices = append(e.notices, leftAlone(f.name, f.err))
		}
	}
}

func leftAlone(name string, err error) string {
	remedy := hint.Of(err)
	if remedy == "" {
		remedy = "mend it"
	}
	return fmt.Sprintf("%s was left alone: %v; %s, then run this again", name, err, remedy)
}

// CheckNames refuses a list of clients that is empty, or has one that is not known.
func CheckNames(names []string) error {
	_, err := clientsNamed(names)
	return err
}

// WireProject returns the files of a repository that give the named clients their hooks and the server,
// and with serverAlone those that read .mcp.json the server. The notices name the files that it leaves alone.
func WireProject(place store.Place, names []string, serverAlone bool) (files []gitrepo.File, notices []string) {
	wanted, _ := clientsNamed(names) // the caller has checked them
	e := editingProject(place)
	e.adds = true
	if serverAlone {
		e.edit(ClientPath, false, func(f *settingsFile) error {
			if settings, _ := f.parse(); hasServer(settings) {
				e.notices = append(e.notices, ClientPath+" has the server already, and was left alone")
			}
			return addJSONServer(f, e.site)
		})
	}
	e.wire(wanted)
	files = e.toCommit(place)
	if serverAlone && e.files[0].err != nil {
		e.notices = append(e.notices, fmt.Sprintf("or add this under mcpServers in %s yourself: %q: %s", ClientPath, serverName, serverEntry(e.folder)))
	}
	return files, e.notices
}

// UpdateProject returns the files of a repository in which an earlier version's hooks and skill are replaced.
func UpdateProject(place store.Place) (files []gitrepo.File, notices []string) {
	e := editingProject(place)
	e.update()
	files = e.toCommit(place)
	return files, e.notices
}

func editingProject(place store.Place) *editing {
	e := &editing{site: projectSite(place)}
	e.read = func(name string) ([]byte, error) { return readOrCommitted(place, name) }
	return e
}

// toCommit returns the changed files, less those that a commit must not touch.
func (e *editing) toCommit(place store.Place) (files []gitrepo.File) {
	e.save(func(f *settingsFile) error {
		err := place.CanCommit(f.name)
		if err == nil {
			files = append(files, gitrepo.File{Path: f.name, Data: f.saved()})
		}
		return err
	})
	return files
}

// readOrCommitted reads a file of the repository. One that a sparse checkout leaves
// out is read from HEAD, or the commit would replace it.
func readOrCommitted(place store.Place, name string) ([]byte, error) {
	data, err := readSettings(filepath.Join(place.Root, name))
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	tree, err := source.Head(place.Repo)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	return disk.ReadAtMost(tree, name, maxSettingsSize)
}
