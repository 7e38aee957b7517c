package check

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// locate returns the tree that holds a name, and the name within it. That is
// p.Files, unless the user has named something outside the store's folder.
func (p *Project) locate(name string) (*source.Tree, string) {
	if source.IsInside(name) || !p.Files.OnDisk() {
		return p.Files, name
	}
	real := store.Absolute(p.OnDisk(name), "")
	return source.Working(filepath.Dir(real), nil), filepath.Base(real)
}

// Read returns a document's bytes.
func (p *Project) Read(name string) ([]byte, error) {
	tree, inside := p.locate(name)
	return disk.ReadAtMost(tree, inside, document.MaxSize)
}

// Documents returns the names of the documents that the given files, folders
// and patterns stand for. With none given, it returns all that the settings take.
func (p *Project) Documents(given []string) ([]string, error) {
	if len(given) == 0 {
		names, err := p.List(".")
		return slice.Keep(names, p.Selection.Takes), err
	}
	var all []string
	for _, arg := range given {
		names, err := p.expand(arg)
		if err != nil {
			return nil, err
		}
		all = append(all, names...)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

// AllDocuments returns those that the settings take, for a reminder, which is never worth failing for.
func (p *Project) AllDocuments() []string {
	names, _ := p.Documents(nil)
	return names
}

// ErrNoDocument is returned for a file of code that is named as a document.
var ErrNoDocument = errors.New("not a design document")

func (p *Project) mayBeDocument(name string) bool {
	isProse := markup.SyntaxOf(name) != nil || slices.Contains([]string{"", ".txt", ".text"}, strings.ToLower(path.Ext(name)))
	return isProse || document.IsAnalysisFile(name) || p.Selection.Takes(name)
}

func (p *Project) expand(arg string) ([]string, error) {
	name := p.NameOf(arg)
	tree, inside := p.locate(name)
	info, err := tree.Stat(inside)
	switch {
	case err == nil && info.IsDir():
		names, err := p.List(name)
		return p.Selection.InFolder(name, names), err
	case err == nil && !p.mayBeDocument(name):
		return nil, hint.Errorf("%s is %w", text.OneLine(arg), ErrNoDocument).
			Fix("for the lessons on code, run `multidim check --changed`; for a document of another type, add it to `paths` under [[documents]]")
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrInvalid):
		return []string{name}, nil // if it cannot be read, judging it says why
	case strings.ContainsAny(arg, "*?{["):
		names, err := p.List(".")
		return slice.Keep(names, func(n string) bool { return records.Matches([]string{name}, n) && !p.Selection.IsBlank(n) }), err
	}
	return nil, hint.Errorf("%s does not exist", text.OneLine(arg)).Fix("name a file or a folder, or none to judge every document")
}

// List returns the files below a folder, those behind links too.
func (p *Project) List(folder string) ([]string, error) {
	tree, inside := p.locate(folder)
	var names []string
	for entry, err := range tree.List(inside) {
		if err != nil {
			return nil, hint.Errorf("the folder %s cannot be read: %w", text.OneLine(p.Shown(folder)), err).Fix("make it an ordinary, readable folder")
		}
		if tree != p.Files {
			names = append(names, path.Join(folder, strings.TrimPrefix(entry.Name, inside)))
		} else {
			names = append(names, p.Behind(entry)...)
		}
	}
	slices.Sort(names)
	return names, nil
}

// Behind returns the files that an entry stands for: itself, or for a link to a
// folder the documents there that are not judged under their own names already.
// If documents may lie where it cannot look, it adds a notice.
func (p *Project) Behind(entry source.Entry) []string {
	if entry.Kind == source.File {
		return []string{entry.Name}
	}
	info, err := p.Files.Stat(entry.Name)
	isFile := err == nil && !info.IsDir() || err != nil && records.LooksLikeDocument(entry.Name)
	switch {
	case entry.Kind == source.Link && isFile:
		return []string{entry.Name}
	case !p.Selection.MayTakeBelow(entry.Name):
		return nil
	case entry.Kind == source.Submodule:
		p.notJudged(entry.Name, "it is a repository of its own; check it from inside")
		return nil
	case err != nil:
		p.notJudged(entry.Name, disk.Reason(err))
		return nil
	}
	target, _ := p.Files.Resolve(entry.Name)
	var names []string
	for below, err := range p.Files.List(target) {
		name := path.Join(entry.Name, strings.TrimPrefix(below.Name, target+"/"))
		if err == nil && below.Kind != source.Submodule && p.Selection.Takes(name) && !p.Selection.SameTable(name, below.Name) {
			names = append(names, name)
		}
	}
	return names
}

func (p *Project) notJudged(folder, reason string) {
	notice := fmt.Sprintf("the documents in %s are not judged, because %s", text.OneLine(p.Shown(folder)), reason)
	if !slices.Contains(p.Notices, notice) {
		p.Notices = append(p.Notices, notice)
	}
}

// Records returns the design documents below a folder, also those that the settings leave out.
func (p *Project) Records(folder string) ([]records.Record, error) {
	names, err := p.List(folder)
	names = slice.Keep(names, func(name string) bool { return markup.SyntaxOf(name) != nil && !p.Selection.IsBlank(name) })
	return slice.Map(names, p.Selection.RecordOf), err
}
