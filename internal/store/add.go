package store

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// Brought is the result of an add or an import.
type Brought struct {
	Written
	Notices []string `json:"notices"`
}

// Add commits contexts of the store at url here, and notes their source. Run
// again, it updates the files that were not edited here.
func (s *Store) Add(url, ref string, contexts []string, terminal io.Writer) (Brought, error) {
	snapshot, err := s.Snapshot()
	if err != nil {
		return Brought{}, err
	}
	known := sourceOf(snapshot.Settings, text.WithoutCredentials(url))
	known.Ref = cmp.Or(ref, known.Ref)
	f, err := fetchSource(url, known, terminal)
	if err != nil {
		return Brought{}, err
	}
	defer f.Remove()
	var brought Brought
	brought.Written, err = s.commit(context.Background(), "", func(d *draft) error {
		a := f.addTo(d)
		err := a.plan(contexts, f.Copy)
		brought.Notices = a.notices
		return err
	})
	return brought, err
}

// fetched is a copy of a source, with its store as it is now.
type fetched struct {
	*gitrepo.Copy
	url    string // as the settings have it
	theirs *catalog.Catalog
}

// fetchSource fetches a source from address, which may hold a password. The caller removes the copy.
func fetchSource(address string, source catalog.Source, terminal io.Writer) (*fetched, error) {
	copied, err := gitrepo.FetchCopy(address, source.Ref, terminal)
	if err != nil {
		return nil, err
	}
	theirs, err := loadCopy(copied, copied.Commit)
	if err != nil {
		copied.Remove()
		return nil, hint.Errorf("the store at %s cannot be read: %w", source.URL, err).Fix("ask its owners to mend it, or name an earlier --ref")
	}
	return &fetched{copied, source.URL, theirs}, nil
}

// addTo starts to plan an add of the source in a draft.
func (f *fetched) addTo(d *draft) *adding {
	a := &adding{draft: d, theirs: f.theirs, source: sourceOf(d.catalog.Settings, f.url), notices: []string{}}
	if gitrepo.IsHash(a.source.Commit) {
		// The commit is gone if their history was rewritten.
		if earlier, err := loadCopy(f.Copy, gitrepo.Hash(a.source.Commit)); err == nil {
			a.earlier = ownFiles(earlier.With(a.lastSound(f.Copy, earlier)))
		}
	}
	return a
}

// maxLookBack is how many of a source's commits are searched for a sound version of a file.
const maxLookBack = 1000

// lastSound returns the last sound version of each file that was broken in their store at
// the last add. That add passed it over, so ours stems from the version before.
func (a *adding) lastSound(copied *gitrepo.Copy, earlier *catalog.Catalog) (sound []*catalog.File) {
	broken := map[string]bool{}
	for _, f := range earlier.Files() {
		if f.Problem != nil {
			broken[f.Path] = true
		}
	}
	if len(broken) == 0 {
		return nil
	}
	commit := gitrepo.Hash(a.source.Commit)
	tree, err := copied.Tree(commit)
	if err != nil {
		return nil
	}
	defer tree.Close()
	for step := range tree.FirstParents(commit, maxLookBack) {
		for _, change := range step.Changes {
			if !broken[change.Path] {
				continue
			}
			parent, _ := tree.At(step.Parent()) // it was read to find the changes
			data, err := disk.ReadAtMost(parent, change.Path, value.MaxFileSize)
			f := catalog.ParseFile(earlier.Settings.Contexts, change.Path, data)
			broken[change.Path] = err == nil && f.Problem != nil
			if err == nil && f.Problem == nil && (f.Lesson == nil || a.catalog.LessonFile(f.Lesson.ID) != nil) {
				sound = append(sound, f)
			}
		}
	}
	return sound
}

func sourceOf(settings catalog.Settings, url string) catalog.Source {
	tidy := func(u string) string { return strings.TrimSuffix(strings.TrimRight(u, "/"), ".git") }
	if i := slices.IndexFunc(settings.Sources, func(s catalog.Source) bool { return tidy(s.URL) == tidy(url) }); i >= 0 {
		return settings.Sources[i]
	}
	return catalog.Source{URL: url}
}

func loadCopy(copied *gitrepo.Copy, commit gitrepo.Hash) (*catalog.Catalog, error) {
	tree, err := copied.Tree(commit)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	return catalog.Load(tree)
}

// adding is one add being planned.
type adding struct {
	*draft
	source  catalog.Source
	theirs  *catalog.Catalog
	earlier map[string][]*catalog.File // their files at the last add, by context; nil if that is not known
	ideas   map[string]*catalog.File   // our lessons
	notices []string

	// An update of every source merges the files that were edited here, where an add of one leaves them alone.
	merges     bool
	keepsLocal bool // a conflict is only a notice
	movedOn    bool // they changed a file that we take, whether or not that changes ours
	conflicts  []string
}

func (a *adding) notice(format string, args ...any) {
	a.notices = append(a.notices, text.OneLine(fmt.Sprintf(format, args...)))
}

// ownFiles returns the sound files of each context that has any, by the context's name.
func ownFiles(c *catalog.Catalog) map[string][]*catalog.File {
	files := map[string][]*catalog.File{}
	for _, f := range c.Files() {
		if f.Layer != nil || f.Lesson != nil && c.LessonFile(f.Lesson.ID) == f {
			name := c.ContextOf(f).Name
			files[name] = append(files[name], f)
		}
	}
	return files
}

func (a *adding) plan(asked []string, copied *gitrepo.Copy) error {
	now := ownFiles(a.theirs)
	offered := slices.Sorted(maps.Keys(now))
	if len(offered) == 0 {
		return hint.Errorf("%s has no contexts of its own", a.source.URL).Fix("name a repository with multidim.toml or a contexts folder at its top")
	}
	wanted := slices.Clone(a.source.Contexts)
	for _, name := range asked {
		i := slices.IndexFunc(offered, func(o string) bool { return words.SameName(o, name) })
		if i < 0 {
			return hint.Errorf("%s has no context %s", a.source.URL, text.Quote(name)).Fix("%s", text.OneLine(text.Suggest(name, offered)))
		}
		wanted = append(wanted, offered[i])
	}
	// Whoever took everything last time wants what is new as well.
	tookAll := a.earlier != nil && !slices.ContainsFunc(slices.Collect(maps.Keys(a.earlier)), func(name string) bool { return !slices.Contains(wanted, name) })
	if len(asked) == 0 && (wanted == nil || tookAll) {
		wanted = append(wanted, offered...)
	}
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)
	for _, problem := range a.theirs.Problems {
		a.notice("left out, as it is broken there: %v", problem)
	}
	a.ideas = a.catalog.Ideas()
	was, is := map[string]*catalog.File{}, map[string]*catalog.File{}
	for _, name := range wanted {
		if slices.Contains(a.source.Contexts, name) {
			a.place(was, name, a.earlier[name])
		}
		a.place(is, name, now[name])
	}
	take := a.planFile
	if a.merges {
		take = a.mergeFile
		a.followMoves(was, is)
	}
	// Removals come first, so that a lesson which moved does not clash with itself.
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if there := a.theirs.File(was[name].Path); is[name] == nil && (there == nil || there.Problem == nil) {
			take(name, was[name], nil)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(is)) {
		take(name, was[name], is[name])
	}
	for _, f := range slice.Keep(a.edits, func(f gitrepo.File) bool { return f.Data != nil }) {
		for _, problem := range (&catalog.File{Path: f.Path, Data: f.Data}).HiddenText() {
			a.notice("%v", problem)
		}
	}
	a.noteSource(catalog.Source{URL: a.source.URL, Ref: copied.Ref, Commit: string(copied.Commit), Contexts: wanted})
	return nil
}

// place enters their files of one context in at, under the paths that they have here.
func (a *adding) place(at map[string]*catalog.File, context string, files []*catalog.File) {
	for _, f := range files {
		folder := a.catalog.FolderFor(context)
		if f.Lesson != nil {
			folder = path.Join(folder, path.Base(path.Dir(f.Path)))
		}
		at[path.Join(folder, path.Base(f.Path))] = f
	}
}

func (a *adding) noteSource(source catalog.Source) {
	if len(a.edits) == 0 && !a.movedOn && source.Ref == a.source.Ref && slices.Equal(source.Contexts, a.source.Contexts) && a.earlier != nil {
		return // their other commits are no news here
	}
	settings := a.catalog.Settings
	a.subject = "Add " + text.List(source.Contexts, namesInASentence) + " from " + source.URL
	if a.source.Commit != "" {
		a.subject = "Update lessons from " + source.URL
	}
	settings.Sources = append(slices.DeleteFunc(slices.Clone(settings.Sources), func(s catalog.Source) bool { return s.URL == source.URL }), source)
	a.put(catalog.SettingsFile, catalog.WriteSettings(a.current(catalog.SettingsFile), a.catalog.Settings, settings))
}

func sameText(a []byte, f *catalog.File) bool {
	if a == nil || f == nil {
		return a == nil && f == nil
	}
	ours, _ := text.Decode(a)
	theirs, _ := text.Decode(f.Data)
	return ours.Text == theirs.Text
}

// planFile updates one file, given their version of the last add and of now, unless it was edited here.
func (a *adding) planFile(name string, before, now *catalog.File) {
	ours := a.current(name)
	switch {
	case sameText(ours, now):
	case sameText(ours, before) && now == nil:
		a.put(name, nil)
	case sameText(ours, before):
		if why := a.clash(name, now); why != "" {
			a.notice("%s was left out: %s", name, why)
		} else {
			a.put(name, now.Data)
		}
	case before == nil && now.Layer != nil:
		merged, conflicts := catalog.Merge(a.catalog.Settings.Contexts, name, nil, ours, now.Data)
		if len(conflicts) > 0 {
			a.notice("kept as it is here: %s", strings.Join(conflicts, "; "))
		} else if !slices.Equal(merged, ours) {
			a.put(name, merged)
		}
	case ours == nil:
		a.notice("%s was deleted here, and stays deleted", name)
	case before == nil:
		a.notice("%s differs from theirs, and was left alone, since no version that both had is known", name)
	default:
		a.notice("%s was edited here, and was left alone", name)
	}
}

// clash says why a file of theirs cannot come here, or returns "".
func (a *adding) clash(name string, f *catalog.File) string {
	if secret := text.SecretIn(string(f.Data)); secret != "" {
		return "it holds " + secret
	}
	if !catalog.SafePath(name) {
		return "its name is not safe on every system"
	}
	if f.Lesson == nil {
		return ""
	}
	stays := func(ours string) bool {
		return ours != name && !slices.ContainsFunc(a.edits, func(e gitrepo.File) bool { return e.Path == ours && e.Data == nil })
	}
	if ours := a.catalog.LessonFile(f.Lesson.ID); ours != nil && stays(ours.Path) {
		return ours.Path + " has the same id"
	}
	if ours := a.ideas[words.Key(f.Lesson.Statement)]; ours != nil && stays(ours.Path) {
		return ours.Path + " is the same lesson"
	}
	return ""
}
