package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	maxAnnotations       = 10   // GitHub shows no more of each level
	maxNoticeAnnotations = 3    // leaves most warnings to the findings
	maxAnnotationText    = 2000 // a message and its fix fit in the 4,096 characters that GitHub keeps
)

// Inert makes text safe for a runner's log, where a line that starts with "::"
// or holds "##[" is a command, and where a secret would stay for good.
func Inert(s string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.NewReplacer("\r", " ", "##[", "## [").Replace(text.Mask(s))) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			b.WriteString("| ")
		}
		b.WriteString(line)
	}
	return b.String()
}

// GitHub writes a check for a runner's log: annotations first, then every finding as text.
func GitHub(r *gate.Result) string {
	var p page
	for _, at := range spread(r, analysis.Reject, maxAnnotations) {
		p.annotate("error", at)
	}
	notices := slice.First(r.Notices, maxNoticeAnnotations)
	for _, notice := range notices {
		p.line("::warning::%s", commandData.Replace(Inert(text.Clip(notice, maxAnnotationText))))
	}
	for _, at := range spread(r, analysis.Warning, maxAnnotations-len(notices)) {
		p.annotate("warning", at)
	}
	p.annotateAnswers(r)
	return p.String() + Inert(Text(r, false))
}

// annotateAnswers puts each answer on the line that it is about, where the reviewer reads the diff.
func (p *page) annotateAnswers(r *gate.Result) {
	left := maxAnnotations
	for _, l := range r.Lessons {
		for _, a := range slice.First(l.AnswersInPlace(), left) {
			message := text.Clip(l.Question, maxAnnotationText/2) + "\nAnswer: " + text.Clip(a.Answer, maxAnnotationText)
			p.line("::notice file=%s,line=%d,title=%s::%s", commandProperty.Replace(Inert(text.Printable(a.Place.Path))), a.Place.Line,
				commandProperty.Replace(Inert("Lesson "+text.Clip(l.ID, maxName)+" is answered")), commandData.Replace(Inert(message)))
			left--
		}
	}
}

// The escapes of a workflow command's message, and of its properties.
var (
	commandData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func (p *page) annotate(level string, at placed) {
	place := fmt.Sprintf("file=%s,line=%d", commandProperty.Replace(Inert(text.Printable(at.path))), at.Line)
	// GitHub takes columns only within one line, and counts the last one in.
	if at.EndLine > at.Line {
		place += fmt.Sprintf(",endLine=%d", at.EndLine)
	} else if at.Column > 0 && at.EndColumn > at.Column {
		place += fmt.Sprintf(",col=%d,endColumn=%d", at.Column, at.EndColumn-1)
	}
	lines := at.Explained()
	for i := range lines {
		lines[i] = text.Clip(lines[i], 2*maxAnnotationText/len(lines))
	}
	message := Inert(strings.Join(lines, "\n"))
	p.line("::%s %s,title=%s::%s", level, place, at.Code, commandData.Replace(message))
}

type placed struct {
	analysis.Finding
	path string
	turn int // how many findings of that level come before it in its file
}

// spread picks findings from each file in turn, so that one bad document does not take every annotation.
func spread(r *gate.Result, level analysis.Verdict, limit int) []placed {
	var all []placed
	for _, f := range r.Files {
		turn := 0
		for _, finding := range f.Findings {
			if finding.Verdict == level {
				all = append(all, placed{finding, f.RepoPath, turn})
				turn++
			}
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int { return a.turn - b.turn })
	return slice.First(all, limit)
}
