package gate

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
)

// An editedSet is the documents that a change touched, and what each was before.
type editedSet struct {
	before  *check.Project
	names   []string
	earlier map[string]string // the name that each had before, unless it is new
}

// editedDocuments finds the documents that a change touched. Given paths narrow
// them, and a file that is named itself is judged even if it is untouched.
func (g *Gate) editedDocuments(change source.Change) (*editedSet, error) {
	set, after, given := &editedSet{before: g.at(change.Before)}, g.Project, g.options.Paths
	differs, err := differingNames(change, set.before, after)
	if err != nil {
		return nil, err
	}
	wasDocument := after.Selection.Takes
	set.names = slice.Keep(differs, func(name string) bool { return after.Selection.Takes(name) && exists(after, name) })
	anyDocument := len(set.names) > 0
	if len(given) > 0 {
		// Code is judged whether or not it is named.
		given = slice.Keep(given, func(arg string) bool {
			_, err := after.Documents([]string{arg})
			return !errors.Is(err, check.ErrNoDocument)
		})
		if len(given) == 0 {
			set.names = nil
			return set, nil
		}
		all, err := after.Documents(given)
		if err != nil {
			return nil, err
		}
		anyDocument = len(all) > 0
		set.names = slice.Keep(all, func(name string) bool {
			_, touched := slices.BinarySearch(differs, name)
			return touched || !exists(set.before, name) || slices.ContainsFunc(given, func(arg string) bool { return after.NameOf(arg) == name })
		})
		wasDocument = wasAmong(set.before, given)
	} else if !anyDocument {
		// A team that has only lessons on code is not told on every change that it has no documents.
		anyDocument = g.options.Purpose.makesDo() || after.WatchesOnlyCode() || keepsADocument(set.before, after)
	}
	if notice := after.NothingMatches(given); !anyDocument && !slices.Contains(after.Notices, notice) {
		after.Notices = append(after.Notices, notice)
	}
	old := slice.Keep(slices.Compact(slices.Sorted(slices.Values(slices.Concat(differs, set.names)))), func(name string) bool {
		_, judged := slices.BinarySearch(set.names, name)
		return (judged || wasDocument(name)) && exists(set.before, name)
	})
	set.earlier, err = pairVersions(set.before, old, after, set.names)
	return set, err
}

// wasAmong returns a test for the documents that the settings or the given paths took before the change.
func wasAmong(before *check.Project, given []string) func(name string) bool {
	named := map[string]bool{}
	for _, arg := range given {
		names, _ := before.Documents([]string{arg}) // a path that is new was not there before
		for _, name := range names {
			named[name] = true
		}
	}
	return func(name string) bool { return named[name] || before.Selection.Takes(name) }
}

// exists reports whether there is a file or a link of that name. An object that
// the clone lacks counts, so that reading it fails and says so.
func exists(p *check.Project, name string) bool {
	info, err := p.Files.Lstat(name)
	return err == nil && !info.IsDir() || gitrepo.IsAbsent(err)
}

func keepsADocument(before, after *check.Project) bool {
	for entry := range before.Files.List(".") {
		for _, name := range before.Behind(entry) {
			if before.Selection.Takes(name) && exists(after, name) {
				return true
			}
		}
	}
	return false
}

// differingNames returns, in order, the names that were edited, and the
// documents that show other content through a link.
func differingNames(change source.Change, before, after *check.Project) ([]string, error) {
	names, links := map[string]bool{}, map[string]source.Kind{}
	// Finding the links means listing every folder. Edits to the documents of one table can change no others.
	mayReachLinks := false
	for _, e := range change.Edits {
		names[e.Name] = true
		if e.Is == source.Link || e.Is == source.Submodule {
			links[e.Name] = e.Is
		}
		mayReachLinks = mayReachLinks || e.Is != source.File || e.Was > source.File || !after.Selection.Takes(e.Name) || len(after.Selection) > 1
	}
	var behindLinks []string
	if mayReachLinks {
		earlier, err := change.Before.Links()
		if err != nil {
			return nil, err
		}
		for _, entry := range earlier {
			behindLinks = append(behindLinks, before.Behind(entry)...)
			if !names[entry.Name] {
				links[entry.Name] = entry.Kind
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(links)) {
		behindLinks = append(behindLinks, after.Behind(source.Entry{Name: name, Kind: links[name]})...)
	}
	for _, name := range behindLinks {
		if !names[name] && after.Selection.Takes(name) && !readsTheSame(before, after, name) {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names)), nil
}

func readsTheSame(before, after *check.Project, name string) bool {
	was, wasErr := before.Read(name)
	is, isErr := after.Read(name)
	if cmp.Or(wasErr, isErr) != nil {
		return wasErr != nil && isErr != nil && disk.Reason(wasErr) == disk.Reason(isErr)
	}
	withLF := func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }
	return bytes.Equal(withLF(was), withLF(is))
}
