package scaffold

import (
	"cmp"
	"slices"
	"time"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// A Rejection says why an analysis makes no record.
type Rejection struct{ Result *check.Result }

func (*Rejection) Error() string { return "the analysis is rejected, so nothing was written" }

// A Record is an analysis as the team's next document, for the caller to save.
type Record struct {
	Path    string   `json:"path"` // from the working directory
	Content string   `json:"content"`
	ToFill  []string `json:"to_fill,omitempty"` // the headings that the analysis had nothing for
}

// NextRecord returns what New would write for a sound analysis, and writes nothing. Without a title, the subject serves.
func NextRecord(o check.Options, title string, told frame.Request, sections value.Value) (Record, error) {
	p, err := open(o)
	if err != nil {
		return Record{}, err
	}
	defer p.Files.Close()
	s, err := p.retell(Draft{Title: cmp.Or(title, told.Subject), Today: time.Now()}, told, sections)
	return Record{p.Shown(s.name), string(s.content), s.toFill}, err
}

// retellFile makes the record of the analysis in a draft's file. A draft without a title gets the subject.
func (p project) retellFile(d *Draft) (sheet, error) {
	name := p.NameOf(d.From)
	judged := p.Judge(name)
	switch {
	case judged.ReadErr != nil:
		return sheet{}, hint.Errorf("cannot read %s: %s", text.OneLine(d.From), disk.Reason(judged.ReadErr)).
			Fix("give --from the file of a filled-in frame")
	case judged.Document != nil && !judged.Document.HasDepth():
		return sheet{}, hint.Errorf("%s is no analysis", text.OneLine(d.From)).
			Fix("give a filled-in frame: JSON, TOML, or what `multidim analyze --format markdown` prints")
	case analysis.VerdictOf(judged.Findings) == analysis.Reject:
		return sheet{}, &Rejection{p.ResultOf(name, judged)}
	}
	told := judged.Document.Claim.Request
	d.Title = cmp.Or(d.Title, told.Subject)
	return p.retell(*d, told, judged.Document.Whole(judged.Analysis))
}

// retell starts the next document and writes the analysis into it. It then judges that, to say what is left to do.
func (p project) retell(d Draft, told frame.Request, sections value.Value) (sheet, error) {
	if what := text.SecretIn(sections.Joined()); what != "" {
		return sheet{}, hint.Errorf("the analysis holds %s, so no record was made", what).Fix("take it out, and try again")
	}
	s, err := p.start(d, &told)
	if err != nil {
		return sheet{}, err
	}
	started, fault := p.ParseAs(s.template, s.name, s.content)
	if fault != nil {
		return sheet{}, hint.Errorf("a new record cannot be read back: %s", fault.Message).Fix("%s", fault.Fix)
	}
	s.content = []byte(started.Filled(sections, p.Catalog, s.earlier, d.Today))
	judged := p.JudgeData(s.name, s.content)
	if judged.Document == nil {
		return sheet{}, hint.Errorf("the record could not be read back: %s", judged.Findings[0].Message).Fix("shorten the analysis")
	}
	s.asked = judged.Unasked() // the record's title and number of words may bring lessons that the frame did not have
	if len(s.asked) > 0 {
		s.content = judged.Document.WithQuestions(s.asked)
	}
	for _, finding := range judged.Findings {
		// A native document gets the analysis's own warnings again, and those leave nothing to fill.
		isGap := finding.Verdict == analysis.Reject || !started.HasDepth()
		if heading := judged.Document.HeadingOf(finding.Section); isGap && !slices.Contains(s.toFill, heading) {
			s.toFill = append(s.toFill, heading)
		}
	}
	return s, nil
}
