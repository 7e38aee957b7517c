package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

const (
	// SettingsFile marks the root of a store.
	SettingsFile = "multidim.toml"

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
	Ignore []string // DefaultIgnore, if nil

	Answers string // the folder of answers; DefaultAnswers, if ""
}

// DefaultAnswers is the folder of answers, beside the settings.
const DefaultAnswers = ".answers"

// DefaultIgnore is other people's code, which no lesson is asked of.
var DefaultIgnore = []string{"vendor", "third_party", "node_modules"}

// AnswersFolder returns the folder of answers, from the store's root.
func (s Settings) AnswersFolder() string { return cmp.Or(s.Answers, DefaultAnswers) }

// UsesNewKeys reports whether the first release would refuse the settings.
func (s Settings) UsesNewKeys() bool {
	return s.Scope != nil || s.Ignore != nil || s.Answers != "" ||
		slices.ContainsFunc(s.Templates, Template.usesNewKeys) || slices.ContainsFunc(s.Documents, func(d Documents) bool {
		t, _ := s.Template(d.Template) // auto is no template
		return d.RecordsOnly || t.IsFree() || t.Tool != ""
	})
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

// DefaultSettings are those of a store without any.
func DefaultSettings() Settings { return Settings{Contexts: "contexts"} }

// LoadSettings reads the settings at the root of fsys, if there are any.
func LoadSettings(fsys fs.FS) (Settings, error) {
	data, err := disk.ReadAtMost(fsys, SettingsFile, MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return DefaultSettings(), nil
	} else if err != nil {
		return DefaultSettings(), (&Problem{SettingsFile, 1, "it cannot be read: " + disk.Reason(err),
			"make it an ordinary, readable file of a few lines"}).WithHint()
	}
	return ParseSettings(data)
}

// WithHint returns the problem as an error that carries its remedy.
func (p *Problem) WithHint() error { return hint.Errorf("%w", p).Fix("%s", p.Fix) }

// ParseSettings reads multidim.toml. A fault in it is a *Problem.
func ParseSettings(data []byte) (Settings, error) {
	s, format := DefaultSettings(), 0
	problem := read(SettingsFile, data, func(r *value.Reader) {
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
	if folder := readPath(r, "contexts"); folder != "" {
		s.Contexts = folder
	}
	s.Scope, s.Ignore, s.Answers = readCodePaths(r, "scope"), readCodePaths(r, "ignore"), readPath(r, "answers")
	if strings.HasPrefix(s.Answers+"/", s.Contexts+"/") {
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
	}
	if only := r.Bool("records_only"); only != nil {
		d.RecordsOnly = *only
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

// tidyPath reads a path as people type it: with backslashes, "./" or a slash at either end.
func tidyPath(p string) string {
	return path.Clean(strings.TrimLeft(strings.ReplaceAll(p, `\`, "/"), "/"))
}

func readPath(r *value.Reader, field string) string {
	written := r.Filled(field)
	if written == "" {
		return ""
	}
	p := tidyPath(written)
	if p == "." || !fs.ValidPath(p) || strings.Contains(p, ":") || strings.HasPrefix(written, "/") ||
		slices.Contains(strings.Split(strings.ToLower(p), "/"), ".git") {
		r.Fail(field, "leads outside the store: "+text.Quote(written), "name a path below the folder of "+SettingsFile)
	}
	return p
}

func readGlobs(r *value.Reader, field string) []string {
	globs := r.Strings(field)
	for i, written := range globs {
		globs[i] = tidyPath(written)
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
			r.FailItem(field, i, fmt.Sprintf("is %s, which %v", text.Quote(written), err), `write it from the repository's top, like "services/billing"`)
		}
	}
	return patterns
}
