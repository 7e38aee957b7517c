package value_test

import (
	"encoding/json"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

const item = "{\n\t\"x\": 1,\n\t\"y\": 2\n}"

func TestAnAppendedItemFollowsTheFilesLayout(t *testing.T) {
	for name, c := range map[string][2]string{
		"blank":       {"", "{\n  \"a\": [\n    {\n      \"x\": 1,\n      \"y\": 2\n    }\n  ]\n}\n"},
		"tabs":        {"{\n\t\"a\": [\n\t\t0\n\t]\n}", "{\n\t\"a\": [\n\t\t0,\n\t\t{\n\t\t\t\"x\": 1,\n\t\t\t\"y\": 2\n\t\t}\n\t]\n}"},
		"four spaces": {"{\n    \"z\": 0\n}\n", "{\n    \"z\": 0,\n    \"a\": [\n        {\n            \"x\": 1,\n            \"y\": 2\n        }\n    ]\n}\n"},
		"one line":    {`{"z":{"a":[]}}`, `{"z":{"a":[]}, "a": [{"x": 1, "y": 2}]}`},
		"escaped key": {`{"\u0061": [0]}`, `{"\u0061": [0, {"x": 1, "y": 2}]}`},
		"comments": {"// top {\n{\n  \"u\": \"http://x/*\", /* ] */\n  \"a\": [\n    0 // zero\n  ]\n} // }",
			"// top {\n{\n  \"u\": \"http://x/*\", /* ] */\n  \"a\": [\n    0, // zero\n    {\n      \"x\": 1,\n      \"y\": 2\n    }\n  ]\n} // }"},
	} {
		editor, err := value.EditJSON(c[0], true)
		testkit.Must(t, err)
		testkit.Must(t, editor.Append(item, "a"))
		testkit.Equal(t, name, editor.Text(), c[1])
	}
}

func TestAFirstMemberLeavesCommentsWithWhatTheyDescribe(t *testing.T) {
	editor, err := value.EditJSON("{ // all\n  // of b\n  \"b\": 2\n}", true)
	testkit.Must(t, err)
	testkit.Must(t, editor.AddFirst("1", "a"))
	testkit.Must(t, editor.AddFirst("3", "b"))
	testkit.Equal(t, "text", editor.Text(), "{ // all\n  \"a\": 1,\n  // of b\n  \"b\": 2\n}")
}

func TestJSONThatCannotBeEditedSaysWhy(t *testing.T) {
	for source, want := range map[string]string{
		"{\n\"a\": 1,\n}":     "line 3: not valid JSON",
		"// note\n{}":         "line 1: not valid JSON",
		"[]":                  "it holds a list, and not an object",
		"{\n\"a\": \"x\"}":    "line 2: a is a string, and not a list",
		`{"a": [], "a": [0]}`: `it has the key "a" twice`,
	} {
		editor, err := value.EditJSON(source, false)
		if err == nil {
			err = editor.Append(item, "a")
		}
		if err == nil {
			t.Fatalf("%q was edited", source)
		}
		testkit.Contains(t, err.Error(), want)
	}
}

// An edit that succeeds only inserts, and the file then holds what was added.
func FuzzEditJSON(f *testing.F) {
	for _, seed := range []string{"", "{}", "{ /* a\nb */ \"c\": 1\n}", "{\"h\": {\"e\": [ // x\n]}}", "{\"h\": { /**/ }, \"s\": {\n}}", "// only"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		editor, err := value.EditJSON(source, true)
		if err != nil {
			return
		}
		before := editor.Value()
		list, servers := before.Get("h").Get("e"), before.Get("s")
		err = editor.Append(item, "h", "e")
		if err == nil {
			err = editor.AddFirst("true", "s", "m")
		}
		if syntax, isSyntax := err.(*value.SyntaxError); isSyntax { //nolint:errorlint // the editor does not wrap it
			t.Fatalf("the edit broke the file: %v\n%s", syntax, editor.Text())
		} else if err != nil {
			return
		}
		testkit.Equal(t, "items", len(editor.Value().Get("h").Get("e").Items), len(list.Items)+1)
		if servers.Kind == value.Null {
			testkit.Equal(t, "member", editor.Value().Get("s").Get("m").Text, "true")
		}
		again, err := value.EditJSON(editor.Text(), true)
		testkit.Must(t, err)
		testkit.Equal(t, "as read again", testkit.JSON(t, again.Value()), testkit.JSON(t, editor.Value()))
		testkit.Equal(t, "plain JSON stays so", json.Valid([]byte(editor.Text())) || !json.Valid([]byte(source)), true)
		kept := 0
		for _, b := range []byte(editor.Text()) {
			if kept < len(source) && source[kept] == b {
				kept++
			}
		}
		testkit.Equal(t, "bytes kept", kept, len(source))
	})
}
