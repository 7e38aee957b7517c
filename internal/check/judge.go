package check

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/doc/rules"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// Rules are all that a verdict depends on, beside the document.
type Rules struct {
	Catalog       *catalog.Catalog
	Lessons       *lesson.Set // in force: the catalog's, and perhaps more
	Selection     records.Selection
	Templates     []catalog.Template
	MissingBlanks []*value.Problem // the blank templates that could not be read

	// HasFile says whether a path that an answer gives as evidence exists.
	HasFile func(path string) bool

	template string // named for the whole run
	blanks   map[string]document.Blank
}

// NewRules reads the blank templates from files, which must be those that the catalog came from.
func NewRules(c *catalog.Catalog, files fs.FS, template string) (*Rules, error) {
	if template != "" && template != catalog.Auto {
		if _, err := c.Settings.Template(template); err != nil {
			return nil, err
		}
	}
	r := &Rules{Catalog: c, Lessons: c.Lessons(), Selection: records.SelectionOf(c.Settings, files), Templates: c.Settings.AllTemplates(),
		template: template, blanks: map[string]document.Blank{}}
	for _, table := range r.Selection {
		if table.Blank == "" {
			continue
		}
		data, err := disk.ReadAtMost(files, table.Blank, document.MaxSize)
		if err == nil {
			r.blanks[table.Blank], err = document.ReadBlank(table.Blank, data)
		}
		if err != nil {
			r.MissingBlanks = append(r.MissingBlanks, value.NewProblem(catalog.SettingsFile,
				"the blank template "+text.Quote(table.Blank)+" cannot be read: "+disk.Reason(err), "correct `blank` under [[documents]]"))
		}
	}
	return r, nil
}

// Parse reads a document as its table says.
func (r *Rules) Parse(name string, data []byte) (*document.Document, *document.Fault) {
	return r.ParseAs(r.template, name, data)
}

// ParseAs reads a document through the named template, or with "" as its table says.
func (r *Rules) ParseAs(template, name string, data []byte) (*document.Document, *document.Fault) {
	table := r.Selection.TableFor(name)
	options := document.Options{Templates: r.Templates, Blank: r.blanks[table.Blank]}
	if t, err := r.Catalog.Settings.Template(cmp.Or(template, table.Template)); err == nil {
		options.Template = &t
	}
	return document.Read(name, data, options)
}

// A Judgment is one document, judged.
type Judgment struct {
	Document *document.Document // nil if it could not be read
	Analysis analysis.Analysis
	Findings []analysis.Finding
	ReadErr  error

	frame *frame.Frame // nil if it could not be judged
}

// Unasked returns the lessons that the document must answer, and has no heading for.
func (j Judgment) Unasked() []lesson.Firing { return j.unasked(j.Findings) }

// Judge reads the document of that name, and judges it.
func (p *Project) Judge(name string) Judgment {
	data, err := p.Read(name)
	switch {
	case errors.Is(err, disk.ErrTooLarge):
		return Judgment{Findings: p.unreadable(1, err.Error(), "move the bulk into files of its own, and link to them")}
	case err != nil:
		return Judgment{ReadErr: err, Findings: p.unreadable(1, "the file cannot be read: "+disk.Reason(err), "make it an ordinary, readable file inside the store's folder")}
	}
	return p.JudgeData(name, data)
}

func (r *Rules) unreadable(line int, message, fix string) []analysis.Finding {
	return r.Catalog.Settings.Rules.Apply([]analysis.Finding{analysis.DocumentUnreadable.At(analysis.WholeDocument, "", line, "%s", message).WithFix("%s", fix)})
}

// JudgeData judges data as the document of that name.
func (r *Rules) JudgeData(name string, data []byte) Judgment {
	table := r.Selection.TableFor(name)
	doc, fault := r.Parse(name, data)
	judged := Judgment{Document: doc}
	if asksLessons(fault) {
		if err := r.applyRules(&judged, table); err != nil {
			judged.Findings = r.unreadable(doc.Claim.Request.SubjectLine, err.Error(), hint.Of(err))
		}
	}
	if fault != nil {
		judged.Findings = append(r.Catalog.Settings.Rules.Apply([]analysis.Finding{fault.Finding}), judged.Findings...)
	}
	if doc != nil && doc.HasStatus(table.LenientStatuses) {
		for i := range judged.Findings {
			judged.Findings[i].Verdict = analysis.Warning
		}
	}
	return judged
}

// asksLessons reports whether a document could be read far enough. One that fits no template could.
func asksLessons(fault *document.Fault) bool {
	return fault == nil || fault.Code == analysis.NoTemplateFits
}

func (r *Rules) applyRules(judged *Judgment, table catalog.Documents) error {
	doc, request := judged.Document, judged.Document.Claim.Request
	request.Lessons, request.Closed = r.Lessons, !r.Lessons.IsEmpty() && doc.IsClosed()
	f, err := frame.Build(r.Catalog, request)
	if err != nil {
		return err
	}
	judged.Analysis = doc.Analysis(f)
	var findings []analysis.Finding
	if doc.Tampered {
		findings = append(findings, analysis.FrameTampered.At(analysis.WholeDocument, "", request.SubjectLine, "the frame does not match its own frame_hash"))
	} else if why := doc.Claim.Stale(f, judged.Analysis.Sections); why != "" {
		findings = append(findings, analysis.FrameStale.At(analysis.WholeDocument, "", request.SubjectLine, "the frame is stale: %s", why))
	}
	raised := doc.HasDepth() && !request.Depth.AtLeast(table.MinDepth)
	if raised {
		request.Depth = table.MinDepth
		f, err = frame.Build(r.Catalog, request)
		if err != nil {
			return err
		}
	}
	f.HasFile = r.HasFile
	judged.frame, judged.Findings = f, append(f.Policy.Apply(findings), rules.Judge(f, judged.Analysis)...)
	waivers := doc.Waivers(f)
	for i := range judged.Findings {
		finding := &judged.Findings[i]
		finding.Line = max(1, finding.Line)
		if raised && finding.Code == analysis.SectionMissing {
			finding.Message += " (min_depth is " + string(table.MinDepth) + " here)"
		}
		r.waive(waivers, finding)
	}
	return nil
}

func (r *Rules) waive(waivers document.Waivers, f *analysis.Finding) {
	reason, ok := waivers.For(*f)
	switch {
	case !ok || f.Verdict != analysis.Reject:
	case !slices.Contains(r.Catalog.Settings.Waivable, f.Code):
		f.Fix += ". The waiver does not count: this code is not `waivable` in the multidim.toml that judges it"
	case substance.NewClassifier("", r.Catalog.Settings.Filler).Classify(reason).Hollow():
		f.Fix += ". The waiver does not count: it gives no real reason"
	default:
		f.Verdict, f.Waived = analysis.Warning, reason
	}
}
