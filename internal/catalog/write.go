package catalog

import (
	"slices"
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/tomlfile"
)

// An edit changes only the values that differ, so a file keeps the comments,
// key order and line ends that people gave it.
type edit struct {
	*tomlfile.Editor
	data   []byte
	source text.Source
}

// newEdit starts from a file that is known to be valid, or from nothing.
func newEdit(data []byte) edit {
	source, _ := text.Decode(data)
	return edit{tomlfile.Edit(source.Text), data, source}
}

func (e edit) bytes() []byte {
	if e.Text() == e.source.Text {
		return e.data
	}
	return e.source.Rewrite(e.Text())
}

// unixLines is s as it will read back from a file.
func unixLines(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

func (e edit) text(old, want string, path ...string) {
	if want = unixLines(want); want == old {
		return
	}
	if want == "" {
		e.Delete(path...)
	} else {
		e.Set(tomlfile.String(want), path...)
	}
}

func (e edit) list(old, want []string, path ...string) {
	if slices.Equal(old, want) {
		return
	}
	// Only an edit that keeps the order of what stays can be made in place.
	kept := slices.DeleteFunc(slices.Clone(old), func(s string) bool { return !slices.Contains(want, s) })
	if len(kept) > len(want) || !slices.Equal(kept, want[:len(kept)]) {
		old = nil
	}
	e.SetStrings(old, want, path...)
}

// writeTrap returns data, which says old, changed to say want.
func writeTrap(data []byte, old, want Trap) []byte {
	e := newEdit(data)
	e.text(old.ID, want.ID, "trap_id")
	e.text(old.Statement, want.Statement, "statement")
	e.text(old.Question, want.Question, "mandatory_question")
	e.list(old.Triggers, want.Triggers, "triggers")
	e.text(string(old.Severity), string(want.Severity), "severity")
	e.text(old.Source, want.Source, "source")
	if want.Active && !old.Active {
		e.Delete("active")
	} else if old.Active && !want.Active {
		e.Set("false", "active")
	}
	e.list(old.FiresOn, want.FiresOn, "fires_on")
	e.list(old.QuietOn, want.QuietOn, "quiet_on")
	return e.bytes()
}

// writeLayer returns data, which says old, changed to say want.
func writeLayer(data []byte, old, want Layer) []byte {
	e := newEdit(data)
	e.text(old.Name, want.Name, "name")
	e.text(old.Description, want.Description, "description")
	e.list(old.Keywords, want.Keywords, "keywords")
	if old.Replace != want.Replace {
		e.Set(strconv.FormatBool(want.Replace), "replace")
	}
	e.axes(old.Axes, want.Axes)
	return e.bytes()
}

func (e edit) axes(old, want []Axis) {
	if slices.EqualFunc(old, want, func(a, b Axis) bool { return a.Name == b.Name && sameAxis(a, b) }) {
		return
	}
	if e.Inline("axes") {
		e.Delete("axes")
		old = nil
	}
	old = slices.Clone(old)
	for i, axis := range slices.Backward(old) {
		if axisIndex(want, axis.Name) < 0 {
			e.Delete("axes", strconv.Itoa(i))
			old = slices.Delete(old, i, i+1)
		}
	}
	for _, axis := range want {
		i := axisIndex(old, axis.Name)
		if i < 0 {
			i, old = len(old), append(old, Axis{})
			e.AppendTable("axes")
		}
		at := strconv.Itoa(i)
		e.text(old[i].Name, axis.Name, "axes", at, "name")
		e.text(old[i].Question, axis.Question, "axes", at, "question")
		switch {
		case axis.Sublenses == nil:
			e.Delete("axes", at, "sublenses")
		case old[i].Sublenses == nil:
			e.Set(tomlfile.Strings(axis.Sublenses), "axes", at, "sublenses")
		default:
			e.list(old[i].Sublenses, axis.Sublenses, "axes", at, "sublenses")
		}
	}
}

// WriteSettings returns multidim.toml, which says old, with the filler and the
// sources of want. Those are the settings that multidim itself writes.
func WriteSettings(data []byte, old, want Settings) []byte {
	e := newEdit(data)
	if len(data) == 0 {
		e.Set(strconv.Itoa(Format), "format")
	}
	e.list(old.Filler, want.Filler, "filler")
	sources := slices.Clone(old.Sources)
	if e.Inline("sources") && !slices.EqualFunc(sources, want.Sources, sameSource) {
		e.Delete("sources")
		sources = nil
	}
	for i, source := range slices.Backward(sources) {
		if sourceIndex(want.Sources, source.URL) < 0 {
			e.Delete("sources", strconv.Itoa(i))
			sources = slices.Delete(sources, i, i+1)
		}
	}
	for _, source := range want.Sources {
		i := sourceIndex(sources, source.URL)
		if i < 0 {
			i, sources = len(sources), append(sources, Source{})
			e.AppendTable("sources")
		}
		at := strconv.Itoa(i)
		e.text(sources[i].URL, source.URL, "sources", at, "url")
		e.text(sources[i].Ref, source.Ref, "sources", at, "ref")
		e.text(sources[i].Commit, source.Commit, "sources", at, "commit")
		e.list(sources[i].Contexts, source.Contexts, "sources", at, "contexts")
	}
	return e.bytes()
}

func sourceIndex(sources []Source, url string) int {
	return slices.IndexFunc(sources, func(s Source) bool { return s.URL == url })
}

func sameSource(a, b Source) bool {
	return a.URL == b.URL && a.Ref == b.Ref && a.Commit == b.Commit && slices.Equal(a.Contexts, b.Contexts)
}
