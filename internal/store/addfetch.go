package store

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/share"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/starter"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// This file fetches what the sources of an add have now. It runs before the store is locked.

// An offer is a source, or a starter pack, as it is now.
type offer struct {
	url      string // as the settings and the lock will have it
	formerly string // as they have it now, if the source has moved
	pack     string
	theirs   *catalog.Catalog
	items    []share.Item
	notices  []string

	copied      *gitrepo.Copy // nil for a pack
	commit      gitrepo.Hash
	ref, branch string // the one that is followed, or "" for their default; and what that is
}

func (f *offer) remove() {
	if f.copied != nil {
		f.copied.Remove()
	}
}

// gather returns the offers that the options name. The caller removes them, also after an error.
func (s *Store) gather(o AddOptions) (offers []*offer, err error) {
	snapshot, err := s.Current()
	if err != nil || snapshot.SettingsErr != nil {
		return nil, cmp.Or(err, snapshot.SettingsErr)
	}
	lock, err := s.Lock()
	if err != nil {
		return nil, err
	}
	if o.Starters != nil {
		names, err := starter.Choose(o.Starters)
		return slice.Map(names, func(name string) *offer {
			pack := starter.Catalog(name)
			return &offer{url: starter.Address(name), pack: name, theirs: pack, items: share.ItemsOf(pack)}
		}), err
	}
	if o.URL != "" {
		f, err := s.fetchNamed(o, snapshot.Settings.Sources, lock)
		if err != nil {
			return nil, err
		}
		return []*offer{f}, nil
	}
	for _, source := range snapshot.Settings.Sources {
		f, err := s.fetch(source.URL, source, o.Terminal)
		if err != nil {
			remedy := cmp.Or(hint.Of(err), "try again; nothing was changed") + ". If it has moved, run `multidim add NEW-URL`"
			return offers, hint.Errorf("source %s: %w", text.OneLine(text.WithoutCredentials(source.URL)), err).Fix("%s", remedy)
		}
		offers = append(offers, f)
	}
	return offers, nil
}

// fetchNamed fetches the source at a URL. A new one that has the lessons of a known one, which no longer answers, is that one.
func (s *Store) fetchNamed(o AddOptions, known []catalog.Source, lock share.Lock) (*offer, error) {
	url := text.WithoutCredentials(o.URL)
	source, isKnown := slice.Find(known, func(source catalog.Source) bool { return s.sameAddress(source.URL, url) })
	source.URL, source.Ref = cmp.Or(source.URL, url), cmp.Or(o.Ref, source.Ref)
	f, err := s.fetch(o.URL, source, o.Terminal)
	if err != nil || isKnown {
		return f, err
	}
	for _, old := range known {
		_, unknownCommit := f.copied.Show(gitrepo.Hash(old.Commit))
		hasItsLessons := cmp.Or(lock.Source(old.URL), &share.Taken{}).Overlaps(f.items) || lock.Source(old.URL) == nil && gitrepo.IsHash(old.Commit) && unknownCommit == nil
		if !hasItsLessons || f.copied.Answers(s.locate(old.URL)) {
			continue
		}
		if o.Ref == "" && old.Ref != "" && old.Ref != f.branch {
			f.remove()
			f, err = s.fetch(o.URL, catalog.Source{URL: url, Ref: old.Ref}, o.Terminal)
		}
		if err == nil {
			f.formerly, f.notices = old.URL, append(f.notices, text.OneLine(old.URL+" no longer answers, and its lessons now come from "+url))
		}
		break
	}
	return f, err
}

func (s *Store) sameAddress(a, b string) bool {
	tidy := func(url string) string { return strings.TrimSuffix(strings.TrimRight(s.locate(url), "/"), ".git") }
	return tidy(a) == tidy(b)
}

// locate reads a source that was written as a relative path from the store's folder.
func (s *Store) locate(url string) string {
	if _, err := os.Stat(Absolute(url, s.Root)); err == nil || strings.HasPrefix(url, ".") {
		return Absolute(url, s.Root)
	}
	return url
}

// fetch fetches a source from address, which may hold a password.
func (s *Store) fetch(address string, source catalog.Source, terminal io.Writer) (*offer, error) {
	f := &offer{url: source.URL, ref: source.Ref}
	if f.ref == "HEAD" {
		f.ref = ""
	}
	var err error
	f.copied, err = gitrepo.FetchCopy(s.locate(address), f.ref, terminal)
	if err != nil {
		return nil, err
	}
	f.commit, f.branch = f.copied.Commit, cmp.Or(f.ref, f.copied.DefaultBranch)
	if usual := []string{"main", "master"}; slices.Contains(usual, f.ref) && f.copied.DefaultBranch != "" && f.copied.DefaultBranch != f.ref {
		f.notices = append(f.notices, text.OneLine("this store follows branch "+f.ref+" of "+f.url+", whose default branch is now "+
			f.copied.DefaultBranch+"; to follow that, run `multidim add "+text.ShellWord(f.url)+" --ref HEAD`"))
	}
	f.theirs, err = f.at(f.commit)
	if err != nil {
		f.remove()
		return nil, unusable(f.url, err)
	}
	f.items = share.ItemsOf(f.theirs)
	return f, nil
}

func unusable(url string, err error) error {
	return hint.Errorf("the store at %s cannot be read: %w", text.OneLine(url), err).Fix("ask its owners to mend it, or name an earlier --ref; nothing was changed")
}

// A source may have this many files, of this many bytes in all. The lock holds a copy of each.
const maxSourceFiles, maxSourceSize = 20_000, 16 << 20

var errEnormous = errors.New("it has more than 20,000 files or 16 MiB of lessons")

// at returns the source's store as one of its commits has it.
func (f *offer) at(commit gitrepo.Hash) (*catalog.Catalog, error) {
	tree, err := f.copied.Tree(commit)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	settings, err := catalog.LoadSettings(tree)
	if err != nil {
		return nil, err
	}
	var count int
	var size atomic.Int64
	_ = catalog.Walk(tree, settings.Contexts, settings.Contexts, func(string, fs.DirEntry) { count++ }) // reading them fails too
	if count > maxSourceFiles {
		return nil, errEnormous
	}
	files, err := catalog.ReadFiles(tree, settings.Contexts, func(name string) *catalog.File {
		if size.Load() > maxSourceSize {
			return &catalog.File{Path: name}
		}
		file := catalog.ReadFile(tree, settings.Contexts, name, 0)
		size.Add(int64(len(file.Data)))
		return file
	})
	if size.Load() > maxSourceSize {
		return nil, errEnormous
	}
	return catalog.New(settings, files), err
}

// maxLookBack is how many versions of a file are searched.
const maxLookBack = 50

// onceHad reports whether the source ever had a lesson as it is here, as it has once someone copied it there.
func (f *offer) onceHad(it share.Item, ours *lesson.Lesson) bool {
	if f.copied == nil {
		return false
	}
	tree, err := f.copied.Tree(f.commit)
	if err != nil {
		return false
	}
	defer tree.Close()
	name, looked := it.File().Path, 0
	for commit, err := range f.copied.Log(f.commit, []string{name}, maxLookBack) {
		version, treeErr := tree.At(commit)
		looked++
		if cmp.Or(err, treeErr) != nil || looked > maxLookBack {
			break
		}
		data, _ := disk.ReadAtMost(version, name, value.MaxFileSize)
		if earlier := catalog.ParseFile(f.theirs.Settings.Contexts, name, data).Lesson; earlier != nil {
			if differs, _ := catalog.CompareLessons(earlier, ours); !differs {
				return true
			}
		}
	}
	return false
}
