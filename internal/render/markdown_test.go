package render_test

import (
	"html"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestAnAnswerReadsAsItWasWritten(t *testing.T) {
	for _, said := range []string{"cat a | wc says 12", "1. Drain, 2. replace", "- see #12 and GH-3", "---", "+ a &#124; *b* `c` <d> [e](f) ~g~ \\"} {
		result := &gate.Result{Result: *check.NewResult(nil, nil)}
		result.Lessons = []answer.Standing{{ID: "a", State: answer.Answered, Question: "Why?", Answer: said}}
		usage := &history.Report{Lessons: []*history.Usage{{ID: "a", Question: "Why?", Answers: []history.PastAnswer{{Answer: answer.Answer{Text: said}}}}}}
		for _, page := range []string{render.Summary(result, nil, "", render.Branch{}), render.UsageMarkdown(usage)} {
			var shown strings.Builder
			testkit.Must(t, goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(page), &shown))
			testkit.Contains(t, strings.ReplaceAll(html.UnescapeString(shown.String()), "\u2060", ""), said)
		}
	}
}
