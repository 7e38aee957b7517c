package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

const (
	pythonStore    = "store.json"
	maxPythonStore = 64 << 20 // far more than any real one
)

// Import commits what a store of the Python multidim-mcp knows. The file is only read.
func (s *Store) Import(file string) (Brought, error) {
	data, err := disk.ReadAtMost(os.DirFS(filepath.Dir(file)), filepath.Base(file), maxPythonStore)
	if err != nil {
		return Brought{}, hint.Errorf("%s cannot be read: %s", file, disk.Reason(err)).Fix("name the Python server's store.json")
	}
	root, err := parsePythonStore(data)
	if err != nil {
		return Brought{}, hint.Errorf("%s: %w", file, err).Fix("name a store.json of the Python server; if this is one, mend it or try a backup beside it")
	}
	var brought Brought
	brought.Written, err = s.commit(context.Background(), "", func(d *draft) error {
		im := newImporter(d.catalog)
		settings := im.run(root)
		for _, name := range slices.Sorted(maps.Keys(im.files)) {
			if !slices.Equal(im.files[name].Data, d.current(name)) {
				d.put(name, im.files[name].Data)
			}
		}
		if len(settings.Filler) > len(d.catalog.Settings.Filler) {
			d.put(catalog.SettingsFile, catalog.WriteSettings(d.current(catalog.SettingsFile), d.catalog.Settings, settings))
		}
		d.subject, brought.Notices = "Import the store of the Python multidim-mcp", im.notices
		return nil
	})
	entries, _ := os.ReadDir(filepath.Dir(file))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(file)+".bak") {
			backup := filepath.Join(filepath.Dir(file), entry.Name())
			brought.Notices = append(brought.Notices, fmt.Sprintf("the Python server may have reset its store, since it left a backup; `multidim import %s` adds what that holds", text.ShellWord(backup)))
		}
	}
	return brought, err
}

func parsePythonStore(data []byte) (value.Value, error) {
	source, err := text.Decode(data)
	if err != nil {
		return value.Value{}, err
	}
	root, err := value.ParseJSON(source.Text, true)
	if err == nil && root.Get("contexts").Kind != value.List {
		err = errors.New(`it has no list of "contexts"`)
	} else if version := root.Get("version"); err == nil && version.Kind != value.Null && strings.TrimSuffix(version.Text, ".0") != "1" {
		err = fmt.Errorf("its version is %s, and only version 1 is known", text.Quote(version.Text))
	}
	return root, err
}

// An importer turns the Python server's contexts into lessons. That server let
// almost anything in, so whatever cannot be kept as it is gets a notice, not an error.
type importer struct {
	catalog *catalog.Catalog         // before the import
	files   map[string]*catalog.File // as they are so far, by path
	notices []string

	ideas    map[string]string   // the id of every lesson so far, by the key of its statement
	again    map[string]bool     // the ids of the lessons that an earlier import has brought
	unaimed  map[string]bool     // the ids of those that came without a trigger, and were given a stand-in
	ids      map[string]int      // how often each folded id was asked for
	lessonAt map[string]string   // the path of each lesson, by its id
	contexts map[string][]string // by folded name, the paths of the files that place and describe a context
}

func newImporter(c *catalog.Catalog) *importer {
	im := &importer{catalog: c, files: map[string]*catalog.File{}, notices: []string{},
		ideas: map[string]string{}, again: map[string]bool{}, unaimed: map[string]bool{},
		ids: map[string]int{}, lessonAt: map[string]string{}, contexts: map[string][]string{}}
	for key, f := range c.Ideas() {
		im.ideas[key] = f.Lesson.ID
	}
	for _, f := range c.Files() {
		im.keep(c, f)
	}
	return im
}

// keep records a file of c.
func (im *importer) keep(c *catalog.Catalog, f *catalog.File) {
	im.files[f.Path] = f
	if f.Lesson != nil {
		im.lessonAt[f.Lesson.ID] = f.Path
	}
	if context := c.ContextOf(f); context != nil && f.Problem == nil {
		key := text.Fold(context.Name)
		if len(im.contexts[key]) == 0 || f.Layer != nil && !slices.Contains(im.contexts[key], f.Path) {
			im.contexts[key] = append(im.contexts[key], f.Path)
		}
	}
}

// around returns a catalog of just one context's own files and those at the paths.
// Learning on the whole catalog would make an import quadratic.
func (im *importer) around(context string, paths ...string) *catalog.Catalog {
	paths = slices.Concat(paths, im.contexts[text.Fold(context)], []string{path.Join(im.catalog.FolderFor(context), "context.toml")})
	slices.Sort(paths)
	var files []*catalog.File
	for _, name := range slices.Compact(paths) {
		if f := im.files[name]; f != nil {
			files = append(files, f)
		}
	}
	return catalog.New(im.catalog.Settings, files)
}

func (im *importer) notice(where, format string, args ...any) {
	im.notices = append(im.notices, where+": "+text.OneLine(fmt.Sprintf(format, args...)))
}

func (im *importer) run(root value.Value) catalog.Settings {
	im.unknownKeys("the store", root, "version", "contexts", "generic_blacklist", "seed_keywords_version")
	for i, v := range root.Get("contexts").Items {
		im.context(cmp.Or(im.text("a context", v, "name"), fmt.Sprintf("imported-%d", i+1)), v)
	}
	settings := im.catalog.Settings
	settings.Filler = slices.Clone(settings.Filler)
	known := map[string]bool{}
	for _, phrase := range settings.Filler {
		known[phrase] = true
	}
	for _, phrase := range im.texts("the store", root, "generic_blacklist") {
		if !known[phrase] {
			known[phrase] = true
			settings.Filler = append(settings.Filler, phrase)
		}
	}
	return settings
}

func (im *importer) unknownKeys(where string, v value.Value, known ...string) {
	for _, f := range v.Fields {
		if !slices.Contains(known, f.Name) && !f.Value.Empty() {
			im.notice(where, "the field %s on line %d has no place here, and was left out", text.Quote(f.Name), f.Value.Line)
		}
	}
}

func (im *importer) scalar(where, what string, v value.Value) string {
	if len(v.Items)+len(v.Fields) > 0 {
		im.notice(where, "%s on line %d is not text, and was left out", what, v.Line)
	} else if secret := cmp.Or(text.SecretIn(v.Text), text.SecretIn(strings.ToLower(v.Text))); secret != "" {
		im.notice(where, "%s on line %d holds %s, and was left out", what, v.Line, secret)
	} else if !v.Empty() {
		return strings.TrimSpace(v.Text)
	}
	return ""
}

func (im *importer) text(where string, v value.Value, field string) string {
	return im.scalar(where, field, v.Get(field))
}

func listOf(v value.Value, field string) []value.Value {
	if list := v.Get(field); list.Kind == value.List || list.Empty() {
		return list.Items
	}
	return []value.Value{v.Get(field)}
}

func (im *importer) texts(where string, v value.Value, field string) []string {
	var all []string
	for _, item := range listOf(v, field) {
		if s := im.scalar(where, "an entry of "+field, item); s != "" {
			all = append(all, s)
		}
	}
	return all
}

// learn applies a lesson that concerns the files at these paths, beside its context's own.
func (im *importer) learn(lesson catalog.Request, paths ...string) (catalog.Outcome, error) {
	c := im.around(lesson.Context, paths...)
	outcome, err := c.Learn(lesson)
	if err != nil {
		return outcome, err
	}
	for _, f := range outcome.Files {
		if im.files[f.Path] != nil && c.File(f.Path) == nil {
			return im.learn(lesson, append(paths, f.Path)...) // it would overwrite a file that it has not seen
		}
	}
	c = c.With(outcome.Files)
	for _, f := range outcome.Files {
		im.keep(c, f)
	}
	return outcome, nil
}
