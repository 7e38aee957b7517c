package report

import (
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/text"
)

// maxAnnotations is how many GitHub shows of each level.
const maxAnnotations = 10

// Inert makes text safe for a runner's log, where a line that starts with "::"
// or holds "##[" is a command.
func Inert(s string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.NewReplacer("\r", " ", "##[", "## [").Replace(s)) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			b.WriteString("| ")
		}
		b.WriteString(line)
	}
	return b.String()
}

// GitHub writes a check for a runner's log: annotations first, then every finding as text.
func GitHub(r *check.Result) string {
	var b strings.Builder
	action := githubactions.New(githubactions.WithWriter(&b))
	for _, level := range []analysis.Verdict{analysis.Reject, analysis.Warning} {
		left := maxAnnotations
		if level == analysis.Warning {
			for _, notice := range r.Notices[:min(len(r.Notices), 3)] {
				action.Warningf("%s", Inert(text.Clip(notice, 2000)))
				left--
			}
		}
		for _, at := range spread(r, level, left) {
			annotation := action.WithFieldsMap(map[string]string{
				"file": Inert(text.Printable(at.file.RepoPath)), "line": strconv.Itoa(at.Line), "title": string(at.Code),
			})
			message := Inert(text.Clip(at.Message, 2000) + "\nFix: " + text.Clip(at.Fix, 1000))
			if level == analysis.Reject {
				annotation.Errorf("%s", message)
			} else {
				annotation.Warningf("%s", message)
			}
		}
	}
	return b.String() + Inert(Text(r, false))
}

type placed struct {
	file *check.File
	analysis.Finding
}

// spread picks findings from each file in turn, so that one bad document does not take every annotation.
func spread(r *check.Result, level analysis.Verdict, limit int) []placed {
	var picked []placed
	for round, found := 0, true; found; round++ {
		found = false
		for i := range r.Files {
			n := 0
			for _, finding := range r.Files[i].Findings {
				if finding.Verdict != level {
					continue
				}
				if n++; n == round+1 && len(picked) < limit {
					picked, found = append(picked, placed{&r.Files[i], finding}), true
				}
			}
		}
	}
	return picked
}
