// Package share is the one merge of lessons from elsewhere: what was last taken, what is here, and what
// the other side has now. multidim.lock records the first, so no history is needed. It does no I/O.
package share

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// A Lock is what was last taken from each source.
type Lock struct {
	Format  int     `toml:"format"`
	Sources []Taken `toml:"source"`
}

// Taken is what one source had, of all that this store takes from it.
type Taken struct {
	URL string `toml:"url"`

	// Offered are all its contexts, if none was named. The ones that it gains are then taken too.
	Offered []string `toml:"offered,omitempty"`
	Items   []Item   `toml:"file,omitempty"`
}

// An Item is a lesson, or a context's own file, as the other side has it.
type Item struct {
	Context  string `toml:"context"`
	Name     string `toml:"name"`                // of its file
	Here     string `toml:"here,omitempty"`      // the lesson's id in this store, if that is another
	HereSays string `toml:"here_says,omitempty"` // its statement in this store, if that is another
	Declined bool   `toml:"declined,omitempty"`  // it never came, and a lesson of its id here is another one
	Gone     bool   `toml:"gone,omitempty"`      // both sides have deleted it; it stays deleted if the source is pinned back
	Text     string `toml:"text"`

	file *catalog.File
}

// SourceOf returns the address that the lesson of that id was taken from, or "".
func (l Lock) SourceOf(id string) string {
	taken, _ := slice.Find(l.Sources, func(t Taken) bool {
		return slices.ContainsFunc(t.Items, func(it Item) bool {
			return it.isShared() && !it.Declined && words.SameName(cmp.Or(it.Here, it.file.Lesson.ID), id)
		})
	})
	return taken.URL
}

// Source returns what was taken from an address, or nil.
func (l Lock) Source(url string) *Taken {
	if i := slices.IndexFunc(l.Sources, func(t Taken) bool { return t.URL == url }); i >= 0 {
		return &l.Sources[i]
	}
	return nil
}

// ItemsOf returns the sound files of a store.
func ItemsOf(c *catalog.Catalog) (items []Item) {
	for _, f := range c.Files() {
		if f.Layer != nil || f.Lesson != nil && c.LessonFile(f.Lesson.ID) == f {
			source, _ := text.Decode(f.Data)
			items = append(items, Item{Context: c.ContextOf(f).Name, Name: path.Base(f.Path), Text: source.Text, file: f})
		}
	}
	return items
}

// ContextsOf lists the contexts that some items lie in.
func ContextsOf(items []Item) []string {
	return slices.Compact(slices.Sorted(slices.Values(slice.Map(items, func(it Item) string { return it.Context }))))
}

// File returns the item, parsed.
func (it Item) File() *catalog.File { return it.file }

func (it Item) isLesson() bool { return it.file.Lesson != nil }

// isShared reports whether the item is a lesson that its source had at the last merge.
func (it Item) isShared() bool { return it.isLesson() && !it.Gone }

// Rebuild is the remedy for a lock that cannot be used.
const Rebuild = "run `git rm --force " + catalog.LockFile + "` in the store's folder, and commit; `multidim add` then rebuilds it"

// ParseLock reads multidim.lock. No data is an empty lock.
func ParseLock(data []byte) (Lock, error) {
	var l Lock
	source, err := text.Decode(data)
	err = cmp.Or(err, toml.Unmarshal([]byte(source.Text), &l))
	switch {
	case strings.Contains("\n"+source.Text, "\n<<<<<<<"):
		return Lock{}, hint.Errorf("%s cannot be used: it holds a conflict from a merge", catalog.LockFile).
			Fix("take the lock, %s and the shared lessons all from one branch, commit, and run `multidim add`. Failing that, %s", catalog.SettingsFile, Rebuild)
	case l.Format > catalog.Format:
		return Lock{}, hint.Errorf("%s: %w", catalog.LockFile, catalog.ErrNewerFormat).Fix("upgrade multidim")
	case err == nil && data != nil && l.Format == 0:
		err = errors.New("it is empty, or cut short")
	}
	for _, taken := range l.Sources {
		for i := 0; i < len(taken.Items) && err == nil; i++ {
			err = taken.Items[i].parse()
		}
	}
	if err != nil {
		return Lock{}, hint.Errorf("%s cannot be used: %w", catalog.LockFile, err).Fix(Rebuild)
	}
	return l, nil
}

func (it *Item) parse() error {
	const dir = "contexts"
	it.file = catalog.ParseFile(dir, catalog.PathIn(path.Join(dir, words.FileName(it.Context)), it.Name, it.isLayer()), []byte(it.Text))
	if problem := it.file.Problem; problem != nil {
		return fmt.Errorf("its copy of %s is damaged: %s (%s)", text.Quote(it.Name), problem.Message, problem.Fix)
	}
	return nil
}

// isLayer tells a context's own file from a lesson that happens to be called "context".
func (it Item) isLayer() bool {
	return it.Name == catalog.ContextFile && catalog.ParseFile("c", "c/c/"+it.Name, []byte(it.Text)).Layer != nil
}

const lockHeader = "# What `multidim add` last took from each source. It is the base of the next merge: commit it, and do not edit it.\n"

// Bytes returns the lock's file. Its order is fixed, so that git can merge two branches' updates.
func (l Lock) Bytes() []byte {
	l.Format, l.Sources = catalog.Format, slices.Clone(l.Sources)
	slices.SortFunc(l.Sources, func(a, b Taken) int { return strings.Compare(a.URL, b.URL) })
	for i, taken := range l.Sources {
		l.Sources[i].Items = slices.SortedFunc(slices.Values(taken.Items), func(a, b Item) int { return strings.Compare(a.key(), b.key()) })
	}
	file := bytes.NewBufferString(lockHeader)
	_ = toml.NewEncoder(file).Encode(l) // plain data, to memory
	return file.Bytes()
}

func (it Item) key() string {
	return fmt.Sprint(it.Context, "\x00", it.Name, "\x00", it.Gone)
}

// MergeLocks joins what two clones did to one lock. The lessons of a source that both have updated are
// merged as files, so either record of it would do as the next base but for what only one of them took.
func MergeLocks(base, ours, theirs []byte) (merged []byte, conflicts []string) {
	var locks [3]Lock
	for i, data := range [][]byte{base, ours, theirs} {
		var err error
		locks[i], err = ParseLock(data)
		if err != nil {
			return nil, []string{err.Error()}
		}
	}
	var joined Lock
	for _, side := range slices.Concat(locks[1].Sources, locks[2].Sources) {
		was, here, there := locks[0].Source(side.URL), locks[1].Source(side.URL), locks[2].Source(side.URL)
		switch {
		case joined.Source(side.URL) != nil, was != nil && (here == nil || there == nil):
		case here == nil || there == nil:
			joined.Sources = append(joined.Sources, side)
		default:
			taken, clashes := mergeTaken(cmp.Or(was, &Taken{}), here, there)
			joined.Sources, conflicts = append(joined.Sources, taken), append(conflicts, clashes...)
		}
	}
	if len(joined.Sources) == 0 {
		return nil, conflicts
	}
	return joined.Bytes(), conflicts
}

func mergeTaken(versions ...*Taken) (merged Taken, conflicts []string) {
	byKey := map[string][3]Item{}
	for i, taken := range versions {
		for _, it := range taken.Items {
			three := byKey[it.key()]
			three[i], three[i].file = it, nil
			byKey[it.key()] = three
		}
	}
	merged = Taken{URL: versions[1].URL, Offered: versions[1].Offered}
	if slices.Equal(versions[0].Offered, merged.Offered) {
		merged.Offered = versions[2].Offered
	}
	for _, three := range byKey {
		kept := three[1]
		if kept == three[0] {
			kept = three[2]
		} else if three[2] != three[0] && three[2] != kept {
			conflicts = append(conflicts, fmt.Sprintf("%s: the two sides took different versions of %s from %s; run `multidim add` on both",
				catalog.LockFile, text.Quote(cmp.Or(kept.Name, three[2].Name)), text.OneLine(merged.URL)))
		}
		if kept.Name != "" {
			merged.Items = append(merged.Items, kept)
		}
	}
	slices.Sort(conflicts)
	return merged, conflicts
}
