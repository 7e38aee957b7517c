package value_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

func TestEditsKeepCommentsAndOrder(t *testing.T) {
	e := value.EditTOML(`# Ours.
keywords = [
  "postgres", # the main one
  "mysql",
  "vacuum" # no comma
]
description = 'old' # why

[[axes]]
name = "Locks" # first
`)
	e.SetStrings([]string{"postgres", "mysql", "vacuum"}, []string{"postgres", "vacuum", "wal"}, "keywords")
	e.Set(value.TOMLString("new"), "description")
	e.Set("true", "replace")
	e.Set(value.TOMLString("Which?"), "axes", "0", "question")
	e.AppendTable("axes")
	e.Set(value.TOMLString("Disk"), "axes", "1", "name")
	testkit.Equal(t, "file", e.Text(), `# Ours.
keywords = [
  "postgres", # the main one
  "vacuum", # no comma
  "wal",
]
description = "new" # why
replace = true

[[axes]]
name = "Locks" # first
question = "Which?"

[[axes]]
name = "Disk"
`)
}

func TestLines(t *testing.T) {
	v, err := value.ParseTOMLWithLines("a = 1\n\n[[t]]\nx = 1\n\n[[t]]\nx = [\n  \"p\",\n  {q = 2},\n]\n")
	testkit.Must(t, err)
	second := v.Get("t").Items[1]
	testkit.Equal(t, "lines", [4]int{second.Line, second.Get("x").Line, second.Get("x").Items[0].Line, second.Get("x").Items[1].Get("q").Line}, [4]int{6, 7, 8, 9})
}

func TestNestingIsRefusedBeforeParsing(t *testing.T) {
	for _, source := range []string{
		"a = " + strings.Repeat("[", 100_000),
		"a = " + strings.Repeat("{b=", 5000),
		strings.Repeat("a.", 5000) + "b = 1",
		"[" + strings.Repeat(`"a".`, 5000) + "b]",
	} {
		if _, err := value.ParseTOML(source); err == nil || !strings.Contains(err.Error(), "32 levels") {
			t.Errorf("%.20s…: got %v", source, err)
		}
	}
	_, err := value.ParseTOML(`a = "` + strings.Repeat("[.", 100) + `" # ` + strings.Repeat("{", 100) + "\nb = [" + strings.Repeat("1.5, ", 100) + "]")
	testkit.Must(t, err)
}

func FuzzEdit(f *testing.F) {
	f.Add("keywords = [\n \"a\", # c\n 'b'\n]\n[[axes]]\nname = \"x\"", "line\nbreak \"\"\" \\")
	f.Add("# only a comment", "\x00\u202e")
	f.Add("x.y = 1\n[t]\nkeywords = 3", "")
	f.Add("keywords = [\"a\"\n,\"b\",]", "a")
	f.Fuzz(func(t *testing.T, source, written string) {
		before, err := value.ParseTOMLWithLines(source)
		written = strings.ToValidUTF8(written, "?")
		if err != nil || strings.ContainsAny(source, "\r\ufeff") {
			return // editing is for decoded, valid files
		}
		old := []string{}
		for _, s := range before.Get("keywords").Strings() {
			old = append(old, s.Text)
		}
		if list := before.Get("keywords"); len(list.Fields) > 0 || len(old) != len(list.Items) || list.Line > 0 && !value.EditTOML(source).Inline("keywords") ||
			len(old) > 0 && list.Items[0].Text == "" {
			return // and for lists of strings
		}
		e := value.EditTOML(source)
		e.SetStrings(old, append(old, written+"!"), "keywords")
		after, err := value.ParseTOML(e.Text())
		if err != nil {
			t.Fatalf("%v in:\n%s", err, e.Text())
		}
		testkit.Contains(t, after.Get("keywords").Joined(), written+"!")
		for _, field := range before.Fields {
			if field.Name != "keywords" {
				testkit.Equal(t, field.Name, after.Get(field.Name).Joined(), field.Value.Joined())
			}
		}
	})
}
