package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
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
	catalog  *catalog.Catalog // as it is before the change
	settings []byte           // the settings file then, or nil
	lock     []byte           // the same, if the change reads it
	base     gitrepo.Base

	subject string            // of the commit; by default it is made from the changes
	reasons map[string]string // why each lesson or context changes, by its name; under "" for them all
	edits   []gitrepo.File
	movedTo map[string]string // for an edited file that leaves its place: its new path, from the repository's root
}

// put plans a file, from the store's root. Nil data removes it.
func (d *draft) put(name string, data []byte) {
	d.edits = append(d.edits, gitrepo.File{Path: name, Data: data})
}

func (d *draft) giveReason(name, reason string) {
	if d.reasons == nil {
		d.reasons = map[string]string{}
	}
	d.reasons[name] = reason
}

// current returns a store file or the settings as they are before the change, or nil.
func (d *draft) current(name string) []byte {
	switch name {
	case catalog.SettingsFile:
		return d.settings
	case catalog.LockFile:
		return d.lock
	}
	if f := d.catalog.File(name); f != nil {
		return f.Data
	}
	return nil
}

// commit turns what plan drafts into one commit.
func (s *Store) commit(ctx context.Context, branch string, plan func(*draft) error) (Written, error) {
	written := Written{Store: s.Root, Personal: s.Personal, Paths: []string{}, Changes: []catalog.Change{}}
	if what := text.SecretIn(branch); what != "" {
		return written, hint.Errorf("the branch's name holds %s; nothing was written", what).Fix("take it out, and try again")
	}
	place, err := s.Place()
	if s.Personal && (errors.Is(err, gitrepo.ErrNoRepository) || err == nil && !place.hasCommit()) {
		// A change that would be refused makes no store.
		if err := plan(&draft{catalog: catalog.New(catalog.DefaultSettings(), nil)}); err != nil {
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
	done, err := place.Commit(ctx, gitrepo.CommitOptions{Branch: branch, Sign: before.Settings.Sign}, func(base gitrepo.Base) (gitrepo.Edit, error) {
		d, err := s.newDraft(place, base)
		if err == nil {
			err = plan(d)
		}
		if err == nil {
			written.Changes, err = d.review()
		}
		if err != nil {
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

// newDraft reads the store from the working tree if the base is checked out, and else from the base.
func (s *Store) newDraft(place Place, base gitrepo.Base) (*draft, error) {
	tree, err := base.Tree.Folder(place.Folder)
	if err != nil {
		return nil, err
	}
	if !base.CheckedOut {
		c, err := catalog.Load(tree)
		return &draft{catalog: c, settings: settingsIn(tree), base: base}, err
	}
	snapshot, err := s.Current()
	if err != nil {
		return nil, err
	}
	return &draft{catalog: snapshot.Written, settings: settingsIn(os.DirFS(s.Root)), base: base}, snapshot.SettingsErr
}

// settingsIn returns a store's settings file, or nil if it cannot be read.
func settingsIn(store fs.FS) []byte {
	data, _ := disk.ReadAtMost(store, catalog.SettingsFile, value.MaxFileSize)
	return data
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
	changes := append(catalog.Diff(before, after), settings...)
	for i, c := range changes {
		changes[i].Reason = cmp.Or(d.reasons[c.Name], d.reasons[""])
	}
	return changes, nil
}

// hostCommand matches what code hosts and CI obey in a commit message: "[skip ci]", "fixes #12", "@someone".
var hostCommand = text.LazyRegexp(`(#|\B@|\bGH-|/issues/|\*\*\*)(\w)`)

// inert clips text for a commit message, and breaks up what a host would obey.
func inert(s string, limit int) string {
	return hostCommand().ReplaceAllString(strings.NewReplacer("[", "(", "]", ")").Replace(text.Clip(s, limit)), "$1 $2")
}

// A commit message stays short enough to read, however large the change.
const (
	maxListedChanges = 50
	maxSubjectLength = 72 // git's custom
	maxChangeLength  = 400
	maxNameLength    = 100
	maxReasons       = 1000

	// MaxReason is how many characters of a reason a commit keeps.
	MaxReason = 1000
)

// A reason's trailer is "Multidim-Reason: NAME - TEXT".
const reasonTrailer, reasonFollows = "Multidim-Reason: ", " - "

// reasonsIn returns the reasons that commit messages give, by name. A squash may have joined or indented them.
func reasonsIn(messages string) map[string]string {
	reasons := map[string]string{}
	for line := range strings.Lines(messages) {
		trailer, isReason := strings.CutPrefix(strings.TrimSpace(line), reasonTrailer)
		if name, reason, _ := strings.Cut(trailer, reasonFollows); isReason && !strings.Contains(reasons[name], reason) {
			reasons[name] = strings.TrimSpace(reasons[name] + " " + text.AsSentence(reason))
		}
	}
	return reasons
}

// message says what changed, and names the contexts and lessons in trailers.
func message(subject string, changes []catalog.Change) string {
	var body, contexts, lessons []string
	for _, c := range slice.First(changes, maxListedChanges) {
		body = append(body, "- "+inert(c.String(), maxChangeLength))
		if trailer := "Multidim-Context: " + inert(c.Context, maxNameLength); c.Context != "" && !slices.Contains(contexts, trailer) {
			contexts = append(contexts, trailer)
		}
		if c.Lesson != nil {
			lessons = append(lessons, "Multidim-Trap: "+inert(c.Name, maxNameLength))
		}
	}
	for _, c := range slice.First(slice.Keep(changes, func(c catalog.Change) bool { return c.Reason != "" }), maxReasons) {
		lessons = append(lessons, reasonTrailer+inert(c.Name, maxNameLength)+reasonFollows+inert(c.Reason, MaxReason))
	}
	if len(changes) > maxListedChanges {
		body = append(body, fmt.Sprintf("- and %d more", len(changes)-maxListedChanges))
	}
	parts := []string{inert(cmp.Or(subject, subjectOf(changes)), maxSubjectLength), strings.Join(body, "\n"), strings.Join(append(contexts, lessons...), "\n")}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

func subjectOf(changes []catalog.Change) string {
	lessons := slices.DeleteFunc(slices.Clone(changes), func(c catalog.Change) bool { return c.Lesson == nil })
	switch {
	case len(changes) == 0:
		return "Update the store"
	case len(lessons) == 0:
		return fmt.Sprintf("Learn in %s: %s", changes[0].Name, cmp.Or(strings.Join(changes[0].Details, ", "), "a new context"))
	case len(lessons) > 1:
		return fmt.Sprintf("Learn %d traps in %s", len(lessons), lessons[0].Context)
	case lessons[0].Action == catalog.Added:
		return "Learn: " + strings.TrimSuffix(lessons[0].Lesson.Statement, ".")
	case lessons[0].Action == catalog.Retired:
		return "Retire lesson " + lessons[0].Name
	}
	return "Update " + lessons[0].String()
}
