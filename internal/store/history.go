package store

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// An Entry is one commit that changed what the store knows.
type Entry struct {
	Commit  string           `json:"commit"`
	Author  string           `json:"author"`
	Date    time.Time        `json:"date"`
	Subject string           `json:"subject"`
	Changes []catalog.Change `json:"changes"`

	// ChangesLeft counts the changes that a bounded reply leaves out.
	ChangesLeft int `json:"changes_left,omitempty"`
}

// A Log is history as programs receive it.
type Log struct {
	Commits []Entry `json:"commits"`
}

// A Filter narrows history to a lesson or a context. With both, either will do.
type Filter struct {
	Lesson, Context string
	Limit           int
}

func (f Filter) accepts(c catalog.Change) bool {
	return f.Lesson == "" && f.Context == "" || c.Lesson != nil && words.SameName(c.Name, f.Lesson) ||
		c.Was != nil && words.SameName(c.Was.ID, f.Lesson) || f.Context != "" && words.SameName(c.Context, f.Context)
}

// History lists the commits that changed the store, whoever made them, newest first.
func (s *Store) History(filter Filter) ([]Entry, error) {
	entries := []Entry{}
	place, err := s.Place()
	if s.Personal && errors.Is(err, gitrepo.ErrNoRepository) {
		return entries, nil
	} else if err != nil {
		return nil, err
	}
	head, err := place.Head()
	if err != nil {
		return nil, err
	}
	tree, err := place.At(head.Commit)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	settings, err := catalog.LoadSettings(tree)
	if errors.Is(err, catalog.ErrNewerFormat) {
		return nil, err
	}
	only, unknown, err := s.narrow(filter)
	if err != nil {
		return nil, err
	}
	if unknown != nil && gitrepo.HasGit() && head.Commit != "" {
		if known, err := place.everHeld(tree, head.Commit, settings.Contexts, filter); !known {
			return nil, cmp.Or(err, unknown)
		}
	}
	paths := []string{place.path(settings.Contexts), place.path(catalog.SettingsFile)}
	if only != "" {
		paths = []string{place.path(only)}
	}
	for commit, err := range place.Log(head.Commit, paths, filter.Limit) {
		if err != nil {
			return nil, err
		}
		entry, err := place.entry(tree, commit, settings.Contexts)
		if err != nil {
			return nil, err
		}
		entry.Changes = slices.DeleteFunc(entry.Changes, func(c catalog.Change) bool {
			return !filter.accepts(c) && !source.Within(c.Path, only)
		})
		if len(entry.Changes) == 0 {
			continue
		}
		entries = append(entries, entry)
		if len(entries) == filter.Limit {
			break
		}
	}
	if len(entries) == 0 && unknown != nil {
		return nil, unknown
	}
	return entries, nil
}

// narrow returns the file or folder that holds what filter asks for, or "" for the whole store.
// A name that is not in the store today may have been deleted, so the whole store is searched,
// and unknown is the error to give if that finds nothing.
func (s *Store) narrow(filter Filter) (only string, unknown, err error) {
	if filter.Lesson == "" && filter.Context == "" {
		return "", nil, nil
	}
	snapshot, err := s.Snapshot()
	if err != nil {
		return "", nil, err
	}
	if f := snapshot.LessonFile(filter.Lesson); f != nil {
		return f.Path, nil, nil
	}
	context, unknown := snapshot.Context(filter.Context)
	if unknown == nil {
		return context.Folder(), nil, nil
	}
	if filter.Lesson != "" {
		unknown = hint.Errorf("nothing in the store's history is called %s", text.Quote(filter.Lesson)).Fix("%s", hint.Of(snapshot.NoSuchLesson(filter.Lesson)))
	}
	return "", unknown, nil
}

// everHeld reports whether any committed version of a store file is what filter asks for. It reads
// each version once, which costs far less than working out what every commit meant.
func (p Place) everHeld(tree *gitrepo.Tree, head gitrepo.Hash, dir string, filter Filter) (bool, error) {
	files, err := catalog.ReadFiles(tree, dir, nil)
	if err != nil || slices.ContainsFunc(catalog.Diff(nil, files), filter.accepts) {
		return err == nil, err
	}
	replaced, err := p.Replaced(head, p.path(dir))
	for _, c := range replaced {
		name := strings.TrimPrefix(c.Path, p.Folder+"/")
		if !catalog.Concerns(dir, name, 0) {
			continue
		}
		data, err := tree.Read(c.Old.Hash)
		if err == nil && slices.ContainsFunc(catalog.Diff(nil, []*catalog.File{catalog.ParseFile(dir, name, data)}), filter.accepts) {
			return true, nil
		}
	}
	return false, err
}

// entry says what one commit did to the store.
func (p Place) entry(tree *gitrepo.Tree, commit gitrepo.Hash, dir string) (Entry, error) {
	info, err := tree.Show(commit)
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{Commit: string(commit), Author: info.Author, Date: info.When, Subject: info.Subject}
	after, err := p.beside(tree, commit)
	if err != nil {
		return entry, err
	}
	if len(info.Parents) == 0 {
		info.Parents = []gitrepo.Hash{""} // the first commit follows an empty one
	}
	for i, parent := range info.Parents {
		before, err := p.beside(tree, parent)
		if gitrepo.IsAbsent(err) && p.Shallow() {
			before, err = p.beside(tree, "") // history starts here, as it does for git
		}
		if err != nil {
			return entry, err
		}
		changes, err := Compare(before, after, dir)
		if err != nil {
			return entry, err
		}
		if i == 0 {
			entry.Changes = changes
		}
		// A merge did only what none of its parents had done.
		entry.Changes = slices.DeleteFunc(entry.Changes, func(c catalog.Change) bool {
			return i > 0 && !slices.ContainsFunc(changes, func(other catalog.Change) bool { return other.Path == c.Path })
		})
	}
	reasons := reasonsIn(info.Message)
	for i, c := range entry.Changes {
		entry.Changes[i].Reason = reasons[inert(c.Name, maxNameLength)]
	}
	return entry, nil
}
