package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

const nativeCore = `---
multidim: {depth: core}
---
# Should we move billing to PostgreSQL?

## Facts
- F1: The revenue report takes 41 seconds at p95.

## Hypotheses
- H1: PostgreSQL brings report latency under ten seconds.

## Alternatives
- A1: Stay on MySQL and add a read replica.

## Cross-talk
- Tension: The speed of H1 needs an outage that finance forbids.
- Blind spot: Nobody on call has operated vacuum.

## Synthesis
Try A1 first, and migrate only if H1 survives its trial.
`

// asMarkdown writes an analysis as a native document, if Markdown can express
// it: it has no wrong types, and an item without an id gets one.
func asMarkdown(t *testing.T, subject, depth string, sections testkit.Sections) (markdown string, ok bool) {
	t.Helper()
	root, err := value.ParseJSON(testkit.JSON(t, sections), false)
	testkit.Must(t, err)
	markdown = fmt.Sprintf("---\nmultidim: {depth: %s}\n---\n# %s\n", depth, subject)
	for _, s := range analysis.Sections {
		v := root.Get(s.Name)
		if v.Kind == value.Null {
			continue
		} else if v.Kind != value.List && v.Kind != value.Object {
			return "", false
		}
		markdown += "\n## " + s.Heading + "\n"
		for _, item := range v.Items {
			if item.Get(s.IDField).Kind != value.String {
				return "", false
			}
			for i, field := range s.Fields {
				switch given := item.Get(field); {
				case given.Kind != value.String && given.Kind != value.Null:
					return "", false
				case i == 0:
					markdown += "- " + item.Get(s.IDField).Text + ": " + given.Text + "\n"
				case given.Kind == value.String:
					markdown += "  - " + analysis.Label(field) + ": " + given.Text + "\n"
				}
			}
		}
		for _, field := range s.Fields {
			for _, given := range v.Get(field).Strings() {
				markdown += "- " + analysis.Label(field) + ": " + given.Text + "\n"
			}
		}
	}
	return markdown, true
}

func sortedCodes(f check.File) string {
	var codes []string
	for _, finding := range f.Findings {
		codes = append(codes, fmt.Sprint(finding.Section, " ", finding.Item, " ", finding.Verdict, " ", finding.Code))
	}
	slices.Sort(codes)
	return strings.Join(codes, "\n")
}

func analysisFile(t *testing.T, subject, depth string, sections testkit.Sections) string {
	return testkit.JSON(t, map[string]any{"frame": map[string]string{"subject": subject, "depth": depth}, "analysis": sections})
}

func TestMarkdownAndJSONGetTheSameCodes(t *testing.T) {
	cases, compared := testkit.LoadCases(t), 0
	for _, c := range cases.Cases {
		sections := cases.Analysis.With(c.Replace)
		markdown, ok := asMarkdown(t, cases.Subject, c.Depth, sections)
		if !ok {
			continue
		}
		compared++
		files := run(t, check.Options{Dir: project(t, "adr/a.analysis.json", analysisFile(t, cases.Subject, c.Depth, sections), "adr/b.md", markdown).Dir}).Files
		testkit.Equal(t, c.Name, sortedCodes(files[1]), sortedCodes(files[0]))
		testkit.Equal(t, c.Name+"'s frame", files[1].FrameID, files[0].FrameID)
	}
	testkit.Equal(t, "cases that Markdown cannot express", len(cases.Cases)-compared, 6)
}

func TestWaysToWriteANativeDocument(t *testing.T) {
	deep := strings.Replace(nativeCore, "depth: core", "depth: deep", 1)
	const claim, test = "PostgreSQL brings report latency under ten seconds.", "Rerun the reports; wrong if any exceeds 10 s."
	for _, hypothesis := range []string{
		"- **H1**: " + claim + "\n  - **Falsification test:** " + test,
		"1. " + claim + "\n   Falsification test: " + test,
		"* **H1** " + claim + " Test: " + test,
		"### H1: " + claim + "\n\n- Falsification test:\n  - " + test,
		"H1: " + claim + "\n\nFalsification test: " + test,
		"- H2: Locks cause it.\n- H1 (primary): " + claim + "\n  - Falsification: " + test,
	} {
		f := judged(t, strings.Replace(deep, "- H1: "+claim, hypothesis, 1))
		testkit.Lacks(t, hypothesis+"\n"+brief(f), "@hypotheses", "@synthesis")
	}
	for old, written := range map[string]string{
		"- A1: Stay":      "- Stay",
		"- Tension: The":  "### Tensions\n- The",
		"- F1: The":       "S3 aside, the",
		"## Alternatives": "Alternatives\n---",
	} {
		testkit.Equal(t, written, brief(judged(t, strings.Replace(nativeCore, old, written, 1))), "native")
	}
	testkit.Equal(t, "lines", brief(judged(t, strings.Replace(nativeCore, "Nobody on call has operated vacuum.", "TBD", 1))), "native R:PLACEHOLDER_TEXT@cross_talk:17")
}

func TestAnalysisFiles(t *testing.T) {
	cases := testkit.LoadCases(t)
	sound := analysisFile(t, cases.Subject+" Café.", "deep", cases.Analysis)
	for name, saved := range testkit.AsSaved(strings.Replace(sound, "No invoice may be lost or issued twice.", "TBD", 1)) {
		f := run(t, check.Options{Dir: project(t, "x.analysis.json", saved).Dir}).Files[0]
		testkit.Equal(t, name, len(f.Findings), 1)
		testkit.Contains(t, f.Quotes[f.Findings[0].Line].Text, `"criterion": "TBD"`)
	}
	for content, want := range map[string]string{
		"{\n\"frame\": {},\n}": "line 3: not valid JSON",
		`{"analysis": {}}`:     "line 1: the file has no frame object",
		"{\"analysis\": {}, \"frame\":\n{\"subject\": \"x\",\n\"depth\": \"deeper\"}}": `line 3: frame.depth cannot be "deeper"`,
		`{"analysis": {}, "frame": {"subject": "x", "context": "nope"}}`:               `line 1: context "nope" is not known`,
	} {
		files := run(t, check.Options{Dir: project(t, "a.analysis.json", content, "b.analysis.json", sound).Dir}).Files
		testkit.Contains(t, fmt.Sprintf("line %d: %s", files[0].Findings[0].Line, files[0].Findings[0].Message), want)
		testkit.Equal(t, "the other file", files[1].Verdict, analysis.Accept)
	}
}
