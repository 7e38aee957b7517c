package store

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/share"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// Brought is the result of an add or an import.
type Brought struct {
	Written
	Notices []string `json:"notices"`
}

// AddOptions say what to take. With neither a URL nor starter packs, that is what is new in every source.
type AddOptions struct {
	URL      string   // it may hold a password; a relative path starts at the store's folder
	Ref      string   // of that source
	Contexts []string // of that source; with none, those taken before, or all
	Starters []string

	Check     bool     // only say what would change
	KeepLocal bool     // where the two sides disagree, decline the update and go on
	Reset     []string // the ids of lessons to take as their source has them
	Branch    string
	Terminal  io.Writer // where progress goes, or nil
}

// Added is the result of an add. After a check it has no commit, and its changes are those that would be made.
type Added struct {
	Brought
	Sources []SourceUpdate `json:"sources"`
}

// A SourceUpdate is what one source has to bring.
type SourceUpdate struct {
	URL       string           `json:"url"`
	Ref       string           `json:"ref"`
	From      string           `json:"from"`     // their commit that was taken last
	To        string           `json:"to"`       // their newest
	MovedOn   bool             `json:"moved_on"` // it has an update that this store has neither taken nor declined
	Changes   []catalog.Change `json:"changes"`
	Conflicts []string         `json:"conflicts"`
	Pending   []string         `json:"pending"`
	Drift     []share.Drift    `json:"drift"`
}

// MovedOn reports whether any source has something new.
func (a Added) MovedOn() bool {
	return slices.ContainsFunc(a.Sources, func(s SourceUpdate) bool { return s.MovedOn })
}

// Add merges the lessons of sources into the store, as one commit. If one source fails, nothing is taken from any.
func (s *Store) Add(o AddOptions) (Added, error) {
	added := Added{Sources: []SourceUpdate{}, Brought: Brought{Notices: []string{},
		Written: Written{Store: s.Root, Personal: s.Personal, Paths: []string{}, Changes: []catalog.Change{}}}}
	offers, err := s.gather(o)
	defer func() {
		for _, f := range offers {
			f.remove()
		}
	}()
	if err == nil && len(offers) == 0 && len(o.Reset) > 0 {
		err = hint.Errorf("this store has no source to take %s from", text.Quote(o.Reset[0])).Fix("for a lesson of a starter pack, add --starter PACK")
	}
	if err != nil || len(offers) == 0 {
		return added, err
	}
	plan := func(d *draft) error {
		a, err := s.newAdding(d, o)
		if err == nil {
			err = a.plan(offers)
			added.Sources, added.Notices = a.sources, a.notices
		}
		return err
	}
	if !o.Check {
		added.Written, err = s.commit(context.Background(), o.Branch, func(d *draft) error { return cmp.Or(plan(d), added.disagreement()) })
		return added, err
	}
	d, closeDraft, err := s.committedDraft(o.Branch)
	if err != nil {
		return added, err
	}
	defer closeDraft()
	if err := plan(d); err != nil {
		return added, err
	}
	added.Changes, err = d.review()
	return added, err
}

// committedDraft starts from the commit that a write to the branch would build on.
func (s *Store) committedDraft(branch string) (d *draft, release func(), err error) {
	place, err := s.Place()
	if isNotMadeYet := s.Personal && err != nil; isNotMadeYet {
		return &draft{catalog: catalog.New(catalog.DefaultSettings(), nil)}, func() {}, nil
	} else if err != nil {
		return nil, nil, err
	}
	head, err := place.Head()
	start := place.StartOf(branch, head)
	tree, treeErr := place.Tree(start)
	return &draft{base: gitrepo.Base{Commit: start, Tree: tree}}, tree.Close, cmp.Or(err, treeErr)
}

// adding is one add being planned.
type adding struct {
	AddOptions
	*draft
	place Place

	store    *catalog.Catalog // as the sources so far leave it, since two of them may fill the same context
	lock     share.Lock
	known    []catalog.Source
	files    map[string][]byte
	wasReset []string
	subjects []string

	sources []SourceUpdate
	notices []string
}

// newAdding plans on what is committed. An edit or a deletion that is not is no decision yet, and its file cannot be written.
func (s *Store) newAdding(d *draft, o AddOptions) (*adding, error) {
	a := &adding{AddOptions: o, draft: d, files: map[string][]byte{}, sources: []SourceUpdate{}, notices: []string{}}
	if d.base.Tree != nil {
		a.place, _ = s.Place() // it was found for the draft
		tree, err := d.base.Tree.Folder(a.place.Folder)
		if err != nil {
			return nil, err
		}
		var loadErr, lockErr error
		d.catalog, loadErr = catalog.Load(tree)
		d.settings, d.lock = settingsIn(tree), lockIn(tree)
		a.lock, lockErr = share.ParseLock(d.lock)
		if err := cmp.Or(loadErr, lockErr); err != nil {
			return nil, err
		}
	}
	a.store, a.known = d.catalog, slices.Clone(d.catalog.Settings.Sources)
	a.lock = inUse(a.lock, d.catalog.Settings)
	return a, nil
}

func (a *adding) plan(offers []*offer) error {
	takings := make([]*taking, len(offers))
	for i, f := range offers {
		var err error
		takings[i], err = a.prepare(f)
		if err != nil {
			return err
		}
	}
	for _, t := range takings {
		a.take(t, takings)
	}
	if unknown := slice.Without(a.Reset, a.wasReset); len(unknown) > 0 {
		return hint.Errorf("no source that was asked has a lesson %s", text.Quote(unknown[0])).
			Fix("`multidim status` names the lessons that differ from their source; for one of a starter pack, give --starter too")
	}
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		a.put(name, a.files[name])
	}
	if lock := a.lock.Bytes(); !sameLines(lock, a.draft.lock) {
		a.put(catalog.LockFile, lock)
	}
	settings := a.catalog.Settings
	settings.Sources = a.known
	if written := catalog.WriteSettings(a.settings, a.catalog.Settings, settings); len(a.known) > 0 && !slices.Equal(written, a.settings) {
		a.put(catalog.SettingsFile, written)
	}
	switch {
	case len(a.Starters) > 0:
		a.subject = "Add starter lessons: " + strings.Join(a.subjects, ", ")
	case len(a.subjects) == 1:
		a.subject = a.subjects[0]
	default:
		a.subject = "Update lessons from " + text.Count(len(a.subjects), "source")
	}
	return nil
}

func sameLines(a, b []byte) bool {
	return string(a) == strings.ReplaceAll(string(b), "\r\n", "\n")
}

// take merges one source.
func (a *adding) take(t *taking, all []*taking) {
	merge := share.Merge{Ours: a.store, Was: t.was.Items, Now: t.items, Takes: t.takes, KeepLocal: a.KeepLocal, Reset: a.Reset,
		OnceHad: t.onceHad, NoRecord: t.noRecord}
	for _, other := range slice.Keep(a.lock.Sources, func(other share.Taken) bool { return other.URL != t.was.URL }) {
		merge.Others = append(merge.Others, share.Other{Taken: other})
		if fetched, ok := slice.Find(all, func(o *taking) bool { return o.was.URL == other.URL }); ok {
			merge.Others[len(merge.Others)-1].Now = fetched.items
		}
	}
	result := merge.Run()
	edits := slice.Map(slices.Sorted(maps.Keys(result.Files)), func(name string) gitrepo.File { return gitrepo.File{Path: name, Data: result.Files[name]} })
	after := catalog.New(a.store.Settings, filesAfter(a.store, edits))
	changes := catalog.Diff(a.store.Files(), after.Files())
	taken := share.Taken{URL: t.url, Offered: t.offered, Items: result.Taken}
	isNews := len(edits) > 0 || string(share.Lock{Sources: []share.Taken{taken}}.Bytes()) != string(share.Lock{Sources: []share.Taken{t.was}}.Bytes())
	a.noteReasons(t, changes)
	a.store, a.wasReset = after, append(a.wasReset, result.WasReset...)
	maps.Copy(a.files, result.Files)
	a.lock.Sources = append(slices.DeleteFunc(a.lock.Sources, func(old share.Taken) bool { return old.URL == t.was.URL }), taken)
	a.noteSource(t, isNews)
	a.notices = slices.Concat(a.notices, t.notices, result.Notices, result.Pending)
	a.sources = append(a.sources, SourceUpdate{URL: t.url, Ref: t.branch, From: t.source.Commit, To: string(t.commit), Changes: changes,
		MovedOn:   len(edits)+len(result.Conflicts)+len(result.Pending) > 0,
		Conflicts: append([]string{}, result.Conflicts...), Pending: append([]string{}, result.Pending...), Drift: taken.Drift(after)})
}

// noteSource keeps the settings' record of a source. Its other commits are no news here.
func (a *adding) noteSource(t *taking, isNews bool) {
	if t.pack != "" {
		a.subjects = append(a.subjects, t.pack)
		return
	}
	source := catalog.Source{URL: t.url, Ref: t.ref, Commit: t.source.Commit, Contexts: t.contexts}
	if isNews || t.ref != t.source.Ref || !t.isLocked {
		source.Commit = string(t.commit)
		subject := "Update lessons from " + t.url
		if t.source.Commit == "" {
			subject = "Add " + text.List(t.contexts, namesInASentence) + " from " + t.url
		}
		a.subjects = append(a.subjects, subject)
	}
	a.known = append(slices.DeleteFunc(a.known, func(old catalog.Source) bool { return old.URL == t.was.URL }), source)
}

// noteReasons passes on why the source's owners changed each lesson.
func (a *adding) noteReasons(t *taking, changes []catalog.Change) {
	if t.copied == nil || len(changes) == 0 {
		return
	}
	messages := t.copied.MessagesSince(gitrepo.Hash(t.source.Commit), t.commit, reasonTrailer)
	reasons := reasonsIn(strings.Join(messages, "\n"))
	for i, c := range changes {
		if reason := reasons[inert(c.Name, maxNameLength)]; reason != "" && text.SecretIn(reason) == "" {
			changes[i].Reason = reason
			a.giveReason(c.Name, reason)
		}
	}
}

// disagreement returns an error that names every conflict, or nil if there is none.
func (a *Added) disagreement() error {
	var lines []string
	for _, source := range a.Sources {
		for _, conflict := range source.Conflicts {
			lines = append(lines, conflict+" (source "+text.OneLine(source.URL)+")")
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return hint.Errorf("this store and its sources disagree; nothing was changed. Of two values, the first is this store's:\n%s", strings.Join(lines, "\n")).
		Fix("run this again with --reset ID to take their version of a lesson, or with --keep-local to keep yours and update the rest. "+
			"If one source replaces another, change its url in %s", catalog.SettingsFile)
}
