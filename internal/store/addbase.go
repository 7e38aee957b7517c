package store

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/share"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/starter"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// This file finds what was last taken from a source, and what is to be taken now.

const maxLockSize = 128 << 20

// lockIn returns a store's lock file, or nil if it has none. One that cannot be read is empty, and so damaged.
func lockIn(store fs.FS) []byte {
	data, err := disk.ReadAtMost(store, catalog.LockFile, maxLockSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return []byte{}
	}
	return data
}

// Lock returns what the store last took from each of its sources.
func (s *Store) Lock() (share.Lock, error) {
	snapshot, snapshotErr := s.Snapshot()
	files, filesErr := s.Files()
	if err := cmp.Or(snapshotErr, filesErr); err != nil {
		return share.Lock{}, err
	}
	defer files.Close()
	lock, err := share.ParseLock(lockIn(files))
	return inUse(lock, snapshot.Settings), err
}

// inUse leaves out the sources that were taken out of the settings. Their lessons are now the team's own.
func inUse(lock share.Lock, settings catalog.Settings) share.Lock {
	lock.Sources = slice.Keep(lock.Sources, func(t share.Taken) bool {
		return starter.IsAddress(t.URL) || slices.ContainsFunc(settings.Sources, func(s catalog.Source) bool { return s.URL == t.URL })
	})
	return lock
}

// A taking is an offer, beside what this store has taken of it.
type taking struct {
	*offer
	source   catalog.Source // as the settings have it; it has no commit if it is new
	was      share.Taken
	isLocked bool
	noRecord bool

	contexts []string // that are taken
	offered  []string // for the lock
}

func (t *taking) takes(it share.Item) bool { return hasName(t.contexts, it.Context) }

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return words.SameName(n, name) })
}

func (a *adding) prepare(f *offer) (*taking, error) {
	t := &taking{offer: f, was: share.Taken{URL: cmp.Or(f.formerly, f.url)}}
	t.source, _ = slice.Find(a.known, func(s catalog.Source) bool { return s.URL == t.was.URL })
	switch locked := a.lock.Source(t.was.URL); {
	case f.pack != "":
		t.contexts = []string{f.pack}
		// A pack of which no lesson is left is taken anew.
		if was := cmp.Or(locked, starter.BeforeLocks(f.pack)); was.HasAnyIn(a.store) {
			t.was = *was
		}
		return t, nil
	case locked != nil:
		t.was, t.isLocked = *locked, true
	case t.source.Commit != "":
		a.rebuild(t)
	}
	return t, cmp.Or(t.choose(a.Contexts), t.checkSound())
}

// rebuild finds the base of a source that the lock lacks: in their history, or else in ours.
func (a *adding) rebuild(t *taking) {
	if gitrepo.IsHash(t.source.Commit) {
		if earlier, err := t.at(gitrepo.Hash(t.source.Commit)); err == nil {
			items := share.ItemsOf(earlier)
			t.was.Offered = share.ContextsOf(items)
			t.was.Items = slice.Keep(items, func(it share.Item) bool {
				return hasName(t.source.Contexts, it.Context) && text.SecretIn(it.Text) == ""
			})
			return
		}
	}
	// An add from several sources does not say which gave a file, so that counts only if this source still has it.
	fromIt, fromAny := a.asTheyCame(t.source)
	t.was.Items, t.noRecord = append(fromIt, share.StillIn(fromAny, t.items)...), true
}

// addSubject matches the subjects of the commits that add makes.
var addSubject = text.LazyRegexp(`^(Add .* from |Update lessons from )`)

// asTheyCame returns the last version of each file in a source's contexts that an add wrote without merging any edit of ours:
// those that an add of that source alone brought, and the others.
func (a *adding) asTheyCame(from catalog.Source) (fromIt, fromAny []share.Item) {
	if a.base.Tree == nil {
		return nil, nil
	}
	dir, came, isFromIt := a.catalog.Settings.Contexts, map[string]gitrepo.Hash{}, map[string]bool{}
	var commits []gitrepo.Hash
	for commit, err := range a.place.Log(a.base.Commit, []string{a.place.path(catalog.SettingsFile)}, maxLookBack) {
		if err == nil {
			commits = append(commits, commit)
		}
	}
	for _, commit := range slices.Backward(commits) {
		info, infoErr := a.base.Tree.Show(commit)
		before, beforeErr := a.place.beside(a.base.Tree, info.Parent())
		after, afterErr := a.place.beside(a.base.Tree, commit)
		if cmp.Or(infoErr, beforeErr, afterErr) != nil || !addSubject().MatchString(info.Subject) {
			continue
		}
		changes, _ := changedFiles(version{before, dir}, version{after, dir}, dir) // what cannot be read is not known
		for _, c := range changes {
			if came[c.Path] == c.Old.Hash {
				came[c.Path], isFromIt[c.Path] = c.New.Hash, strings.HasSuffix(info.Subject, " from "+from.URL)
			}
		}
	}
	var files []*catalog.File
	for name, blob := range came {
		if data, err := a.base.Tree.Read(blob); blob != "" && err == nil {
			files = append(files, catalog.ParseFile(dir, name, data))
		}
	}
	for _, it := range share.ItemsOf(catalog.New(a.catalog.Settings, files)) {
		switch {
		case !hasName(from.Contexts, it.Context):
		case isFromIt[it.File().Path]:
			fromIt = append(fromIt, it)
		default:
			fromAny = append(fromAny, it)
		}
	}
	return fromIt, fromAny
}

// choose settles which contexts are taken: those asked for, those taken before under whichever name they now have, and perhaps the new ones.
func (t *taking) choose(asked []string) error {
	offered := share.ContextsOf(t.items)
	if len(offered) == 0 && len(t.theirs.Problems) == 0 {
		return hint.Errorf("%s has no lessons or contexts; nothing was changed", text.OneLine(t.url)).
			Fix("name a repository that has multidim.toml and its contexts folder at its top")
	}
	for _, name := range t.source.Contexts {
		if !hasName(offered, name) {
			name = t.nameNow(name)
		}
		t.contexts = append(t.contexts, name)
	}
	for _, name := range asked {
		known, isOffered := slice.Find(offered, func(o string) bool { return words.SameName(o, name) })
		if !isOffered {
			return hint.Errorf("%s has no context %s", text.OneLine(t.url), text.Quote(name)).Fix("%s", text.OneLine(text.Suggest(name, offered)))
		}
		t.contexts = append(t.contexts, known)
	}
	tookAll := t.was.Offered != nil && !slices.ContainsFunc(t.was.Offered, func(name string) bool { return !hasName(t.source.Contexts, name) })
	if tookAll || len(t.contexts) == 0 || t.noRecord && !slices.ContainsFunc(offered, func(name string) bool { return !hasName(t.contexts, name) }) {
		t.contexts, t.offered = offered, append([]string{}, offered...)
	}
	t.contexts = slices.Compact(slices.Sorted(slices.Values(t.contexts)))
	return nil
}

// nameNow returns the new name of a context that the source no longer has. Lessons that were moved into one
// of its other contexts are followed there, but that context's own lessons were not asked for.
func (t *taking) nameNow(context string) string {
	renamed := share.RenamedTo(context, t.was.Items, t.items)
	if gitrepo.IsHash(t.source.Commit) {
		if earlier, err := t.at(gitrepo.Hash(t.source.Commit)); err == nil && hasName(share.ContextsOf(share.ItemsOf(earlier)), renamed) {
			return context
		}
	}
	return cmp.Or(renamed, context)
}

// checkSound refuses a source that has a broken file where we take from it. That lesson would look removed.
func (t *taking) checkSound() error {
	watched := slice.Map(slices.Concat(t.contexts, share.ContextsOf(t.was.Items)), t.theirs.FolderFor)
	for _, problem := range t.theirs.Problems {
		isTaken := slices.ContainsFunc(watched, func(folder string) bool { return source.Within(problem.Path, folder) })
		isFollowed := slices.ContainsFunc(t.was.Items, func(it share.Item) bool { return it.Name == path.Base(problem.Path) && it.File().Lesson != nil })
		if t.offered != nil || isTaken || isFollowed {
			return unusable(t.url, problem)
		}
	}
	return nil
}
