package testkit

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

// Sections is an analysis, with each section as JSON.
type Sections map[string]json.RawMessage

// With returns the analysis with some sections replaced; null removes one.
func (s Sections) With(replace Sections) Sections {
	all := maps.Clone(s)
	for name, section := range replace {
		all[name] = section
		if string(section) == "null" {
			delete(all, name)
		}
	}
	return all
}

// Set is With for one section.
func (s Sections) Set(name, section string) Sections {
	return s.With(Sections{name: json.RawMessage(section)})
}

// Cases is testdata/validate.json.
type Cases struct {
	Subject  string
	Analysis Sections
	Cases    []Case
}

// A Case is one change to the sound analysis, and its right answer.
type Case struct {
	Group, Name, Depth, Verdict string
	Replace                     Sections
	Codes                       map[string][]string
	Exact                       bool
}

// Allows reports whether verdict is a right answer.
func (c Case) Allows(verdict string) bool {
	return c.Verdict == verdict || len(c.Verdict) > 4 && c.Verdict[:4] == "NOT_" && c.Verdict[4:] != verdict
}

// LoadCases reads the validator's cases.
func LoadCases(t testing.TB) Cases {
	t.Helper()
	var cases Cases
	Must(t, json.Unmarshal(Data(t, "validate.json"), &cases))
	return cases
}

// Data reads a file of this package's testdata folder.
func Data(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(ModuleRoot(), "internal", "testkit", "testdata", name))
	Must(t, err)
	return data
}

// JSON writes v.
func JSON(t testing.TB, v any) string {
	t.Helper()
	data, err := json.MarshalIndent(v, "", "  ")
	Must(t, err)
	return string(data)
}
