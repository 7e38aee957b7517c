package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// Written says where a change to the store went.
type Written struct {
	Store       string           `json:"store"`
	Personal    bool             `json:"personal_store"`
	Branch      string           `json:"branch"`
	Commit      string           `json:"commit"` // "" if nothing changed
	Paths       []string         `json:"files"`
	Changes     []catalog.Change `json:"changes"`
	PushCommand string           `json:"push_command,omitempty"`
}

// A draft is a change that is being planned, under the lock.
type draft struct {
	catalog *catalog.Catalog // as it is before the change
	files   fs.FS            // the same, as files
	tree    *gitrepo.Tree    // the store's folder in the commit to build on
	base    gitrepo.Hash

	subject string // of the commit; by default it is made from the changes
	edits   []gitrepo.File
	movedTo map[string]string // for an edited file that leaves its place: its new path, from the repository's root
}

// put plans a file, from the store's root. Nil data removes it.
func (d *draft) put(name string, data []byte) {
	d.edits = append(d.edits, gitrepo.File{Path: name, Data: data})
}

// current returns a file as it is before the change, or nil.
func (d *draft) current(name string) []byte {
	if f := d.catalog.File(name); f != nil {
		return f.Data
	}
	if catalog.Concerns(d.catalog.Settings.Contexts, name, 0) {
		return nil
	}
	data, _ := catalog.ReadAtMost(d.files, name, catalog.MaxFileSize)
	return data
}

// commit turns what plan drafts into one commit.
func (s *Store) commit(branch string, plan func(*draft) error) (Written, error) {
	written := Written{Store: s.Root, Personal: s.Personal, Paths: []string{}, Changes: []catalog.Change{}}
	place, err := s.Place()
	if s.Personal && errors.Is(err, gitrepo.ErrNoRepository) {
		// A change that would be refused makes no store.
		if err := plan(&draft{catalog: catalog.New(catalog.DefaultSettings(), nil), files: emptyFS{}}); err != nil {
			return written, err
		}
		place, err = s.create()
	}
	if err != nil {
		return written, err
	}
	before, err := s.snapshot(false)
	if err != nil {
		return written, err
	}
	done, err := place.Commit(gitrepo.CommitOptions{Branch: branch, Sign: before.Settings.Sign}, func(base gitrepo.Base) (gitrepo.Edit, error) {
		d, done, err := s.newDraft(place, base)
		if err != nil {
			return gitrepo.Edit{}, err
		}
		defer done()
		if err := plan(d); err != nil {
			return gitrepo.Edit{}, err
		}
		if written.Changes, err = d.review(); err != nil {
			return gitrepo.Edit{}, err
		}
		edit := gitrepo.Edit{Message: message(d.subject, written.Changes)}
		for _, f := range d.edits {
			if to, moves := d.movedTo[f.Path]; moves {
				edit.Files = append(edit.Files, gitrepo.File{Path: to, Data: f.Data})
				f.Data = nil
			}
			edit.Files = append(edit.Files, gitrepo.File{Path: place.path(f.Path), Data: f.Data})
		}
		return edit, nil
	})
	written.Branch, written.Commit, written.PushCommand = done.Branch, string(done.Commit), done.PushCommand
	written.Paths = append(written.Paths, done.Paths...)
	return written, err
}

type emptyFS struct{}

func (emptyFS) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }

func (s *Store) newDraft(place Place, base gitrepo.Base) (d *draft, done func(), err error) {
	d = &draft{base: base.Commit}
	if d.tree, err = base.Tree.Folder(place.Folder); err != nil {
		return nil, nil, err
	}
	if !base.CheckedOut {
		d.files = d.tree
		d.catalog, err = catalog.Load(d.tree)
		return d, func() {}, err
	}
	snapshot, err := s.snapshot(true)
	if err != nil {
		return nil, nil, err
	}
	if d.catalog, err = snapshot.Strict(); err != nil {
		return nil, nil, err
	}
	d.files, done, err = s.Files()
	return d, done, err
}

// review refuses secrets, and says what the drafted files mean.
func (d *draft) review() ([]catalog.Change, error) {
	dir := d.catalog.Settings.Contexts
	var before, after []*catalog.File
	var settings []catalog.Change
	for _, f := range d.edits {
		old := d.current(f.Path)
		if what := newSecret(old, f); what != "" {
			return nil, hint.Errorf("the text holds %s, and git would keep it for good; nothing was written", what).Fix("take it out, and try again")
		}
		if f.Path == catalog.SettingsFile {
			settings = catalog.DiffSettings(old, f.Data)
		}
		if was := d.catalog.File(f.Path); was != nil {
			before = append(before, was)
		}
		if f.Data != nil && catalog.Concerns(dir, f.Path, 0) {
			after = append(after, catalog.ParseFile(dir, f.Path, f.Data))
		}
	}
	return append(catalog.Diff(before, after), settings...), nil
}

func newSecret(old []byte, f gitrepo.File) string {
	if f.Data == nil || bytes.Equal(old, f.Data) || old != nil && Secret(string(old)) != "" && Secret(addedLines(old, f.Data)) == "" {
		return "" // what is already in history must not block retiring it
	}
	return Secret(f.Path + "\n" + string(f.Data))
}

func addedLines(old, now []byte) string {
	return strings.Join(slices.DeleteFunc(strings.Split(string(now), "\n"), func(line string) bool { return bytes.Contains(old, []byte(line)) }), "\n")
}

// hostCommand matches what code hosts and CI obey in a commit message: "[skip ci]", "fixes #12", "@someone".
var hostCommand = text.LazyRegexp(`(#|\B@|\bGH-|/issues/|\*\*\*)(\w)`)

func inert(s string, limit int) string {
	return hostCommand().ReplaceAllString(strings.NewReplacer("[", "(", "]", ")").Replace(text.Clip(s, limit)), "$1 $2")
}

// message says what changed, and names the contexts and traps in trailers.
func message(subject string, changes []catalog.Change) string {
	const most = 50
	var body, contexts, traps []string
	for _, c := range changes[:min(len(changes), most)] {
		body = append(body, "- "+inert(c.String(), 400))
		if trailer := "Multidim-Context: " + inert(c.Context, 100); c.Context != "" && !slices.Contains(contexts, trailer) {
			contexts = append(contexts, trailer)
		}
		if c.Trap != nil {
			traps = append(traps, "Multidim-Trap: "+inert(c.Name, 100))
		}
	}
	if len(changes) > most {
		body = append(body, fmt.Sprintf("- and %d more", len(changes)-most))
	}
	if subject == "" {
		subject = subjectOf(changes)
	}
	parts := []string{inert(subject, 72), strings.Join(body, "\n"), strings.Join(append(contexts, traps...), "\n")}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

func subjectOf(changes []catalog.Change) string {
	traps := slices.DeleteFunc(slices.Clone(changes), func(c catalog.Change) bool { return c.Trap == nil })
	switch {
	case len(changes) == 0:
		return "Update the store"
	case len(traps) == 0:
		return fmt.Sprintf("Learn in %s: %s", changes[0].Name, strings.Join(append(changes[0].Details, "a new context")[:max(1, len(changes[0].Details))], ", "))
	case len(traps) > 1:
		return fmt.Sprintf("Learn %d traps in %s", len(traps), traps[0].Context)
	case traps[0].Action == catalog.Added:
		return "Learn: " + strings.TrimSuffix(traps[0].Trap.Statement, ".")
	case traps[0].Action == catalog.Retired:
		return "Retire trap " + traps[0].Name
	}
	return "Update " + traps[0].String()
}
