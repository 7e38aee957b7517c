package store

import (
	"cmp"
	"context"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// UpdateOptions say how to update from every source.
type UpdateOptions struct {
	Check     bool      // only say what would change
	KeepLocal bool      // where the two sides disagree, keep our file and go on
	Terminal  io.Writer // where progress goes, or nil
}

// Updated is the result of updating from every source. After a check it has no commit, and its changes are those that would be made.
type Updated struct {
	Brought
	Sources []SourceUpdate `json:"sources"`
}

// A SourceUpdate is what one source has to bring.
type SourceUpdate struct {
	URL       string           `json:"url"`
	Ref       string           `json:"ref"`
	From      string           `json:"from"`     // their commit that was taken last
	To        string           `json:"to"`       // their newest
	MovedOn   bool             `json:"moved_on"` // in the contexts that were taken; their other commits do not count
	Changes   []catalog.Change `json:"changes"`
	Conflicts []string         `json:"conflicts"`
}

// MovedOn reports whether any source has something new.
func (u Updated) MovedOn() bool {
	return slices.ContainsFunc(u.Sources, func(s SourceUpdate) bool { return s.MovedOn })
}

// Update brings what is new in every source as one commit, merged by meaning
// with what was edited here. If one source fails, nothing is taken from any.
func (s *Store) Update(o UpdateOptions) (Updated, error) {
	updated := Updated{Sources: []SourceUpdate{}, Brought: Brought{Notices: []string{},
		Written: Written{Store: s.Root, Personal: s.Personal, Paths: []string{}, Changes: []catalog.Change{}}}}
	snapshot, err := s.Current()
	if err != nil {
		return updated, err
	} else if snapshot.SettingsErr != nil || len(snapshot.Settings.Sources) == 0 {
		return updated, snapshot.SettingsErr
	}
	var sources []*fetched
	for _, source := range snapshot.Settings.Sources {
		f, err := fetchSource(s.locate(source.URL), source, o.Terminal)
		if err != nil {
			return updated, hint.Errorf("source %s: %w", text.OneLine(source.URL), err).Fix("%s", cmp.Or(hint.Of(err), "try again; nothing was changed"))
		}
		defer f.Remove()
		sources = append(sources, f)
	}
	if o.Check {
		files, err := s.Files()
		if err != nil {
			return updated, err
		}
		defer files.Close()
		d := &draft{catalog: snapshot.Written, settings: settingsIn(files)}
		if err := updated.plan(d, sources, o.KeepLocal); err != nil {
			return updated, err
		}
		updated.Changes, err = d.review()
		return updated, err
	}
	updated.Written, err = s.commit(context.Background(), "", func(d *draft) error {
		return cmp.Or(updated.plan(d, sources, o.KeepLocal), updated.disagreement())
	})
	return updated, err
}

// locate reads a source that was written as a relative path from the store's folder.
func (s *Store) locate(url string) string {
	if _, err := os.Stat(Absolute(url, s.Root)); err == nil {
		return Absolute(url, s.Root)
	}
	return url
}

// plan drafts the sources one after another, each on the store as the last
// leaves it, since two of them may fill the same context.
func (u *Updated) plan(d *draft, sources []*fetched, keepLocal bool) error {
	u.Sources, u.Notices = []SourceUpdate{}, []string{} // a commit that loses a race plans again
	step, planned := &draft{catalog: d.catalog, settings: d.settings}, map[string][]byte{}
	var movedOn []string
	for _, f := range sources {
		a := f.addTo(step)
		a.merges, a.keepsLocal = true, keepLocal
		if err := a.plan(nil, f.Copy); err != nil {
			return err
		}
		changes, err := step.review()
		if err != nil {
			return err
		}
		u.Sources = append(u.Sources, SourceUpdate{
			URL: text.WithoutCredentials(f.url), Ref: f.Ref, From: a.source.Commit, To: string(f.Commit), MovedOn: len(step.edits) > 0,
			Changes:   append([]catalog.Change{}, slices.DeleteFunc(changes, func(c catalog.Change) bool { return c.Kind == catalog.KindSettings })...),
			Conflicts: append([]string{}, a.conflicts...),
		})
		u.Notices = append(u.Notices, a.notices...)
		if len(step.edits) > 0 {
			movedOn = append(movedOn, text.WithoutCredentials(f.url))
		}
		for _, edit := range step.edits {
			planned[edit.Path] = edit.Data
		}
		step, err = step.next()
		if err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(planned)) {
		d.put(name, planned[name])
	}
	d.subject = "Update lessons from " + text.Count(len(movedOn), "source")
	if len(movedOn) == 1 {
		d.subject = "Update lessons from " + movedOn[0]
	}
	return nil
}

// next returns an empty draft on the store as this one would leave it.
func (d *draft) next() (*draft, error) {
	settings := d.settings
	if f, edited := slice.Find(d.edits, func(f gitrepo.File) bool { return f.Path == catalog.SettingsFile }); edited {
		settings = f.Data
	}
	parsed, err := catalog.ParseSettings(settings)
	return &draft{catalog: catalog.New(parsed, filesAfter(d.catalog, d.edits)), settings: settings}, err
}

// disagreement returns an error that names every conflict, or nil if there is none.
func (u *Updated) disagreement() error {
	var lines []string
	for _, source := range u.Sources {
		for _, conflict := range source.Conflicts {
			lines = append(lines, conflict+" (source "+text.OneLine(source.URL)+")")
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return hint.Errorf("this store and its sources disagree; nothing was changed:\n%s", strings.Join(lines, "\n")).
		Fix("make your side agree and add again, or keep those files as they are here with `multidim add --keep-local`")
}

// followMoves enters both versions of a lesson that either side moved to another context under its path
// here, so that the edits of both still meet. One that only they touched is left to move as theirs did.
func (a *adding) followMoves(was, is map[string]*catalog.File) {
	pathNow := map[string]string{}
	for name, f := range is {
		if f.Lesson != nil {
			pathNow[f.Lesson.ID] = name
		}
	}
	for _, from := range slices.Sorted(maps.Keys(was)) {
		before := was[from]
		if before.Lesson == nil || sameText(a.current(from), before) {
			continue
		}
		here, to := from, pathNow[before.Lesson.ID]
		ours := a.catalog.LessonFile(before.Lesson.ID)
		// The id alone may be that of another lesson, which kept theirs out.
		if ours != nil && words.Key(ours.Lesson.Statement) == words.Key(before.Lesson.Statement) {
			here = ours.Path
		}
		now := is[to]
		if now == nil || path.Base(here) != path.Base(to) || here != to && is[here] != nil || here != from && was[here] != nil {
			continue
		}
		delete(was, from)
		delete(is, to)
		was[here], is[here] = before, now
	}
}

// mergeFile takes into one file what they changed between the last add and now.
func (a *adding) mergeFile(name string, before, now *catalog.File) {
	if before != nil && sameText(before.Data, now) {
		return
	}
	a.movedOn = true
	ours := a.current(name)
	if ours == nil || before == nil || sameText(ours, before) || sameText(ours, now) {
		a.planFile(name, before, now) // there are no two sets of edits to join
		return
	}
	var theirs []byte
	if now != nil {
		theirs = now.Data
	}
	dir := a.catalog.Settings.Contexts
	merged, conflicts := catalog.Merge(dir, name, before.Data, ours, theirs)
	var refusal string
	if merged != nil && len(conflicts) == 0 {
		f := catalog.ParseFile(dir, name, merged)
		refusal = a.clash(name, f)
		if f.Problem != nil {
			conflicts = append(conflicts, "with both sides' edits, "+f.Problem.Error())
		}
	}
	switch {
	case len(conflicts) > 0 && a.keepsLocal:
		a.notice("kept as it is here: %s", strings.Join(conflicts, "; "))
	case len(conflicts) > 0:
		a.conflicts = append(a.conflicts, conflicts...)
	case refusal != "":
		a.notice("their edit to %s was left out: %s", name, refusal)
	case !slices.Equal(merged, ours):
		a.put(name, merged)
	}
}
