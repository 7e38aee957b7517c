package check

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// maxQuote is how many bytes of a line or an answer a result keeps: more than any output shows.
const maxQuote = 400

// File starts the entry of a result for the file of that name.
func (p *Project) File(name string) File {
	return File{Path: p.Shown(name), RepoPath: p.Files.FromTop(name)}
}

// describe fills in f from a judgment, of whose findings only these count.
func (judged Judgment) describe(f File, findings []analysis.Finding) File {
	content := ""
	if judged.Document != nil {
		f.Template, content = judged.Document.Template, judged.Document.Source.Text
		f.HasLessons = judged.Document.HasLessons()
	}
	f.Existing = len(judged.Findings) - len(slice.Keep(findings, func(f analysis.Finding) bool { return f.Code != analysis.DuplicateNumber }))
	f.SetFindings(findings, content)
	if judged.frame == nil {
		return f
	}
	f.FrameID, f.TrapsOmitted = judged.frame.ID, judged.frame.TrapsOmitted
	if unasked := judged.unasked(findings); len(unasked) > 0 {
		f.Questions, _ = judged.Document.Questions(unasked)
	}
	judged.noteLessons(&f)
	return f
}

// unasked returns the lessons that findings fault and the document has no place for yet.
func (judged Judgment) unasked(findings []analysis.Finding) []lesson.Firing {
	if judged.frame == nil {
		return nil
	}
	return slice.Keep(judged.Document.Unasked(judged.frame), func(asked lesson.Firing) bool {
		return slices.ContainsFunc(findings, func(f analysis.Finding) bool { return f.Code == analysis.TrapUnanswered && f.Item == asked.Lesson.ID })
	})
}

// SetFindings gives the file its findings and its verdict. From its content, it
// quotes the line of each finding, and completes the range.
func (f *File) SetFindings(findings []analysis.Finding, content string) {
	f.Findings, f.Verdict, f.Quotes = append([]analysis.Finding{}, findings...), analysis.VerdictOf(findings), map[int]lesson.Place{}
	analysis.SortByLine(f.Findings)
	if len(findings) == 0 {
		return
	}
	lines := strings.Split(content, "\n")
	for i := range f.Findings {
		finding := &f.Findings[i]
		if finding.Line < 1 || finding.Line > len(lines) {
			continue
		}
		first := lines[finding.Line-1]
		f.Quotes[finding.Line] = lesson.Place{Text: text.Excerpt(first, maxQuote)}
		finding.EndLine = min(max(finding.EndLine, finding.Line), len(lines))
		if finding.Column == 0 && strings.TrimSpace(first) != "" {
			finding.Column = 1 + len(first) - len(strings.TrimLeft(first, " \t"))
			finding.EndColumn = 1 + utf8.RuneCountInString(strings.TrimRight(lines[finding.EndLine-1], " \t"))
		}
	}
}

// StoreFiles turns faults of the store into findings, one File for each path.
func (p *Project) StoreFiles(invalid, suspect []*value.Problem) []File {
	byPath := map[string][]analysis.Finding{}
	add := func(code analysis.Code, problems []*value.Problem) {
		for _, problem := range problems {
			finding := code.At(StoreFile, "", problem.Line, "%s", problem.Message).WithFix("%s", problem.Fix)
			byPath[problem.Path] = append(byPath[problem.Path], finding)
		}
	}
	add(analysis.StoreInvalid, invalid)
	add(analysis.StoreSuspect, suspect)
	var files []File
	for name, findings := range byPath {
		data, _ := p.Read(name)
		content, _ := text.Decode(data)
		f := p.File(name)
		f.Template = StoreFile
		f.SetFindings(p.Catalog.Settings.Rules.Apply(findings), content.Text)
		if len(f.Findings) > 0 {
			files = append(files, f)
		}
	}
	return files
}
