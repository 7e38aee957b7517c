package document_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/testkit"
)

const oddTitle = "Use *Kafka* for {jobs} <now>"

func TestAScaffoldIsReadBackInEverySyntax(t *testing.T) {
	f := &frame.Frame{Subject: oddTitle, Depth: analysis.Deep, Sent: asking.Sent}
	for _, extension := range markup.Extensions() {
		template, err := catalog.Settings{}.Template("nygard")
		testkit.Must(t, err)
		written := document.Scaffold("a"+extension, f, template, document.Habit{})
		d, fault := document.Read("a"+extension, []byte(written), builtIn)
		if fault != nil {
			t.Fatalf("%s\n%s", fault.Message, written)
		}
		got := fmt.Sprintf("%s, %s, %s, %d unasked, answer %q", d.Claim.Request.Subject, d.Template, d.Status, len(d.Unasked(f)), answerOf(d))
		testkit.Equal(t, written, got, oddTitle+`, nygard, Proposed, 0 unasked, answer ""`)
	}
}

func TestATeamsBlankGetsTheTitleInEverySyntax(t *testing.T) {
	for name, blank := range map[string]string{
		"a.mdx":   "{/* MIT */}\n---\nstatus: draft\n---\n\n## Context\n\n## Decision\n",
		"a.adoc":  "= [title]\nAnn Lee\n:status: draft\n\n== Context\n\n== Decision\n",
		"a.rst":   "Title\n#####\n\n:Status: draft\n\nContext\n*******\n\nDecision\n********\n",
		"pep.rst": "PEP: <number>\nTitle: <title>\nStatus: draft\n\nContext\n=======\n\nDecision\n========\n",
	} {
		written, err := document.FromBlank(name, oddTitle, blank, builtIn.Templates, time.Now())
		testkit.Must(t, err)
		d, fault := document.Read(name, []byte(written), builtIn)
		if fault != nil {
			t.Fatalf("%s\n%s", fault.Message, written)
		}
		testkit.Equal(t, written, d.Claim.Request.Subject+", "+d.Status, oddTitle+", draft")
	}
}
