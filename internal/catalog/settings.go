package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

const (
	// SettingsFile marks the root of a store.
	SettingsFile = "multidim.toml"

	// LockFile lies beside it, and records what was taken from other stores.
	LockFile = "multidim.lock"

	// Format is the version of the store's files that this program reads and writes.
	Format = 1
)

// ErrNewerFormat marks a store that only a later release can read.
var ErrNewerFormat = errors.New("the store is in a newer format")

// Settings is what multidim.toml says.
type Settings struct {
	Contexts  string // the folder
	Filler    []string
	Sign      *bool // nil follows git
	Waivable  []analysis.Code
	Sources   []Source
	Documents []Documents
	Rules     analysis.Policy
	Templates []Template // the team's own

	// Which code the store watches, as patterns from the repository's top.
	Scope  []string // all of it, if empty
	Ignore []string

	Answers answer.Folder
}

// A Source is another store that contexts were added from.
type Source struct {
	URL      string   `json:"url"`
	Ref      string   `json:"ref"`
	Commit   string   `json:"commit"`
	Contexts []string `json:"contexts"`
}

// Documents says which files are judged, and how.
type Documents struct {
	Paths           []string
	Exclude         []string
	RecordsOnly     bool   // indexes, templates, task lists, agents' files and vendored folders are left out
	Template        string // "" is auto
	Blank           string
	MinDepth        analysis.Depth
	LenientStatuses []string
}

// DefaultSettings are those of a store without any. It asks no lesson of other people's code.
func DefaultSettings() Settings {
	return Settings{Contexts: "contexts", Answers: ".answers", Ignore: []string{"vendor", "third_party", "node_modules"}}
}

// LoadSettings reads the settings at the root of fsys, if there are any.
func LoadSettings(fsys fs.FS) (Settings, error) {
	data, err := disk.ReadAtMost(fsys, SettingsFile, value.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return DefaultSettings(), nil
	} else if err != nil {
		return DefaultSettings(), value.NewProblem(SettingsFile, "it cannot be read: "+disk.Reason(err),
			"make it an ordinary, readable file of a few lines").WithHint()
	}
	return ParseSettings(data)
}

// ParseSettings reads multidim.toml. A fault in it is a *value.Problem.
func ParseSettings(data []byte) (Settings, error) {
	s, format := DefaultSettings(), 0
	problem := value.ReadFile(SettingsFile, data, func(r *value.Reader) {
		format = r.Int("format")
		s.read(r)
	})
	if format > Format {
		return DefaultSettings(), hint.Errorf("%s: %w: it has format %d, and this multidim reads %d", SettingsFile, ErrNewerFormat, format, Format).
			Fix("upgrade multidim")
	}
	if problem != nil {
		return DefaultSettings(), problem.WithHint()
	}
	return s, nil
}

func (s *Settings) read(r *value.Reader) {
	s.Contexts, s.Scope = cmp.Or(readPath(r, "contexts"), s.Contexts), readCodePaths(r, "scope")
	if ignore := readCodePaths(r, "ignore"); ignore != nil {
		s.Ignore = ignore
	}
	s.Answers = cmp.Or(answer.Folder(readPath(r, "answers")), s.Answers)
	if r.Has("answers") && source.Within(string(s.Answers), s.Contexts) {
		r.Fail("answers", "lies in the contexts folder", "name a folder of its own")
	}
	s.Filler, s.Sign = r.Strings("filler"), r.Bool("sign")
	for _, name := range r.Strings("waivable") {
		s.Waivable = append(s.Waivable, readCode(r, "waivable", name))
	}
	r.Objects("sources", func(r *value.Reader) {
		ref, commit, contexts := r.String("ref"), r.String("commit"), r.Strings("contexts")
		s.Sources = append(s.Sources, Source{r.Required("url"), ref, commit, contexts})
	})
	r.Object("rules", func(r *value.Reader) {
		verdicts := map[string]analysis.Verdict{"off": analysis.Accept, "warning": analysis.Warning, "reject": analysis.Reject}
		s.Rules = analysis.Policy{}
		for _, name := range r.Names() {
			s.Rules[readCode(r, name, name)] = verdicts[r.Choice(name, "off", "warning", "reject")]
		}
	})
	s.Templates = readTemplates(r)
	r.Objects("documents", func(r *value.Reader) { s.Documents = append(s.Documents, s.readDocuments(r)) })
}

func readCode(r *value.Reader, field, name string) analysis.Code {
	code := analysis.Code(strings.ToUpper(name))
	if _, ok := analysis.RuleFor(code); !ok {
		r.Fail(field, "names no code: "+text.Quote(name), text.Suggest(string(code), analysis.CodeNames()))
	}
	return code
}

func (s *Settings) readDocuments(r *value.Reader) Documents {
	d := Documents{
		Exclude:         readGlobs(r, "exclude"),
		Blank:           readPath(r, "blank"),
		MinDepth:        analysis.Depth(r.Choice("min_depth", analysis.Depths...)),
		LenientStatuses: r.Strings("lenient_statuses"),
		Paths:           readGlobs(r, "paths"),
		RecordsOnly:     r.IsTrue("records_only"),
	}
	d.Template = r.Choice("template", s.TemplateNames()...)
	if d.Template == Auto {
		d.Template = ""
	}
	if d.Paths == nil {
		r.Missing("paths")
	}
	return d
}

func readPath(r *value.Reader, field string) string {
	written := r.Filled(field)
	if written == "" {
		return ""
	}
	p := pattern.Tidy(written)
	if p == "." || !fs.ValidPath(p) || strings.Contains(p, ":") || strings.HasPrefix(written, "/") ||
		slices.Contains(strings.Split(strings.ToLower(p), "/"), ".git") {
		r.Fail(field, "leads outside the store: "+text.Quote(written), "name a path below the folder of "+SettingsFile)
	}
	return p
}

func readGlobs(r *value.Reader, field string) []string {
	globs := r.Strings(field)
	for i, written := range globs {
		globs[i] = pattern.Tidy(written)
		if !doublestar.ValidatePattern(globs[i]) || strings.HasPrefix(globs[i], "../") {
			r.Fail(field, fmt.Sprintf("holds %s, which is no pattern of paths in the store", text.Quote(written)),
				`write it like "docs/adr/**/*.md"`)
		}
	}
	return globs
}

func readCodePaths(r *value.Reader, field string) []string {
	patterns := r.Strings(field)
	for i, written := range patterns {
		if err := pattern.CheckPath(written); err != nil {
			r.FailItem(field, i, fmt.Sprintf("is %s, which %v", text.Quote(written), err), hint.Of(err))
		}
	}
	return patterns
}
