package render_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestSuggestionsAreShortAndComeLast(t *testing.T) {
	f := check.File{Path: "adr/1.md"}
	for i := range 12 {
		f.Lessons = append(f.Lessons, answer.Standing{ID: fmt.Sprint("s", i), State: answer.Suggested, Path: f.Path, RepoPath: f.Path, Line: 9, Question: "Which <b>TTL</b>?"})
	}
	f.Lessons = append(f.Lessons, answer.Standing{ID: "asked", State: answer.Unanswered})
	result := &gate.Result{Result: *check.NewResult([]check.File{f}, nil)}
	testkit.Equal(t, "the first", result.Lessons[0].ID, "asked")

	plain := render.Text(result, false)
	testkit.Contains(t, plain, "adr/1.md:9: lesson s0 is suggested, and needs no answer: Which <b>TTL</b>?\n", "2 more suggestions")
	testkit.Equal(t, "lines", strings.Count(plain, "is suggested"), 10)

	summary := render.Summary(result, nil, "multidim check", render.Branch{})
	testkit.Contains(t, summary, "### Suggested lessons", "- 💡 <code>s11</code> in ", "Which &lt;b&gt;TTL")
	testkit.Equal(t, "rows of the table", strings.Count(summary, "| 💡"), 0)
}
