package check

import (
	"bytes"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/testkit"
)

func fuzzDocuments(f *testing.F, name string, seeds ...string) {
	trap := catalog.ParseFile("contexts", "contexts/a/traps/t.toml", []byte(testkit.Trap("One.", "cutover")))
	j, err := NewRules(catalog.New(catalog.DefaultSettings(), []*catalog.File{trap}), nil, "")
	testkit.Must(f, err)
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m := j.JudgeData(name, data)
		lines := 1 + bytes.Count(data, []byte("\n")) + bytes.Count(data, []byte("\r"))
		for _, finding := range m.describe(File{}, m.Findings).Findings {
			if finding.Line < 1 || finding.Line > lines || finding.Fix == "" || strings.ContainsAny(finding.Message, "\n\x1b") {
				t.Errorf("a finding that cannot be shown: %+v", finding)
			}
		}
		if traps := m.unasked(m.Findings); len(traps) > 0 {
			fixed, kept := m.Document.WithQuestions(traps), 0
			for kept < len(data) && fixed[kept] == data[kept] {
				kept++
			}
			if !bytes.HasSuffix(fixed, data[kept:]) {
				t.Errorf("a fix changed bytes: %q", fixed)
			}
		}
	})
}

func FuzzMarkdown(f *testing.F) {
	fuzzDocuments(f, "x.md",
		"---\ntitle: A: cutover\nmultidim: {depth: core}\n---\n## Facts\n- **F1** x\n  - y\n## Hypotheses\n### H1 (primary): z\nTest: 1\n## Cross-talk\nTensions:\n- a\n## Synthesis\nF1\n\nReferences: Z9",
		"+++\ntitle = 'cutover'\n+++\nContext\n---\n[a]: b\n<h2>Decision</h2><!-- multidim: waive X: y -->\n**Options**\n|a|\n|-|\n|b|\n## Lessons\n### t\n```\nx",
		"\xff\xfe#\x00 \x00c\x00", "# cutover\r> - ## Context\r`a` [b](c) <d> &amp; \\*\r# Decision: e\r# Consequences\r~~f~~")
}

func FuzzAnalysisJSON(f *testing.F) {
	fuzzDocuments(f, "x.json",
		`{"frame": {"subject": "cutover", "depth": "full"}, "analysis": {"facts": [1, {"fact_id": 2, "statement": {"a": ["\u00e9"]}}], "synthesis": "{\"references\": \"A1, F\"}", "trap_answers": [null], "premortem": {"story": [], "x": true}}}`,
		`{"frame": {"subject": "x", "axes": [], "frame_hash": "1", "context": {"score": -1, "name": "decision"}}, "analysis": {}}`, "[")
}

func FuzzAnalysisTOML(f *testing.F) {
	fuzzDocuments(f, "x.toml",
		"[frame]\nsubject = '''cutover'''\n[[analysis.facts]]\nfact_id = 1\nstatement = 2024-01-01\n[analysis.cross_talk]\ntensions = [\"a\", {b.c = [[1]]}]", "frame.subject = \"x\"\nanalysis = {}")
}
