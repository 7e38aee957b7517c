package render_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/testkit"
)

// ranged has the same fault three times from that line on: within a line, over two, and without a range.
func ranged(line int) *check.Result {
	finding := func(line, column, endLine, endColumn int) analysis.Finding {
		return analysis.Finding{Code: "PLACEHOLDER_TEXT", Verdict: analysis.Reject, Message: "{0} is 100%", Fix: "x", Line: line, Column: column, EndLine: endLine, EndColumn: endColumn}
	}
	return &check.Result{Files: []check.File{{RepoPath: "a,b.md", Findings: []analysis.Finding{finding(line, 3, line, 6), finding(line+1, 1, line+2, 4), finding(line+3, 0, 0, 0)}}}}
}

func TestSARIF(t *testing.T) {
	fingerprints := map[string]bool{}
	for _, line := range []int{1, 11} {
		var log struct {
			Runs []struct {
				ColumnKind string
				Tool       struct {
					Driver struct {
						Rules []struct{ FullDescription struct{ Text string } }
					}
				}
				Results []struct {
					Message             struct{ Text string }
					PartialFingerprints map[string]string
					Locations           []struct {
						PhysicalLocation struct{ Region map[string]int }
					}
				}
			}
		}
		testkit.Must(t, json.Unmarshal([]byte(render.SARIF(ranged(line), "1")), &log))
		run := log.Runs[0]
		testkit.Equal(t, "columns", run.ColumnKind, "unicodeCodePoints")
		for _, rule := range run.Tool.Driver.Rules {
			testkit.Contains(t, rule.FullDescription.Text, "Fix: ")
		}
		for _, result := range run.Results {
			fingerprints[result.PartialFingerprints["primaryLocationLineHash"]] = true
			testkit.Contains(t, result.Message.Text, "{{0}} is")
		}
		testkit.Equal(t, "regions", fmt.Sprint(run.Results[0].Locations, run.Results[2].Locations),
			fmt.Sprintf("[{{map[endColumn:6 endLine:%d startColumn:3 startLine:%[1]d]}}] [{{map[startLine:%d]}}]", line, line+3))
	}
	testkit.Equal(t, "one fingerprint for each finding, wherever it moves", len(fingerprints), 3)
}

func TestAnnotationsCarryTheRange(t *testing.T) {
	testkit.Contains(t, render.GitHub(&gate.Result{Result: *ranged(1)}),
		"::error file=a%2Cb.md,line=1,col=3,endColumn=5,title=PLACEHOLDER_TEXT::{0} is 100%25%0AFix: x\n",
		"::error file=a%2Cb.md,line=2,endLine=3,title=", "::error file=a%2Cb.md,line=4,title=")
}
