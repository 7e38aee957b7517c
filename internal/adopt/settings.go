package adopt

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// A Kind is documents that init found, and what it holds them to.
type Kind struct {
	Paths    []string `json:"paths"`
	Template string   `json:"template"`
	Blank    string   `json:"blank"`
	Required []string `json:"required"` // headings
	Expected []string `json:"expected"`
	Found    int      `json:"found"`
	Failing  int      `json:"failing"`
}

// planSettings writes a multidim.toml for the documents and folders that the
// repository already has. To one that exists it only adds, and only if asked.
func (a *adoption) planSettings() error {
	name := path.Join(a.place.Folder, catalog.SettingsFile)
	data, exists := a.existing(name)
	if exists && !a.Documents {
		return nil
	}
	found, findErr := findDocuments(a.store)
	snapshot, err := a.store.Current()
	if err := cmp.Or(findErr, err); err != nil {
		return err
	}
	a.Searched = true
	for _, notice := range found.notices {
		a.Notices = append(a.Notices, text.OneLine(notice))
	}
	if !exists {
		data = []byte("# Marks a store of lessons for multidim: https://github.com/multidim-go/multidim\n" + store.MinimalSettings)
		// A project that has a contexts folder of its own keeps it to itself.
		entries, _ := os.ReadDir(filepath.Join(a.Store, snapshot.Settings.Contexts))
		if len(entries) > 0 && len(snapshot.Written.Files()) == len(snapshot.Written.Problems) {
			data = append(data, "contexts = \"multidim-lessons\"\n"...)
		}
	}
	written, settings, err := found.addTo(data, snapshot.Settings)
	if err != nil {
		return err
	}
	a.Kinds = found.kinds(settings)
	if !exists || string(written) != string(data) {
		a.plan(name, written)
	}
	return nil
}

// kinds describes the collections as the settings now hold them.
func (d *discovery) kinds(settings catalog.Settings) []Kind {
	kinds := []Kind{}
	for _, c := range d.collections {
		kind := Kind{Paths: c.Paths, Template: cmp.Or(c.Template, catalog.Auto), Blank: c.Blank, Required: []string{}, Expected: []string{}}
		t, _ := settings.Template(c.Template) // auto has no sections
		for _, s := range t.Sections {
			if s.Required {
				kind.Required = append(kind.Required, s.Headings[0])
			} else if s.Expected {
				kind.Expected = append(kind.Expected, s.Headings[0])
			}
		}
		kinds = append(kinds, kind)
	}
	return kinds
}

// countDocuments judges every document by the settings as they now are.
func (a *adoption) countDocuments() error {
	checked, err := check.Run(check.Options{Store: a.store, Dir: a.Store})
	if err != nil {
		return err
	}
	settings, err := catalog.LoadSettings(os.DirFS(a.Store))
	a.Found = checked.Checked
	for _, f := range slice.Keep(checked.Files, func(f check.File) bool { return f.Template != check.StoreFile }) {
		paths := records.SelectionOf(settings, nil).TableFor(f.Path).Paths
		kind := &Kind{} // for a document of a table that was there before
		if i := slices.IndexFunc(a.Kinds, func(k Kind) bool { return slices.Equal(k.Paths, paths) }); i >= 0 {
			kind = &a.Kinds[i]
		}
		kind.Found++
		if f.Verdict == analysis.Reject {
			kind.Failing++
			a.WouldFail++
		}
	}
	return err
}
