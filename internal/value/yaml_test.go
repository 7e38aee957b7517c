package value_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

func lineRanges(values ...value.Value) string {
	var ranges []string
	for _, v := range values {
		ranges = append(ranges, fmt.Sprint(v.Line, "-", v.EndLine))
	}
	return strings.Join(ranges, " ")
}

func TestYAMLValuesKnowTheirLines(t *testing.T) {
	v, err := value.ParseYAML("a: &x one\nb: >\n  two\n  lines\n\n# note\nc:\n  - *x\n  - wrapped\n    text\nd: ~\n", "the file")
	testkit.Must(t, err)
	c := v.Get("c")
	testkit.Equal(t, "ranges", lineRanges(v, v.Get("a"), v.Get("b"), c, c.Items[0], c.Items[1]), "1-11 1-0 2-4 8-10 8-0 9-10")
	testkit.Equal(t, "texts", c.Joined(), "one\nwrapped text")
	testkit.Equal(t, "null", v.Get("d").Kind, value.Null)
}

func TestBadYAMLIsRefused(t *testing.T) {
	_, err := value.ParseYAML("a: b\nc: d: e\n", "the file")
	testkit.Contains(t, fmt.Sprint(err), "line 2", "the file is not valid YAML")
	if _, err := value.ParseYAML(strings.Repeat("[", 40)+strings.Repeat("]", 40), "the file"); err == nil {
		t.Error("40 levels were accepted")
	}
}

func TestTOMLValuesKnowTheirLines(t *testing.T) {
	v, err := value.ParseTOMLWithLines("[[facts]]\nid = 'F1'\ntext = '''\ntwo\nlines'''\n\n[[facts]]\ntags = [\n  'a',\n]\n")
	testkit.Must(t, err)
	facts := v.Get("facts")
	testkit.Equal(t, "ranges", lineRanges(facts, facts.Items[0], facts.Items[0].Get("id"), facts.Items[0].Get("text"), facts.Items[1]), "1-10 1-5 2-0 3-5 7-10")
}
